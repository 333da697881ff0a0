"""Tells a stuck sensor from a visitor."""

from collections import deque
from collections.abc import Callable

INPUTS, SECONDS = 10, 2.0
"""No visitor tries so many things in so short a time."""


class StuckSensorFilter:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._moments: deque[float] = deque(maxlen=INPUTS)

    def is_visitor(self) -> bool:
        """Notes an input, and says whether a person may have given it."""
        self._moments.append(now := self._clock())
        return len(self._moments) < INPUTS or now - self._moments[0] >= SECONDS
