"""Catches exceptions in taps, keys and frames, so that the screen carries on."""

import logging
import math
import time
from collections.abc import Callable
from typing import Any, ParamSpec

from kivy.base import ExceptionHandler, ExceptionManager

from kiosk.site.faults import origin_of

SAME_FAULT_SECONDS = 0.5
"""One that comes again so soon is in every frame, and is acted on only once."""

P = ParamSpec("P")

log = logging.getLogger(__name__)


class ScreenGuard(ExceptionHandler):
    """Logs each fault that reaches Kivy, and calls `recover`."""

    def __init__(self, recover: Callable[[], None]) -> None:
        self._recover = recover
        self._seen_at: dict[str, float] = {}

    def handle_exception(self, exception: BaseException) -> Any:
        if not isinstance(exception, Exception):
            return ExceptionManager.RAISE
        origin = origin_of(exception)
        if time.monotonic() - self._seen_at.get(origin, -math.inf) > SAME_FAULT_SECONDS:
            log.error("The screen hit a fault and carried on", exc_info=exception)
            try:
                self._recover()
            except Exception:
                log.exception("The screen could not show a plainer page")
        self._seen_at[origin] = time.monotonic()
        return ExceptionManager.PASS


def guarded(call: Callable[P, object]) -> Callable[P, None]:
    """Wraps drawing code that runs outside Kivy's loop, so that its faults reach the guard."""

    def guarded_call(*args: P.args, **kwargs: P.kwargs) -> None:
        try:
            call(*args, **kwargs)
        except Exception as fault:
            if ExceptionManager.handle_exception(fault) == ExceptionManager.RAISE:
                raise

    return guarded_call
