"""What another receiver might have said of the same walk, on another day.

GPS error is not fresh at every fix: it drifts, so a walker is wrong the same way for a minute at a
time. Now and then a reflection throws it much further, or the fix is lost.
"""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from statistics import median
from typing import NamedTuple

from hardware.gps import Fix
from kiosk.engine.values.geometry import Point, offset

USUAL_ERROR = 5.0
"""Metres: the drift's standard deviation along each axis, on an average day."""

_DRIFT_SECONDS = 60
_JITTER = 0.15
_DAYS = (0.6, 1.6)
"""How much better or worse than average a day can be."""
_COVER = (0.5, 2.5)
"""The same for a stretch, where the track's own accuracy tells of open sky or of trees."""
_CLAIMED = 2.45
"""The standard deviations that hold 95% of fixes, which is what receivers mean by accuracy."""


class _Spells(NamedTuple):
    """How often a fault comes, on average, and its shortest and longest length, in seconds."""

    apart: float
    lasting: tuple[float, float]

    def between(self, first: float, last: float, random: Random) -> Iterator[tuple[float, float]]:
        while (first := first + random.expovariate(1 / self.apart)) < last:
            seconds = random.uniform(*self.lasting)
            yield first, seconds
            first += seconds


_REFLECTIONS = _Spells(600, (10, 30))
_REFLECTED_BY = (2, 6)
_DROPOUTS = _Spells(900, (5, 20))


def varied(fixes: Sequence[Fix], seed: int, error: float = USUAL_ERROR) -> list[Fix | None]:
    """Adds error to each fix, or gives None where it was lost."""
    random = Random(seed)
    error *= math.exp(random.uniform(*map(math.log, _DAYS)))
    claimed = [fix.acc for fix in fixes if fix.acc]
    usual = median(claimed) if claimed else None
    throws, variation = _throws(fixes, random), []
    for fix, drift, throw in zip(fixes, _drifts(fixes, random), throws, strict=True):
        cover = min(max(fix.acc / usual, _COVER[0]), _COVER[1]) if fix.acc and usual else 1
        variation.append(_moved(fix, error * (cover * drift + throw), error * cover))
    lost = {index for spell in _spells(fixes, _DROPOUTS, random) for index, _ in spell}
    return [None if index in lost else fix for index, fix in enumerate(variation)]


def _moved(fix: Fix, by: complex, error: float) -> Fix:
    if (fix.lat, fix.lng) == (0, 0):
        return fix
    point = offset(Point(fix.lat, fix.lng), by)
    accuracy = max(fix.acc or 0, _CLAIMED * error)
    return replace(fix, lat=point.latitude, lng=point.longitude, acc=accuracy)


def _drifts(fixes: Sequence[Fix], random: Random) -> Iterator[complex]:
    """A Gauss-Markov process with a deviation of 1, east and north."""
    drift, then = 0j, -math.inf
    for fix in fixes:
        kept, then = math.exp(-abs(fix.at - then) / _DRIFT_SECONDS), fix.at
        drift = kept * drift + math.sqrt(1 - kept**2) * complex(random.gauss(), random.gauss())
        yield drift + _JITTER * complex(random.gauss(), random.gauss())


def _throws(fixes: Sequence[Fix], random: Random) -> list[complex]:
    throws = [0j] * len(fixes)
    for spell in _spells(fixes, _REFLECTIONS, random):
        furthest = cmath.rect(random.uniform(*_REFLECTED_BY), random.uniform(0, math.tau))
        for index, share in spell:
            throws[index] = furthest * math.sin(math.pi * share)
    return throws


def _spells(fixes: Sequence[Fix], spells: _Spells, random: Random) -> list[list[tuple[int, float]]]:
    """Lists, for each spell, the fixes that fall in it and how far through it they are."""
    found, index = [], 0
    for start, seconds in spells.between(fixes[0].at, fixes[-1].at, random) if fixes else ():
        spell = []
        while index < len(fixes) and (share := (fixes[index].at - start) / seconds) <= 1:
            spell += [(index, share)] if share >= 0 else []
            index += 1
        found.append(spell)
    return found
