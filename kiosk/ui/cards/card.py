"""The card. The hand, the Bag, the page and the close-up all draw this one widget."""

import math
from dataclasses import dataclass

from kivy.animation import Animation, AnimationTransition
from kivy.graphics import (
    Color,
    PopMatrix,
    PushMatrix,
    Rotate,
    RoundedRectangle,
    Scale,
    StencilPop,
    StencilPush,
    StencilUnUse,
    StencilUse,
    Translate,
)
from kivy.properties import NumericProperty

from kiosk.engine.view import CardView
from kiosk.ui.cards.sides import CardBack, CardFront, Detail
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.metrics import CARD_ASPECT
from kiosk.ui.toolkit.style.shapes import Rect
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import Colour, faded, mix
from kiosk.ui.toolkit.widgets.box import Action, Box, Tappable
from kiosk.ui.toolkit.widgets.prose import Taps, no_taps

TURN_SECONDS = 0.4
DEAL_SECONDS = 0.5
CORNER = 0.055


@dataclass(frozen=True)
class Pose:
    """Where a card is drawn, from the place that it has. `tilt` is in degrees, anticlockwise."""

    x: float = 0
    y: float = 0
    zoom: float = 1
    tilt: float = 0

    def towards(self, other: "Pose", share: float) -> "Pose":
        def between(start: float, end: float) -> float:
            return start + (end - start) * share

        return Pose(*map(between, vars(self).values(), vars(other).values()))


class Trimmed(Box):
    """One side of a card, cut to a card's shape, with its edge and its shadow."""

    def __init__(self, style: Style, side: Box, *, tilted: bool = False) -> None:
        super().__init__(*side.size)
        theme, radius = style.theme, self.width * CORNER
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
            weight = max(2, round(self.width / 180))
            shapes.panel(edge, self.rect, radius, outline=weight)
            if tilted:
                soften(edge, self.rect, radius, weight)


def soften(colour: Colour, rect: Rect, radius: float, weight: float) -> None:
    """Go over the straight parts of an outline, which are smooth only while they are level."""
    left, bottom, width, height = shapes.inset(rect, weight / 2)
    right, top = left + width, bottom + height
    Color(*colour)
    for y in (bottom, top):
        shapes.stroke((left + radius, y), (right - radius, y), weight + 1)
    for x in (left, right):
        shapes.stroke((x, bottom + radius), (x, top - radius), weight + 1)


class Card(Tappable):
    """A card that can be dealt, turned and tapped. All of it is under one transform.

    Only the drawing moves. A card takes taps in its own place from its first frame.
    """

    turn = NumericProperty(0)
    """0 is face up, and 1 is face down."""
    landed = NumericProperty(1)
    """How far it has come from where it was dealt. Below 0, it is waiting its turn."""

    def __init__(
        self,
        style: Style,
        card: CardView,
        width: float,
        action: Action | None = None,
        taps: Taps = no_taps,
        *,
        rest: Pose | None = None,
    ) -> None:
        width = round(width)
        super().__init__(width, width * CARD_ASPECT, action)
        self.card, self.radius, self.spoken = card, width * CORNER, _spoken(card)
        self._style, self._taps = style, taps
        self._origin = self._rest = rest or Pose()
        self._face_down = self._pressed = self._focused = False
        self._front = Trimmed(
            style, CardFront(style, card, width, taps), tilted=bool(self._rest.tilt)
        )
        self._back: Box | None = None
        self._holder = Box(*self.size)
        self.marks = Box(*self.size)
        """What is put here moves with the card."""
        middle = self.width / 2, self.height / 2
        with self.canvas:
            PushMatrix()
            self._shift = Translate()
            self._tilt = Rotate(origin=middle)
            self._stretch = Scale(1, 1, 1, origin=middle)
        self.add_widget(self._holder)
        self.add_widget(self.marks)
        with self.canvas:
            PopMatrix()
        self.bind(turn=self._draw, landed=self._draw)
        self._draw()

    def turn_over(self) -> None:
        """Turns it between its front and its detail, or its plain back if it has none."""
        self._face_down = not self._face_down
        if self._face_down and self.card.detail:
            self._back = Trimmed(
                self._style, Detail(self._style, self.card, self.width, self._taps)
            )
        Animation.cancel_all(self, "turn")
        if self._style.calm:
            self.turn = int(self._face_down)
        else:
            Animation(turn=int(self._face_down), d=TURN_SECONDS, t="in_out_sine").start(self)

    def arrive(self, origin: Pose | None = None, delay: float = 0) -> None:
        """Come in face down, and turn up."""
        if not self._style.calm:
            self._origin = origin or Pose(zoom=0.8)
            Animation.cancel_all(self, "landed")
            self.landed = -delay / DEAL_SECONDS
            self.animate(Animation(landed=1, d=delay + DEAL_SECONDS))

    def hold(self, pose: Pose) -> None:
        self._rest = pose
        self._draw()

    def show_pressed(self, pressed: bool) -> None:
        self._pressed = pressed
        self._draw()

    def show_focused(self, focused: bool) -> None:
        """Straightens a focused card, so that it lies square in the ring."""
        self._focused = focused
        self._draw()

    def _draw(self, *_: object) -> None:
        landed = max(0, self.landed)
        rest = Pose() if self._focused else self._rest
        pose = self._origin.towards(rest, AnimationTransition.out_cubic(landed))
        # It travels for a while on its back before it begins to turn up.
        turn = max(self.turn, AnimationTransition.in_out_sine(min(1, (1 - landed) / 0.6)))
        angle = math.pi * turn
        lift = pose.zoom * (1 + 0.05 * math.sin(angle)) * (0.97 if self._pressed else 1)
        self._shift.xy, self._tilt.angle = (pose.x, pose.y), pose.tilt
        self._stretch.xyz = max(0.01, abs(math.cos(angle))) * lift, lift, 1
        side = self._reverse() if turn > 0.5 else self._front
        if side.parent is None:
            self._holder.clear_widgets()
            self._holder.add_widget(side)

    def _reverse(self) -> Box:
        if self._back is None:
            self._back = face_down(self._style, self.card.back, self.width)
        return self._back


def _spoken(card: CardView) -> str:
    """Gives a card's words for read-aloud, with its faces, which may be all that differs."""
    faces = (block.text.strip() for face in card.faces for block in face.blocks)
    return "\n".join(filter(None, dict.fromkeys([card.name, *faces, card.description])))


def face_down(style: Style, back: str | None, width: float) -> Box:
    """A card of which only its deck is known."""
    return Trimmed(style, CardBack(style, back, width))
