"""A group's key on the server. It changes only by compare-and-swap."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable

from nats.js.errors import BadRequestError, KeyNotFoundError, KeyWrongLastSequenceError

from kiosk.fleet import names
from kiosk.fleet.connection import Connection
from kiosk.fleet.group.record import Record, record_key

LONGEST_PAUSE = 1.0
EASING = 0.8
WRONG_REVISION = 10071

Edit = Callable[[Record | None], Awaitable[Record | None]]
"""From the record as it stands to what it should be. None is no record."""


class Slot:
    def __init__(self, connection: Connection, group: str) -> None:
        self._connection, self._key = connection, record_key(group)
        self._stored = b""
        self._record: Record | None = None
        self._spread = 0.0
        self._next_turn = 0.0

    async def wait_turn(self) -> None:
        await asyncio.sleep(self._next_turn - time.monotonic())

    async def change(self, edit: Edit) -> Record | None:
        """Edits afresh until it wins. After an `OUTAGE`, the last edit may yet take effect."""
        while True:
            started = time.monotonic()
            old, revision = await self._read()
            new = await edit(old)
            if new == old:
                return old
            has_won = await self._swap(new, revision)
            self._stand_back(has_won, time.monotonic() - started, old)
            if has_won:
                return new
            await self.wait_turn()

    def _stand_back(self, has_won: bool, took: float, record: Record | None) -> None:
        """In a crowd, all pause at random, and about equally long.

        A winner pauses too, or it would win again. A loser's pause grows no further than the time
        for each reader to have one try, so that losing does not make losing likelier.
        """
        one_try_each = min(took * (len(record.group.present) if record else 1), LONGEST_PAUSE)
        self._spread = (
            self._spread * EASING if has_won else min(2 * self._spread + took, one_try_each)
        )
        self._next_turn = time.monotonic() + random.uniform(0, self._spread)

    async def _read(self) -> tuple[Record | None, int]:
        bucket = await self._connection.bucket(names.GROUPS)
        try:
            entry = await bucket.get(self._key)
        except KeyNotFoundError as missing:
            return None, missing.entry.revision if missing.entry else 0
        if (stored := entry.value or b"{}") != self._stored:
            self._record, self._stored = Record.decode(stored), stored
        return self._record, entry.revision or 0

    async def _swap(self, record: Record | None, revision: int) -> bool:
        bucket = await self._connection.bucket(names.GROUPS)
        try:
            if record:
                stored = record.encode()
                await bucket.update(self._key, stored, revision)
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
