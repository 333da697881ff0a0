"""An LED or a buzzer. It has its own thread, so a frozen loop cannot leave it on."""

import threading
from collections.abc import Callable, Sequence
from functools import partial

from hardware.worker import Worker

LONGEST_PATTERN_MS = 5000
MAX_STEPS = 100
CLOSE_SECONDS = 1.0


class PinOutput:
    """A pin that plays patterns. `resting` is whether it is on between them."""

    def __init__(self, name: str, write: Callable[[bool], None], *, resting: bool) -> None:
        self._write = write
        self._resting = resting
        self._worker = Worker(name)
        self._interrupt = threading.Event()
        self._error: Exception | None = None
        self.play(())

    def play(self, pattern: Sequence[int]) -> None:
        """Play milliseconds away from rest and back in turn, cutting short any other pattern."""
        self._interrupt.set()
        self._interrupt = threading.Event()
        self._worker.submit(partial(self._play, _bounded(pattern), self._interrupt))

    def check(self) -> None:
        """Raise what went wrong on its thread."""
        if self._error:
            raise self._error

    def close(self) -> None:
        self._interrupt.set()
        off = self._worker.submit(partial(self._write, False))
        self._worker.retire()
        off.result(CLOSE_SECONDS)

    def _play(self, pattern: list[int], interrupt: threading.Event) -> None:
        try:
            for step, milliseconds in enumerate(pattern):
                if milliseconds and not interrupt.is_set():
                    self._write(self._resting if step % 2 else not self._resting)
                    interrupt.wait(milliseconds / 1000)
            self._write(self._resting)
        except Exception as error:
            self._error = error


def _bounded(pattern: Sequence[int]) -> list[int]:
    steps: list[int] = []
    for milliseconds in pattern[:MAX_STEPS]:
        steps.append(max(0, min(milliseconds, LONGEST_PATTERN_MS - sum(steps))))
    return steps
