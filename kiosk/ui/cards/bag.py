"""The Bag's sheet, and the animation of cards on their way into it."""

from collections import Counter
from collections.abc import Callable, Sequence

from kivy.animation import Animation, AnimationTransition
from kivy.properties import NumericProperty

from kiosk.engine.view import CardView, Coins
from kiosk.ui.cards.card import Card, Pose
from kiosk.ui.cards.grid import CardGrid
from kiosk.ui.toolkit.style.metrics import CARD_ASPECT
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Box, Size, column, flow, row
from kiosk.ui.toolkit.widgets.buttons import Icon
from kiosk.ui.toolkit.widgets.scroller import Scroller
from kiosk.ui.toolkit.widgets.sheets import TitledPanel
from kiosk.ui.toolkit.widgets.text import label

SECONDS = 0.8
MOST_CARDS = 3
SPREAD = 12
"""Degrees between cards that fly together."""


class Flight(Box):
    """Cards that are held up and then drop into `bag`. Every touch passes through."""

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
        flying.bind(on_complete=self.detach)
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


class BagSheet(TitledPanel):
    def __init__(
        self,
        style: Style,
        size: Size,
        cards: Sequence[CardView],
        wallet: Sequence[Coins],
        on_tap: Callable[[CardView], object],
        *,
        resting: bool,
    ) -> None:
        theme, metrics = style.theme, style.metrics

        def body(room: Size) -> Box:
            inner = room[0] + metrics.gap - 2 * metrics.margin
            coins = [_note(style, "coin", f"{each.count} {each.name}", inner) for each in wallet]
            notes = flow(coins, inner, metrics.gap * 1.5)
            if not cards:
                return _empty(style, notes, inner, room)
            if resting:
                words = style.tr("You can look, but this is not the moment to play a card.")
                notes.append(_note(style, "lock", words, inner))
            head = (
                [column(notes, metrics.gap / 2, centred=True, pad=metrics.gap / 2)] if notes else []
            )
            grid = CardGrid(style, cards, room, theme.page, on_tap, head=head)
            grid.mark({card.id: f"×{card.held}" for card in cards if card.held > 1})
            return grid

        super().__init__(style, size, style.tr("Bag"), body)


def _empty(style: Style, notes: Sequence[Box], width: float, room: Size) -> Box:
    theme, metrics = style.theme, style.metrics
    words = style.tr("Nothing here yet. Cards that you collect will wait for you in your Bag.")
    said = label(style, words, Font(metrics.body, italic=True), theme.quiet, width, align="center")
    content = column([*notes, said], metrics.gap, centred=True, pad=metrics.margin)
    return Scroller(style, content, room[0], min(room[1], content.height), theme.page)


def _note(style: Style, icon: str, text: str, width: float) -> Box:
    theme, metrics = style.theme, style.metrics
    mark = Icon(icon, theme.accent, metrics.label * 1.2)
    said = label(style, text, Font(metrics.label, "sans"), theme.ink, width - mark.width * 1.5)
    return row([mark, said], metrics.gap / 2)
