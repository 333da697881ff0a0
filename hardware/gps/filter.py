"""Decides which fixes to believe. It has no clock, so a replay gives what the walk gave.

A fix never passes on its own word. It needs a witness from just before it: the last fix believed,
the fix before it, or the course of the two before it. So one wild fix gets nowhere, a jump is
believed at its second fix, and a vehicle at its third. Fixes that pass are not smoothed or delayed.
"""

import math
from dataclasses import dataclass, field, replace

from hardware.globe import degrees_east, metres_between

WORST_ACCURACY = 200.0
"""Metres. Usable receivers report up to about 140."""
LEAST_INTERVAL = 0.8
"""Seconds. A fix that comes sooner is the same epoch again, or more than a story needs."""
GAP_SECONDS = 5.0
GAP_INTERVALS = 3
"""A gap is longer than `GAP_SECONDS` and this many of the track's intervals: some are sparse."""
ON_FOOT = 3.0
FASTEST = 90.0
"""Metres a second."""
JITTER = 10.0
"""Metres by which fixes may differ, beyond the error that they admit."""


@dataclass(frozen=True)
class Fix:
    """What a receiver claims, in degrees, metres and seconds."""

    at: float
    """When, by the receiver or the recording. Only differences matter."""
    lat: float = field(repr=False)
    lng: float = field(repr=False)
    acc: float | None = None
    alt: float | None = None
    speed: float | None = None
    heading: float | None = None

    @property
    def values(self) -> dict[str, float]:
        """The fix as the values of a `location` measurement."""
        known = {name: value for name, value in vars(self).items() if value is not None}
        return {name: known[name] for name in known if name != "at" and math.isfinite(known[name])}


class FixFilter:
    def __init__(self) -> None:
        self._believed: Fix | None = None
        self._previous: Fix | None = None
        self._before_previous: Fix | None = None
        """Only if no gap lies between the two."""
        self._interval = 0.0
        self._accuracy: float | None = None

    def admit(self, fix: Fix) -> Fix | None:
        """Take each fix in order, and give it back if it is believed."""
        if not (is_a_place(fix.lat, fix.lng) and math.isfinite(fix.at)):
            return None
        if fix.acc is not None and fix.acc > 0:
            self._accuracy = fix.acc
        # A receiver that leaves out its error now and then has not become exact.
        fix = replace(fix, acc=self._accuracy)
        previous = self._previous
        if (fix.acc or 0) > WORST_ACCURACY:
            return None
        if previous and abs(fix.at - previous.at) < LEAST_INTERVAL:
            return None
        unbroken = previous is not None and self._follows(previous, fix)
        believed = unbroken and any(_agree(witness, fix) for witness in self._witnesses(fix))
        self._interval = fix.at - previous.at if previous else 0.0
        self._before_previous, self._previous = previous if unbroken else None, fix
        if believed:
            self._believed = fix
        return fix if believed else None

    def _follows(self, earlier: Fix, fix: Fix) -> bool:
        return 0 < fix.at - earlier.at <= max(GAP_SECONDS, GAP_INTERVALS * self._interval)

    def _witnesses(self, fix: Fix) -> list[Fix]:
        witnesses = [self._previous]
        # Only across one stray fix: the longer ago it was, the more it would vouch for.
        if self._believed is self._before_previous:
            witnesses.append(self._believed)
        if self._before_previous and self._previous:
            witnesses.append(_carried_on(self._before_previous, self._previous, fix.at))
        return [witness for witness in witnesses if witness]


def is_a_place(lat: float, lng: float) -> bool:
    """Whether coordinates are a real position. Receivers with no fix report 0,0."""
    return abs(lat) <= 90 and abs(lng) <= 180 and (lat, lng) != (0, 0)


def _agree(witness: Fix, fix: Fix) -> bool:
    # The smaller error counts, or a vague fix would vouch for a wild one that claims to be exact.
    error = min(witness.acc or JITTER, fix.acc or JITTER)
    return _metres(witness, fix) <= JITTER + error + ON_FOOT * (fix.at - witness.at)


def _carried_on(first: Fix, second: Fix, until: float) -> Fix | None:
    """The second fix, moved to where their course leads."""
    seconds = second.at - first.at
    if _metres(first, second) > FASTEST * seconds:
        return None
    share = (until - second.at) / seconds
    return replace(
        second,
        lat=second.lat + share * (second.lat - first.lat),
        lng=second.lng + share * degrees_east(first.lng, second.lng),
    )


def _metres(one: Fix, other: Fix) -> float:
    return metres_between(one.lat, one.lng, other.lat, other.lng)
