"""The staff PIN. There is none until somebody sets one, and only its hash is kept."""

import hashlib
import hmac
import secrets
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from kiosk.storage.store import Store, StoreError, read_setting, write_setting

FORMAT = 1
SHORTEST, LONGEST = 4, 12
CHOOSING_SECONDS = 300
"""How long after starting a first PIN may be chosen on the screen."""
WAITS = (0, 0, 0, 10, 30, 60, 120, 300, 600)
"""Seconds before another try, by how many have been wrong. The last holds from there on."""

_STORED_AS = "pin"


class PinError(Exception):
    """A PIN that is not allowed. Its text says why, in words for staff."""


def check_new(digits: str) -> None:
    """Raises `PinError` for what cannot be a PIN."""
    if not (digits.isascii() and digits.isdigit() and SHORTEST <= len(digits) <= LONGEST):
        raise PinError(f"A PIN has {SHORTEST} to {LONGEST} digits.")
    if len(set(digits)) == 1 or digits in "01234567890" or digits in "09876543210":
        raise PinError("That PIN is too easy to guess.")


@contextmanager
def pin_kept(database: sqlite3.Connection) -> Iterator[None]:
    """Puts the PIN back as it was, after whatever else the transaction does."""
    record = read_setting(database, _STORED_AS)
    yield
    database.execute("DELETE FROM site WHERE name = ?", (_STORED_AS,))
    if record is not None:
        write_setting(database, _STORED_AS, record)


class Pin:
    """Sets and checks the PIN. Each call blocks to read the store, which a shell may change.

    Only the count of wrong tries is stored. The wait runs on a clock that never jumps, and begins
    again with the kiosk, so neither the plug nor the date shortens it.
    """

    def __init__(self, store: Store, clock: Callable[[], float] = time.monotonic) -> None:
        self._store, self._clock = store, clock
        self._started_at = self._tried_at = clock()
        self._unsaved: dict[str, Any] = {}
        """The record that a full disk would not take."""

    def is_set(self) -> bool:
        return self._store.setting(_STORED_AS) is not None

    def is_readable(self) -> bool:
        return bool(self._record())

    def is_same_as(self, other: "Pin") -> bool:
        return self._record().get("hash") == other._record().get("hash")

    def may_be_chosen(self) -> bool:
        """Whether a first PIN may be set on the screen, where a visitor could claim the kiosk."""
        return self._clock() - self._started_at <= CHOOSING_SECONDS and not self.is_set()

    def next_try_at(self) -> float:
        """When the next try is allowed, by its clock."""
        return self._tried_at + WAITS[min(self._record().get("wrong", 0), len(WAITS) - 1)]

    def set(self, digits: str) -> None:
        """Stores a new PIN. Raises `PinError` or `StoreError`."""
        check_new(digits)
        salt = secrets.token_hex(16)
        record = {"format": FORMAT, "salt": salt, "hash": _hashed(digits, salt), "wrong": 0}
        self._store.set_setting(_STORED_AS, record)

    def attempt(self, digits: str) -> bool:
        """Whether these digits are right. During a wait, none are."""
        if self._clock() < self.next_try_at() or not (record := self._record()):
            return False
        # Counted first, or pulling the plug at the right moment would make a try free.
        self._count(record, record["wrong"] + 1)
        right = hmac.compare_digest(
            _hashed(digits, record["salt"]).encode(), record["hash"].encode()
        )
        self._tried_at = self._clock()
        if right:
            self._count(record, 0)
        return right

    def _record(self) -> dict[str, Any]:
        """The stored record, which is empty if there is none that can be read."""
        match stored := self._store.setting(_STORED_AS):
            case {"format": version, "salt": str(salt), "hash": str(), "wrong": int(wrong)} if (
                version == FORMAT and wrong >= 0
            ):
                return self._unsaved if self._unsaved.get("salt") == salt else dict(stored)
        return {}

    def _count(self, record: dict[str, Any], wrong: int) -> None:
        self._unsaved = record | {"wrong": wrong}
        with suppress(StoreError), self._store.transaction() as database:
            # By its salt, so as not to undo a new PIN that was set meanwhile.
            database.execute(
                "UPDATE site SET json = json_set(json, '$.wrong', ?) "
                "WHERE name = ? AND json_extract(json, '$.salt') = ?",
                (wrong, _STORED_AS, record["salt"]),
            )
            self._unsaved = {}


def _hashed(digits: str, salt: str) -> str:
    return hashlib.scrypt(digits.encode(), salt=salt.encode(), n=2**14, r=8, p=1).hex()
