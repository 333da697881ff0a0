"""The pages on which visitors form a group. Each has words at its head, and things to press."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from kiosk.ui.base.bar import Extra
from kiosk.ui.group.avatars import Person, avatar_rows, code_tiles, code_title, trouble_note
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Action, Box, Parts, Size, column, row
from kiosk.ui.toolkit.widgets.buttons import PushButton
from kiosk.ui.toolkit.widgets.drawings import Medallion
from kiosk.ui.toolkit.widgets.scroller import Scroller
from kiosk.ui.toolkit.widgets.text import headline, label


@dataclass(frozen=True)
class Pages:
    """Builds the pages of the group's lobby."""

    style: Style
    size: Size
    has_trouble: bool
    """The words then say what went wrong."""

    def asking(self, title: str, words: str, options: Sequence[Extra], back: Action) -> Box:
        def head(width: float) -> list[Box]:
            metrics = self.style.metrics
            emblem = [] if metrics.cramped else [Medallion(self.style, metrics.px(170), "people")]
            return [*emblem, self._title(title, width), self._words(words, width)]

        return self._page(head, partial(self._buttons, options, back))

    def gathering(
        self,
        code: str,
        words: str,
        people: Sequence[Person],
        options: Sequence[Extra],
        back: Action,
    ) -> Box:
        style = self.style

        def head(width: float) -> list[Box]:
            title = self._title(code_title(style), width)
            tiles = code_tiles(style, code, len(code), width)
            return [title, tiles, Box(0, 0), self._words(words, width)]

        def controls(width: float) -> list[Box]:
            gap = Box(0, style.metrics.gap / 2)
            return [avatar_rows(style, people, width), gap, *self._buttons(options, back, width)]

        return self._page(head, controls)

    def number_pad(
        self,
        typed: tuple[str, int],
        words: str,
        press: Callable[[str], object],
        erase: Action,
        back: Action,
    ) -> Box:
        """The page for a code. `typed` is the digits so far, and how many there are to be."""
        style, metrics = self.style, self.style.metrics
        large = replace(style, metrics=replace(metrics, text_scale=max(1.6, metrics.text_scale)))

        def head(width: float) -> list[Box]:
            said = self._words(words, width)
            tiles = code_tiles(style, *typed, min(width, metrics.px(480)), refused=self.has_trouble)
            if metrics.cramped:
                return [tiles, said]
            # The keys stay where they are, whatever is said above them.
            room = Box(width, max(said.height, 5 * metrics.body))
            room.put(said)
            return [self._title(style.tr("Join a group"), width), tiles, room]

        def keys(width: float) -> list[Box]:
            side, word = (width - 2 * metrics.gap) // 3, style.tr("Back")
            key = partial(PushButton, width=side, height=metrics.px(112), radius=metrics.radius)
            made = [key(large, digit, partial(press, digit)) for digit in "1234567890"]
            # An arrow alone may be taken for a second way to erase.
            fits = style.fonts.width(word, Font(metrics.label, "sans")) <= side - metrics.gap
            legend = word if fits else ""
            made.insert(9, key(style, legend, back, icon="back", weight="bare", spoken=word))
            made.append(
                key(large, "", erase, icon="erase", weight="bare", spoken=style.tr("Erase"))
            )
            return [row(made[n : n + 3], metrics.gap, fixed=True) for n in range(0, len(made), 3)]

        return self._page(head, keys)

    def _title(self, text: str, width: float) -> Box:
        style = self.style
        size = style.metrics.body if style.metrics.cramped else style.metrics.text(54)
        return headline(
            style, text, Font(size, bold=True), style.theme.accent, width, align="center"
        )

    def _words(self, text: str, width: float) -> Box:
        style = self.style
        size = style.metrics.label if style.metrics.cramped else style.metrics.body
        if self.has_trouble:
            return trouble_note(style, text, Font(size), width)
        return label(style, text, Font(size), style.theme.ink, width, align="center")

    def _buttons(self, options: Sequence[Extra], back: Action, width: float) -> list[Box]:
        style = self.style
        button = partial(PushButton, style, width=width, final=True)
        made: list[Box] = [
            button(
                option.words,
                option.action,
                icon=option.icon,
                weight="main" if option.urgent else "plain",
            )
            for option in options
        ]
        return [*made, button(style.tr("Back"), back, icon="back", weight="bare")]

    def _page(self, head: Parts, controls: Parts) -> Box:
        theme, metrics, page = self.style.theme, self.style.metrics, Box(*self.size)
        width = page.width / 2 if metrics.wide else page.width
        inner = min(width - 2 * metrics.margin, metrics.measure)
        above, below = (
            column(parts(inner), metrics.gap, centred=True, pad=metrics.margin * 0.8)
            for parts in (head, controls)
        )
        if metrics.wide:
            height, rest = page.height, (float(width), 0.0)
        else:
            least = page.height * 0.4
            height = min(below.height + metrics.gap, page.height - min(above.height, least))
            rest = 0, page.height - height
        with page.canvas:
            shapes.fill(theme.page, page.rect)
            shapes.fill(theme.table, (rest[0], 0, width, height))
        page.put(self._fitted(above, (width, rest[1] or height), is_head=True), 0, 0)
        page.put(self._fitted(below, (width, height), is_head=False), *rest)
        return page

    def _fitted(self, content: Box, room: Size, *, is_head: bool) -> Box:
        theme = self.style.theme
        if content.height > room[1]:
            return Scroller(self.style, content, *room, theme.page if is_head else theme.table)
        frame = Box(*room)
        frame.put(content)
        return frame
