"""Runs Kivy's frames: at full speed while anything moves, and slowly while the screen is still."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from kivy.base import EventLoop, ExceptionManager, runTouchApp, stopTouchApp

from kiosk.ui.memory import collect_if_due, give_back

FRAME_SECONDS = 1 / 60
BREATH_SECONDS = 0.001
"""Left for the visit and the devices after a touch, and after even the slowest frame."""
AWAKE_SECONDS = 1.0
"""How long full speed lasts after a touch, a key or a change to the picture."""
DOZE_SECONDS = 1 / 20
"""The longest that a still screen leaves a first touch waiting."""


class FrameLoop:
    def __init__(self, window: Any) -> None:
        self._window = window
        self._woken = asyncio.Event()
        self._is_dozing = False
        self._drawn = asyncio.Event()
        self.wake()
        window.bind(on_flip=lambda _: self._drawn.set())
        window.bind(on_flip=self.wake, on_motion=self.wake, on_key_down=self.wake)

    def wake(self, *_: object) -> None:
        self._awake_until = time.monotonic() + AWAKE_SECONDS
        self._is_dozing = False
        self._woken.set()

    async def next_drawn(self) -> None:
        """Waits until all that is now in the window has been put on the display."""
        self._drawn.clear()
        self._window.canvas.ask_update()
        await self._drawn.wait()

    async def run(self) -> None:
        """Draws frames until the window is closed, or Kivy is told to stop."""
        runTouchApp(embedded=True)
        try:
            while not EventLoop.quit:
                due = time.monotonic() + FRAME_SECONDS
                self._woken.clear()
                await self._turn()
                collect_if_due(is_moving=self._woken.is_set())
                if due < self._awake_until:
                    await asyncio.sleep(max(BREATH_SECONDS, due - time.monotonic()))
                else:
                    await self._doze()
        finally:
            stopTouchApp()

    async def _turn(self) -> None:
        """Runs one frame. Touches come first, so that this very frame has the page of a tap."""
        with _faults_handled():
            self._window.mainloop()
            EventLoop.dispatch_input()
        if self._woken.is_set():
            await asyncio.sleep(BREATH_SECONDS)
        if not EventLoop.quit:
            with _faults_handled():
                EventLoop.idle()

    async def _doze(self) -> None:
        if not self._is_dozing:
            self._is_dozing = True
            give_back()
        alarm = asyncio.get_running_loop().call_later(DOZE_SECONDS, self._woken.set)
        await self._woken.wait()
        alarm.cancel()


@contextmanager
def _faults_handled() -> Iterator[None]:
    try:
        yield
    except Exception as fault:
        if ExceptionManager.handle_exception(fault) == ExceptionManager.RAISE:
            raise
