"""The pages that set the date, the time and the time zone."""

from calendar import monthrange
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from functools import partial
from zoneinfo import ZoneInfo

from kiosk.site.wall_clock import ClockError, TimeZone, city_of, system_zone, time_zones
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.widgets import RowContent, Widgets, stepper
from kiosk.ui.staff.settings.rows import save_all
from kiosk.ui.toolkit.widgets.box import Box, row

_YEARS = range(2025, 2100)
_PARTS = {"day": "%d", "month": "%b", "year": "%Y", "hour": "%H", "minute": "%M"}


def stepped(moment: datetime, part: str, by: int) -> datetime:
    """The moment with one part changed. That part wraps round, and carries into no other."""
    parts = {name: getattr(moment, name) for name in _PARTS}
    values = {
        "day": range(1, monthrange(moment.year, moment.month)[1] + 1),
        "month": range(1, 13),
        "year": _YEARS,
        "hour": range(24),
        "minute": range(60),
    }[part]
    is_within = parts[part] in values
    parts[part] = values[(parts[part] + by - values[0]) % len(values) if is_within else 0]
    parts["day"] = min(parts["day"], monthrange(parts["year"], parts["month"])[1])
    return moment.replace(**parts)


class ClockPage(Page):
    """Shows the time running on from staff's correction, until they save it."""

    title = "Date and time"

    def __init__(self, staff: Staff) -> None:
        super().__init__(staff)
        self._zone = staff.kiosk.settings.time_zone or system_zone()
        self._ahead_by = 0.0
        self._is_set_by_network = staff.kiosk.wall_clock.is_set_by_network()

    def watch(self) -> object:
        return self._now().minute

    def build(self, w: Widgets) -> Iterable[Box]:
        choose = partial(self.staff.open, TimeZonePage(self.staff, self._take_zone))
        yield w.row(f"Time zone: {city_of(self._zone)}", "", choose, icon="globe", value="Change")
        now = self._now()
        if self._is_set_by_network:
            yield w.heading(f"{now:%A} {now.day} {now:%B %Y, %H:%M}")
            yield w.note("The network sets the time. If it is wrong, change the time zone.")
        else:
            narrow = w.split(len(_PARTS))
            steppers = [
                stepper(narrow, part.title(), f"{now:{form}}", partial(self._step, part))
                for part, form in _PARTS.items()
            ]
            yield row(steppers, w.gap)

    def actions(self, w: Widgets) -> Iterable[Box]:
        yield w.button("This is right", self._save, icon="tick", main=True)

    def _now(self) -> datetime:
        zone = ZoneInfo(self._zone)
        return (datetime.now().astimezone() + timedelta(seconds=self._ahead_by)).astimezone(zone)

    def _take_zone(self, key: str) -> None:
        self._zone = key

    def _step(self, part: str, by: int) -> None:
        now = self._now()
        wanted = stepped(now, part, by)
        if wanted.timestamp() == now.timestamp():  # That hour is skipped as summer time begins.
            wanted = stepped(wanted, part, by)
        self._ahead_by += wanted.timestamp() - now.timestamp()
        self.staff.refresh()

    def _save(self) -> None:
        confirm = partial(self.staff.kiosk.wall_clock.confirm, ahead_by=self._ahead_by)
        self.staff.run("Setting the clock…", confirm, self._confirmed, errors=(ClockError,))

    def _confirmed(self, _: None) -> None:
        self._ahead_by = 0
        save_all(self.staff, {"time_zone": self._zone}, self.done)


class TimeZonePage(Page):
    title = "Time zone"

    def __init__(self, staff: Staff, chosen: Callable[[str], object]) -> None:
        super().__init__(staff)
        self._chosen, self._sought = chosen, ""
        self._zones: list[TimeZone] | None = None

    def shown(self) -> None:
        self.staff.run("", time_zones, self._list)

    def build(self, w: Widgets) -> Iterable[Box]:
        if self._zones is None:
            return
        found = [zone for zone in self._zones if zone.matches(self._sought)]
        if not found:
            yield w.banner(f"No zone is named “{self._sought}”. Try your country.", "warning")
        yield from w.rows(found or self._zones, self._describe)

    def actions(self, w: Widgets) -> Iterable[Box]:
        ask = partial(self.staff.ask, "Your country, in English, or a large city", self._search)
        yield w.button("Search", ask, icon="search", main=True)

    def _list(self, zones: list[TimeZone]) -> None:
        self._zones = zones

    def _search(self, words: str) -> None:
        self._sought = words

    def _describe(self, zone: TimeZone) -> RowContent:
        detail = f"{zone.city} · {zone.region}" if zone.region else zone.city
        now = f"{datetime.now(ZoneInfo(zone.key)):%H:%M}"
        return RowContent(zone.country, detail, partial(self._choose, zone), value=now)

    def _choose(self, zone: TimeZone) -> None:
        self._chosen(zone.key)
        self.staff.back()
