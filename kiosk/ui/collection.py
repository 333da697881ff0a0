"""The Collection: every card that the story has, beside those that this reader has met."""

from collections.abc import Callable, Sequence

from kiosk.engine.atlas import Shelf
from kiosk.engine.view import CardView
from kiosk.ui.bag import BagSheet
from kiosk.ui.kit import Kit
from kiosk.ui.sheets import Size


class Collection(BagSheet):
    def __init__(
        self,
        kit: Kit,
        size: Size,
        shelves: Sequence[Shelf],
        card: Callable[[str], CardView | None],
        look: Callable[[CardView], object],
    ) -> None:
        met = dict.fromkeys(name for shelf in shelves for name in shelf.cards if name in shelf.met)
        cards = [view for name in met if (view := card(name))]
        super().__init__(kit, size, cards, (), look, resting=False)
