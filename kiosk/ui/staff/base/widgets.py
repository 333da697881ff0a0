"""What staff pages are made of."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from kiosk.ui.base.gauge import GaugeBar
from kiosk.ui.staff.base.style import MARKS, Status
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import WHITE, Colour, mix
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Action, Box, LazyBox, Tappable, column, flow, row
from kiosk.ui.toolkit.widgets.buttons import Icon, PushButton
from kiosk.ui.toolkit.widgets.text import label

T = TypeVar("T")

LONGEST_TEXT = 1500
"""Letters. A scanned value may have thousands."""
_ROWS_AT_A_TIME = 8


@dataclass(frozen=True)
class RowContent:
    """What a row says. A `status` stands in its icon's place, and `value` on its right."""

    title: str
    detail: str = ""
    action: Action | None = None
    status: Status | None = None
    icon: str | None = None
    value: str = ""


class Mark(Box):
    def __init__(self, status: Status, size: float) -> None:
        super().__init__(size, size)
        icon, background = MARKS[status]
        self.text = status
        with self.canvas:
            shapes.panel(background, self.rect, size)
        self.put(Icon(icon, WHITE, round(size * 0.72)))


class Row(Tappable):
    """A row of a list.

    With a `height` its title and detail are cut to a line each, or else wrap.
    """

    def __init__(self, w: "Widgets", entry: RowContent, height: float | None = None) -> None:
        theme, metrics = w.style.theme, w.style.metrics
        pad, lines = metrics.px(20), 1 if height else None
        before: list[Box] = [w.mark(entry.status)] if entry.status else []
        if entry.icon and not entry.status:
            before.append(Icon(entry.icon, theme.accent, metrics.px(44)))
        after = [w.words(entry.value, w.body, theme.quiet, w.width * 0.4, 1)] if entry.value else []
        if entry.action:
            after.append(Icon("next", theme.quiet, metrics.px(28)))
        left, right = row(before, 0), row(after, metrics.px(8))
        start = left.width + 2 * pad if before else pad
        room = w.width - start - right.width - 1.5 * pad
        texts = [w.words(entry.title, replace(w.body, bold=True), theme.ink, room, lines)]
        if entry.detail:
            texts.append(w.words(entry.detail, w.small, theme.quiet, room, lines))
        words = column(texts, 0)
        tall = height or max(metrics.touch, words.height + 2 * metrics.gap)
        super().__init__(w.width, tall, entry.action)
        self.text, self.radius = entry.title, w.radius
        with self.canvas:
            shapes.panel(theme.raised, self.rect, w.radius)
            edge = theme.line if entry.action else theme.table
            shapes.panel(edge, self.rect, w.radius, outline=metrics.hairline)
        self.put(left, pad)
        self.put(words, start)
        self.put(right, w.width - right.width - pad)


