"""Cards on their way into the Bag."""

from collections import Counter
from collections.abc import Callable, Sequence

from kivy.animation import Animation, AnimationTransition
from kivy.properties import NumericProperty

from kiosk.engine.view import CardView
from kiosk.ui.cards.card import Card, Pose
from kiosk.ui.toolkit.style.metrics import CARD_ASPECT
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.box import Box

SECONDS = 0.8
MOST_CARDS = 3
SPREAD = 12
"""Degrees between cards that fly together."""


class Flight(Box):
    """They are held up for a moment, and then drop into `bag`. Every touch passes through."""

    flown = NumericProperty(0)

    def __init__(self, style: Style, layer: Box, bag: Box, cards: Sequence[CardView]) -> None:
        super().__init__(*layer.size)
        width = min(self.width * 0.4, self.height * 0.5 / CARD_ASPECT)
        x, y = layer.to_widget(*bag.to_window(*bag.center))
        self._end = Pose(x - self.width / 2, y - self.height / 2, bag.height / 3 / width, -25)
        self._cards: dict[Card, Pose] = {}
        for number, card in enumerate(cards):
            aside = number - (len(cards) - 1) / 2
            start = Pose(x=aside * width * 0.4, tilt=2 - aside * SPREAD)
            self.put(widget := Card(style, card, width, rest=start))
            self._cards[widget] = start
        layer.add_widget(self)
        flying = Animation(flown=1, d=SECONDS)
        flying.bind(on_complete=lambda *_: layer.remove_widget(self))
        flying.start(self)

    def on_flown(self, *_: object) -> None:
        for card, start in self._cards.items():
            card.hold(start.towards(self._end, AnimationTransition.in_back(self.flown)))

    def on_touch_down(self, touch: object) -> bool:
        return False


def fly_to_bag(
    style: Style,
    layer: Box,
    bag: Box,
    before: Sequence[str],
    after: Sequence[str],
    card: Callable[[str], CardView | None],
) -> None:
    """Show on `layer` what the Bag has gained, if it has gained anything."""
    gained = list(Counter(after) - Counter(before))[:MOST_CARDS]
    if not style.calm and (cards := [view for name in gained if (view := card(name))]):
        Flight(style, layer, bag, cards)
