"""The journal as a page to read, and as a table for a spreadsheet."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from datetime import date
from itertools import count

from kiosk.reports.html import render
from kiosk.reports.visits import Summary, entries_within, summarise
from kiosk.reports.words import describe
from kiosk.site.journal.store import JournalData
from kiosk.site.journal.visit_counts import Metric
from kiosk.storage.spreadsheet import Cell, to_csv

HEADER = "Day", "Story", "Measure", "Name", "Detail", "Count", "Story id", "Id"
_MEASURES: Mapping[str, str] = {
    Metric.VISITS: "Visits",
    Metric.CONTINUED: "Continued",
    Metric.FINISHED: "Finished",
    Metric.SECONDS: "Total seconds",
    Metric.LANGUAGE: "Language",
    Metric.LENGTH: "Length",
    Metric.STOPPED: "Stopped at",
    Metric.CARD: "Card played",
    Metric.TRIGGER: "Trigger used",
    Metric.MISSED: "Input did nothing",
    Metric.GAME: "Game",
    Metric.ANSWER: "Answer",
    Metric.TOTALS_ONLY: "Totals only",
}


def as_html(journal: JournalData, today: date, days: int | None = None) -> bytes:
    return page(summarise(journal, today, days), today, {})


def page(summary: Summary, today: date, kiosks: Mapping[str, Summary]) -> bytes:
    """The HTML report. `kiosks` are the parts of a summary that covers several."""
    top = chart_top(max(max(bar.visits, bar.finished) for bar in summary.bars))
    return render("visits.html", "visits.css", summary=summary, top=top, today=today, kiosks=kiosks)


def as_csv(journal: JournalData, today: date, days: int | None = None) -> bytes:
    return to_csv([HEADER, *rows(journal, today, days)])


def rows(journal: JournalData, today: date, days: int | None) -> Iterator[tuple[Cell, ...]]:
    """A row for each count of each day, which suits a filter or a pivot table."""
    order = {measure: place for place, measure in enumerate(_MEASURES)}
    sums: Counter[tuple[str, str, int, str, str]] = Counter()
    for day, story, measure, subject, number in entries_within(journal, today, days):
        if measure in order:
            sums[day, story, order[measure], measure, subject] += number
    for (day, story, _, measure, subject), number in sorted(sums.items()):
        history = journal.rosters[story]
        named = describe(measure, subject, history)
        yield day, history.title, _MEASURES[measure], *named, number, story, subject


def chart_top(highest: int) -> int:
    """A round number that is no lower, and whose half is whole."""
    tops = (step * int(10**power) for power in count() for step in (2, 4, 6, 8, 10, 12, 16))
    return next(top for top in tops if top >= highest)


FORMATS: Mapping[str, Callable[[JournalData, date, int | None], bytes]] = {
    ".html": as_html,
    ".htm": as_html,
    ".csv": as_csv,
}
