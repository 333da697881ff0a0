"""The newest entry that this kiosk knows under each token, kept in step with the server's.

Entries that it wrote are on its disk, among the visits, which no backup has. Those of other kiosks
are in memory, so that a visitor can still come over when the server has gone.
"""

import asyncio
import base64
import json
import logging
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any, Protocol, Self

from pydantic import BaseModel, FiniteFloat, TypeAdapter, ValidationError

from kiosk.site.visitor import Preferences
from kiosk.storage.store import Store
from kiosk.subscribers import Subscribers

FORMAT = 1
LARGEST_UNPACKED = 32_000_000


MOST_ENTRIES = 2000
LARGEST_SHARED = 500_000
"""In bytes. A larger entry stays on its kiosk."""
ASKING_SECONDS = 1.0
RETRY_SECONDS = 1.0
_PREFIX = "token/"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SavedReading:
    story: str
    language: str
    """The edition's, which need not be the one that the visitor prefers."""
    preferences: Preferences
    save: dict[str, Any]

    def packed(self) -> str:
        text = json.dumps(vars(self) | {"preferences": asdict(self.preferences)})
        return base64.b64encode(zlib.compress(text.encode())).decode()


_SAVED_READING = TypeAdapter(SavedReading)


class TokenEntry(BaseModel, frozen=True):
    format: int = FORMAT
    holder: str
    """A mark that the kiosk made up when the token was shown to it."""
    claimed: FiniteFloat
    """When that was. It is later than any claim that the kiosk knew of, whatever its clock says."""
    serial: int
    touched: FiniteFloat
    packed: str | None
    """None once the story is finished. The entry stays, so that no old copy can take its place."""

    @classmethod
    def read(cls, content: bytes | str) -> Self | None:
        """Parses an entry, or gives None if it is damaged."""
        try:
            return cls.model_validate_json(content)
        except ValidationError:
            return None

    def is_newer_than(self, other: "TokenEntry | None") -> bool:
        return other is None or self._rank > other._rank

    def saved_reading(self) -> SavedReading | None:
        try:
            content = base64.b64decode(self.packed or "")
            text = zlib.decompressobj().decompress(content, LARGEST_UNPACKED)
            return _SAVED_READING.validate_python(json.loads(text))
        except (RecursionError, ValueError, zlib.error):
            return None

    @property
    def _rank(self) -> tuple[float, str, int]:
        return self.claimed, self.holder, self.serial


class ExchangeError(Exception):
    """The server did not answer. What was asked of it may yet be done."""


class SharedTokens(Protocol):
    """Where kiosks leave entries for each other. Its calls raise `ExchangeError`."""

    @property
    def is_up(self) -> bool: ...

    async def read(self, key: str) -> tuple[bytes | None, int]:
        """The entry under a key, with its revision."""

    async def swap(self, key: str, content: bytes | None, revision: int) -> bool:
        """Replaces an entry, only if it is still at that revision. None erases it."""

    async def watch(self, on_entry: Callable[[str, bytes], None]) -> None:
        """Tells of all that is there and of each change, through any outage, until cancelled."""


class TokenStore:
    def __init__(
        self,
        store: Store,
        exchange: SharedTokens | None,
        wall_clock: Callable[[], float],
        hours: Callable[[], float],
    ) -> None:
        self.changes: Subscribers[[]] = Subscribers()
        """Hears that another kiosk's entry has been taken in."""
        self._store, self._exchange = store, exchange
        self._wall_clock, self._hours = wall_clock, hours
        rows = store.rows("SELECT story, save FROM visits WHERE story GLOB ?", f"{_PREFIX}*")
        stored = {name.removeprefix(_PREFIX): TokenEntry.read(text) for name, text in rows}
        self._entries = {key: entry for key, entry in stored.items() if entry}
        self._on_disk = set(stored)
        self._own = set(self._entries)
        self._unsent = set(self._entries) if exchange else set()
        self._dropped: dict[str, TokenEntry] = {}
        self._has_unsent = asyncio.Event()

    @property
    def is_shared(self) -> bool:
        return bool(self._exchange and self._exchange.is_up)

    def get(self, key: str) -> TokenEntry | None:
        entry = self._entries.get(key)
        return None if entry is None or self._is_stale(entry) else entry

    async def refresh(self, key: str) -> None:
        """Asks the server for an entry. A visitor is waiting, so it gets only a moment."""
        if self._exchange and self._exchange.is_up:
            with suppress(ExchangeError, TimeoutError):
                async with asyncio.timeout(ASKING_SECONDS):
                    content, _ = await self._exchange.read(key)
                self._take_in(key, content)

    async def put(self, key: str, entry: TokenEntry) -> None:
        if entry.is_newer_than(self.get(key)):
            self._entries[key] = entry
            self._own.add(key)
            self._on_disk.add(key)
            self._send_later(key)
            if entry.packed is None:
                await asyncio.to_thread(self._store.erase_visit, _PREFIX + key)
            await asyncio.to_thread(self._store.save_visit, _PREFIX + key, entry.model_dump())

    async def sweep(self) -> None:
        """Erases what has expired, the oldest of too many, and what another kiosk has taken."""
        for key, entry in sorted(self._entries.items(), key=lambda each: each[1].touched):
            if len(self._entries) <= MOST_ENTRIES and not self._is_stale(entry):
                break
            del self._entries[key]
            self._own.discard(key)
            self._unsent.discard(key)
            if self.is_shared:
                self._dropped[key] = entry
                self._send_later(key)
        for key in self._on_disk - self._own:
            self._on_disk.remove(key)
            await asyncio.to_thread(self._store.erase_visit, _PREFIX + key)

    async def run(self) -> None:
        """Keeps in step with the server, if there is one, until cancelled."""
        if exchange := self._exchange:
            async with asyncio.TaskGroup() as group:
                group.create_task(exchange.watch(self._take_in))
                group.create_task(self._keep_sending(exchange))

    def _is_stale(self, entry: TokenEntry) -> bool:
        return self._wall_clock() - entry.touched > self._hours() * 3600

    def _take_in(self, key: str, content: bytes | None) -> None:
        entry, known = TokenEntry.read(content or b""), self.get(key)
        if entry and entry.is_newer_than(known) and not (known and self._is_stale(entry)):
            self._entries[key] = entry
            self._own.discard(key)
            self.changes.publish()

    def _send_later(self, key: str) -> None:
        if self._exchange:
            self._unsent.add(key)
            self._has_unsent.set()

    async def _keep_sending(self, exchange: SharedTokens) -> None:
        while True:
            self._has_unsent.clear()
            while self._unsent:
                key = self._unsent.pop()
                try:
                    if not await self._send(exchange, key):
                        self._unsent.add(key)
                except ExchangeError:
                    self._unsent.add(key)
                    await asyncio.sleep(RETRY_SECONDS)
            await self._has_unsent.wait()

    async def _send(self, exchange: SharedTokens, key: str) -> bool:
        """Syncs one entry. It reads first, so a write that timed out but held is not repeated."""
        content, revision = await exchange.read(key)
        theirs, dropped = TokenEntry.read(content or b""), self._dropped.get(key)
        if theirs and theirs == dropped:
            if not await exchange.swap(key, None, revision):
                return False
            del self._dropped[key]
            return self.get(key) is None
        self._dropped.pop(key, None)
        self._take_in(key, content)
        ours = self.get(key)
        if ours is None or ours == theirs:
            return True
        if len(content := ours.model_dump_json().encode()) > LARGEST_SHARED:
            log.warning("A reading is too large to follow its visitor to another kiosk")
            return True
        return await exchange.swap(key, content, revision)
