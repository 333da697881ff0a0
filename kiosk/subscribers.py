"""A list of callbacks that cannot break the code which calls them."""

import logging
from collections.abc import Callable, Iterable
from typing import Generic, ParamSpec

P = ParamSpec("P")

log = logging.getLogger(__name__)


class Subscribers(Generic[P]):
    """Callbacks that are called in order. One that raises is logged, and the rest still run."""

    def __init__(self, callbacks: Iterable[Callable[P, object]] = ()) -> None:
        self._callbacks = list(callbacks)

    def subscribe(self, callback: Callable[P, object]) -> None:
        self._callbacks.append(callback)

    def publish(self, *args: P.args, **kwargs: P.kwargs) -> None:
        for callback in self._callbacks:
            try:
                callback(*args, **kwargs)
            except Exception:
                log.exception("A subscriber failed, and the kiosk carried on")
