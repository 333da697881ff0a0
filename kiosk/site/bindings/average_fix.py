"""Where somebody is standing, from several fixes."""

from collections import deque
from collections.abc import Mapping
from statistics import fmean

from kiosk.engine.values.geometry import Point

ENOUGH_FIXES = 5
RADII = 15, 25, 50, 100
"""The usual choices, in metres."""
STALE_SECONDS = 10.0

_MOST_FIXES = 10
"""Older ones are dropped, so that the walk to the place does not count."""


class AverageFix:
    def __init__(self) -> None:
        self._fixes: deque[tuple[Point, float]] = deque(maxlen=_MOST_FIXES)
        self._latest = 0.0

    def __len__(self) -> int:
        return len(self._fixes)

    def add(self, fix: Mapping[str, float], at: float) -> None:
        self.expire(at)
        self._fixes.append((Point(fix["lat"], fix["lng"]), fix.get("acc", 0)))
        self._latest = at

    def expire(self, now: float) -> None:
        if now - self._latest > STALE_SECONDS:
            self._fixes.clear()

    @property
    def centre(self) -> Point:
        points = [point for point, _ in self._fixes]
        first = points[0].longitude
        east = fmean(_wrapped(point.longitude - first) for point in points)
        latitude = fmean(point.latitude for point in points)
        return Point(round(latitude, 6), round(_wrapped(first + east), 6))

    @property
    def accuracy(self) -> float:
        """The error in metres: the receiver's own figure, or the fixes' scatter if that is more."""
        centre = self.centre
        scatter = max(centre.outside_by(point) for point, _ in self._fixes)
        return max(scatter, fmean(claimed for _, claimed in self._fixes))

    @property
    def advised_radius(self) -> float:
        """The least usual radius that allows for a visitor's fix being as far out as these."""
        return next((radius for radius in RADII if radius >= 2 * self.accuracy), RADII[-1])


def _wrapped(degrees: float) -> float:
    return (degrees + 180) % 360 - 180
