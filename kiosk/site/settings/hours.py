"""Opening hours by weekday: how they are written, and when they next open."""

import re
from datetime import date, datetime, time, timedelta
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field

from hardware.options import DeviceOptions

CLOSED = "closed"
DAY_MINUTES = 24 * 60
_RULE = 'times on the 24-hour clock, like "09:30-17:00", or "closed"'
_TIME = r"(\d{1,2})[:.]([0-5]\d)"


class OpenPeriod(NamedTuple):
    """When a day opens and closes, in minutes after its midnight. It may close on the next day."""

    opens: int
    closes: int

    @classmethod
    def between(cls, opens: int, closes: int) -> "OpenPeriod":
        return cls(opens, closes if closes > opens else closes + DAY_MINUTES)

    def __str__(self) -> str:
        return "-".join("{:02}:{:02}".format(*divmod(each % DAY_MINUTES, 60)) for each in self)


ALL_DAY = OpenPeriod(0, DAY_MINUTES)


def parse_period(text: str | None) -> OpenPeriod | None:
    """Reads a day's hours: None if closed, and all day if left out. Raises `ValueError`."""
    if text is None:
        return ALL_DAY
    if text.strip().lower() == CLOSED:
        return None
    found = re.fullmatch(rf"{_TIME}\s*(?:[-–—]|to)\s*{_TIME}", text.strip())
    if not found:
        raise ValueError
    opens, closes = (int(found[at]) * 60 + int(found[at + 1]) for at in (1, 3))
    # "9:00-5:00" is far likelier to mean the afternoon than the next morning.
    is_ambiguous = closes < opens and len(found[3]) == 1 and closes >= 60
    if opens >= DAY_MINUTES or closes > DAY_MINUTES or is_ambiguous:
        raise ValueError
    return OpenPeriod.between(opens, closes)


def _checked(text: str | None) -> str | None:
    parse_period(text)
    return text


DayHours = Annotated[str | None, AfterValidator(_checked), Field(description=_RULE)]


class OpeningHours(DeviceOptions):
    """The settings' `[hours]` table. Times are read off the wall clock, summer time or not."""

    monday: DayHours = None
    tuesday: DayHours = None
    wednesday: DayHours = None
    thursday: DayHours = None
    friday: DayHours = None
    saturday: DayHours = None
    sunday: DayHours = None

    @property
    def are_set(self) -> bool:
        return any(self.on(day) != ALL_DAY for day in WEEKDAYS)

    def on(self, weekday: str) -> OpenPeriod | None:
        return parse_period(getattr(self, weekday))

    def next_open(self, now: datetime) -> datetime | None:
        """The first open moment from a local time on, which may be `now`. None if there is none."""
        for days in range(-1, 8):
            day: date = now.date() + timedelta(days)
            if period := self.on(WEEKDAYS[day.weekday()]):
                opens, closes = (
                    datetime.combine(day, time()) + timedelta(minutes=each) for each in period
                )
                if now < closes:
                    return max(now, opens)
        return None


WEEKDAYS = tuple(OpeningHours.model_fields)
