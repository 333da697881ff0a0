"""The gesture that opens staff mode: hold the top left corner, then slide to the top right."""

from collections.abc import Callable
from typing import Any

from kiosk.ui.toolkit.widgets.box import Action
from kiosk.ui.toolkit.widgets.fingers import SCROLLED

HOLD_SECONDS = 1.5
CORNER = 0.2
"""Of the window's shorter side."""
FROM_THE_CORNER = "from the corner"
"""True in the `ud` of a touch that may become the gesture, and so should drag nothing."""
_HELD_SINCE = "held since"
"""In the `ud` of a touch for as long as it can still become the gesture."""


class Gesture:
    """Watches each of the window's touches for the gesture, and takes none of them."""

    def __init__(self, window: Any, clock: Callable[[], float], made: Action) -> None:
        self._window, self._clock, self._made = window, clock, made
        window.bind(on_touch_down=self._down, on_touch_move=self._move, on_touch_up=self._up)

    @property
    def _corner(self) -> float:
        return float(min(self._window.size) * CORNER)

    def _down(self, _: object, touch: Any) -> None:
        in_corner = max(touch.x, self._window.height - touch.y) <= self._corner
        touch.ud[FROM_THE_CORNER] = in_corner
        if in_corner:
            touch.ud[_HELD_SINCE] = self._clock()

    def _move(self, _: object, touch: Any) -> None:
        if _HELD_SINCE not in touch.ud:
            return
        has_set_off = touch.x > self._corner
        is_early = has_set_off and self._clock() - touch.ud[_HELD_SINCE] < HOLD_SECONDS
        if is_early or self._window.height - touch.y > 1.5 * self._corner:
            del touch.ud[_HELD_SINCE]
        elif has_set_off:
            touch.ud[SCROLLED] = True

    def _up(self, window: object, touch: Any) -> None:
        self._move(window, touch)
        if _HELD_SINCE in touch.ud and touch.x >= self._window.width - self._corner:
            self._made()
