"""The screen that invites a passer-by into one story."""

from collections.abc import Sequence

from kiosk.package.package import Package
from kiosk.rea.worlds import GENERATED
from kiosk.ui.cards.cover import Fan
from kiosk.ui.lobby.sway import SwayingCover
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.metrics import CARD_ASPECT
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
    row,
)
from kiosk.ui.toolkit.widgets.buttons import PushButton
from kiosk.ui.toolkit.widgets.prose import Picture, Rule
from kiosk.ui.toolkit.widgets.scroller import Scroller
from kiosk.ui.toolkit.widgets.text import headline, label


def _intro(style: Style, package: Package) -> str:
    """The story's introduction, or a general one for a bare folder of worlds."""
    if package.intro or all(part.path != GENERATED for part in package.parts):
        return package.intro
    return style.tr("A card game. Clear the hazards, and find the Door.")


class TappableWords(Tappable):
    """Words about a story, which begin it when they are tapped. The keys pass them by."""

    final = True

    def __init__(self, words: Box, size: Size, begin: Action | None) -> None:
        super().__init__(*size, begin)
        self.put(words)

    def focus_targets(self) -> list[FocusTarget]:
        return []


class Attract(Tappable):
    """A story's cover and title. A touch anywhere begins, except on the `tools`."""

    final = True
    _sway: SwayingCover | None = None

    def __init__(
        self, style: Style, size: Size, package: Package, begin: Action, tools: Sequence[Box]
    ) -> None:
        super().__init__(*size, begin)
        self._style, self._package, self._intro = style, package, _intro(style, package)
        theme, metrics = style.theme, style.metrics
        with self.canvas:
            shapes.fill(theme.page, self.rect)
            shapes.fade(theme.table, (0, 0, self.width, metrics.touch), "top")
        if metrics.wide:
            self._side_by_side(begin, tools)
        else:
            self._stacked(begin, tools)

    def move(self) -> None:
        if self._sway:
            self._sway.play()

    def focus_targets(self) -> list[FocusTarget]:
        return []

    def show_pressed(self, pressed: bool) -> None:
        pass

    def _stacked(self, begin: Action, tools: Sequence[Box]) -> None:
        metrics = self._style.metrics
        width = min(self.width - 2 * metrics.margin, metrics.measure)
        controls = self._controls(width, begin, tools)
        room = self.height - controls.height - metrics.margin
        words = self._words(width, room - metrics.margin)
        spare = room - words.height - metrics.margin
        parts = [words]
        if spare > 2.5 * metrics.touch:
            parts.insert(0, self._cover(self.width - metrics.gap, spare))
        story = column(parts, 0, centred=True)
        self.put(story, top=(room - story.height) / 2)
        self.put(controls, top=room)

    def _side_by_side(self, begin: Action, tools: Sequence[Box]) -> None:
        metrics = self._style.metrics
        margin, gap = metrics.margin, metrics.gap
        # Large text needs the cover's room, and the controls go under both.
        left = self.width * (0.28 if metrics.cramped else 0.44)
        width = min(self.width - left - 1.5 * margin, metrics.measure)
        if metrics.cramped:
            controls = self._controls(self.width - 2 * margin, begin, tools)
            room = self.height - controls.height - gap
            self.put(controls, top=room)
            side = self._words(width, room - gap / 2)
        else:
            controls, room = self._controls(width, begin, tools), self.height
            words = self._words(width, room - controls.height - margin)
            side = column([words, controls], 0, centred=True)
        cover = self._cover(left, room - margin)
        self.put_leading(cover, gap, (room - cover.height) / 2)
        self.put_leading(side, (self.width + left - side.width) / 2, (room - side.height) / 2)

    def _cover(self, width: float, height: float) -> Box:
        style, package = self._style, self._package
        size = min(width * 0.66, height * 0.92 / CARD_ASPECT)
        cover = Fan(style, package, size)
        box = Box(width, min(height, cover.height * 1.2))
        glow = (width - size) / 2, (box.height - cover.height) / 2, size, cover.height
        with box.canvas:
            shapes.shadow(faded(style.theme.accent, 0.3), glow, size * 0.4)
        self._sway = SwayingCover(cover)
        box.put(self._sway)
        return box

    def _words(self, width: float, room: float) -> Box:
        style, theme, metrics = self._style, self._style.theme, self._style.metrics
        title, intro = self._package.title, self._intro
        font = Font(max(metrics.title, metrics.px(56)), bold=True)
        parts = [headline(style, title, font, theme.accent, width, align="center")]
        if theme.logo:
            parts.insert(0, Picture(style, theme.logo, "", width * 0.6, tallest=metrics.px(96)))
        if intro:
            font = Font(metrics.text(30))
            parts += [
                Rule(style, width, 2),
                label(style, intro, font, theme.ink, width, align="center"),
            ]
        content = column(parts, metrics.gap / 2, centred=True, pad=metrics.gap * 1.5)
        if content.height <= room:
            return content
        # A scroller keeps its touches, so it has to be told that a tap begins.
        words = TappableWords(content, content.size, self.action)
        return Scroller(style, column([words], 0), width + 2 * metrics.gap, room, theme.page)

    def _controls(self, width: float, begin: Action, tools: Sequence[Box]) -> Box:
        style, metrics = self._style, self._style.metrics
        text, package = style.tr("Touch to begin"), self._package
        beside = width - tools[0].width - metrics.gap
        in_a_row = len(tools) == 1 and beside > 12 * metrics.label
        button = PushButton(
            style,
            text,
            begin,
            icon="play",
            weight="main",
            width=beside if in_a_row else width,
            spoken=f"{text}. {package.title}. {self._intro}",
            final=True,
        )
        button.rank = FIRST
        if in_a_row:
            return row([button, *tools], metrics.gap)
        return column([button, *tools], metrics.gap, centred=True)
