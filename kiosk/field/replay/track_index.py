"""How near a track comes to an area, without trying every fix one by one."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from hardware.gps import Fix
from kiosk.engine.values.geometry import EARTH_RADIUS, Point, Shape, safe_stride

_FIRST_LOOKS = 64


class Approach(NamedTuple):
    """How near a track came to an area, with the numbers of the closest fix and those inside."""

    metres: float
    closest: int
    inside: list[int]


class TrackIndex:
    def __init__(self, fixes: Sequence[Fix]) -> None:
        self.fixes = fixes
        self._norths = np.radians([fix.lat for fix in fixes])
        self._easts = np.radians([fix.lng for fix in fixes])
        self._squeezes = np.cos(self._norths)

    def approach(self, area: Shape) -> Approach | None:
        if not self.fixes:
            return None
        centre = area.parts[0]
        if area.kind in ("circle", "buffer") and isinstance(centre, Point):
            return self._to_circle(centre, area.radius)
        return self._to_any(area)

    def _to_circle(self, centre: Point, radius: float) -> Approach:
        north, east = math.radians(centre.latitude), math.radians(centre.longitude)
        across = math.cos(north) * self._squeezes * np.sin((self._easts - east) / 2) ** 2
        haversines = np.minimum(1, np.sin((self._norths - north) / 2) ** 2 + across)
        metres = 2 * EARTH_RADIUS * np.arcsin(np.sqrt(haversines)) - radius
        closest = int(metres.argmin())
        inside = np.flatnonzero(metres <= 0).tolist()
        return Approach(max(0.0, float(metres[closest])), closest, inside)

    def _to_any(self, area: Shape) -> Approach:
        """Measures to any shape, skipping fixes that cannot be inside or beat the best so far."""
        points, walked = self._points, self._walked
        first_looks = range(0, len(points), 1 + len(points) // _FIRST_LOOKS)
        best = min((area.outside_by(points[number]), number) for number in first_looks)
        number, inside = 0, []
        while number < len(points):
            metres = area.outside_by(points[number])
            best = min(best, (metres, number))
            inside += [number] * (metres <= 0)
            stride = safe_stride(points[number], metres - max(0, best[0]))
            number = bisect_left(walked, walked[number] + stride, number + 1)
        return Approach(max(0.0, best[0]), best[1], inside)

    @cached_property
    def _points(self) -> list[Point]:
        return [Point(fix.lat, fix.lng) for fix in self.fixes]

    @cached_property
    def _walked(self) -> list[float]:
        return [*accumulate((a.outside_by(b) for a, b in pairwise(self._points)), initial=0.0)]
