"""The board itself: hazards above, the hand below, and the prompt at the foot."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.shapes import Rect
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import faded
from kiosk.ui.toolkit.widgets.box import Box, FadeIn, Size
from kiosk.ui.worlds.art.backdrop import WorldBackdrop
from kiosk.ui.worlds.art.badges import CountBadge, figure
from kiosk.ui.worlds.art.theme import WorldTheme
from kiosk.ui.worlds.board.connectors import connectors
from kiosk.ui.worlds.board.face import Face
from kiosk.ui.worlds.board.prompt import Prompt
from kiosk.ui.worlds.board.selection import CardSelection
from kiosk.ui.worlds.board.slot import Branch, MoreCards, Slot
from kiosk.worlds.view import GameCardView, OfferView

TALLEST = 1.5
"""A card's height over its width."""


@dataclass(frozen=True)
class Grid:
    """Works out where cards go in an area of the board."""

    area: Rect
    gap: float
    least: tuple[float, float]
    """The width and height under which a card is too small to read or tap."""
    widest: float
    """A card's width over its height."""

    def capacity(self) -> int:
        """Never less than a card and the tile that leads to the others."""
        across, down = (
            max(1, int((room + self.gap) // (least + self.gap)))
            for room, least in zip(self.area[2:], self.least, strict=True)
        )
        return max(2, across * down)

    def places(self, count: int) -> list[Rect]:
        """In reading order, as large as they can be, with each row centred."""
        if not count:
            return []
        left, bottom, width, height = self.area
        across = max(range(count, 0, -1), key=lambda columns: self._merit(count, columns))
        down = math.ceil(count / across)
        across = math.ceil(count / down)
        wide, high = self._size(across, down)
        top = bottom + (height + down * (high + self.gap) - self.gap) / 2
        places: list[Rect] = []
        for number in range(count):
            line, column = divmod(number, across)
            length = min(across, count - line * across) * (wide + self.gap) - self.gap
            x = left + (width - length) / 2 + column * (wide + self.gap)
            places.append((round(x), round(top - line * (high + self.gap) - high), wide, high))
        return places

    def _merit(self, count: int, across: int) -> tuple[bool, float]:
        wide, high = self._size(across, math.ceil(count / across))
        is_enough = wide + 1 >= self.least[0] and high + 1 >= self.least[1]
        return is_enough, wide * high

    def _size(self, across: int, down: int) -> tuple[int, int]:
        wide = (self.area[2] + self.gap) / across - self.gap
        high = (self.area[3] + self.gap) / down - self.gap
        return (
            int(min(wide, max(high * self.widest, self.least[0]))),
            int(min(high, max(wide * TALLEST, self.least[1]))),
        )


Maker = Callable[[Size], Box]


class Board(FadeIn):
    """The cards in play, drawn afresh at each tap. `face` may reuse a cached face.

    A choice borrows a row: the ways to play a card take the hand's, and discards the hazards'.
    """

    def __init__(
        self,
        style: Style,
        palette: WorldTheme,
        size: Size,
        selection: CardSelection,
        prompt: Prompt,
        face: Callable[[GameCardView, Size], Face],
    ) -> None:
        super().__init__(*size)
        self._style, self._palette, self._selection, self._face = style, palette, selection, face
        self.prompt = prompt
        self.slots: dict[int, Slot] = {}
        """Those in sight, by serial."""
        self._more: dict[str, Box] = {}
        self.put(WorldBackdrop(style, palette, size, selection.board.act))
        gap = style.metrics.gap
        area = (
            gap,
            prompt.height + gap,
            self.width - 2 * gap,
            self.height - prompt.height - 2.2 * gap,
        )
        if selection.board.offer:
            self._lay_offer(selection.board.offer, area)
        else:
            self._lay_rows(area)
        for connector in (
            connectors(style, palette, selection.pending, self.slots) if selection.pending else ()
        ):
            self.add_widget(connector)
        self.add_widget(prompt)

    def point_at(self, what: int | str | None) -> None:
        """At a button, or at a card by its serial, or else at the tile that leads to that card."""
        target: Box | None = self.prompt.buttons.get(str(what))
        for card in self._selection.board.hand:
            if card.serial == what:
                row = "hand" if card.kind == "player" else "hazards"
                target = self.slots.get(card.serial) or self._more.get(row)
        if target is None:
            return
        style, side = self._style, self._style.metrics.px(46)
        is_above = target.y > self.height / 2
        icon = "up" if is_above else "down"
        pointer = CountBadge(style, "", icon, side, self._palette.selected, style.theme.shade)
        left = target.width * (0.8 if isinstance(what, int) else 0.5) - side / 2
        x, y = target.to_window(*target.pos)
        bottom = -side * 0.7 if is_above else target.height - side * 0.3
        pointer.pos = round(x + left), round(y + bottom)
        self.add_widget(pointer)

    def _lay_rows(self, area: Rect) -> None:
        board, pending, metrics = (
            self._selection.board,
            self._selection.pending,
            self._style.metrics,
        )
        left, bottom, width, height = area
        between = metrics.px(38 if metrics.wide else 60)
        hazards = [self._slot(card) for card in board.hand if card.kind == "world"]
        hand = [self._slot(card) for card in board.hand if card.kind == "player"]
        # Upright, there is room for three rows, and hazards get two when they outgrow the hand.
        share = 0.52 if metrics.wide else 0.42 if len(hazards) > 3 >= len(hand) else 0.57
        lower = round((height - between) * share)
        above = left, bottom + lower + between, width, height - lower - between
        upper_row, lower_row = ("hazards", hazards), ("hand", hand)
        if pending and pending.need and pending.need.sort == "recalled":
            discards = [card for card in board.discards if pending.is_candidate(card.serial)]
            upper_row = "discards", [self._slot(card) for card in discards]
        if pending and pending.is_branching:
            ways = [
                partial(
                    Branch,
                    self._style,
                    self._palette,
                    way,
                    choose=partial(self._selection.branch, way),
                )
                for way in pending.card.ways
            ]
            lower_row = "ways", [self._slot(pending.card), *ways]
        is_squat = metrics.wide or len(lower_row[1]) > 3
        self._lay(*lower_row, (left, bottom, width, lower), 1.5 if is_squat else 0.6)
        self._lay(*upper_row, above, 2.3 if metrics.wide or len(upper_row[1]) > 3 else 0.85)

    def _lay_offer(self, offer: OfferView, area: Rect) -> None:
        style, (left, bottom, width, height) = self._style, area
        title = figure(
            style, offer.name, self._palette.title, min(style.metrics.title, height / 8), width
        )
        self.put(veil := Box(*self.size))
        with veil.canvas:
            shapes.fill(faded(style.theme.shade, 0.6), self.rect)
        self.put(title, top=style.metrics.gap)
        height -= title.height + style.metrics.gap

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

        makers = [partial(boon, index) for index in range(len(offer.cards))]
        tallest = min(height, style.metrics.px(860 if len(makers) > 2 else 480))
        self._lay("offer", makers, (left, bottom + (height - tallest) / 2, width, tallest), 0.74)

    def _slot(self, card: GameCardView) -> Maker:
        printed = replace(card, playable=False, why_not=None, ways=())

        def make(size: Size) -> Box:
            slot = Slot(
                self._style,
                self._palette,
                card,
                self._face(printed, size),
                partial(self._selection.tap, card),
            )
            slot.mark(self._selection.pending)
            self.slots[card.serial] = slot
            return slot

        return make

    def _lay(self, name: str, makers: Sequence[Maker], area: Rect, widest: float) -> None:
        """A row with too many shows some at a time, and ends with a tile that turns it over."""
        metrics = self._style.metrics
        # However large the text, a row holds a few cards. The prompt and Look are for reading.
        legible = min(metrics.caption * 5.4, area[2] / (5.6 if metrics.wide else 3.3))
        least = max(metrics.touch, legible, metrics.px(150)), max(metrics.touch, metrics.px(180))
        grid = Grid(area, metrics.gap * 1.2, least, widest)
        places = grid.places(min(len(makers), grid.capacity()))
        if len(makers) > len(places):
            each = len(places) - 1
            first = self._selection.pages[name] % math.ceil(len(makers) / each) * each
            first = min(first, len(makers) - each)
            shown, turn_over = (
                makers[first : first + each],
                partial(self._selection.turn_over, name),
            )
            more = partial(MoreCards, self._style, len(makers) - len(shown), turn_over=turn_over)
            makers = [*shown, more]
        for make, (x, y, *size) in zip(makers, places, strict=True):
            piece = make((size[0], size[1]))
            piece.pos = x, y
            self.add_widget(piece)
            if isinstance(piece, MoreCards):
                self._more[name] = piece
