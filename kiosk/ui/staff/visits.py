"""The journal's headline figures, its quiet triggers, and its files for a stick."""

import asyncio
from collections.abc import Iterable
from datetime import date
from functools import partial

from kiosk.reports.visit_files import FORMATS
from kiosk.reports.visits import Silence, StoryFigures, Summary, summarise
from kiosk.reports.words import percent, short_date
from kiosk.site.journal import store as journal_store
from kiosk.text import counted
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.usb import save_to_stick
from kiosk.ui.staff.base.widgets import RowContent, Widgets
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.theme import WHITE, mix
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Box, column

_PERIODS = {7: "7 days", 30: "30 days", None: "All"}
_STOPS_SHOWN = 3


class VisitsPage(Page):
    title = "Visits"

    def __init__(self, staff: Staff) -> None:
        super().__init__(staff)
        self._days: int | None = 30
        self._summary: Summary | None = None

    def shown(self) -> None:
        self._choose(self._days)

    def build(self, w: Widgets) -> Iterable[Box]:
        if (summary := self._summary) is None:
            return
        if not self.staff.kiosk.store.lasts:
            yield w.banner(
                "Visits are not being counted: nothing can be saved on this kiosk.", "bad"
            )
        if quiet := sum(len(story.quiet) for story in summary.stories):
            yield w.banner(
                f"{counted(quiet, 'trigger')} to check: see “Gone quiet” below.", "warning"
            )
        if summary.stories:
            tile = w.split(4 if w.width > w.height else 2)
            yield w.buttons(*(_figure(tile, *each) for each in summary.totals.headlines))
            yield _chart(w, summary)
        else:
            yield w.banner(f"There were no visits from {summary.period}.", "off")
        yield w.buttons(
            *(
                w.button(name, partial(self._choose, days), main=days == self._days)
                for days, name in _PERIODS.items()
            )
        )
        covers = f"These figures cover {summary.period}." if summary.stories else ""
        if notes := " ".join(filter(None, (covers, *summary.coverage, summary.chart_note))):
            yield w.note(notes)
        for story in summary.stories:
            yield from _findings(w, story)

    def actions(self, w: Widgets) -> Iterable[Box]:
        yield w.button("Save CSV", partial(self._save, ".csv"))
        yield w.button("Save report", partial(self._save, ".html"), main=True)

    def _choose(self, days: int | None) -> None:
        self.staff.run("", self._add_up(days))

    async def _add_up(self, days: int | None) -> None:
        kiosk = self.staff.kiosk
        await kiosk.journal.flush()
        journal = await asyncio.to_thread(journal_store.read, kiosk.store)
        self._summary = await asyncio.to_thread(summarise, journal, date.today(), days)
        self._days = days

    def _save(self, suffix: str) -> None:
        store, today, days = self.staff.kiosk.store, date.today(), self._days
        name = f"visits-{today}{suffix}"
        save_to_stick(
            self.staff, name, lambda: FORMATS[suffix](journal_store.read(store), today, days)
        )


def _findings(w: Widgets, story: StoryFigures) -> Iterable[Box]:
    yield w.heading(story.title)
    if not story.quiet:
        yield w.banner("No trigger has gone quiet.", "good")
    for name, kind, evidence in story.quiet:
        yield w.row(f"Gone quiet: {name}", f"{kind}. {evidence}", status="warning")
    for name, _, visits in story.stops[:_STOPS_SHOWN]:
        share = percent(visits, story.totals.visits - story.totals.totals_only)
        yield w.row(f"Stopped at: {name}", counted(visits, "visit"), value=share)
    for language, _, visits in story.languages if story.languages[1:] else ():
        yield w.row(language, counted(visits, "visit"), icon="globe")
    for question in story.questions:
        answers = (
            f"{name}: {percent(number, question.total)}" for name, _, number in question.answers
        )
        name = ": ".join(filter(None, (question.card, question.text)))
        yield w.row(name, " · ".join(answers), value=counted(question.total, "answer"))
    for world, result, games in story.games:
        yield w.row(f"{result}: {world}", counted(games, "game"))
    yield from w.rows(story.unused, _unused)


def _unused(trigger: Silence) -> RowContent:
    return RowContent(
        f"Never used: {trigger.name}", f"{trigger.kind}. {trigger.evidence}", status="off"
    )


def _card(w: Widgets, content: Box, height: float) -> Box:
    box, theme = Box(w.width, height), w.style.theme
    with box.canvas:
        shapes.panel(theme.raised, box.rect, w.radius)
        shapes.panel(theme.table, box.rect, w.radius, outline=w.style.metrics.hairline)
    box.put(content)
    return box


def _figure(w: Widgets, name: str, figure: str) -> Box:
    theme, room = w.style.theme, w.width - w.gap
    large = Font(w.style.metrics.text(32), "sans", bold=True)
    lines = (
        w.words(figure, large, theme.accent, room, 1),
        w.words(name, w.small, theme.quiet, room, 1),
    )
    content = column(lines, 0, centred=True)
    return _card(w, content, content.height + 2 * w.gap)


def _chart(w: Widgets, summary: Summary) -> Box:
    theme, bars, width = w.style.theme, summary.bars, w.width - 4 * w.gap
    plot, highest = Box(width, w.style.metrics.px(96)), max(bar.visits for bar in bars)
    slot, pale = width / len(bars), mix(WHITE, theme.accent, 0.35)
    with plot.canvas:
        shapes.fill(theme.line, (0, 0, width, w.style.metrics.hairline))
        for place, bar in enumerate(bars):
            for paint, number in ((pale, bar.visits), (theme.accent, bar.finished)):
                tall = number and max(2, plot.height * number / highest)
                shapes.fill(paint, (round(slot * (place + 0.15)), 0, round(slot * 0.7), tall))
    period = "day" if summary.bar_days == 1 else "week"
    caption = w.note(f"Up to {highest:,} a {period}. Dark: reached an ending.")
    first, last = (w.note(short_date(day)) for day in (summary.first, summary.last))
    axis = Box(width, first.height)
    axis.put(first, 0)
    axis.put(last, width - last.width)
    content = column([caption, plot, axis], w.gap / 3, centred=True)
    return _card(w, content, content.height + 2 * w.gap)
