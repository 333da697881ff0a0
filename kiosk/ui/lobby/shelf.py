"""A choice of stories."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from kiosk.package.package import Package
from kiosk.site.stories.library import Edition
from kiosk.ui.cards.cover import Cover
from kiosk.ui.lobby.attract import TappableWords
from kiosk.ui.lobby.sway import SwayingCover
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.metrics import CARD_ASPECT
from kiosk.ui.toolkit.style.pictures import Pictures
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import mix
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Action, Box, Size, Tappable, column, row
from kiosk.ui.toolkit.widgets.buttons import Icon
from kiosk.ui.toolkit.widgets.scroller import Scroller
from kiosk.ui.toolkit.widgets.text import Piece, Text, headline, label

LEAST_COVER = 150
"""The designed width below which a list is better than covers side by side."""


class StoryCover(Tappable):
    """A story on the shelf. `on_focus` is called as the keys' ring comes to it."""

    final = True

    def __init__(
        self, package: Package, content: Box, sway: SwayingCover, choose: Action, on_focus: Action
    ) -> None:
        super().__init__(*content.size, choose)
        self.text, self.spoken = package.title, f"{package.title}. {package.intro}"
        self.sway, self._on_focus = sway, on_focus
        self.put(content)

    def show_focused(self, focused: bool) -> None:
        if focused:
            self._on_focus()


class Shelf(Box):
    """The stories' covers, large and side by side, or as a list where they do not fit so.

    Under the large covers is one story's intro at a time, which begins that story as its cover
    does. The `tools` are always in sight.
    """

    def __init__(
        self,
        style: Style,
        size: Size,
        editions: Sequence[Edition],
        covers: Mapping[Edition, Pictures],
        choose: Callable[[Edition], object],
        tools: Sequence[Box],
    ) -> None:
        super().__init__(*size)
        self._style, self._editions, self._pictures, self._choose = style, editions, covers, choose
        theme, metrics, gap = style.theme, style.metrics, style.metrics.gap
        self._inner = self.width - 2 * metrics.margin
        self._covers: list[StoryCover] = []
        self._caption: Box | None = None
        self._featured = 0
        font, words = Font(metrics.title, bold=True), style.tr("Choose a story")
        title = headline(style, words, font, theme.ink, self._inner, align="center")
        buttons = column(tools, gap, centred=True, pad=gap / 2)
        strip = Box(self.width, buttons.height)
        with strip.canvas:
            shapes.fill(theme.table, strip.rect)
        is_beside = metrics.wide and title.width + buttons.width + gap <= self._inner
        if is_beside:
            strip.put_leading(title, metrics.margin)
            strip.put_leading(buttons, self.width - metrics.margin - buttons.width)
        else:
            strip.put(buttons)
        head, room = [] if is_beside else [title], self.height - strip.height
        spare = room - sum(each.height + gap for each in head) - 2 * gap
        parts = self._grid(spare) or self._list()
        content = column([*head, *parts], gap, centred=True, pad=gap)
        with self.canvas:
            shapes.fill(theme.page, self.rect)
        scroller = Scroller(style, content, self.width, min(room, content.height), theme.page)
        self.put(scroller, top=(room - scroller.height) / 2 + (strip.height if is_beside else 0))
        self.put(strip, top=0 if is_beside else room)
        self._feature(0)

    def move(self) -> None:
        """Sways the next cover, and shows its story's intro."""
        self._feature((self._featured + 1) % len(self._covers))
        self._covers[self._featured].sway.play()

    def _feature(self, number: int) -> None:
        self._featured, edition = number, self._editions[number]
        if caption := self._caption:
            caption.clear_widgets()
            if (package := edition.story.package).intro:
                choose = partial(self._choose, edition)
                caption.put(TappableWords(self._intro(package), caption.size, choose))

    def _intro(self, package: Package) -> Box:
        style, width = self._style, self._inner
        if not package.intro:
            return Box(0, 0)
        font = Font(style.metrics.label)
        pieces = [
            Piece(f"{package.title}: ", replace(font, bold=True), style.theme.accent),
            Piece(package.intro, font, style.theme.ink),
        ]
        return Text(style, pieces, width, align="center", leading=1.25)

    def _grid(self, height: float) -> list[Box]:
        """The rows that make the covers largest, and the caption. Nothing if they are too small."""
        metrics, gap, count = self._style.metrics, self._style.metrics.gap, len(self._editions)
        packages = [each.story.package for each in self._editions]
        caption = Box(self._inner, max(self._intro(package).height for package in packages))

        def cell(across: int) -> int:
            return int((self._inner + gap) / across - gap)

        def cover(across: int) -> float:
            names = max(self._name(package, cell(across)).height for package in packages)
            tall = (height - caption.height) / math.ceil(count / across) - names - 1.5 * gap
            return float(min(cell(across) - gap, tall / CARD_ASPECT - 1))

        least = max(metrics.px(LEAST_COVER), metrics.touch)
        possible = [n for n in range(1, count + 1) if cell(n) > least]
        across = max(possible, key=cover, default=0)
        if not across or (width := cover(across)) < least:
            return []
        for number, package in enumerate(packages):
            sway, name = self._sway(number, width, at_foot=True), self._name(package, cell(across))
            content = Box(min(cell(across), max(width * 1.2, name.width)), 0)
            content.height = round(sway.height + gap / 2 + name.height)
            content.put(sway, top=0)
            content.put(name, top=sway.height + gap / 2)
            self._add(number, content, sway)
        self._caption = caption
        lines = [self._covers[n : n + across] for n in range(0, count, across)]
        pitch = max(each.width for each in self._covers)
        return [*(_level(line, pitch, gap) for line in lines), caption]

    def _list(self) -> list[Box]:
        width = min(self._inner, self._style.metrics.measure * 1.2)
        for number, edition in enumerate(self._editions):
            sway = self._sway(number, self._style.metrics.px(150))
            self._add(number, _entry(self._style, edition.story.package, sway, width), sway)
        return list(self._covers)

    def _name(self, package: Package, width: float) -> Box:
        style, font = self._style, Font(self._style.metrics.text(28), bold=True)
        return headline(style, package.title, font, style.theme.ink, width, align="center")

    def _sway(self, number: int, width: float, *, at_foot: bool = False) -> SwayingCover:
        edition = self._editions[number]
        style = replace(self._style, pictures=self._pictures[edition.original or edition])
        return SwayingCover(Cover(style, edition.story.package, width, width, at_foot=at_foot))

    def _add(self, number: int, content: Box, sway: SwayingCover) -> None:
        edition = self._editions[number]
        choose, on_focus = partial(self._choose, edition), partial(self._feature, number)
        self._covers.append(StoryCover(edition.story.package, content, sway, choose, on_focus))


