"""Shows a visitor who has never swiped that the card moves."""

import math

from kivy.animation import Animation
from kivy.clock import Clock
from kivy.properties import NumericProperty

from kiosk.ui.style import shapes
from kiosk.ui.style.icons import draw_icon
from kiosk.ui.style.kit import Kit
from kiosk.ui.swipe.petition import Petition
from kiosk.ui.widgets.box import Box

FIRST_SECONDS, AGAIN_SECONDS, SWAY_SECONDS = 1.5, 4.0, 2.6
SWAYS = 4
SWAY = 0.6
"""How far it leans the card: enough to show each answer and its dots."""


class Nudge(Box):
    """A fingertip between two arrows, which a few times takes the card each way and back.

    Under reduced motion it only lies there.
    """

    swayed = NumericProperty(0)

    def __init__(self, kit: Kit, card: Petition, *, at_once: bool) -> None:
        size, theme = min(kit.metrics.px(76), card.width / 5), kit.theme
        super().__init__(size * 3, size)
        self._card, self._left = card, SWAYS
        with self.canvas:
            shapes.panel(theme.plate, self.rect, size)
            shapes.disc(theme.ink, shapes.inset((size, 0, size, size), size * 0.2))
            draw_icon("back", theme.ink, size * 0.55, size / 2, size * 0.6)
            draw_icon("next", theme.ink, size * 2.45, size / 2, size * 0.6)
        if not kit.calm:
            Clock.schedule_once(self._sway, 0 if at_once else FIRST_SECONDS)

    def dismiss(self) -> None:
        Animation.cancel_all(self)
        if self.parent:
            self.parent.remove_widget(self)

    def on_swayed(self, *_: object) -> None:
        self._card.hold(-SWAY * round(math.sin(2 * math.pi * self.swayed), 3))

    def _sway(self, _: float) -> None:
        if self._left and self.on_screen:
            self._left -= 1
            self.swayed = 0
            sway = Animation(swayed=1, d=SWAY_SECONDS)
            sway.bind(on_complete=lambda *_: Clock.schedule_once(self._sway, AGAIN_SECONDS))
            sway.start(self)
