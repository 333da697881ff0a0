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
    """The Collection's sheet. Finds come first, and what has been met before what has not.

    Rows are made lazily, and unmet cards never looked up.
    """

    def __init__(
        self,
        style: Style,
        size: Size,
        sections: Sequence[CollectionSection],
        card: Callable[[str], CardView | None],
        open_card: Callable[[CardView], object],
    ) -> None:
        self._style, self._card, self._open_card = style, card, open_card
        self._sections = sorted(
            (section for section in sections if section.cards),
            key=lambda section: (not section.has_finds, not section.met),
        )
        super().__init__(style, size, style.tr("Collection"), self._body)

    def _body(self, room: Size) -> Box:
        metrics, gap = self._style.metrics, self._style.metrics.gap
        width = room[0] + gap - 2 * metrics.margin
        has_photographs = any(section.has_photographs for section in self._sections)
        least = max(metrics.touch, metrics.px(190 if has_photographs else 136))
        across = max(1, int((width + gap) // (least + gap)))
        card_width = int((width + gap) / across - gap)
        parts: list[Box] = []
        for section in self._sections:
            parts.append(self._heading(section, width))
            cards = sorted(section.cards, key=section.met.__contains__, reverse=True)
            for start in range(0, len(cards), across):
                names = cards[start : start + across]
                later = _Backs if section.met.isdisjoint(names) else LazyBox
                make = partial(self._row, section, names, card_width, width)
                parts.append(later(width, card_width * CARD_ASPECT, make))
        content = column(parts, gap, pad=gap)
        return Scroller(
            self._style, content, room[0], min(room[1], content.height), self._style.theme.page
        )

    def _heading(self, section: CollectionSection, width: float) -> Box:
        style = self._style
        met, total = len(section.met.intersection(section.cards)), len(section.cards)
        title = section.name or (
            style.tr("Cards") if section is self._sections[0] else style.tr("Other cards")
        )
        return gauge_heading(style, title, met, total, width)

    def _row(
        self, section: CollectionSection, names: Sequence[str], card_width: int, width: float
    ) -> Box:
        cards = row(
            [self._slot(section, name, card_width) for name in names], self._style.metrics.gap
        )
        line = Box(width, cards.height)
        line.put_leading(cards, 0)
        return line

    def _slot(self, section: CollectionSection, name: str, width: int) -> Box:
        if name in section.met and (card := self._card(name)):
            return Card(self._style, card, width, partial(self._open_card, card))
        back = face_down(self._style, section.back, width)
        with back.canvas:
            shapes.panel(faded(self._style.theme.page, 0.5), back.rect, width * CORNER)
        return back
