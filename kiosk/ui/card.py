"""The card. The hand, the Bag, the page and the close-up all draw this one widget."""

import math

from kivy.animation import Animation
from kivy.graphics import (
    PopMatrix,
    PushMatrix,
    RoundedRectangle,
    Scale,
    StencilPop,
    StencilPush,
    StencilUnUse,
    StencilUse,
)
from kivy.properties import NumericProperty

from kiosk.engine.view import CardView
from kiosk.ui import shapes
from kiosk.ui.box import Action, Box, Tappable
from kiosk.ui.card_sides import Back, Detail, Front
from kiosk.ui.inline import Taps, no_taps
from kiosk.ui.kit import Kit
from kiosk.ui.metrics import CARD_ASPECT
from kiosk.ui.theme import faded, mix

TURN_SECONDS = 0.4
CORNER = 0.055


class Trimmed(Box):
    """One side of a card, cut to a card's shape, with its edge and its shadow."""

    def __init__(self, kit: Kit, side: Box) -> None:
        super().__init__(*side.size)
        theme, radius = kit.theme, self.width * CORNER
        blur = self.width * 0.06
        # The stencil's edge is jagged, so it is kept just inside a smooth line that hides it.
        x, y, width, height = shapes.inset(self.rect, 1)
        shape = {"pos": (x, y), "size": (width, height), "radius": [max(1, radius - 1)]}
        with self.canvas:
            shapes.shadow(faded(theme.shade, 0.7), (0, -blur / 3, self.width, self.height), blur)
            StencilPush()
            RoundedRectangle(**shape)
            StencilUse()
        self.add_widget(side)
        with self.canvas:
            StencilUnUse()
            RoundedRectangle(**shape)
            StencilPop()
            edge = mix(theme.line, theme.accent, 0.5)
            shapes.panel(edge, self.rect, radius, outline=max(2, round(self.width / 180)))


class Card(Tappable):
    """All of a card is under one transform, so it cannot come apart as it turns or grows."""

    turn = NumericProperty(0)
    """0 is face up, and 1 is face down."""
    zoom = NumericProperty(1)

    def __init__(
        self,
        kit: Kit,
        card: CardView,
        width: float,
        action: Action | None = None,
        taps: Taps = no_taps,
    ) -> None:
        width = round(width)
        super().__init__(width, width * CARD_ASPECT, action)
        self.card, self.radius = card, width * CORNER
        self._kit, self._taps = kit, taps
        self._face_down = False
        self._front = Trimmed(kit, Front(kit, card, width, taps))
        self._back: Box | None = None
        self._holder = Box(*self.size)
        self._holder.add_widget(self._front)
        with self.canvas:
            PushMatrix()
            self._transform = Scale(1, 1, 1, origin=(self.width / 2, self.height / 2))
        self.add_widget(self._holder)
        with self.canvas:
            PopMatrix()
        self.bind(turn=self._pose, zoom=self._pose)

    def turn_over(self) -> None:
        """To its detail, or to its plain back if it has none. And back again."""
        self._face_down = not self._face_down
        if self._face_down and self.card.detail:
            self._back = Trimmed(self._kit, Detail(self._kit, self.card, self.width, self._taps))
        Animation.cancel_all(self, "turn")
        Animation(turn=int(self._face_down), d=TURN_SECONDS, t="in_out_sine").start(self)

    def arrive(self, delay: float = 0) -> None:
        """Come in face down, and turn up."""
        self.turn, self.zoom = 1, 0.8
        landing = Animation(turn=0, zoom=1, d=TURN_SECONDS, t="in_out_sine")
        (Animation(d=delay) + landing if delay else landing).start(self)

    def show_pressed(self, pressed: bool) -> None:
        self.zoom = 0.97 if pressed else 1

    def _pose(self, *_: object) -> None:
        angle = math.pi * self.turn
        lift = self.zoom * (1 + 0.05 * math.sin(angle))
        self._transform.xyz = max(0.01, abs(math.cos(angle))) * lift, lift, 1
        side: Box = self._front
        if self.turn > 0.5:
            if self._back is None:
                self._back = Trimmed(self._kit, Back(self._kit, self.card.back, self.width))
            side = self._back
        if side.parent is None:
            self._holder.clear_widgets()
            self._holder.add_widget(side)
