"""The board itself: the hand's places, which hazards share with cards, over the prompt."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.shapes import Rect
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import faded
from kiosk.ui.toolkit.widgets.box import Box, FadeIn, Size
from kiosk.ui.worlds.art.backdrop import WorldBackdrop
from kiosk.ui.worlds.art.badges import figure
from kiosk.ui.worlds.art.theme import WorldTheme
from kiosk.ui.worlds.board.face import Face
from kiosk.ui.worlds.board.hand_layout import Grid
from kiosk.ui.worlds.board.prompt import Prompt
from kiosk.ui.worlds.board.readouts import HandGauge
from kiosk.ui.worlds.board.selection import CardSelection, PendingPlay
from kiosk.ui.worlds.board.slot import Branch, EmptySlot, MoreCards, Slot
from kiosk.worlds.turns import HAND_SIZE
from kiosk.worlds.view import GameCardView, OfferView

Maker = Callable[[Size], Box]


class Board(FadeIn):
    """The cards in play, drawn afresh at each tap. `face` may reuse a cached face.

    `places` has the serial of the card in each. A choice among ways or discards borrows some.
    """

    def __init__(
        self,
        style: Style,
        palette: WorldTheme,
        size: Size,
        selection: CardSelection,
        places: Sequence[int | None],
        prompt: Prompt,
        face: Callable[[GameCardView, Size], Face],
    ) -> None:
        super().__init__(*size)
        self._style, self._palette, self._selection, self._face = style, palette, selection, face
        self.prompt = prompt
        self.slots: dict[int, Slot] = {}
        """Those in sight, by serial."""
        self._more: Box | None = None
        self._dragged: Slot | None = None
        board, gap = selection.board, style.metrics.gap
        self.put(WorldBackdrop(style, palette, size, board.act))
        head = HandGauge(style, palette, board, self.width)
        height = self.height - prompt.height - head.height - 2 * gap
        self._grid = self._grid_in((gap, prompt.height + gap, self.width - 2 * gap, height))
        if board.offer:
            self._lay_offer(board.offer, head.height + gap)
        else:
            self.put(head, top=0)
            self._lay_hand(places)
        self.add_widget(prompt)

    def point_at(self, what: int | str | None) -> None:
        """Marks a button by its name, or a card by its serial, or the tile that leads to it."""
        if isinstance(what, int) and what in self.slots:
            self.slots[what].point()
        elif target := self._more if isinstance(what, int) else self.prompt.buttons.get(str(what)):
            weight = self._style.metrics.px(4)
            with target.canvas:
                around = shapes.inset(target.rect, -1.6 * weight)
                radius = getattr(target, "radius", 0) + 1.6 * weight
                shapes.panel(self._palette.selected, around, radius, outline=weight)

    def _grid_in(self, area: Rect) -> Grid:
        """The grid in which a full hand fills one row, or two on an upright screen."""
        metrics, gap = self._style.metrics, self._style.metrics.gap
        rows, tallest = (1, 2.3) if metrics.wide else (2, 1.8)
        wide = (area[2] + gap) / (HAND_SIZE / rows) - gap
        high = (area[3] + gap) / rows - gap
        aspect = min(max(high / wide, 1.2), tallest)
        return Grid(area, gap, max(metrics.touch, metrics.px(130)), aspect)

    def _lay_hand(self, places: Sequence[int | None]) -> None:
        pending, capacity = self._selection.pending, self._grid.capacity()
        hand = {card.serial: card for card in self._selection.board.hand}
        cards = [hand.get(serial or 0) for serial in places]
        if len(cards) > capacity:
            cards = [*sorted(filter(None, cards), key=lambda card: card.kind != "world")]
            cards += [None] * (HAND_SIZE - len(cards))
        makers = [self._slot(card) if card else partial(EmptySlot, self._style) for card in cards]
        if not (pending and (choices := self._choices(pending))):
            hazards = sum(card.kind == "world" for card in hand.values())
            self._lay("hand", makers, kept=min(hazards, capacity // 2))
        elif len(choices) < len(cards) <= capacity:
            for index, choice in zip(
                _places_for_choices(
                    cards, self._grid.places(len(cards)), pending.card, len(choices)
                ),
                choices,
                strict=True,
            ):
                makers[index] = choice
            self._lay("hand", makers)
        else:
            self._lay("choices", [self._slot(pending.card), *choices])

    def _choices(self, pending: PendingPlay) -> list[Maker]:
        """What there is to choose from that is not in the hand."""
        style, palette, selection = self._style, self._palette, self._selection
        if pending.is_branching:
            return [
                partial(Branch, style, palette, way, choose=partial(selection.branch, way))
                for way in pending.card.ways
            ]
        discards = selection.board.discards
        return [self._slot(card) for card in discards if pending.is_candidate(card.serial)]

    def _lay_offer(self, offer: OfferView, title_room: float) -> None:
        style = self._style
        size = min(style.metrics.title, title_room * 0.7)
        title = figure(style, offer.name, self._palette.title, size, self._grid.area[2])
        self.put(veil := Box(*self.size))
        with veil.canvas:
            shapes.fill(faded(style.theme.shade, 0.6), self.rect)
        self.put(title, top=(title_room - title.height) / 2)

        def boon(index: int, size: Size) -> Box:
            face = Face(style, self._palette, offer.cards[index], size)
            slot = Slot(
                style, self._palette, face.card, face, partial(self._selection.tap_boon, index)
            )
            if index == self._selection.boon:
                slot.lift(self._palette.selected)
            elif self._selection.boon is None:
                slot.offer()
            return slot

        self._lay("offer", [partial(boon, index) for index in range(len(offer.cards))])

    def _slot(self, card: GameCardView) -> Maker:
        printed = replace(card, playable=False, why_not=None, ways=())

        def make(size: Size) -> Box:
            selection = self._selection
            slot = Slot(
                self._style,
                self._palette,
                card,
                self._face(printed, size),
                partial(selection.tap, card),
            )
            if card.kind == "world":
                slot.show_forecast(selection.board.intent_of(card))
            slot.mark(selection.pending)
            if card.playable and not (selection.pending and selection.pending.is_picking):
                slot.on_drag, slot.on_drop = self._drag, self._drop
            self.slots[card.serial] = slot
            return slot

        return make

    def _lay(self, name: str, makers: Sequence[Maker], kept: int = 0) -> None:
        """Lays out cards. Too many are shown some at a time, with a tile that turns them over.

        The first `kept` stay in sight, so that a card can be played on them.
        """
        places = self._grid.places(min(len(makers), self._grid.capacity()))
        if len(makers) > len(places):
            staying, makers = makers[:kept], makers[kept:]
            each = len(places) - kept - 1
            first = self._selection.pages[name] % math.ceil(len(makers) / each) * each
            first = min(first, len(makers) - each)
            turn_over = partial(self._selection.turn_over, name)
            more = partial(MoreCards, self._style, len(makers) - each, turn_over=turn_over)
            makers = [*staying, *makers[first : first + each], more]
        for make, (x, y, *size) in zip(makers, places, strict=True):
            piece = make((size[0], size[1]))
            piece.pos = self.leading(x, piece.width), y
            self.add_widget(piece)
            if isinstance(piece, MoreCards):
                self._more = piece

    def _drag(self, dragged: Slot) -> bool:
        """Lifts a card over the rest and marks what it could reach. Only one can be lifted."""
        if self._dragged:
            return False
        self._dragged = dragged
        place = EmptySlot(self._style, dragged.size)
        place.pos = dragged.pos
        self.remove_widget(dragged)
        self.add_widget(place)
        self.add_widget(dragged)
        for slot in self.slots.values():
            slot.mark(PendingPlay.aimed(dragged.card))
        return True

    def _drop(self, dragged: Slot, point: tuple[float, float] | None) -> None:
        """Ends a drag. `point` is None if it was called off."""
        if point is None:
            self._selection.cancel()
            return
        hazards = (slot for slot in self.slots.values() if slot.card.kind == "world")
        under = next((slot.card for slot in hazards if slot.collide_point(*point)), None)
        is_above = point[1] > self._grid.area[1] + self._grid.area[3]
        self._selection.drop(dragged.card, under, is_above=is_above)


def _places_for_choices(
    cards: Sequence[GameCardView | None], places: Sequence[Rect], held: GameCardView, count: int
) -> list[int]:
    """The places that a choice borrows: those nearest to the held card, and hazards' last."""
    own = cards.index(held)
    hazards = {index for index, card in enumerate(cards) if card and card.kind == "world"}
    others = (index for index in range(len(cards)) if index != own)
    nearest = sorted(others, key=lambda at: (at in hazards, math.dist(places[at], places[own])))
    return sorted(nearest[:count])
