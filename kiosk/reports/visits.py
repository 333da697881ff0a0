"""The journal, added up over a period. The staff page and the HTML report both show this."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import NamedTuple

from kiosk.reports.words import answer_parts, describe, duration, long_date, percent
from kiosk.site.journal.store import DayCount, JournalData
from kiosk.site.journal.trigger_history import TriggerHistory, TriggerUsage
from kiosk.site.journal.visit_counts import LENGTH_BANDS, OTHERS, UNDATED, Metric, day_of
from kiosk.text import counted

SHORTEST_CHART = 7
LONGEST_CHART = 460
MOST_DAILY_BARS = 62
"""A longer period is charted by the week."""

_TOTALS = (
    Metric.VISITS,
    Metric.FINISHED,
    Metric.SECONDS,
    Metric.MISSED,
    Metric.CONTINUED,
    Metric.TOTALS_ONLY,
)


class Totals(NamedTuple):
    visits: int = 0
    finished: int = 0
    seconds: int = 0
    missed: int = 0
    continued: int = 0
    totals_only: int = 0

    @property
    def length(self) -> str:
        return duration(self.seconds / self.visits) if self.visits else "–"

    @property
    def headlines(self) -> list[tuple[str, str]]:
        return [
            ("Visits", f"{self.visits:,}"),
            ("Reached an ending", percent(self.finished, self.visits)),
            ("Average length", self.length),
            ("Inputs that did nothing", f"{self.missed:,}"),
        ]


class FigureRow(NamedTuple):
    name: str
    detail: str
    number: int


class Silence(NamedTuple):
    """A trigger that is not being used."""

    name: str
    kind: str
    evidence: str


class QuestionFigures(NamedTuple):
    """How a question was answered, the commonest answer first."""

    card: str
    text: str
    answers: list[FigureRow]

    @property
    def total(self) -> int:
        return sum(answer.number for answer in self.answers)


class ChartBar(NamedTuple):
    first: date
    visits: int
    finished: int


@dataclass(frozen=True)
class StoryFigures:
    title: str
    totals: Totals
    lengths: list[FigureRow]
    stops: list[FigureRow]
    cards: list[FigureRow]
    triggers: list[FigureRow]
    misses: list[FigureRow]
    quiet: list[Silence]
    unused: list[Silence]
    """These two say how things stand now, whatever the period."""
    games: list[FigureRow] = field(default_factory=list)
    languages: list[FigureRow] = field(default_factory=list)
    questions: list[QuestionFigures] = field(default_factory=list)


@dataclass(frozen=True)
class Summary:
    """The figures of a report: in all, by day and by story."""

    first: date
    last: date
    """These two are the chart's."""
    totals: Totals
    days: dict[str, Totals]
    """Those with visits, in order."""
    stories: list[StoryFigures]
    """The most visited first."""
    coverage: list[str]
    """Sentences on what the figures hold and lack, where the period does not say it all."""

    @property
    def period(self) -> str:
        """The dates, in words, that take in every dated visit that is counted."""
        return _span([self.first.isoformat(), self.last.isoformat(), *self.days])

    @property
    def visited(self) -> str:
        """The dates, in words, from the first day that had visits to the last."""
        return _span(self.days)

    @property
    def bar_days(self) -> int:
        return 1 if (self.last - self.first).days < MOST_DAILY_BARS else 7

    @property
    def bars(self) -> list[ChartBar]:
        """The chart's bars. Weeks are counted back from the last day, so the newest is whole."""
        span = (self.last - self.first).days + 1
        bars = []
        for end in reversed(range(span, 0, -self.bar_days)):
            dates = [self.first + timedelta(n) for n in range(max(0, end - self.bar_days), end)]
            days = [self.days.get(each.isoformat(), Totals()) for each in dates]
            visits, finished = sum(d.visits for d in days), sum(d.finished for d in days)
            bars.append(ChartBar(dates[0], visits, finished))
        return bars

    @property
    def chart_note(self) -> str:
        uncharted = self.totals.visits - sum(bar.visits for bar in self.bars)
        if not uncharted:
            return ""
        return (
            f"The chart shows {long_date(self.first)} to {long_date(self.last)}, and leaves out "
            f"{counted(uncharted, 'visit')} that the other figures count."
        )


def entries_within(journal: JournalData, today: date, days: int | None) -> list[DayCount]:
    """The counts of the last so many days, and the undated ones while the clock is wrong."""
    if days is None:
        return journal.entries
    first, last = _period(journal.entries, today, days)
    since, until = first.isoformat(), last.isoformat()
    return [
        each for each in journal.entries if since <= each.day <= until or each.day == day_of(today)
    ]


