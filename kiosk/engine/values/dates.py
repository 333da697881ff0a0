"""Datetimes and durations, which a story writes in ISO 8601."""

import calendar
import re
from contextlib import suppress
from datetime import datetime, timedelta

from kiosk.engine.values.types import DateTime, Duration, FaultError, Value, number, show, tidy
from kiosk.rea.durations import seconds_in

MILLISECONDS = {"ms": 1, "s": 1_000, "m": 60_000, "h": 3_600_000, "d": 86_400_000}

NO_DURATION = Duration("0", 0)
"""What a duration that cannot be read gives."""

_TIME_OF_DAY = re.compile(r"([0-9]{1,2}):([0-9]{2})(?::[0-9]{2})?")


def moment_of(instant: datetime) -> DateTime:
    source = instant.isoformat(timespec="seconds").replace("+00:00", "Z")
    return DateTime(source, round(instant.timestamp() * 1000))


def instant_of(value: Value, now: datetime) -> datetime:
    """An ISO string, a datetime or milliseconds, in the time zone of `now`."""
    with suppress(ValueError, OverflowError, OSError):
        if not isinstance(value, str):
            return datetime.fromtimestamp(number(value) / 1000, now.tzinfo)
        instant = datetime.fromisoformat(value.strip())
        return (
            instant.astimezone(now.tzinfo) if instant.tzinfo else instant.replace(tzinfo=now.tzinfo)
        )
    raise FaultError(fallback="")


def milliseconds_of(value: Value, now: datetime) -> int:
    try:
        return round(instant_of(value, now).timestamp() * 1000)
    except FaultError:
        raise FaultError(fallback=0) from None


def parse_moment(value: Value, now: datetime) -> DateTime:
    source = show(value)
    if "*" in source and len(source) <= 40:
        return DateTime(source, None)
    instant = instant_of(value, now)
    return (
        DateTime(source, instant.timestamp() * 1000)
        if isinstance(value, str)
        else moment_of(instant)
    )


def parse_duration(value: Value) -> Duration:
    if (seconds := seconds_in(show(value))) is None:
        raise FaultError("eval/invalid-duration", NO_DURATION)
    return Duration(show(value).strip(), seconds * 1000)


def add(now: datetime, value: Value, amount: Value, unit: Value = "ms") -> Value:
    start = instant_of(value, now)
    with suppress(ValueError, OverflowError, KeyError):
        if unit not in ("M", "y"):
            step = timedelta(milliseconds=number(amount) * MILLISECONDS[show(unit)])
            return moment_of(start + step).source
        months = (
            start.year * 12 + start.month - 1 + int(number(amount)) * (12 if unit == "y" else 1)
        )
        year, month = months // 12, months % 12 + 1
        day = min(start.day, calendar.monthrange(year, month)[1])
        return moment_of(start.replace(year, month, day)).source
    raise FaultError(fallback="")


def difference(now: datetime, later: Value, earlier: Value, unit: Value = "ms") -> Value:
    apart = milliseconds_of(later, now) - milliseconds_of(earlier, now)
    return tidy(apart / MILLISECONDS.get(show(unit), 1))


def between(now: datetime, value: Value, start: Value, end: Value) -> bool:
    """Whether a time of day is in a range, which may cross midnight."""
    time, first, last = (_minute_of_day(each, now) for each in (value, start, end))
    return first <= time < last if first <= last else time >= first or time < last


def _minute_of_day(value: Value, now: datetime) -> int:
    if match := _TIME_OF_DAY.fullmatch(show(value)):
        return int(match[1]) * 60 + int(match[2])
    instant = instant_of(value, now)
    return instant.hour * 60 + instant.minute
