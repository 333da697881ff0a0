"""The way in: hold the top left corner, then slide along the top edge to the other corner."""

from collections.abc import Callable
from typing import Any

from kiosk.ui.widgets.box import SCROLLED, Action

HOLD_SECONDS = 1.5
CORNER = 0.2
"""Of the window's shorter side."""
FROM_THE_CORNER = "from the corner"
"""True in the `ud` of a touch that may become the gesture, and so should drag nothing."""


class Gesture:
    """It watches the window's touches and takes none. A second finger calls it off."""

    def __init__(self, window: Any, clock: Callable[[], float], made: Action) -> None:
        self._window, self._clock, self._made = window, clock, made
        self._touch: Any = None
        self._began_at = 0.0
        window.bind(on_touch_down=self._down, on_touch_move=self._move, on_touch_up=self._up)

    @property
    def _corner(self) -> float:
        return float(min(self._window.size) * CORNER)

    def _down(self, _: object, touch: Any) -> None:
        in_corner = max(touch.x, self._window.height - touch.y) <= self._corner
        touch.ud[FROM_THE_CORNER] = in_corner
        self._touch = touch if in_corner and self._touch is None else None
        self._began_at = self._clock()

    def _move(self, _: object, touch: Any) -> None:
        if touch is not self._touch:
            return
        has_set_off = touch.x > self._corner
        is_early = has_set_off and self._clock() - self._began_at < HOLD_SECONDS
        if is_early or self._window.height - touch.y > 1.5 * self._corner:
            self._touch = None
        elif has_set_off:
            touch.ud[SCROLLED] = True

    def _up(self, window: object, touch: Any) -> None:
        self._move(window, touch)
        is_whole, self._touch = touch is self._touch, None
        if is_whole and touch.x >= self._window.width - self._corner:
            self._made()
