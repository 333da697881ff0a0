"""The journal on disk: the days' counts, the trigger histories, and the visit in progress."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cache
from sqlite3 import Connection
from typing import Any, NamedTuple, TypeVar

from pydantic import TypeAdapter, ValidationError

from kiosk.site.journal.trigger_history import TriggerHistory
from kiosk.site.journal.visit_counts import (
    DETAILS,
    FORMAT,
    MOST_SUBJECTS,
    OTHERS,
    Metric,
    VisitCounts,
)
from kiosk.storage.store import Store, read_setting, read_visit, write_setting, write_visit

MOST_DETAILS = 100_000
"""Rows. The whole database is checked at each start."""
MOST_STORIES = 50

_IN_PROGRESS = "\tjournal"
"""Its place among the store's visits, which no backup holds."""
_HISTORY = "journal/"
"""Before a story's id, its history's name among the site's settings."""
_DETAILED_DAYS = "journal_detailed_days"
"""The setting that lists them as they were written, since their dates may be wrong."""
_ROWS = "SELECT day, story, measure, subject, count FROM journal"

_Kept = TypeVar("_Kept", VisitCounts, TriggerHistory)
_adapter_for: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)
"""One is slow to make, and most starts read nothing."""


class DayCount(NamedTuple):
    day: str
    story: str
    measure: str
    subject: str
    number: int


@dataclass(frozen=True)
class JournalData:
    """All that a journal holds."""

    entries: list[DayCount] = field(default_factory=list)
    rosters: dict[str, TriggerHistory] = field(default_factory=dict)
    """The history of every story in the entries, by id. The fleet stores this field's name."""


def read(store: Store) -> JournalData:
    """The whole journal, with the visit in progress as far as it has got."""
    rows, visit = store.rows(_ROWS), in_progress(store)
    entries = _entries(rows, visit)
    histories = {
        story: _read(TriggerHistory, store.setting(_HISTORY + story)) or TriggerHistory(story)
        for story in {entry.story for entry in entries}
    }
    if visit:
        histories[visit.story.id].add(visit)
    return JournalData(entries, histories)


def entries_in(database: Connection) -> list[DayCount]:
    """The counts that `read` gives, from inside a transaction."""
    visit = _read(VisitCounts, read_visit(database, _IN_PROGRESS))
    return _entries(database.execute(_ROWS).fetchall(), visit)


def mark(store: Store) -> object:
    """A value that changes whenever the journal does, and is much cheaper than reading it."""
    return store.rows("SELECT count(*), sum(count) FROM journal"), in_progress(store)


def in_progress(store: Store) -> VisitCounts | None:
    return _read(VisitCounts, store.load_visit(_IN_PROGRESS))


def write(store: Store, over: Sequence[VisitCounts], unfinished: VisitCounts | None = None) -> None:
    """Writes visits in one step, so a power cut counts none twice. Raises `StoreError`."""
    with store.transaction() as database:
        for visit in over:
            _count(database, visit)
            _add_to_history(database, visit)
        if over:
            _prune_details(database, [visit.day for visit in over])
            _prune_histories(database)
        database.execute("DELETE FROM visits WHERE story = ?", (_IN_PROGRESS,))
        if unfinished:
            write_visit(database, _IN_PROGRESS, asdict(unfinished))


def _entries(rows: list[Any], visit: VisitCounts | None) -> list[DayCount]:
    entries = [DayCount(*row) for row in rows]
    if visit:
        entries += [
            DayCount(visit.day, visit.story.id, measure, subject, count)
            for measure, counts in visit.counts().items()
            for subject, count in counts.items()
        ]
    return entries


def _read(kind: type[_Kept], data: object) -> _Kept | None:
    if data is None:
        return None
    try:
        kept: _Kept = _adapter_for(kind).validate_python(data)
    except ValidationError:
        return None
    return kept if kept.format <= FORMAT else None


def _count(database: Connection, visit: VisitCounts) -> None:
    query = "SELECT subject FROM journal WHERE day = ? AND story = ? AND measure = ?"
    add = """INSERT INTO journal VALUES (?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET count = count + excluded.count"""
    for measure, counts in visit.counts().items():
        key = visit.day, visit.story.id, measure
        known = {subject for (subject,) in database.execute(query, key)}
        for subject, count in counts.items():
            kept = subject if subject in known or len(known) < MOST_SUBJECTS else OTHERS
            known.add(kept)
            database.execute(add, (*key, kept, count))


def _add_to_history(database: Connection, visit: VisitCounts) -> None:
    name, history = _HISTORY + visit.story.id, TriggerHistory()
    with suppress(ValueError):
        history = _read(TriggerHistory, read_setting(database, name)) or history
    history.add(visit)
    write_setting(database, name, asdict(history))


def _prune_details(database: Connection, written: list[str]) -> None:
    """Drops whole days' details, from the day written longest ago, until the rest fit."""
    query = "SELECT day, count(*) FROM journal WHERE measure IN (?, ?, ?, ?) GROUP BY 1"
    rows: dict[str, int] = dict(database.execute(query, DETAILS))
    listed = read_setting(database, _DETAILED_DAYS) or []
    places = {day: place for place, day in enumerate([*listed, *written])}
    days, total = sorted(rows, key=lambda day: (places.get(day, -1), day)), sum(rows.values())
    while total > MOST_DETAILS:
        total -= rows[day := days.pop(0)]
        database.execute(
            "DELETE FROM journal WHERE day = ? AND measure IN (?, ?, ?, ?)", (day, *DETAILS)
        )
        database.execute(
            """REPLACE INTO journal
            SELECT day, story, ?, '', count FROM journal WHERE day = ? AND measure = ?""",
            (Metric.TOTALS_ONLY, day, Metric.VISITS),
        )
    if days != listed:
        write_setting(database, _DETAILED_DAYS, days)


def _prune_histories(database: Connection) -> None:
    # A history that is written again becomes the newest row.
    database.execute(
        """DELETE FROM site WHERE rowid IN (
            SELECT rowid FROM site WHERE name GLOB ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)""",
        (f"{_HISTORY}*", MOST_STORIES),
    )
