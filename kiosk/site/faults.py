"""The exceptions that the kiosk has survived, kept for staff until they clear them."""

import asyncio
import logging
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path
from traceback import extract_tb

from kiosk.storage.store import Store

WRITE_SECONDS = 5
_KEY = "\tfaults"
"""Its place among the store's visits, which no backup holds."""


@dataclass(frozen=True)
class Fault:
    """The latest fault. An exception's own text is left out: it may quote a visitor."""

    what: str
    origin: str
    day: date
    count: int
    """Of all faults since staff last cleared them."""


def origin_of(error: BaseException) -> str:
    """An exception's type, and the line of code that raised it."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    frames = extract_tb(error.__traceback__)[-1:]
    places = (f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    return " at ".join((type(error).__name__, *places))


class Faults(logging.Handler):
    """A log handler that counts each exception logged as an error, so no guard need tell it."""

    def __init__(self, store: Store) -> None:
        super().__init__(logging.ERROR)
        self._store = store
        self.latest = self._written = store.load_as(Fault, _KEY)

    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info and (error := record.exc_info[1]):
            is_ours = record.name.startswith(("kiosk", "hardware")) and not record.args
            what = record.getMessage() if is_ours else "Something failed"
            count = self.latest.count + 1 if self.latest else 1
            self.latest = Fault(what, origin_of(error), date.today(), count)

    def clear(self) -> None:
        self.latest = None

    async def run(self) -> None:
        """Collects faults and keeps the latest on disk, until cancelled."""
        logging.getLogger().addHandler(self)
        try:
            while True:
                await asyncio.sleep(WRITE_SECONDS)
                if self.latest != self._written:
                    await asyncio.to_thread(self._write)
        finally:
            logging.getLogger().removeHandler(self)
            if self.latest != self._written:
                self._write()

    def _write(self) -> None:
        self._written = fault = self.latest
        if fault:
            self._store.save_visit(_KEY, asdict(fault) | {"day": fault.day.isoformat()})
        else:
            self._store.erase_visit(_KEY)
