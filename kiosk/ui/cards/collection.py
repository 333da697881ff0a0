"""The Collection: every card that the story has, beside those that this reader has met."""

from collections.abc import Callable, Sequence
from functools import partial

from kiosk.engine.atlas import Shelf
from kiosk.engine.view import CardView
from kiosk.ui.cards.card import CORNER, Card, face_down
from kiosk.ui.style import shapes
from kiosk.ui.style.kit import Kit
from kiosk.ui.style.metrics import CARD_ASPECT
from kiosk.ui.style.theme import faded
from kiosk.ui.widgets.album import Album, gauge_heading
from kiosk.ui.widgets.box import Box, Later, Size, Spot, column, row
from kiosk.ui.widgets.scroller import Scroller


class _Backs(Later):
    """A row in which no card has been met has nothing for the keys to stop at."""

    def spots(self) -> list[Spot]:
        return []


class Collection(Album):
    """A row is made only as it comes into sight, and a card not yet met is never looked up."""

    def __init__(
        self,
        kit: Kit,
        size: Size,
        shelves: Sequence[Shelf],
        card: Callable[[str], CardView | None],
        look: Callable[[CardView], object],
    ) -> None:
        self._kit, self._card, self._look = kit, card, look
        self._shelves = [shelf for shelf in shelves if shelf.cards]
        super().__init__(kit, size, kit.say("Collection"), self._body)

    def _body(self, room: Size) -> Box:
        metrics, gap = self._kit.metrics, self._kit.metrics.gap
        width = room[0] + gap - 2 * metrics.margin
        across = max(1, int((width + gap) // (max(metrics.touch, metrics.px(136)) + gap)))
        card_width = int((width + gap) / across - gap)
        parts: list[Box] = []
        for shelf in self._shelves:
            parts.append(self._heading(shelf, width))
            for start in range(0, len(shelf.cards), across):
                names = shelf.cards[start : start + across]
                later = _Backs if shelf.met.isdisjoint(names) else Later
                make = partial(self._row, shelf, names, card_width, width)
                parts.append(later(width, card_width * CARD_ASPECT, make))
        content = column(parts, gap, pad=gap)
        return Scroller(
            self._kit, content, room[0], min(room[1], content.height), self._kit.theme.page
        )

    def _heading(self, shelf: Shelf, width: float) -> Box:
        kit = self._kit
        met, total = len(shelf.met.intersection(shelf.cards)), len(shelf.cards)
        title = shelf.name or (kit.say("Other cards") if self._shelves[1:] else kit.say("Cards"))
        return gauge_heading(kit, title, met, total, width)

    def _row(self, shelf: Shelf, names: Sequence[str], card_width: int, width: float) -> Box:
        cards = row([self._slot(shelf, name, card_width) for name in names], self._kit.metrics.gap)
        line = Box(width, cards.height)
        line.put(cards, 0)
        return line

    def _slot(self, shelf: Shelf, name: str, width: int) -> Box:
        if name in shelf.met and (card := self._card(name)):
            return Card(self._kit, card, width, partial(self._look, card))
        back = face_down(self._kit, shelf.back, width)
        with back.canvas:
            shapes.panel(faded(self._kit.theme.page, 0.5), back.rect, width * CORNER)
        return back
