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

Journals = Mapping[str, JournalData]
"""By kiosk."""


def joined(journals: Journals) -> JournalData:
    """Adds journals up. A reading that a token took to another kiosk is one visit."""
    histories: defaultdict[str, list[TriggerHistory]] = defaultdict(list)
    for journal in journals.values():
        for story, history in journal.rosters.items():
            histories[story].append(history)
    entries = [entry for journal in journals.values() for entry in _counted_once(journal).entries]
    return JournalData(entries, {story: _as_one(each) for story, each in histories.items()})


def as_html(journals: Journals, today: date, days: int | None = None) -> bytes:
    kiosks = {
        name: summarise(_counted_once(journals[name]), today, days) for name in sorted(journals)
    }
    return visit_files.page(summarise(joined(journals), today, days), today, kiosks)


def as_csv(journals: Journals, today: date, days: int | None = None) -> bytes:
    rows: list[tuple[Cell, ...]] = [("Kiosk", *visit_files.HEADER)]
    for name in sorted(journals):
        rows += [
            (name, *row) for row in visit_files.rows(_counted_once(journals[name]), today, days)
        ]
    return to_csv(rows)


def _counted_once(journal: JournalData) -> JournalData:
    continued = (each for each in journal.entries if each.measure == Metric.CONTINUED)
    taken_off = [DayCount(e.day, e.story, Metric.VISITS, "", -e.number) for e in continued]
    return JournalData([*journal.entries, *taken_off], journal.rosters)


def _as_one(histories: Iterable[TriggerHistory]) -> TriggerHistory:
    """Adds histories up. No trigger is quiet in the sum: that is for each kiosk to say."""
    whole = TriggerHistory()
    for history in histories:
        whole.title = history.title
        whole.names |= history.names
        for key, usage in history.triggers.items():
            total = whole.triggers.setdefault(key, TriggerUsage(offered=False))
            total.visits += usage.visits
            total.uses += usage.uses
            total.offered |= usage.offered
    return whole


FORMATS: Mapping[str, Callable[[Journals, date, int | None], bytes]] = {
    ".html": as_html,
    ".htm": as_html,
    ".csv": as_csv,
}