def _level(covers: Sequence[Box], width: float, gap: float) -> Box:
    """A row of covers that are evenly spaced, with their tops in line."""
    cells = [Box(width, max(each.height for each in covers)) for _ in covers]
    for cell, cover in zip(cells, covers, strict=True):
        cell.put(cover, top=0)
    return row(cells, gap)


def _entry(style: Style, package: Package, cover: Box, width: float) -> Box:
    """A story in a list: a small cover, its title and its intro."""
    theme, metrics, gap = style.theme, style.metrics, style.metrics.gap
    arrow = Icon("next", theme.accent, metrics.px(32))
    room, font = width - cover.width - arrow.width - 5 * gap, Font(metrics.label)
    lines = [headline(style, package.title, Font(metrics.body, bold=True), theme.accent, room)]
    under = []
    if package.intro and room > 14 * font.size:
        lines.append(label(style, package.intro, font, theme.ink, room))
    elif package.intro:
        under.append(label(style, package.intro, font, theme.ink, width - 2 * gap))
    head = row([cover, column(lines, gap / 2)], 1.5 * gap)
    content = column([head, *under], gap)
    entry = Box(width, content.height + 2 * gap)
    with entry.canvas:
        shapes.panel(theme.raised, entry.rect, metrics.radius)
        edge = mix(theme.line, theme.accent, 0.3)
        shapes.panel(edge, entry.rect, metrics.radius, outline=metrics.hairline)
    entry.put_leading(content, gap)
    entry.put_leading(arrow, width - arrow.width - gap, gap + (head.height - arrow.height) / 2)
    return entry
