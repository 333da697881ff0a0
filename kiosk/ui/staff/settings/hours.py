"""The pages that set the opening hours."""

from collections.abc import Iterable, Sequence
from functools import partial

from kiosk.site.settings.hours import ALL_DAY, CLOSED, DAY_MINUTES, WEEKDAYS, OpenPeriod
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.widgets import RowContent, Widgets, stepper
from kiosk.ui.staff.settings.clock import ClockPage
from kiosk.ui.staff.settings.rows import save_all
from kiosk.ui.toolkit.widgets.box import Box, row

_USUAL = OpenPeriod(9 * 60, 17 * 60)
_MINUTE_STEP = 15


def _in_words(period: OpenPeriod | None) -> str:
    if period is None:
        return "Closed"
    if period == ALL_DAY:
        return "Open all day"
    overnight = " next day" if period.closes > DAY_MINUTES else ""
    return str(period).replace("-", " to ") + overnight


class HoursPage(Page):
    title = "Opening hours"

    def __init__(self, staff: Staff) -> None:
        super().__init__(staff)
        self._doubt = ""

    def shown(self) -> None:
        kiosk = self.staff.kiosk
        self.staff.run("", partial(kiosk.wall_clock.doubt, kiosk.settings), self._note_doubt)

    def build(self, w: Widgets) -> Iterable[Box]:
        staff, hours = self.staff, self.staff.kiosk.settings.hours
        if self._doubt:
            why = f"{self._doubt} Until you do, the kiosk stays open."
            clock = partial(staff.open, ClockPage(staff))
            yield w.row("Confirm the date and time", why, clock, status="warning")
        else:
            yield w.note("Outside these hours the screen, the sensors and the sound are off.")
        days = {day: partial(staff.open, DayHoursPage(staff, day)) for day in WEEKDAYS}
        yield from w.tiles(
            [RowContent(d.title(), _in_words(hours.on(d)), go) for d, go in days.items()]
        )

    def _note_doubt(self, doubt: str) -> None:
        self._doubt = doubt


class DayHoursPage(Page):
    def __init__(self, staff: Staff, weekday: str) -> None:
        super().__init__(staff)
        self._weekday = weekday
        period = staff.kiosk.settings.hours.on(weekday)
        self._period = _USUAL if period == ALL_DAY else period

    def build(self, w: Widgets) -> Iterable[Box]:
        period, third = self._period, w.split(3)
        self.title = f"{self._weekday.title()}: {_in_words(period)}"
        has_times = period not in (None, ALL_DAY)
        yield w.buttons(
            third.button(
                "Set hours", partial(self._put, period if has_times else _USUAL), main=has_times
            ),
            third.button("All day", partial(self._put, ALL_DAY), main=period == ALL_DAY),
            third.button("Closed", partial(self._put, None), main=period is None),
        )
        if period and has_times:
            half = w.split(2)
            yield row([self._time(half, period, end) for end in (0, 1)], w.gap)

    def actions(self, w: Widgets) -> Iterable[Box]:
        yield w.button("Save for every day", partial(self._save, WEEKDAYS))
        yield w.button("Save", partial(self._save, [self._weekday]), icon="tick", main=True)

    def _time(self, w: Widgets, period: OpenPeriod, end: int) -> Box:
        """The steppers of the opening time (0) or the closing time (1)."""
        hour, minute = divmod(period[end] % DAY_MINUTES, 60)
        name, half = ("Opens", "Closes")[end], w.split(2)

        def step(minutes: int, by: int) -> None:
            ends = list(period)
            ends[end] += minutes * by
            self._put(OpenPeriod.between(ends[0] % DAY_MINUTES, ends[1] % DAY_MINUTES))

        hours = stepper(half, f"{name}: hour", f"{hour:02}", partial(step, 60))
        minutes = stepper(half, f"{name}: minute", f"{minute:02}", partial(step, _MINUTE_STEP))
        return row([hours, minutes], w.gap)

    def _put(self, period: OpenPeriod | None) -> None:
        self._period = period
        self.staff.refresh()

    def _save(self, weekdays: Sequence[str]) -> None:
        written = None if self._period == ALL_DAY else str(self._period or CLOSED)
        save_all(self.staff, {f"hours.{day}": written for day in weekdays}, self.done)
