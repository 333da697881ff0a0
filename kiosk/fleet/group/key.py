"""A group's key on the server. It changes only by compare-and-swap.

Readers who race pause at random between tries. The record itself says how long for, and the
winner pauses too, so each has the same chance however often they have won or lost.
"""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace

from nats.js.errors import BadRequestError, KeyNotFoundError, KeyWrongLastSequenceError

from kiosk.fleet import names
from kiosk.fleet.connection import Connection, stop_if_cancelled
from kiosk.fleet.group.stored import StoredGroup, record_key

LONGEST_PAUSE = 2.0
WIDENING, EASING = 1.3, 0.85
WRONG_REVISION = 10071

Edit = Callable[[StoredGroup | None], Awaitable[StoredGroup | None]]
"""From the record as it stands to what it should be. None is no record."""


class GroupKey:
    def __init__(self, connection: Connection, group: str) -> None:
        self._connection, self._key = connection, record_key(group)
        self.has_given_way = False
        """Since the last change began."""
        self._stored = b""
        self._record: StoredGroup | None = None
        self._last_written: int | None = None
        self._has_lost = False
        self._took = 0.0
        self._next_turn = 0.0

    async def wait_turn(self) -> None:
        await asyncio.sleep(self._next_turn - time.monotonic())

    async def change(self, edit: Edit) -> StoredGroup | None:
        """Edits afresh until it wins. After an `OUTAGE`, the last edit may yet take effect."""
        self.has_given_way = False
        while True:
            started = time.monotonic()
            old, revision = await self._read()
            new = await edit(old)
            stop_if_cancelled()
            self._took = time.monotonic() - started
            if new == old:
                return old
            new = new and replace(new, spread=self._spread_after(old, revision))
            if await self._swap(new, revision):
                self._has_lost = False
                self._stand_back(new.spread if new else 0)
                return new
            await self.give_way()

    async def give_way(self) -> None:
        """Pauses at random after a lost race."""
        self._has_lost = self.has_given_way = True
        self._stand_back(self._took + (self._record.spread if self._record else 0))
        await self.wait_turn()

    def _stand_back(self, spread: float) -> None:
        self._next_turn = time.monotonic() + random.uniform(0, min(spread, LONGEST_PAUSE))

    def _spread_after(self, old: StoredGroup | None, revision: int) -> float:
        if not old or revision == self._last_written:
            return 0
        if not self._has_lost:
            return round(old.spread * EASING, 4)
        return round(min(old.spread * WIDENING + self._took, LONGEST_PAUSE), 4)

    async def _read(self) -> tuple[StoredGroup | None, int]:
        bucket = await self._connection.bucket(names.GROUPS)
        try:
            entry = await bucket.get(self._key)
        except KeyNotFoundError as missing:
            return None, missing.entry.revision if missing.entry else 0
        if (stored := entry.value or b"{}") != self._stored:
            self._record, self._stored = StoredGroup.decode(stored), stored
        return self._record, entry.revision or 0

    async def _swap(self, record: StoredGroup | None, revision: int) -> bool:
        bucket = await self._connection.bucket(names.GROUPS)
        try:
            if record:
                stored = record.encode()
                self._last_written = await bucket.update(self._key, stored, revision)
                self._record, self._stored = record, stored
            else:
                await bucket.delete(self._key, revision)
        except KeyWrongLastSequenceError:
            return False
        except BadRequestError as error:  # A deletion reports a lost race in its own way.
            if error.err_code != WRONG_REVISION:
                raise
            return False
        return True
