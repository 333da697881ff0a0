"""Makes of a thinned or drawn track what a receiver would have said: a fix every second.

The filter believes no fix without a witness from just before it. So plausible legs are filled in
and their ends get a witness, while a wild point is left as lonely as it came.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from statistics import median

from hardware.gps import Fix
from hardware.gps.filter import FASTEST, GAP_SECONDS, JITTER, ON_FOOT
from kiosk.engine.values.geometry import Point, bearing
from kiosk.field.tracks.timing import FEW_POINTS, Segment
from kiosk.field.tracks.track import Remark, Remarks

MOST_FILLED = 100_000
LONGEST_LEG_SECONDS = 2 * 3600
STANDING_METRES = 25
"""A logger that thins says nothing until it has moved about this far."""
NEARBY_LEGS = 6
UNUSUALLY_LONG = 5
UNUSUALLY_FAST = 3
"""Times what is usual on the legs nearby."""


def filled(segments: list[Segment], remarks: Remarks) -> list[Fix]:
    breaks = [_breaks(segment) for segment in segments]
    seconds = sum(
        _seconds(segment, leg)
        for segment, broken in zip(segments, breaks, strict=True)
        for leg in range(len(segment.metres))
        if leg not in broken and _seconds(segment, leg) >= 2
    )
    interval = max(1, math.ceil(seconds / MOST_FILLED))
    stretches: list[tuple[list[Fix], bool]] = []
    for segment, broken in zip(segments, breaks, strict=True):
        remarks.update(broken.values())
        ends = [*broken, len(segment.metres)]
        for first, last in zip([0, *(leg + 1 for leg in broken)], ends, strict=True):
            fixes = [segment.fixes[first]]
            for leg in range(first, last):
                fixes += _along(segment, leg, interval)
            remarks[Remark.FILLED] += len(fixes) - (last - first + 1)
            stretches.append((fixes, first < last or _is_meant(segment, first, broken)))
    if interval > 1:
        remarks[Remark.FILLED], remarks[Remark.THINLY_FILLED] = 0, interval
    return _with_witnesses(stretches, remarks)


def _seconds(segment: Segment, leg: int) -> float:
    return segment.fixes[leg + 1].at - segment.fixes[leg].at


def _speed(segment: Segment, leg: int) -> float:
    return segment.metres[leg] / max(_seconds(segment, leg), 1e-6)


def _breaks(segment: Segment) -> dict[int, Remark]:
    """The legs that are not to be filled in, and why."""
    return {leg: why for leg in range(len(segment.metres)) if (why := _break_at(segment, leg))}


def _break_at(segment: Segment, leg: int) -> Remark | None:
    seconds, metres = _seconds(segment, leg), segment.metres[leg]
    is_on_foot = metres <= 2 * JITTER + ON_FOOT * seconds
    if seconds > LONGEST_LEG_SECONDS:
        return Remark.LOSSES
    if leg in segment.paced or (is_on_foot and seconds <= GAP_SECONDS):
        return None
    around = range(max(0, leg - NEARBY_LEGS), min(len(segment.metres), leg + NEARBY_LEGS + 1))
    nearby = [other for other in around if other != leg] or [leg]
    usual_speed = median(_speed(segment, other) for other in nearby)
    if not is_on_foot and _speed(segment, leg) > min(FASTEST, UNUSUALLY_FAST * usual_speed):
        return Remark.JUMPS
    usual = sorted(_seconds(segment, other) for other in nearby)[len(nearby) * 3 // 4]
    may_have_stood = usual >= 2 and metres <= STANDING_METRES
    is_long = len(nearby) > 2 and seconds > max(GAP_SECONDS, UNUSUALLY_LONG * usual)
    return Remark.LOSSES if is_long and not may_have_stood else None


def _is_meant(segment: Segment, point: int, broken: dict[int, Remark]) -> bool:
    """Whether a point that is joined to no other was a place where the walker stood."""
    jumps = [leg for leg in (point - 1, point) if broken.get(leg) is Remark.JUMPS]
    if len(segment.fixes) <= FEW_POINTS and point in (0, len(segment.metres)):
        return all(_speed(segment, leg) <= FASTEST for leg in jumps)
    return not jumps


def _along(segment: Segment, leg: int, interval: int) -> Iterator[Fix]:
    """The fixes after the leg's start, up to its end."""
    start, end = segment.fixes[leg : leg + 2]
    seconds = end.at - start.at
    if (steps := int(seconds / interval)) > 1:
        east = math.remainder(end.lng - start.lng, 360)
        heading = bearing(Point(start.lat, start.lng), Point(end.lat, end.lng))
        for step in range(1, steps):
            share = step / steps
            yield Fix(
                at=start.at + seconds * step / steps,
                lat=start.lat + share * (end.lat - start.lat),
                lng=math.remainder(start.lng + share * east, 360),
                acc=max(start.acc or 0, end.acc or 0) or None,
                alt=start.alt if share < 0.5 else end.alt,
                speed=segment.metres[leg] / seconds,
                heading=heading if segment.metres[leg] else None,
            )
    yield end


def _with_witnesses(stretches: list[tuple[list[Fix], bool]], remarks: Remarks) -> list[Fix]:
    """Adds a fix a second before and after each meant stretch, where the clock leaves room."""
    track: list[Fix] = []
    following = [fixes[0].at for fixes, _ in stretches[1:]] + [math.inf]
    for (fixes, is_meant), next_at in zip(stretches, following, strict=True):
        first, last = fixes[0], fixes[-1]
        if is_meant and (not track or first.at - track[-1].at >= 2):
            track.append(replace(first, at=first.at - 1))
            remarks[Remark.STOOD] = 1
        track += fixes
        if is_meant and next_at - last.at > GAP_SECONDS + 2:
            track.append(replace(last, at=last.at + 1))
            remarks[Remark.STOOD] = 1
    return track
