"""A part of the screen that follows the world between one view and the next."""

from collections.abc import Callable
from typing import Generic, TypeVar

from kivy.clock import Clock

from kiosk.ui.toolkit.widgets.box import Box

State = TypeVar("State")

POLL_SECONDS = 0.5


class PolledBox(Box, Generic[State]):
    """It keeps its size, and is drawn again whenever `read` gives something new.

    Put nothing in it that can be pressed, since it may go from under a finger. The clock holds
    it weakly, so it needs no stopping.
    """

    def __init__(
        self, width: float, height: float, read: Callable[[], State], draw: Callable[[State], Box]
    ) -> None:
        super().__init__(width, height)
        self._read, self._draw = read, draw
        self._show(read())
        Clock.schedule_interval(self._poll, POLL_SECONDS)

    def _poll(self, _: float) -> None:
        if self.on_screen and (state := self._read()) != self._state:
            self._show(state)

    def _show(self, state: State) -> None:
        self._state = state
        self.clear_widgets()
        self.put(self._draw(state))
