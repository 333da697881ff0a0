"""The journals of several kiosks as one, with each kiosk's part in it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from datetime import date

from kiosk.reports import visit_files
from kiosk.reports.visits import summarise
from kiosk.station.journal.ledger import Book, Entry
from kiosk.station.journal.roster import Roster, Usage
from kiosk.station.journal.tally import Measure
from kiosk.station.spreadsheet import Cell, to_csv

Books = Mapping[str, Book]
"""By kiosk."""


def joined(books: Books) -> Book:
    """A reading that a token took to another kiosk is one visit."""
    rosters: defaultdict[str, list[Roster]] = defaultdict(list)
    for book in books.values():
        for story, roster in book.rosters.items():
            rosters[story].append(roster)
    entries = [entry for book in books.values() for entry in _counted_once(book).entries]
    return Book(entries, {story: _as_one(each) for story, each in rosters.items()})


def as_html(books: Books, today: date, days: int | None = None) -> bytes:
    kiosks = {name: summarise(_counted_once(books[name]), today, days) for name in sorted(books)}
    return visit_files.page(summarise(joined(books), today, days), today, kiosks)


def as_csv(books: Books, today: date, days: int | None = None) -> bytes:
    rows: list[tuple[Cell, ...]] = [("Kiosk", *visit_files.HEADER)]
    for name in sorted(books):
        rows += [(name, *row) for row in visit_files.rows(_counted_once(books[name]), today, days)]
    return to_csv(rows)


def _counted_once(book: Book) -> Book:
    continued = (each for each in book.entries if each.measure == Measure.CONTINUED)
    taken_off = [Entry(e.day, e.story, Measure.VISITS, "", -e.number) for e in continued]
    return Book([*book.entries, *taken_off], book.rosters)


def _as_one(rosters: Iterable[Roster]) -> Roster:
    """No trigger is quiet in it: that is for each kiosk to say."""
    whole = Roster()
    for roster in rosters:
        whole.title = roster.title
        whole.names |= roster.names
        for key, usage in roster.triggers.items():
            total = whole.triggers.setdefault(key, Usage(offered=False))
            total.visits += usage.visits
            total.uses += usage.uses
            total.offered |= usage.offered
    return whole


FORMATS: Mapping[str, Callable[[Books, date, int | None], bytes]] = {
    ".html": as_html,
    ".htm": as_html,
    ".csv": as_csv,
}
