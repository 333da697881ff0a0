"""Gives each point a time that is later than the last. They are walked in the file's order."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import accumulate, pairwise
from statistics import median

from hardware.gps import Fix
from hardware.gps.filter import FASTEST
from kiosk.engine.values.geometry import Point
from kiosk.field.tracks.track import Remark, Remarks, Track

UNTIMED = math.nan
WALKING_PACE = 1.3
"""Metres a second."""
BREAK_SECONDS = 15.0
"""Between parts whose times do not tell. It is long enough to count as a loss of fix."""
FEW_POINTS = 12
"""So few were placed by hand, and each is meant."""

_DAY = 86_400
_REAL_YEARS = range(1980, 2200)


@dataclass(frozen=True)
class Segment:
    fixes: list[Fix]
    metres: list[float]
    """The length of each leg, from one fix to the next."""
    paced: frozenset[int]
    """The legs whose time is only that of walking them."""


@dataclass(frozen=True)
class TimedSegments:
    segments: list[Segment]
    zero: float | None
    """The Unix time at which `at` is 0."""

    def as_track(self, fixes: Sequence[Fix], remarks: Remarks) -> Track:
        first = fixes[0].at
        if first:
            fixes = [replace(fix, at=fix.at - first) for fix in fixes]
        began = None if self.zero is None else _real_moment(self.zero + first)
        return Track(tuple(fixes), began, remarks.in_words())


def metres_between(one: Fix, other: Fix) -> float:
    return Point(one.lat, one.lng).outside_by(Point(other.lat, other.lng))


def timed(parts: list[list[Fix]], remarks: Remarks, *, may_be_drawn: bool) -> TimedSegments:
    """Puts a track's parts on one clock. Each `at` comes in as a Unix time, or as `UNTIMED`."""
    clocked = [_clocked(part, remarks, may_be_drawn) for part in parts]
    if all(start is not None for start, _ in clocked):
        in_order = sorted(clocked, key=lambda each: each[0] or 0)
        remarks[Remark.SORTED] = in_order != clocked
        clocked = in_order
    segments: list[Segment] = []
    zero, ended, at = None, None, 0.0
    for start, segment in clocked:
        if segments:
            known = start is not None and ended is not None and start > ended
            pause = (start or 0) - (ended or 0) if known else BREAK_SECONDS
            at = segments[-1].fixes[-1].at + _shortened(pause, remarks)
        if start is not None and zero is None:
            zero = start - at
        ended = None if start is None else start + segment.fixes[-1].at
        moved = [replace(fix, at=at + fix.at) for fix in segment.fixes] if at else segment.fixes
        segments.append(replace(segment, fixes=moved))
    return TimedSegments(segments, zero)


def _clocked(part: list[Fix], remarks: Remarks, may_be_drawn: bool) -> tuple[float | None, Segment]:
    """When it began, if known, and the part with times from 0."""
    metres = [metres_between(*leg) for leg in pairwise(part)]
    trusted = _trusted_times(part)
    spans = [
        (first, last, part[last].at - part[first].at)
        for first, last in pairwise(trusted)
        if part[last].at > part[first].at
    ]
    is_too_fast = (sum(metres[first:last]) > FASTEST * took for first, last, took in spans)
    if may_be_drawn and spans and all(is_too_fast):
        remarks[Remark.IMPOSSIBLE_TIMES], spans = 1, []
    told: dict[int, float] = {}
    for first, last, took in spans:
        told |= enumerate(_shared(_shortened(took, remarks), metres[first:last]), first)
    if spans:
        remarks[Remark.MISSING_TIMES] += len(metres) - len(spans)
    elif metres:
        remarks[Remark.UNTIMED] = 1
    told |= dict.fromkeys(_spikes(part, metres) - told.keys(), 1.0)
    paced = {
        leg: max(1, round(length / WALKING_PACE))
        for leg, length in enumerate(metres)
        if leg not in told
    }
    seconds = told | paced
    times = list(accumulate((seconds[leg] for leg in range(len(metres))), initial=0.0))
    start = part[trusted[0]].at - times[trusted[0]] if trusted else None
    fixes = [replace(fix, at=at) for fix, at in zip(part, times, strict=True)]
    return start, Segment(fixes, metres, frozenset(paced))


def _trusted_times(part: list[Fix]) -> list[int]:
    """Lists the points whose time neither repeats the last nor strays from its neighbours."""
    given = [index for index, fix in enumerate(part) if not math.isnan(fix.at)]
    given = given[:1] + [b for a, b in pairwise(given) if part[a].at != part[b].at]
    if len(given) < 3:
        return given
    times = [part[index].at for index in given]
    trusted = [] if _is_far_off(times[0], times[1:3]) else [given[0]]
    for index, time, after in zip(given[1:], times[1:], times[2:], strict=False):
        before = part[trusted[-1]].at if trusted else -math.inf
        if before >= after or before < time < after:
            trusted.append(index)
    return trusted if _is_far_off(times[-1], times[-3:-1]) else [*trusted, given[-1]]


def _is_far_off(time: float, others: list[float]) -> bool:
    return all(abs(time - other) > _DAY for other in others)


def _shared(seconds: float, metres: list[float]) -> list[float]:
    """Shares seconds among legs by their length, though standing still takes some too."""
    whole = sum(metres) + len(metres)
    return [seconds * ((length + 1) / whole) for length in metres]


def _spikes(part: list[Fix], metres: list[float]) -> set[int]:
    """The legs out to a stray point and straight back, known by their shape alone."""
    if len(part) <= FEW_POINTS:
        return set()
    far = max(100, 20 * median(metres))
    return {
        leg
        for out, (there, back) in enumerate(pairwise(metres))
        if min(there, back) > far
        and min(there, back) > 10 * metres_between(part[out], part[out + 2])
        for leg in (out, out + 1)
    }


def _shortened(pause: float, remarks: Remarks) -> float:
    remarks[Remark.LONG_PAUSES] += pause > _DAY
    return min(pause, _DAY)


def _real_moment(time: float) -> datetime | None:
    """Dates a Unix time, unless it is from a device with no clock, counting from 1970 or 1."""
    try:
        moment = datetime.fromtimestamp(time, UTC)
    except (ValueError, OverflowError, OSError):
        return None
    return moment if moment.year in _REAL_YEARS else None
