"""The rule for double taps: the second press never lands on a `final` control.

A control is final if it ends or spends something, as a choice or Finish does.
"""

import math
from collections.abc import Callable

from kivy.clock import Clock

SLIP_SECONDS = 0.6
SLIP_REACH = 0.15
"""How far a second tap may stray from the first, as a share of the screen."""

Spot = tuple[float, float] | None
"""Where a finger was, in shares of the screen. A key has no place."""


class SlipFilter:
    """Remembers the last press that did something."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self.clock = clock
        self._pressed_at = -math.inf
        self._spot: Spot = None

    def note(self, spot: Spot = None) -> None:
        self._pressed_at, self._spot = self.clock(), spot

    def is_slip(self, spot: Spot = None) -> bool:
        is_elsewhere = spot and self._spot and math.dist(spot, self._spot) > SLIP_REACH
        return not is_elsewhere and self.clock() - self._pressed_at < SLIP_SECONDS


SLIPS = SlipFilter(lambda: Clock.time())
"""The one for the window."""
