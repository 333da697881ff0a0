"""What opens over a screen: sheets that take every touch, dialogs on them, and passing notices."""

from collections.abc import Callable, Sequence
from typing import Any

from kivy.clock import Clock

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import faded
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import (
    FIRST,
    Action,
    Box,
    FocusTarget,
    Size,
    Tappable,
    column,
    flow,
    row,
)
from kiosk.ui.toolkit.widgets.buttons import Icon, PushButton
from kiosk.ui.toolkit.widgets.double_taps import DOUBLE_TAPS
from kiosk.ui.toolkit.widgets.scroller import Scroller
from kiosk.ui.toolkit.widgets.text import Text, eyebrow, headline, label

NOTICE_SECONDS = 3.0


class Sheet(Tappable):
    """A veil over the screen, which closes when it is tapped."""

    final = True  # Or a double tap would close two sheets.
    _is_new = True

    def __init__(self, style: Style, size: Size, veil: float = 0.8) -> None:
        super().__init__(*size, self.close)
        with self.canvas:
            shapes.fill(faded(style.theme.shade, veil), self.rect)

    def focus_targets(self) -> list[FocusTarget]:
        return []

    def show_pressed(self, pressed: bool) -> None:
        pass

    def on_touch_down(self, touch: Any) -> bool:
        """Ignores the rest of a double tap that opened it, which may land on Close."""
        was_new, self._is_new = self._is_new, False
        return (was_new and DOUBLE_TAPS.is_second_tap(touch.spos)) or super().on_touch_down(touch)

    def close(self) -> None:
        if self.parent:
            self.parent.remove_widget(self)


class Panel(Box):
    """A solid part of a sheet. A touch on it never reaches the veil."""

    def __init__(self, style: Style, width: float, height: float) -> None:
        super().__init__(width, height)
        theme, metrics = style.theme, style.metrics
        with self.canvas:
            shapes.panel(theme.page, self.rect, metrics.radius * 1.5)
            shapes.panel(theme.line, self.rect, metrics.radius * 1.5, outline=metrics.hairline)

    def on_touch_down(self, touch: Any) -> bool:
        return bool(super().on_touch_down(touch) or self.collide_point(*touch.pos))


class Dialog(Sheet):
    """A panel in the middle, whose content is `inner` wide and scrolls if it must."""

    def __init__(self, style: Style, size: Size) -> None:
        super().__init__(style, size)
        self._style = style
        metrics = style.metrics
        self._edge = metrics.gap if metrics.cramped else metrics.margin
        widest = max(metrics.px(720), 20 * metrics.body)
        self.inner = min(self.width - 2 * self._edge, widest) - 2 * metrics.margin

    def show_text(
        self, title: str, paragraphs: Sequence[str], buttons: Sequence[Box], kicker: str = ""
    ) -> None:
        style, inner = self._style, self.inner
        theme, metrics = style.theme, style.metrics
        parts: list[Box] = [eyebrow(style, kicker, inner)] if kicker else []
        parts.append(headline(style, title, Font(metrics.text(38), bold=True), theme.accent, inner))
        parts += [label(style, text, Font(metrics.body), theme.ink, inner) for text in paragraphs]
        self.hold(parts, buttons)

    def hold(self, parts: Sequence[Box], buttons: Sequence[Box]) -> None:
        """Shows parts, with the buttons pinned under them unless that would leave no room."""
        style, gap, edge = self._style, self._style.metrics.gap, self._edge
        width, room = self.inner + 2 * style.metrics.margin, self.height - 4 * edge
        rows = flow(buttons, self.inner, gap)
        if sum(line.height + gap for line in rows) > room * 0.3:
            parts, rows = [*parts, *(centred(line, self.inner) for line in rows)], []
        footer = column([Box(0, gap / 2), *rows], gap, centred=True) if rows else Box(0, 0)
        content = column(parts, gap, pad=gap / 2)
        content.width = self.inner
        for part in parts:
            is_rtl = part.rtl if isinstance(part, Text) else self.mirrored
            part.x = self.inner - part.width if is_rtl else 0
        height = min(content.height, room - footer.height)
        panel = Panel(style, width, height + footer.height + 2 * edge)
        panel.put(Scroller(style, content, width - gap, height, style.theme.page), top=edge)
        panel.put(footer, top=edge + height)
        self.clear_widgets()
        self.put(panel)


class Footnote(Dialog):
    def __init__(self, style: Style, size: Size, about: str, note: str) -> None:
        super().__init__(style, size)
        self.show_text(about, [note], [PushButton(style, style.tr("Close"), self.close)])


