"""The journals of several kiosks as one, with each kiosk's part in it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from datetime import date

from kiosk.reports import visit_files
from kiosk.reports.visits import summarise
from kiosk.site.journal.store import DayCount, JournalData
from kiosk.site.journal.trigger_history import TriggerHistory, TriggerUsage
from kiosk.site.journal.visit_counts import Metric
from kiosk.storage.spreadsheet import Cell, to_csv

Books = Mapping[str, JournalData]
"""By kiosk."""


def joined(books: Books) -> JournalData:
    """A reading that a token took to another kiosk is one visit."""
    rosters: defaultdict[str, list[TriggerHistory]] = defaultdict(list)
    for book in books.values():
        for story, roster in book.rosters.items():
            rosters[story].append(roster)
    entries = [entry for book in books.values() for entry in _counted_once(book).entries]
    return JournalData(entries, {story: _as_one(each) for story, each in rosters.items()})


def as_html(books: Books, today: date, days: int | None = None) -> bytes:
    kiosks = {name: summarise(_counted_once(books[name]), today, days) for name in sorted(books)}
    return visit_files.page(summarise(joined(books), today, days), today, kiosks)


def as_csv(books: Books, today: date, days: int | None = None) -> bytes:
    rows: list[tuple[Cell, ...]] = [("Kiosk", *visit_files.HEADER)]
    for name in sorted(books):
        rows += [(name, *row) for row in visit_files.rows(_counted_once(books[name]), today, days)]
    return to_csv(rows)


def _counted_once(book: JournalData) -> JournalData:
    continued = (each for each in book.entries if each.measure == Metric.CONTINUED)
    taken_off = [DayCount(e.day, e.story, Metric.VISITS, "", -e.number) for e in continued]
    return JournalData([*book.entries, *taken_off], book.rosters)


def _as_one(rosters: Iterable[TriggerHistory]) -> TriggerHistory:
    """No trigger is quiet in it: that is for each kiosk to say."""
    whole = TriggerHistory()
    for roster in rosters:
        whole.title = roster.title
        whole.names |= roster.names
        for key, usage in roster.triggers.items():
            total = whole.triggers.setdefault(key, TriggerUsage(offered=False))
            total.visits += usage.visits
            total.uses += usage.uses
            total.offered |= usage.offered
    return whole


FORMATS: Mapping[str, Callable[[Books, date, int | None], bytes]] = {
    ".html": as_html,
    ".htm": as_html,
    ".csv": as_csv,
}
