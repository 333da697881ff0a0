"""Each kiosk's counts, kept on the server so that a report covers a kiosk that is off.

A day is sent whole and replaces what was there, so sending it again counts nothing twice. Its key
is KIOSK.ORIGIN.PAGE, and the server lets only that kiosk write it. Wayside 0.1 left out the kiosk.
"""

import asyncio
import zlib
from collections import defaultdict
from typing import Literal

from pydantic import BaseModel

from kiosk.fleet import names
from kiosk.fleet.connection import Connection, Stamped, snapshot
from kiosk.site.journal import store as journal_store
from kiosk.site.journal.origin import origin_for
from kiosk.site.journal.store import DayCount, JournalData
from kiosk.site.journal.trigger_history import TriggerHistory
from kiosk.storage.store import Store


class _Page(BaseModel):
    """One day's entries, or one story's roster."""

    format: Literal[1] = 1
    kiosk: str
    entries: list[DayCount] = []
    rosters: dict[str, TriggerHistory] = {}


class JournalSender:
    def __init__(self, connection: Connection, store: Store) -> None:
        self._connection, self._store = connection, store
        self._client: object = None
        self._mark: object = None
        self._sent: dict[str, bytes] = {}

    async def send(self) -> None:
        """Sends the pages that have changed. Raises `OUTAGE` or `StoreError`."""
        if self._client is not self._connection.client:  # The server may be a new one.
            self._client, self._mark, self._sent = self._connection.client, None, {}
        mark = await asyncio.to_thread(journal_store.mark, self._store)
        if mark == self._mark:
            return
        bucket = await self._connection.bucket(names.JOURNALS)
        for key, page in (await asyncio.to_thread(self._pages)).items():
            if page != self._sent.get(key):
                await bucket.put(key, page)
                self._sent[key] = page
        self._mark = mark

    def _pages(self) -> dict[str, bytes]:
        kiosk = self._connection.settings.name
        origin, journal = origin_for(self._store, kiosk), journal_store.read(self._store)
        pages: defaultdict[str, _Page] = defaultdict(lambda: _Page(kiosk=kiosk))
        for entry in origin.own(journal.entries):
            pages[entry.day or "undated"].entries.append(entry)
        for story, roster in journal.rosters.items():
            pages[f"{zlib.crc32(story.encode(errors='replace')):x}"].rosters[story] = roster
        return {
            f"{kiosk}.{origin.id}.{name}": zlib.compress(page.model_dump_json().encode())
            for name, page in pages.items()
        }


async def read_journals(connection: Connection) -> tuple[dict[str, JournalData], int]:
    """Reads each kiosk's journal, and counts the unreadable pages. Raises `OUTAGE`."""
    found: defaultdict[str, JournalData] = defaultdict(JournalData)
    pages: dict[tuple[str, str, str], _Page] = {}
    unread = 0
    # A page that has been sent again takes the place of the one with no kiosk in its key.
    for stored in sorted(await snapshot(connection, names.JOURNALS), key=_has_kiosk):
        if stored.key.endswith(names.LABELS_SUFFIX):
            continue
        try:
            page = _Page.model_validate_json(zlib.decompress(stored.value))
            key = stored.key if _has_kiosk(stored) else f"{page.kiosk}.{stored.key}"
            kiosk, origin, name = key.split(".")
        except (ValueError, zlib.error):
            unread += 1
            continue
        pages[kiosk, origin, name] = page
    for (kiosk, _, _), page in pages.items():
        journal = found[kiosk]
        journal.entries.extend(page.entries)
        journal.rosters.update(page.rosters)
        for entry in page.entries:
            journal.rosters.setdefault(entry.story, TriggerHistory(entry.story))
    return dict(found), unread


def _has_kiosk(stored: Stamped) -> bool:
    return stored.key.count(".") > 1
