"""A USB barcode scanner, which to the computer is a keyboard that types very fast."""

import time
from collections.abc import Callable

from hardware.bus import Bus
from hardware.events import MAX_VALUE_LENGTH, TriggerEvent

PAUSE_SECONDS = 1.0
"""Far longer than a scanner's pause between keys, since a slow frame delays keys too."""


class KeyboardScanner:
    """Gathers typed text into scans. Whoever owns the window feeds it."""

    def __init__(self, bus: Bus, clock: Callable[[], float] = time.monotonic) -> None:
        self._bus = bus
        self._clock = clock
        self._typed = ""
        self._began_at = 0.0
        self._last_key_at = 0.0

    def type(self, text: str) -> None:
        """Take text from `on_textinput`. A key event's own text has lost its Shift."""
        now = self._clock()
        self._drop_if_stale(now)
        if not self._typed:
            self._began_at = now
        self._typed = (self._typed + text)[:MAX_VALUE_LENGTH]
        self._last_key_at = now

    def finish(self) -> bool:
        """Take Enter or Tab, and say whether it ended a scan."""
        self._drop_if_stale(self._clock())
        typed, self._typed = self._typed, ""
        if typed:
            self._bus.publish(TriggerEvent("scan", typed, "scanner", self._began_at))
        return bool(typed)

    def _drop_if_stale(self, now: float) -> None:
        if now - self._last_key_at > PAUSE_SECONDS:
            self._typed = ""
