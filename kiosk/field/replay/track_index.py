"""How near a track comes to an area, without trying every fix one by one."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from hardware.gps import Fix
from kiosk.engine.values.geometry import Point, Shape, safe_stride

_FIRST_LOOKS = 64


class Approach(NamedTuple):
    """How near a track came to an area, with the numbers of the closest fix and those inside."""

    metres: float
    closest: int
    inside: list[int]


class TrackIndex:
    def __init__(self, fixes: Sequence[Fix]) -> None:
        self.fixes = fixes

    def approach(self, area: Shape) -> Approach | None:
        """Measures to a shape, skipping fixes that cannot be inside or beat the best so far."""
        if not self.fixes:
            return None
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
