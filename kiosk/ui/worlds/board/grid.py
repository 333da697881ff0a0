"""Shares a part of the table among some cards."""

import math
from dataclasses import dataclass

from kiosk.ui.toolkit.style.shapes import Rect

TALLEST = 1.5
"""A card's height over its width."""


@dataclass(frozen=True)
class Grid:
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
