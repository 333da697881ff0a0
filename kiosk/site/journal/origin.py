"""Whose counts a journal holds. A backup or a copied card takes them to other kiosks."""

import secrets
from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from datetime import date
from sqlite3 import Connection
from typing import Literal

from pydantic import TypeAdapter

from kiosk.site.journal.store import DayCount, entries_in
from kiosk.site.journal.visit_counts import UNDATED, day_of
from kiosk.storage.store import Store, read_setting, write_setting

_ORIGIN = "journal_origin"


@dataclass(frozen=True)
class Origin:
    """A stretch of one kiosk's counting, and what was in its journal before that began."""

    id: str = field(default_factory=lambda: secrets.token_hex(6))
    kiosk: str = ""
    """Empty until it joins a fleet."""
    past_days: tuple[str, ...] = ()
    open_entries: tuple[DayCount, ...] = ()
    """Of the days that could still be added to."""
    format: Literal[1] = 1

    def own(self, entries: list[DayCount]) -> list[DayCount]:
        past, counts = set(self.past_days), Counter[tuple[str, str, str, str]]()
        for sign, some in (1, entries), (-1, self.open_entries):
            for each in some:
                counts[each[:4]] += sign * each.number
        return [DayCount(*key, n) for key, n in counts.items() if n > 0 and key[0] not in past]


def origin_for(store: Store, kiosk: str) -> Origin:
    """The origin of this kiosk's counts. A new name begins a new one. Raises `StoreError`."""
    with store.transaction() as database:
        stored = read_setting(database, _ORIGIN)
        origin = TypeAdapter(Origin).validate_python(stored) if stored else Origin()
        if origin.kiosk != kiosk:
            origin = replace(begin_anew(database) if origin.kiosk else origin, kiosk=kiosk)
            write_setting(database, _ORIGIN, asdict(origin))
    return origin


def begin_anew(database: Connection) -> Origin:
    """Begins a new origin, after which the counts so far are somebody else's to report."""
    entries, today = entries_in(database), day_of(date.today())
    past = {each.day for each in entries if UNDATED < each.day < today}
    origin = Origin(
        past_days=tuple(sorted(past)),
        open_entries=tuple(each for each in entries if each.day not in past),
    )
    write_setting(database, _ORIGIN, asdict(origin))
    return origin
