"""Where the cards lie: which of the hand's places each has, and where those are on the screen."""

import math
from dataclasses import dataclass

from kiosk.ui.toolkit.style.shapes import Rect
from kiosk.worlds.turns import HAND_SIZE
from kiosk.worlds.view import BoardView


class HandOrder:
    """Gives each held card a place, which it keeps until the turn ends."""

    def __init__(self) -> None:
        self.serials: list[int | None] = []
        """With None for an empty place."""
        self._turn = 0

    def follow(self, board: BoardView) -> None:
        """Places new cards: hazards from the first place, and the player's from the last."""
        held = {card.serial for card in board.hand}
        if board.turn != self._turn:
            self._turn = board.turn
            hand = sorted(board.hand, key=lambda card: card.kind != "world")
            self.serials = [card.serial for card in hand]
        places = [serial if serial in held else None for serial in self.serials]
        places += [None] * (max(HAND_SIZE, len(held)) - len(places))
        placed = set(places)
        free = [index for index, serial in enumerate(places) if serial is None]
        for card in board.hand:
            if card.serial not in placed:
                places[free.pop(0 if card.kind == "world" else -1)] = card.serial
        self.serials = places


@dataclass(frozen=True)
class Grid:
    """The places in an area of the board. However many there are, they have the same shape."""

    area: Rect
    gap: float
    narrowest: float
    """The width under which a card is too small to read or tap."""
    aspect: float
    """A card's height over its width."""

    def capacity(self) -> int:
        """How many cards fit, which is never less than a full hand."""
        across = (self.area[2] + self.gap) // (self.narrowest + self.gap)
        down = (self.area[3] + self.gap) // (self.narrowest * self.aspect + self.gap)
        return max(HAND_SIZE, int(across * down))

    def places(self, count: int) -> list[Rect]:
        """So many places, in reading order and as large as they can be."""
        left, bottom, width, height = self.area
        across = max(range(1, count + 1), key=lambda columns: self._width(count, columns))
        down = math.ceil(count / across)
        wide = self._width(count, across)
        high = int(wide * self.aspect)
        left += (width - across * (wide + self.gap) + self.gap) / 2
        top = bottom + (height + down * (high + self.gap) - self.gap) / 2
        return [
            (
                round(left + column * (wide + self.gap)),
                round(top - line * (high + self.gap) - high),
                wide,
                high,
            )
            for line, column in (divmod(number, across) for number in range(count))
        ]

    def _width(self, count: int, across: int) -> int:
        wide = (self.area[2] + self.gap) / across - self.gap
        high = (self.area[3] + self.gap) / math.ceil(count / across) - self.gap
        return max(1, int(min(wide, high / self.aspect)))
