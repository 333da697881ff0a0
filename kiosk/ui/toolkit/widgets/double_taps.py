"""The rule for double taps: the second press never lands on a `final` control.

A control is final if it ends or spends something, as a choice or Finish does.
"""

import math
from collections.abc import Callable

from kivy.clock import Clock

DOUBLE_TAP_SECONDS = 0.6
DOUBLE_TAP_REACH = 0.15
"""How far a second tap may stray from the first, as a share of the screen."""

Spot = tuple[float, float] | None
"""Where a finger was, in shares of the screen. A key has no place."""


class DoubleTapFilter:
    """Remembers the last press that did something."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self.clock = clock
        self._pressed_at = -math.inf
        self._spot: Spot = None

    def note(self, spot: Spot = None) -> None:
        self._pressed_at, self._spot = self.clock(), spot

    def is_second_tap(self, spot: Spot = None) -> bool:
        is_elsewhere = spot and self._spot and math.dist(spot, self._spot) > DOUBLE_TAP_REACH
        return not is_elsewhere and self.clock() - self._pressed_at < DOUBLE_TAP_SECONDS


DOUBLE_TAPS = DoubleTapFilter(lambda: Clock.time())
"""The one for the window."""
