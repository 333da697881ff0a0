"""Cards laid out in rows, each with its name."""

import heapq
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial

from kiosk.engine.view import CardView
from kiosk.ui.cards.card import Card, Pose, soften
from kiosk.ui.cards.layout import Names, lay_out
from kiosk.ui.style import shapes
from kiosk.ui.style.kit import Kit
from kiosk.ui.style.metrics import CARD_ASPECT
from kiosk.ui.style.theme import Colour
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.box import Box, Later, Spot, Tappable, column, row
from kiosk.ui.widgets.buttons import Badge
from kiosk.ui.widgets.scroller import Scroller
from kiosk.ui.widgets.strip import Strip
from kiosk.ui.widgets.text import label

FAN = 3.5
"""Degrees between neighbours in a fan."""
LONGEST_DEAL = 0.4
"""Seconds from the first card leaving the deck to the last."""
MEASURED = 6
"""Only the longest names are measured, so that a large hand opens as quickly as a small one."""


class _Cell(Tappable):
    """A card and its name. A finger can tap either, and the keys stop at the card."""

    def spots(self) -> list[Spot]:
        return []


class CardGrid(Box):
    """As large as lets them all be seen, and no taller than it needs. Too many scroll.

    `head` and `foot` stay in sight, unless that would leave the cards too little room. Cards
    that are `dealt` lie in a fan, if there are few enough.
    """

    def __init__(
        self,
        kit: Kit,
        cards: Sequence[CardView],
        room: tuple[float, float],
        ground: Colour,
        on_tap: Callable[[CardView], object],
        *,
        head: Sequence[Box] = (),
        foot: Sequence[Box] = (),
        dealt: bool = False,
    ) -> None:
        self._kit, self._on_tap = kit, on_tap
        self._cards: list[Card] = []
        self._badges: Mapping[str, str] = {}
        self._outlined = False
        gap, (width, height) = kit.metrics.gap, room
        pinned_foot = foot if _height(foot) <= height * 0.35 else ()
        pinned_head = head if _height([*head, *pinned_foot]) <= height * 0.45 else ()
        height -= _height([*pinned_head, *pinned_foot])
        # As part of a page it has all the height that it wants, but is seen a screen at a time.
        screen = kit.metrics.area / width
        inner = width - 2 * kit.metrics.margin, min(height, screen * 0.8) - 2 * gap
        self._layout = layout = lay_out(kit.metrics, len(cards), inner, self._names(cards))
        rows = [cards[i : i + layout.across] for i in range(0, len(cards), layout.across)]
        self._fanned = dealt and len(rows) * layout.row <= inner[1]
        if dealt and cards and cards[0].back:
            # The back is seen first, so it is decoded first.
            kit.pictures.fetch(cards[0].back, layout.card * CARD_ASPECT, lambda _: None)
        self._rows = [Later(width, layout.row, partial(self._row, each)) for each in rows]
        parts = [*(() if pinned_head else head), *self._rows, *(() if pinned_foot else foot)]
        content = column(parts, gap, centred=True, pad=gap)
        self._body = (
            Strip(content, screen)
            if content.height <= height
            else Scroller(kit, content, width, height, ground)
        )
        whole = column([*pinned_head, self._body, *pinned_foot], 0, centred=True)
        super().__init__(*whole.size)
        self.put(whole)

    @property
    def in_sight(self) -> bool:
        return any(each.parent for each in self._rows)

    def reveal(self) -> None:
        self._body.reveal()

    def deal(self, deck: Box) -> None:
        """The cards that have been made come from the top of this deck, one after another."""
        from_x, from_y = deck.to_window(*deck.center)
        pause = min(0.09, LONGEST_DEAL / max(1, len(self._cards)))
        for number, card in enumerate(self._cards):
            x, y = card.to_window(*card.center)
            card.arrive(Pose(from_x - x, from_y - y, deck.width / card.width), pause * number)

    def mark(self, badges: Mapping[str, str], *, outlined: bool = False) -> None:
        """Put a badge on these cards, and take it off the others."""
        self._badges, self._outlined = badges, outlined
        for card in self._cards:
            self._draw_mark(card)

    def _draw_mark(self, card: Card) -> None:
        theme, metrics, marks = self._kit.theme, self._kit.metrics, card.marks
        marks.clear_widgets()
        marks.canvas.clear()
        if (text := self._badges.get(card.card.id)) is None:
            return
        if self._outlined:
            weight, radius = metrics.px(5), marks.width * 0.07
            with marks.canvas:
                around = shapes.inset(marks.rect, -weight / 2)
                shapes.panel(theme.accent, around, radius, outline=weight)
                soften(theme.accent, around, radius, weight)
        badge = Badge(self._kit, text, max(metrics.px(46), metrics.caption * 1.4))
        marks.put(badge, marks.width - badge.width + metrics.px(6), -metrics.px(8))

    def _names(self, cards: Sequence[CardView]) -> Names:
        names = {card.name for card in cards}
        longest = heapq.nlargest(MEASURED, sorted(names), len)
        words = heapq.nlargest(MEASURED, sorted({w for name in names for w in name.split()}), len)

        @cache
        def height(width: float) -> float:
            return max((self._name(name, width).height for name in longest), default=0)

        unbounded = self._kit.metrics.measure
        return Names(max((self._name(word, unbounded).width for word in words), default=0), height)

    def _name(self, name: str, width: float, *, centred: bool = True) -> Box:
        kit, font = self._kit, Font(self._kit.metrics.caption, "sans")
        return label(kit, name, font, kit.theme.ink, width, align="center" if centred else "left")

    def _row(self, cards: Sequence[CardView]) -> Box:
        poses = _fan(len(cards), self._layout.card) if self._fanned else [Pose()] * len(cards)
        return row(list(map(self._cell, cards, poses)), self._kit.metrics.gap)

    def _cell(self, card: CardView, rest: Pose) -> Box:
        layout, gap, tap = self._layout, self._kit.metrics.gap, partial(self._on_tap, card)
        widget = Card(self._kit, card, layout.card, tap, rest=rest)
        self._cards.append(widget)
        self._draw_mark(widget)
        name = self._name(card.name, layout.name, centred=not layout.listed)
        widget.bind(landed=lambda _, landed: setattr(name, "opacity", max(0, landed) ** 3))
        if layout.listed:
            cell = _Cell(layout.card + gap + layout.name, layout.row, tap)
            cell.put(name, layout.card + gap)
            cell.put(widget, 0)
        else:
            cell = _Cell(layout.card, layout.row, tap)
            cell.put(name, top=widget.height + gap / 2)
            cell.put(widget, top=0)
        return cell


def _fan(count: int, width: float) -> list[Pose]:
    """An arc, highest in the middle, that stays within the gaps around its row."""
    reach = (count - 1) / 2
    if not reach:
        return [Pose()]
    places = [(number - reach) / reach for number in range(count)]
    lean = min(FAN * reach, FAN * 1.3)
    return [Pose(y=width * (0.045 - 0.04 * place**2), tilt=-lean * place) for place in places]


def _height(parts: Sequence[Box]) -> float:
    return float(sum(part.height for part in parts))
