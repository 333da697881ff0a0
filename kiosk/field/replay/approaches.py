"""The times that a walk comes by a place, and which of them the place is meant for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from hardware.gps import Fix
from kiosk.engine.values.geometry import Point, Shape

_TURN = 20
"""Metres by which a walk must draw away and come back, for that to be another pass."""
_AS_NEAR = 12
"""A pass within so many metres of the nearest is meant too, as on the way out and back."""
_NEAREST_PART = 25
_MOST_SAMPLES = 60


@dataclass(frozen=True)
class Pass:
    until: float
    """When the next begins."""
    at: float
    nearest: float
    """Metres from the edge, and negative inside."""
    samples: tuple[float, ...]
    """The moments of some fixes around its nearest."""
    is_meant: bool = False


def passes_by(area: Shape, fixes: Sequence[Fix], opens: float = -math.inf) -> list[Pass]:
    """Splits the walk into passes of an area. One that is over before it `opens` is not meant."""
    if not fixes:
        return []
    distances = [area.outside_by(Point(fix.lat, fix.lng)) for fix in fixes]
    ends = [*_furthest_between_passes(distances), len(fixes)]
    passes = []
    for start, end in zip([0, *ends], ends, strict=False):
        best = min(range(start, end), key=distances.__getitem__)
        near = [i for i in range(start, end) if distances[i] <= distances[best] + _NEAREST_PART]
        samples = tuple(fixes[i].at for i in near[:: 1 + len(near) // _MOST_SAMPLES])
        until = fixes[end].at if end < len(fixes) else math.inf
        passes.append(Pass(until, fixes[best].at, distances[best], samples))
    in_time = [each for each in passes if each.samples[-1] >= opens] or passes
    meant = min(each.nearest for each in in_time) + _AS_NEAR
    # A circle marks a spot, but any part of a drawn area is as good as another.
    meant = meant if area.kind == "circle" else max(meant, 0)
    return [replace(each, is_meant=each.nearest <= meant and each in in_time) for each in passes]


def _furthest_between_passes(distances: Sequence[float]) -> list[int]:
    peaks, low, peak = [], distances[0], None
    for index, distance in enumerate(distances):
        if peak is None:
            low = min(low, distance)
            peak = index if distance > low + _TURN else None
        elif distance > distances[peak]:
            peak = index
        elif distance < distances[peak] - _TURN:
            peaks.append(peak)
            low, peak = distance, None
    return peaks
