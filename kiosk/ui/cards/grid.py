"""Cards laid out in rows, each with its name."""

import heapq
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

from kiosk.engine.view import CardView
from kiosk.ui.cards.card import Card, Pose, soften
from kiosk.ui.cards.closeup import CardAction
from kiosk.ui.cards.drag import DraggableCard
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.metrics import CARD_ASPECT, Metrics
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import Colour
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Box, FocusTarget, LazyBox, Tappable, column, row
from kiosk.ui.toolkit.widgets.buttons import Badge
from kiosk.ui.toolkit.widgets.scroller import LazyColumn, Scroller
from kiosk.ui.toolkit.widgets.text import label


@dataclass(frozen=True)
class Names:
    """What the cards' names need."""

    widest_word: float
    height: Callable[[float], float]
    """Of the tallest, when they are wrapped to a width."""


@dataclass(frozen=True)
class Layout:
    across: int
    card: int
    """A card's width."""
    row: int
    """A row's height."""
    name: int
    """A name's width."""
    listed: bool = False
    """One card to a row, with its name beside it."""


def lay_out(metrics: Metrics, count: int, room: tuple[float, float], names: Names) -> Layout:
    """Sizes a grid. Names go under their cards, unless that breaks a word or crowds them."""
    width, height = room
    least = max(metrics.px(120), metrics.touch, names.widest_word + 2)
    caption = names.height(metrics.px(260))
    # Smaller cards can wrap their names, which leaves less height for the cards.
    for _ in range(2):
        across, card = _fit(metrics, count, room, least, caption + metrics.gap / 2)
        caption = max(caption, names.height(card))
    tall = card * CARD_ASPECT
    row = tall + metrics.gap / 2 + caption
    if card >= names.widest_word and caption <= tall * 0.6 and row <= height + metrics.gap:
        return Layout(across, card, round(row), card)
    card = max(metrics.touch, metrics.px(130))
    name = int(width - card - metrics.gap)
    return Layout(1, card, round(max(card * CARD_ASPECT, names.height(name))), name, listed=True)


