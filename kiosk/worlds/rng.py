"""The one random stream of a reading or a game."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")

_MASK = (1 << 64) - 1


@dataclass(slots=True)
class Rng:
    """A SplitMix64 generator: its state is one number, and it is the same on every Python."""

    state: int

    def bits(self) -> int:
        self.state = mixed = (self.state + 0x9E3779B97F4A7C15) & _MASK
        mixed = ((mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
        mixed = ((mixed ^ (mixed >> 27)) * 0x94D049BB133111EB) & _MASK
        return mixed ^ (mixed >> 31)

    def fraction(self) -> float:
        """A number from 0 up to, but not including, 1."""
        return (self.bits() >> 11) / (1 << 53)

    def between(self, low: int, high: int) -> int:
        return low + (self.bits() * (high - low + 1) >> 64)

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self.bits())

    def waiting_time(self, weight: float) -> float:
        """A random sort key. Sorting by it is the same as drawing one after another by weight."""
        return -math.log(1 - self.fraction()) / weight
