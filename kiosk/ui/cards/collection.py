"""The Collection: every card that the story has, beside those that this reader has met."""

from collections.abc import Callable, Sequence
from functools import partial

from kiosk.engine.view import CardView, CollectionSection
from kiosk.ui.cards.card import CORNER, Card, face_down
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.metrics import CARD_ASPECT
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import faded
from kiosk.ui.toolkit.widgets.box import Box, FocusTarget, LazyBox, Size, column, row
from kiosk.ui.toolkit.widgets.scroller import Scroller
from kiosk.ui.toolkit.widgets.sheets import TitledPanel, gauge_heading


class _Backs(LazyBox):
    """A row in which no card has been met has nothing for the keys to stop at."""

    def focus_targets(self) -> list[FocusTarget]:
        return []


class Collection(TitledPanel):
    """A row is made only as it comes into sight, and a card not yet met is never looked up."""

    def __init__(
        self,
        style: Style,
        size: Size,
        shelves: Sequence[CollectionSection],
        card: Callable[[str], CardView | None],
        look: Callable[[CardView], object],
    ) -> None:
        self._style, self._card, self._look = style, card, look
        self._shelves = [shelf for shelf in shelves if shelf.cards]
        super().__init__(style, size, style.tr("Collection"), self._body)

    def _body(self, room: Size) -> Box:
        metrics, gap = self._style.metrics, self._style.metrics.gap
        width = room[0] + gap - 2 * metrics.margin
        across = max(1, int((width + gap) // (max(metrics.touch, metrics.px(136)) + gap)))
        card_width = int((width + gap) / across - gap)
        parts: list[Box] = []
        for shelf in self._shelves:
            parts.append(self._heading(shelf, width))
            for start in range(0, len(shelf.cards), across):
                names = shelf.cards[start : start + across]
                later = _Backs if shelf.met.isdisjoint(names) else LazyBox
                make = partial(self._row, shelf, names, card_width, width)
                parts.append(later(width, card_width * CARD_ASPECT, make))
        content = column(parts, gap, pad=gap)
        return Scroller(
            self._style, content, room[0], min(room[1], content.height), self._style.theme.page
        )

    def _heading(self, shelf: CollectionSection, width: float) -> Box:
        style = self._style
        met, total = len(shelf.met.intersection(shelf.cards)), len(shelf.cards)
        title = shelf.name or (style.tr("Other cards") if self._shelves[1:] else style.tr("Cards"))
        return gauge_heading(style, title, met, total, width)

    def _row(
        self, shelf: CollectionSection, names: Sequence[str], card_width: int, width: float
    ) -> Box:
        cards = row(
            [self._slot(shelf, name, card_width) for name in names], self._style.metrics.gap
        )
        line = Box(width, cards.height)
        line.put(cards, 0)
        return line

    def _slot(self, shelf: CollectionSection, name: str, width: int) -> Box:
        if name in shelf.met and (card := self._card(name)):
            return Card(self._style, card, width, partial(self._look, card))
        back = face_down(self._style, shelf.back, width)
        with back.canvas:
            shapes.panel(faded(self._style.theme.page, 0.5), back.rect, width * CORNER)
        return back
