"""Areas and tracks as geometry, in degrees with longitude first.

Longitudes run on past 180, so that what crosses the date line stays in one piece.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.affinity import scale, translate
from shapely.geometry.base import BaseGeometry

from hardware.globe import EARTH_RADIUS, METRES_PER_DEGREE, squeeze_at
from hardware.gps import Fix
from kiosk.engine.values.geometry import Point, Shape

_WANDER = 8
_BEARINGS = np.linspace(0, math.tau, 72, endpoint=False)


def outline(area: Point | Shape, meridian: float | None = None) -> BaseGeometry:
    """Turns an area into geometry, maybe empty, on the turn of the globe nearest `meridian`."""
    meridian = _first_point(area).longitude if meridian is None else meridian
    if isinstance(area, Point):
        return shapely.Point(beside(meridian, area.longitude), area.latitude)
    if area.kind in ("path", "area"):
        corners = _unbroken(map(_first_point, area.parts), meridian)
        if area.kind == "path" or len(corners) < 3:
            return shapely.make_valid(shapely.LineString(corners))
        return shapely.make_valid(shapely.Polygon(corners))
    first, *others = (outline(part, meridian) for part in area.parts)
    if area.kind == "+":
        return shapely.union_all([first, *others])
    return first.difference(others[0]) if area.kind == "-" else _widened(first, area.radius)


def line(points: Iterable[Point]) -> BaseGeometry:
    corners = _unbroken(points)
    return shapely.LineString(corners) if len(corners) > 1 else shapely.MultiPoint(corners)


def point_of(fix: Fix) -> Point:
    return Point(fix.lat, fix.lng)


def beside(meridian: float, longitude: float) -> float:
    return meridian + math.remainder(longitude - meridian, 360)


def moved_beside(meridian: float, geometry: BaseGeometry) -> BaseGeometry:
    if geometry.is_empty:
        return geometry
    west, _, east, _ = geometry.bounds
    turns = round((meridian - (west + east) / 2) / 360)
    return translate(geometry, 360 * turns) if turns else geometry


def envelope(things: Sequence[BaseGeometry]) -> BaseGeometry:
    """Opposite corners of the box round them all."""
    meridian = things[0].bounds[0]
    bounds = shapely.total_bounds([moved_beside(meridian, thing) for thing in things])
    return shapely.MultiPoint(bounds.reshape(2, 2))


def metres_along(stretch: BaseGeometry) -> float:
    """Measures a stretch, smoothed so that a resting receiver's wander is not walking."""
    flat = scale(stretch, squeeze_at(stretch.centroid.y), origin=(0, 0))
    return (
        flat.simplify(_WANDER / METRES_PER_DEGREE, preserve_topology=False).length
        * METRES_PER_DEGREE
    )


def pieces(geometry: BaseGeometry) -> list[BaseGeometry]:
    """Splits geometry into its points, lines and polygons."""
    if hasattr(geometry, "geoms"):
        return [piece for part in geometry.geoms for piece in pieces(part)]
    return [] if geometry.is_empty else [geometry]


def _first_point(area: Point | Shape) -> Point:
    return area if isinstance(area, Point) else _first_point(area.parts[0])


def _unbroken(points: Iterable[Point], meridian: float | None = None) -> NDArray[np.float64]:
    corners = np.array([(point.longitude, point.latitude) for point in points], float).reshape(
        -1, 2
    )
    corners[:, 0] = np.unwrap(corners[:, 0], period=360)
    if meridian is not None:
        corners[:, 0] += 360 * round((meridian - corners[0, 0]) / 360)
    return corners


def _widened(core: BaseGeometry, metres: float) -> BaseGeometry:
    if core.is_empty or not metres:
        return core
    if isinstance(core, shapely.Point) and metres > 0:
        return _circle(core, min(math.pi, metres / EARTH_RADIUS))
    squeeze = squeeze_at(core.centroid.y)
    degrees = max(-180, min(180, metres / METRES_PER_DEGREE))
    wide = scale(core, squeeze, origin=(0, 0)).buffer(degrees)
    return scale(wide, 1 / squeeze, origin=(0, 0)).intersection(_globe(core.centroid.x))


def _globe(meridian: float) -> BaseGeometry:
    return shapely.box(meridian - 180, -90, meridian + 180, 90)


def _circle(centre: shapely.Point, angle: float) -> BaseGeometry:
    """Draws a circle on the sphere, as the engine measures it."""
    poles = [pole for pole in (90, -90) if math.radians(abs(pole - centre.y)) < angle]
    if len(poles) == 2:
        far_side = _circle(shapely.Point(centre.x + 180, -centre.y), math.pi - angle).buffer(0)
        return _globe(centre.x).difference(far_side).difference(translate(far_side, -360))
    sine, cosine = math.sin(math.radians(centre.y)), math.cos(math.radians(centre.y))
    ahead = math.sin(angle) * np.cos(_BEARINGS)
    north = np.degrees(np.arcsin(np.clip(sine * math.cos(angle) + cosine * ahead, -1, 1)))
    across = math.sin(angle) * np.sin(_BEARINGS), cosine * math.cos(angle) - sine * ahead
    ring = list(zip(np.degrees(np.arctan2(*across)), north, strict=True))
    for pole in poles:
        ring.sort()
        edge = max(ring, key=lambda corner: abs(corner[0]))[1]
        ring = [(-180, pole), (-180, edge), *ring, (180, edge), (180, pole)]
    return shapely.make_valid(translate(shapely.Polygon(ring), centre.x))
