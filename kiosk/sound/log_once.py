"""Logs each fault with the sound once, however often it is met."""

import logging

log = logging.getLogger(__package__)


class LogOnce:
    def __init__(self) -> None:
        self._logged: set[str] = set()

    def __call__(self, what: str, why: object) -> None:
        if what not in self._logged:
            self._logged.add(what)
            log.warning("%s: %s", what, " ".join(str(why).split()))
