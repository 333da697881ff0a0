"""Cards laid out in rows, each with its name under it."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from kiosk.engine.view import CardView
from kiosk.ui import shapes
from kiosk.ui.box import Box, Later, column, row
from kiosk.ui.buttons import Badge
from kiosk.ui.card import Card
from kiosk.ui.kit import Kit
from kiosk.ui.metrics import CARD_ASPECT
from kiosk.ui.scroller import Scroller
from kiosk.ui.text import label
from kiosk.ui.theme import Colour
from kiosk.ui.typeset import Font


class CardGrid(Box):
    """As large as lets them all be seen, and no taller than it needs. Too many scroll."""

    def __init__(
        self,
        kit: Kit,
        cards: Sequence[CardView],
        room: tuple[float, float],
        ground: Colour,
        on_tap: Callable[[CardView], object],
    ) -> None:
        self._kit, self._on_tap = kit, on_tap
        self._cards: list[Card] = []
        self._marks: dict[str, Box] = {}
        self._badges: Mapping[str, str] = {}
        self._outlined = False
        gap, (width, height) = kit.metrics.gap, room
        self._caption = round(kit.metrics.caption * 1.25) * 2 + gap // 2
        across, size = self._fit(len(cards), width - 2 * kit.metrics.margin, height - 2 * gap)
        self._size = int(size)
        tall = round(self._size * CARD_ASPECT) + self._caption
        rows = [cards[i : i + across] for i in range(0, len(cards), across)]
        later = [Later(width, tall, partial(self._row, members)) for members in rows]
        content = column(later, gap, pad=gap)
        super().__init__(width, min(height, content.height))
        self.put(Scroller(kit, content, width, self.height, ground))

    def deal(self) -> None:
        for number, card in enumerate(self._cards):
            card.arrive(delay=0.06 * number)

    def mark(self, badges: Mapping[str, str], *, outlined: bool = False) -> None:
        """Put a badge on these cards, and take it off the others."""
        self._badges, self._outlined = badges, outlined
        for card in self._marks:
            self._draw_mark(card)

    def _draw_mark(self, card: str) -> None:
        theme, metrics, mark = self._kit.theme, self._kit.metrics, self._marks[card]
        mark.clear_widgets()
        mark.canvas.clear()
        if card not in self._badges:
            return
        if self._outlined:
            weight = metrics.px(5)
            with mark.canvas:
                around = shapes.inset(mark.rect, -weight / 2)
                shapes.panel(theme.accent, around, mark.width * 0.07, outline=weight)
        badge = Badge(self._kit, self._badges[card], metrics.px(46))
        mark.put(badge, mark.width - badge.width + metrics.px(6), -metrics.px(8))

    def _fit(self, count: int, width: float, height: float) -> tuple[int, float]:
        """How many go across, and how wide each is."""
        metrics = self._kit.metrics

        def by_width(across: int) -> float:
            return min((width + metrics.gap) / across - metrics.gap, metrics.px(260))

        def by_height(rows: int) -> float:
            return ((height + metrics.gap) / rows - metrics.gap - self._caption) / CARD_ASPECT - 1

        def whole(across: int) -> float:
            return min(by_width(across), by_height(math.ceil(count / across)))

        # Even rows, and as few as cost the cards little of their size.
        even = sorted({math.ceil(count / rows) for rows in range(1, count + 1)})
        best = max(map(whole, even), default=0)
        across = max((n for n in even if whole(n) >= 0.85 * best), default=1)
        if whole(across) >= metrics.px(140):
            return across, whole(across)
        across = max(1, int(width // metrics.px(180)))
        return across, max(metrics.px(100), min(by_width(across), by_height(1)))

    def _row(self, cards: Sequence[CardView]) -> Box:
        return row([self._cell(card) for card in cards], self._kit.metrics.gap)

    def _cell(self, card: CardView) -> Box:
        kit, width = self._kit, self._size
        widget = Card(kit, card, width, partial(self._on_tap, card))
        self._cards.append(widget)
        self._marks[card.id] = Box(*widget.size)
        self._draw_mark(card.id)
        font = Font(kit.metrics.caption, "sans")
        name = label(kit, card.name, font, kit.theme.ink, width, align="center", most_lines=2)
        cell = Box(width, widget.height + self._caption)
        cell.put(widget, top=0)
        cell.put(self._marks[card.id], top=0)
        cell.put(name, top=widget.height + kit.metrics.gap / 2)
        return cell