@dataclass(frozen=True)
class Widgets:
    """Makes parts for a page that is `width` wide. `height` is what shows without scrolling."""

    style: Style
    width: float
    height: float

    @property
    def body(self) -> Font:
        return Font(self.style.metrics.label, "sans")

    @property
    def small(self) -> Font:
        return Font(self.style.metrics.caption, "sans")

    @property
    def gap(self) -> int:
        return self.style.metrics.px(12)

    @property
    def radius(self) -> int:
        return self.style.metrics.px(12)

    @property
    def _row_height(self) -> int:
        metrics = self.style.metrics
        return max(
            metrics.touch, round(1.25 * (self.body.size + self.small.size)) + 2 * metrics.gap
        )

    def words(
        self, text: str, font: Font, ink: Colour, room: float, lines: int | None = None
    ) -> Box:
        text = text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}…"
        if lines == 1:
            text = " ".join(text.split())
        return label(self.style, text, font, ink, room, most_lines=lines)

    def heading(self, text: str) -> Box:
        font = Font(self.style.metrics.text(30), "sans", bold=True)
        words = self.words(text, font, self.style.theme.ink, self.width)
        return column([Box(0, self.gap / 2), words], 0)

    def text(self, text: str) -> Box:
        return self.words(text, self.body, self.style.theme.ink, self.width)

    def note(self, text: str) -> Box:
        return self.words(text, self.small, self.style.theme.quiet, self.width)

    def code(self, text: str) -> Box:
        """A scanned value, or a line of a story."""
        return self.words(text, Font(self.small.size, "mono"), self.style.theme.ink, self.width)

    def mark(self, status: Status) -> Box:
        return Mark(status, self.style.metrics.px(44))

    def banner(self, text: str, status: Status) -> Box:
        """A result or a warning, on a tint of its status."""
        theme, metrics, mark = self.style.theme, self.style.metrics, self.mark(status)
        pad, (_, hue) = metrics.px(20), MARKS[status]
        words = self.words(text, self.body, theme.ink, self.width - mark.width - 3 * pad)
        box = Box(self.width, max(words.height, mark.height) + 2 * metrics.gap)
        with box.canvas:
            shapes.panel(mix(WHITE, hue, 0.11), box.rect, self.radius)
            shapes.panel(mix(WHITE, hue, 0.5), box.rect, self.radius, outline=metrics.hairline)
        box.put(mark, pad)
        box.put(words, mark.width + 2 * pad)
        return box

    def meter(self, share: float) -> Box:
        """A bar that is filled from 0 to 1."""
        return GaugeBar(self.style, (self.width, self.style.metrics.px(16)), share)

    def row(
        self,
        title: str,
        detail: str = "",
        action: Action | None = None,
        *,
        status: Status | None = None,
        icon: str | None = None,
        value: str = "",
    ) -> Box:
        """A row that is as tall as its words need."""
        return Row(self, RowContent(title, detail, action, status, icon, value))

    def rows(self, items: Sequence[T], describe: Callable[[T], RowContent]) -> Iterator[Box]:
        """A list of any length. Its rows are of one height, and are made as they come in sight."""
        height = self._row_height
        return self.lazily(items, height, lambda item: Row(self, describe(item), height))

    def lazily(self, items: Sequence[T], height: int, draw: Callable[[T], Box]) -> Iterator[Box]:
        """A list of any length, whose rows `draw` makes of this height as they come in sight."""

        def make(some: Sequence[T]) -> Box:
            return column([draw(item) for item in some], self.gap)

        for start in range(0, len(items), _ROWS_AT_A_TIME):
            some = items[start : start + _ROWS_AT_A_TIME]
            yield LazyBox(
                self.width, len(some) * (height + self.gap) - self.gap, partial(make, some)
            )

    def tiles(self, entries: Sequence[RowContent]) -> Iterator[Box]:
        """A few short rows, two abreast on a wide screen."""
        across = 2 if self.style.metrics.wide else 1
        tiles = [Row(self.split(across), entry, self._row_height) for entry in entries]
        for start in range(0, len(tiles), across):
            yield row(tiles[start : start + across], self.gap)

    def button(
        self, text: str, action: Action | None, *, icon: str | None = None, main: bool = False
    ) -> PushButton:
        """A button, which is drawn as unavailable if it has no action."""
        return PushButton(
            self.style,
            text,
            action,
            icon=icon,
            weight="main" if main else "plain",
            radius=self.radius,
            widest=self.width,
        )

    def buttons(self, *buttons: Box) -> Box:
        """Sets boxes side by side, on as many lines as they need."""
        return column(flow(buttons, self.width, self.gap), self.gap)

    def beside(self, other: Box) -> "Widgets":
        """Makes parts that fit on a line with it, in `buttons`."""
        return replace(self, width=self.width - other.width - self.gap - 1)

    def split(self, parts: int) -> "Widgets":
        """Makes parts that fit so many abreast, in `buttons`."""
        return replace(self, width=(self.width - (parts - 1) * self.gap) // parts)


def stepper(w: Widgets, name: str, value: str, step: Callable[[int], object]) -> Box:
    """A column as wide as `w`: an arrow up, the value, and an arrow down. `step` gets 1 or -1."""
    metrics = w.style.metrics
    arrow = partial(PushButton, w.style, "", width=w.width, radius=w.radius)
    font = replace(w.body, size=metrics.text(34), bold=True)
    parts = [
        w.words(name, Font(w.small.size, "sans"), w.style.theme.quiet, w.width, 1),
        arrow(partial(step, 1), icon="up", spoken=f"{name} up"),
        w.words(value, font, w.style.theme.ink, w.width, 1),
        arrow(partial(step, -1), icon="down", spoken=f"{name} down"),
    ]
    return column(parts, w.gap / 2, centred=True)
