"""The rules for several fingers at once, so that a palm blocks no tap and presses nothing.

Any finger may tap. The first that does calls off all the others, and a finger that lands calls
off those that were resting.
"""

import time
from typing import Any

from kivy.base import EventLoop

SCROLLED = "scrolled"
"""Set in a touch's `ud` once it has scrolled something, after which it taps nothing."""
CALLED_OFF = "called off"
"""Set in the `ud` of a touch that is to neither tap nor drag."""
RESTING_SECONDS = 1.5
"""A finger that has been down for longer is taken to be resting."""


def may_tap(touch: Any) -> bool:
    return SCROLLED not in touch.ud and CALLED_OFF not in touch.ud


def call_off_others(touch: Any, *, down_for: float = 0) -> None:
    """Calls off every other finger that has been down for at least so many seconds."""
    for other in _down():
        if other is not touch and time.time() - other.time_start >= down_for:
            other.ud[CALLED_OFF] = True


def is_any_in_use() -> bool:
    """Whether a tap or a drag is under way, which drawing the screen afresh would lose."""
    return any(
        time.time() - (each.time_update if SCROLLED in each.ud else each.time_start)
        < RESTING_SECONDS
        for each in _down()
        if CALLED_OFF not in each.ud
    )


def _down() -> list[Any]:
    return [event for event in EventLoop.touches if event.is_touch]
