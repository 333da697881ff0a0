"""A story's cover, alone or on a fan of cards."""

from typing import Any

from kivy.graphics import PopMatrix, PushMatrix, Rotate

from kiosk.package.package import Package
from kiosk.ui.cards.card import Trimmed
from kiosk.ui.cards.card_text import draw_emblem
from kiosk.ui.cards.sides import CardBack, draw_cropped, has_card_shape, pattern
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.metrics import CARD_ASPECT
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.box import Box

FAN_DEGREES = 11


class Cover(Box):
    """A cover that takes the room of a card `width` wide.

    A picture of another shape is shown whole, in a frame of that shape up to `widest` wide.
    That frame is in the middle of the room, or `at_foot`, for a name to go under it.
    """

    def __init__(
        self, style: Style, package: Package, width: float, widest: float, *, at_foot: bool = False
    ) -> None:
        super().__init__(width, width * CARD_ASPECT)
        self._at_foot = at_foot
        self._style, self._background, self._widest = style, style.theme.suit(package.id), widest
        if package.cover:
            style.pictures.fetch(package.cover, max(self.height, widest), self._show)
        if not self.children:
            self._show(None)

    def _show(self, texture: Any) -> None:
        side = Box(*self.size)
        if texture and not has_card_shape(aspect := texture.height / texture.width):
            width = min(self._widest, self.height / aspect)
            side = Box(width, width * aspect)
        with side.canvas:
            if texture:
                shapes.fill(self._background, side.rect)
                draw_cropped(side, texture)
            else:
                pattern(self._style, side, self._background)
                draw_emblem(self._style, *side.center, side.width * 0.28)
        self.clear_widgets()
        top = self.height - side.height if self._at_foot else None
        self.put(Trimmed(self._style, side), top=top)


class Fan(Box):
    """A cover with two cards fanned out behind it."""

    def __init__(self, style: Style, package: Package, width: float) -> None:
        super().__init__(width, width * CARD_ASPECT)
        for angle in (FAN_DEGREES, -FAN_DEGREES):
            leaning = Box(*self.size)
            with leaning.canvas:
                PushMatrix()
                Rotate(angle=angle, origin=(self.width / 2, -self.height * 0.1))
            leaning.put(Trimmed(style, CardBack(style, None, round(width * 0.9)), tilted=True))
            with leaning.canvas:
                PopMatrix()
            self.put(leaning)
        self.put(Cover(style, package, width, width * CARD_ASPECT))
