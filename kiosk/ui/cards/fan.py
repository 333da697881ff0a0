"""A card with two more fanned out behind it."""

from kivy.graphics import PopMatrix, PushMatrix, Rotate

from kiosk.ui.cards.card import Trimmed
from kiosk.ui.cards.sides import CardBack
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.box import Box

DEGREES = 11


class Fan(Box):
    def __init__(self, style: Style, card: Box) -> None:
        super().__init__(*card.size)
        for angle in (DEGREES, -DEGREES):
            leaning = Box(*self.size)
            with leaning.canvas:
                PushMatrix()
                Rotate(angle=angle, origin=(self.width / 2, -self.height * 0.1))
            leaning.put(Trimmed(style, CardBack(style, None, round(card.width * 0.9)), tilted=True))
            with leaning.canvas:
                PopMatrix()
            self.put(leaning)
        self.put(card)