class Hints(Dialog):
    """Gives away one more hint each time that it is asked."""

    def __init__(self, style: Style, size: Size, about: str, hints: Sequence[str]) -> None:
        super().__init__(style, size)
        self._about, self._hints = about, hints
        self._reveal(1)

    def _reveal(self, count: int) -> None:
        buttons = [PushButton(self._style, self._style.tr("Close"), self.close)]
        if count < len(self._hints):
            more = PushButton(
                self._style,
                self._style.tr("Tell me more"),
                lambda: self._reveal(count + 1),
                weight="main",
                widest=self.inner,
            )
            buttons.append(more)
        self.show_text(self._about, self._hints[:count], buttons, kicker=self._style.tr("Hint"))


class TitledPanel(Sheet):
    """A sheet with a title and Close. `body` is given the room left, and may take less height."""

    def __init__(self, style: Style, size: Size, title: str, body: Callable[[Size], Box]) -> None:
        super().__init__(style, size)
        metrics = style.metrics
        width = min(self.width - 2 * metrics.gap, metrics.px(1200))
        head = _head(style, title, width - 2 * metrics.margin, self.close)
        content = body((width - metrics.gap, self.height - head.height - 4 * metrics.gap))
        content.rank = FIRST
        whole = column([head, content], 0, centred=True, pad=metrics.gap)
        panel = Panel(style, width, whole.height)
        panel.put(whole)
        self.put(panel)


class Notice(Box):
    """A passing message. A `quiet` one is for when the visitor can do nothing about it.

    It fills its `room`, in place of whatever was there, and is taller only if its words `overflow`.
    """

    def __init__(self, style: Style, text: str, icon: str, room: Size, *, quiet: bool) -> None:
        theme, metrics, gap = style.theme, style.metrics, style.metrics.gap
        background, ink = (theme.raised, theme.ink) if quiet else (theme.paper, theme.paper_ink)
        mark = Icon(icon, theme.accent if quiet else theme.paper_accent, metrics.text(28))
        for size in (metrics.label, metrics.caption):
            message = label(style, text, Font(size, "sans"), ink, room[0] - mark.width - 4 * gap)
            if message.height + gap / 2 <= room[1]:
                break
        content = row([mark, message], gap * 0.75)
        super().__init__(room[0], max(room[1], content.height + gap / 2))
        self.overflows = self.height > room[1] + 1
        pill = Box(content.width + 2.5 * gap, min(self.height, content.height + 1.5 * gap))
        radius = min(pill.height / 2, metrics.px(36))
        with self.canvas:
            shapes.fill(theme.table, self.rect)
        with pill.canvas:
            shapes.panel(background, pill.rect, radius)
            shapes.panel(theme.accent, pill.rect, radius, outline=metrics.hairline)
        pill.put(content)
        self.put(pill)
        Clock.schedule_once(self.dismiss, NOTICE_SECONDS)

    def on_touch_down(self, touch: Any) -> bool:
        """Gives way to whatever it stands in place of."""
        if self.collide_point(*touch.pos):
            self.dismiss()
        return False

    def dismiss(self, *_: object) -> None:
        if self.parent:
            self.parent.remove_widget(self)


def gauge_heading(style: Style, title: str, met: int, total: int, width: float) -> Box:
    """A name and a count, over a line that fills as things are met."""
    theme, metrics = style.theme, style.metrics
    name = label(style, title, Font(metrics.text(28), bold=True), theme.ink, width)
    ink = theme.accent if met == total else theme.quiet
    font = Font(metrics.label, "sans", bold=met == total)
    count = label(style, tally_words(style, met, total), font, ink, width)
    beside = name.width + metrics.gap + count.width <= width
    words = Box(width, name.height + (0 if beside else count.height))
    words.put_leading(name, 0, 0)
    words.put_leading(count, width - count.width if beside else 0, words.height - count.height)
    gauge = Box(width, metrics.px(6))
    with gauge.canvas:
        shapes.fill(theme.line, gauge.rect)
        filled = round(width * met / total)
        shapes.fill(theme.accent, (gauge.leading(0, filled), 0, filled, gauge.height))
    return column([Box(width, 0), words, gauge], metrics.gap / 2)


def tally_words(style: Style, met: int, total: int) -> str:
    return style.tr("{met} of {all}").format(met=met, all=total)


def _head(style: Style, title: str, width: float, close: Action) -> Box:
    """A title and Close on one line. The button drops its word, and then the title shrinks."""
    metrics = style.metrics
    worded = PushButton(style, style.tr("Close"), close, icon="close")
    bare = PushButton(style, "", close, icon="close", spoken=style.tr("Close"))
    for size, button in (metrics.title, worded), (metrics.title, bare), (metrics.label, bare):
        font, room = Font(size, bold=True), width - button.width - metrics.gap
        if label(style, title, font, style.theme.accent, 2 * width).width <= room:
            break
    words = label(style, title, font, style.theme.accent, room)
    head = Box(width, max(button.height, words.height))
    head.put_leading(words, 0)
    head.put_leading(button, width - button.width)
    return head


def centred(child: Box, width: float) -> Box:
    box = Box(width, child.height)
    box.put(child)
    return box