def summarise(journal: JournalData, today: date, days: int | None = None) -> Summary:
    by_day, by_story = defaultdict(list), defaultdict(list)
    for entry in (entries := entries_within(journal, today, days)):
        by_day[entry.day].append(entry)
        by_story[entry.story].append(entry)
    stories = [_figures(each, journal.rosters[story]) for story, each in by_story.items()]
    first, last = _period(journal.entries, today, days and min(days, LONGEST_CHART))
    return Summary(
        first,
        last,
        _totals(entries),
        {day: _totals(by_day[day]) for day in sorted(by_day)},
        sorted(stories, key=lambda story: (-story.totals.visits, story.title)),
        list(_coverage(journal.entries, entries, first, today)),
    )


def _coverage(
    whole: list[DayCount], entries: list[DayCount], first: date, today: date
) -> Iterator[str]:
    def with_doubtful_date(some: list[DayCount]) -> int:
        latest = day_of(today) or date.max.isoformat()
        return _totals(each for each in some if not UNDATED < each.day <= latest).visits

    earliest = min({each.day for each in whole} - {UNDATED}, default=UNDATED)
    if earliest > first.isoformat():
        yield f"The counts begin on {long_date(earliest)}."
    included = with_doubtful_date(entries)
    for verb, visits in ("include", included), ("leave out", with_doubtful_date(whole) - included):
        if visits:
            yield (
                f"The figures {verb} {counted(visits, 'visit')} with no date, or a date after "
                "today. The kiosk's clock may have been wrong."
            )
    if reduced := [each for each in entries if each.measure == Metric.TOTALS_ONLY]:
        yield (
            f"Cards, triggers and stops leave out {counted(_totals(reduced).totals_only, 'visit')} "
            f"({_span(each.day for each in reduced)}), of which only the totals are kept."
        )


def _span(days: Iterable[str]) -> str:
    dated = set(days) - {UNDATED}
    return f"{long_date(min(dated))} to {long_date(max(dated))}" if dated else "no date"


def _period(entries: list[DayCount], today: date, days: int | None) -> tuple[date, date]:
    dated = sorted(map(date.fromisoformat, {entry.day for entry in entries} - {UNDATED}))
    last = dated[-1] if dated and day_of(today) == UNDATED else today
    if days is None:
        if dated and not any(0 <= (last - day).days < LONGEST_CHART for day in dated):
            last = dated[-1]
        spans = ((last - day).days + 1 for day in dated)
        days = max([SHORTEST_CHART, *(span for span in spans if span <= LONGEST_CHART)])
    return date.fromordinal(max(1, last.toordinal() - days + 1)), last


def _totals(entries: Iterable[DayCount]) -> Totals:
    sums: Counter[str] = Counter()
    for entry in entries:
        sums[entry.measure] += entry.number
    return Totals(*(sums[measure] for measure in _TOTALS))


def _figures(entries: list[DayCount], history: TriggerHistory) -> StoryFigures:
    sums: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for entry in entries:
        sums[entry.measure][entry.subject] += entry.number

    def lines(measure: Metric, subjects: Iterable[str]) -> list[FigureRow]:
        return [
            FigureRow(*describe(measure, each, history), sums[measure][each]) for each in subjects
        ]

    def ranked(measure: Metric) -> list[FigureRow]:
        return sorted(lines(measure, sums[measure]), key=lambda line: (-line.number, line))

    def silence(subject: str, usage: TriggerUsage) -> Silence:
        return Silence(*describe(Metric.TRIGGER, subject, history), _evidence(usage))

    offered = [each for each in sorted(history.triggers.items()) if each[1].offered]
    return StoryFigures(
        history.title,
        _totals(entries),
        lengths=lines(Metric.LENGTH, map(str, LENGTH_BANDS)),
        languages=ranked(Metric.LANGUAGE),
        stops=ranked(Metric.STOPPED),
        cards=ranked(Metric.CARD),
        triggers=ranked(Metric.TRIGGER),
        misses=ranked(Metric.MISSED),
        quiet=[silence(subject, usage) for subject, usage in offered if usage.is_quiet],
        unused=[silence(subject, usage) for subject, usage in offered if not usage.uses],
        games=sorted(lines(Metric.GAME, sums[Metric.GAME])),
        questions=_questions(sums[Metric.ANSWER], history),
    )


def _questions(counts: Counter[str], history: TriggerHistory) -> list[QuestionFigures]:
    questions: dict[str, QuestionFigures] = {}
    for subject, number in sorted(counts.items(), key=lambda each: (-each[1], each[0])):
        named = (
            ("", "All others", "Answers") if subject == OTHERS else answer_parts(subject, history)
        )
        card, text, answer = named
        question = questions.setdefault(
            subject.rpartition("\t")[0], QuestionFigures(card, text, [])
        )
        question.answers.append(FigureRow(answer, "", number))
    return sorted(questions.values())


def _evidence(usage: TriggerUsage) -> str:
    if not usage.uses:
        return f"Not used in {counted(usage.visits, 'visit')}."
    return (
        f"Used in {percent(usage.uses, usage.visits - usage.silence)} of visits until "
        f"{long_date(usage.last_day)}, and in none of the {usage.silence:,} since."
    )
