"""Points on the globe, and the areas that are built from them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from hardware.globe import EARTH_RADIUS, METRES_PER_DEGREE, degrees_east, metres_between, squeeze_at

_POLAR_LATITUDE = 80
_LONGEST_STRIDE = 5_000


@dataclass(frozen=True, slots=True)
class Point:
    """A position on the globe, in degrees."""

    latitude: float
    longitude: float

    size = 1

    def outside_by(self, point: "Point") -> float:
        """The great-circle distance in metres."""
        return metres_between(self.latitude, self.longitude, point.latitude, point.longitude)


@dataclass(frozen=True, slots=True)
class Shape:
    """A `path` or `area` of points, a `circle` or `buffer` round one part, or `+` or `-` of two."""

    kind: str
    parts: tuple["Point | Shape", ...]
    radius: float = 0

    @property
    def size(self) -> int:
        return 1 + sum(part.size for part in self.parts)

    def outside_by(self, point: Point) -> float:
        """Metres from the edge: negative inside, and positive outside."""
        if self.kind in ("path", "area"):
            corners = _around(point, [part for part in self.parts if isinstance(part, Point)])
            edges = list(pairwise(corners + corners[:1] if self.kind == "area" else corners))
            distance = min(_to_edge(*edge) for edge in edges)
            crossings = sum(_crosses_eastward_ray(*edge) for edge in edges)
            return -distance if self.kind == "area" and crossings % 2 else distance
        first, *others = (part.outside_by(point) for part in self.parts)
        if self.kind == "+":
            return min(first, *others)
        return max(first, -others[0]) if self.kind == "-" else first - self.radius


def on_globe(latitude: float, longitude: float) -> bool:
    return abs(latitude) <= 90 and abs(longitude) <= 180


def _around(origin: Point, points: Sequence[Point]) -> list[complex]:
    """Metres east and north of `origin`, which is near enough at the scale of a trail."""
    squeeze = squeeze_at(origin.latitude)
    flat, east, previous = [], 0.0, origin.longitude
    for point in points:
        # Each step takes the short way round, so that a shape may straddle the date line.
        east += degrees_east(previous, point.longitude)
        previous = point.longitude
        flat.append(complex(east * squeeze, point.latitude - origin.latitude) * METRES_PER_DEGREE)
    return flat


def _to_edge(start: complex, end: complex) -> float:
    along = (-start / (end - start)).real if start != end else 0
    return abs(start + (end - start) * min(1, max(0, along)))


def _crosses_eastward_ray(start: complex, end: complex) -> bool:
    if (start.imag > 0) == (end.imag > 0):
        return False
    return start.real - start.imag * (end.real - start.real) / (end.imag - start.imag) > 0


def bearing(start: Point, end: Point) -> float:
    """Degrees clockwise from north."""
    (offset,) = _around(start, [end])
    return math.degrees(math.atan2(offset.real, offset.imag)) % 360


def safe_stride(start: Point, metres: float) -> float:
    """How far one can go with no `outside_by` falling by so many metres.

    It is half, as the flat map that polygons are measured on stretches. By a pole, it tears.
    """
    is_safe = metres > 0 and abs(start.latitude) < _POLAR_LATITUDE
    return min(metres / 2, _LONGEST_STRIDE) if is_safe else 0


def centre_of(area: Shape) -> Point:
    """The middle of the box round its points."""
    corners, _ = _points_and_reach(area)
    flat = _around(corners[0], corners)
    easts, norths = [p.real for p in flat], [p.imag for p in flat]
    return offset(corners[0], complex(min(easts) + max(easts), min(norths) + max(norths)) / 2)


def moved(area: Shape, centre: Point) -> Shape:
    old = centre_of(area)

    def carry(shape: Shape) -> Shape:
        parts = (
            carry(part) if isinstance(part, Shape) else offset(centre, *_around(old, [part]))
            for part in shape.parts
        )
        return replace(shape, parts=tuple(parts))

    return carry(area)


def offset(origin: Point, by: complex) -> Point:
    squeeze = squeeze_at(origin.latitude)
    return Point(
        max(-90, min(90, origin.latitude + by.imag / METRES_PER_DEGREE)),
        math.remainder(origin.longitude + by.real / METRES_PER_DEGREE / squeeze, 360),
    )


def point_inside(area: Shape) -> Point | None:
    """A point well inside, found among its own points and a grid laid over it."""
    corners, reach = _points_and_reach(area)
    origin = corners[0]
    flat = _around(origin, corners)
    low = complex(min(p.real for p in flat) - reach, min(p.imag for p in flat) - reach)
    span = complex(max(p.real for p in flat) + reach, max(p.imag for p in flat) + reach) - low
    grid = (
        low + complex(span.real * x / 12, span.imag * y / 12) for x in range(13) for y in range(13)
    )
    spots = [offset(origin, spot) for spot in grid]
    deepest = min([*corners[:20], *spots], key=area.outside_by)
    return deepest if area.outside_by(deepest) <= 0 else None


def _points_and_reach(part: Point | Shape) -> tuple[list[Point], float]:
    if isinstance(part, Point):
        return [part], 0
    inner = list(map(_points_and_reach, part.parts))
    reach = min(EARTH_RADIUS, part.radius + max(reach for _, reach in inner))
    return [point for points, _ in inner for point in points], reach