def _fit(
    metrics: Metrics, count: int, room: tuple[float, float], least: float, caption: float
) -> tuple[int, int]:
    (width, height), gap = room, metrics.gap

    def by_width(across: int) -> float:
        return min((width + gap) / across - gap, metrics.px(260))

    def by_height(rows: int) -> float:
        return ((height + gap) / rows - gap - caption) / CARD_ASPECT - 1

    def whole(across: int) -> float:
        return min(by_width(across), by_height(math.ceil(count / across)))

    # Even rows, and as few as cost the cards little of their size.
    even = sorted({math.ceil(count / rows) for rows in range(1, count + 1)})
    best = max(map(whole, even), default=0)
    across = max((n for n in even if whole(n) >= max(least, 0.72 * best)), default=1)
    if whole(across) >= least:
        return across, int(whole(across))
    # They scroll. Part of the next row shows, to say so.
    wanted = max(least, min(metrics.px(170), by_height(1) * 0.75))
    across = max(1, int((width + gap) // (wanted + gap)))
    return across, int(max(metrics.touch, min(by_width(across), by_height(1))))


FAN = 3.5
"""Degrees between neighbours in a fan."""
LONGEST_DEAL = 0.4
"""Seconds from the first card leaving the deck to the last."""
MEASURED = 6
"""Only the longest names are measured, so that a large hand opens as quickly as a small one."""


class _Cell(Tappable):
    """A card and its name. A finger can tap either, and the keys stop at the card."""

    def focus_targets(self) -> list[FocusTarget]:
        return []


class CardGrid(Box):
    """A grid of cards, as large as lets them all be seen. Too many scroll.

    `head` and `foot` stay in sight, unless that would leave the cards too little room. Cards
    that are `dealt` lie in a fan, if there are few enough. `on_drag` says what pulling one up does.
    """

    def __init__(
        self,
        style: Style,
        cards: Sequence[CardView],
        room: tuple[float, float],
        ground: Colour,
        on_tap: Callable[[CardView], object],
        *,
        head: Sequence[Box] = (),
        foot: Sequence[Box] = (),
        dealt: bool = False,
        on_drag: Callable[[CardView], CardAction] | None = None,
    ) -> None:
        self._style, self._on_tap, self._on_drag = style, on_tap, on_drag
        self._cards: list[Card] = []
        self._badges: Mapping[str, str] = {}
        self._outlined = False
        gap, (width, height) = style.metrics.gap, room
        pinned_foot = foot if _height(foot) <= height * 0.35 else ()
        pinned_head = head if _height([*head, *pinned_foot]) <= height * 0.45 else ()
        height -= _height([*pinned_head, *pinned_foot])
        # As part of a page it has all the height that it wants, but is seen a screen at a time.
        screen = style.metrics.area / width
        inner = width - 2 * style.metrics.margin, min(height, screen * 0.8) - 2 * gap
        self._layout = layout = lay_out(style.metrics, len(cards), inner, self._names(cards))
        rows = [cards[i : i + layout.across] for i in range(0, len(cards), layout.across)]
        self._fanned = dealt and len(rows) * layout.row <= inner[1]
        if dealt and cards and cards[0].back:
            # The back is seen first, so it is decoded first.
            style.pictures.fetch(cards[0].back, layout.card * CARD_ASPECT, lambda _: None)
        self._rows = [LazyBox(width, layout.row, partial(self._row, each)) for each in rows]
        parts = [*(() if pinned_head else head), *self._rows, *(() if pinned_foot else foot)]
        content = column(parts, gap, centred=True, pad=gap)
        self._body = (
            LazyColumn(content, screen)
            if content.height <= height
            else Scroller(style, content, width, height, ground)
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
        theme, metrics, marks = self._style.theme, self._style.metrics, card.marks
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
        badge = Badge(self._style, text, max(metrics.px(46), metrics.caption * 1.4))
        marks.put(badge, marks.width - badge.width + metrics.px(6), -metrics.px(8))

    def _names(self, cards: Sequence[CardView]) -> Names:
        names = {card.name for card in cards}
        longest = heapq.nlargest(MEASURED, sorted(names), len)
        words = heapq.nlargest(MEASURED, sorted({w for name in names for w in name.split()}), len)

        @cache
        def height(width: float) -> float:
            return max((self._name(name, width).height for name in longest), default=0)

        unbounded = self._style.metrics.measure
        return Names(max((self._name(word, unbounded).width for word in words), default=0), height)

    def _name(self, name: str, width: float, *, centred: bool = True) -> Box:
        style, font = self._style, Font(self._style.metrics.caption, "sans")
        return label(
            style, name, font, style.theme.ink, width, align="center" if centred else "left"
        )

    def _row(self, cards: Sequence[CardView]) -> Box:
        poses = _fan(len(cards), self._layout.card) if self._fanned else [Pose()] * len(cards)
        if self.mirrored:
            poses.reverse()
        return row(list(map(self._cell, cards, poses)), self._style.metrics.gap)

    def _cell(self, card: CardView, rest: Pose) -> Box:
        layout, gap, tap = self._layout, self._style.metrics.gap, partial(self._on_tap, card)
        widget = Card(self._style, card, layout.card, tap, rest=rest)
        self._cards.append(widget)
        self._draw_mark(widget)
        name = self._name(card.name, layout.name, centred=not layout.listed)
        widget.bind(landed=lambda _, landed: setattr(name, "opacity", max(0, landed) ** 3))
        held: Box = widget
        if self._on_drag:
            held = DraggableCard(self._style, widget, rest, partial(self._on_drag, card))
        if layout.listed:
            cell = _Cell(layout.card + gap + layout.name, layout.row, tap)
            cell.put_leading(name, layout.card + gap)
            cell.put_leading(held, 0)
        else:
            cell = _Cell(layout.card, layout.row, tap)
            cell.put(name, top=widget.height + gap / 2)
            cell.put(held, top=0)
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
