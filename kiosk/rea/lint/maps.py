"""Finds a place that is far from its map or from the others, as when its numbers are swapped."""

import math
from collections.abc import Iterator, Sequence
from statistics import median

from kiosk.rea.diagnostics import Reporter
from kiosk.rea.expressions import Call, Expression, signed_number_in, terms_in
from kiosk.rea.program import Program

Coordinates = tuple[float, float]
"""A latitude and a longitude."""

_LEAST_MARGIN = 0.02
"""Degrees, or about 2 km."""


def misplaced(point: Coordinates, bounds: Sequence[Coordinates]) -> str | None:
    """Advice for a point that is further outside two corners than they are apart."""
    if _is_near(point, bounds):
        return None
    latitude, longitude = point
    if _is_near((longitude, latitude), bounds):
        return f"Its coordinates seem swapped. Did you mean {longitude}, {latitude}?"
    for north, east in (-latitude, longitude), (latitude, -longitude):
        if _is_near((north, east), bounds):
            return f"South and west take a minus. Did you mean {north}, {east}?"
    return "Check its latitude and longitude, and the map's bounds."


def check_maps(program: Program, reporter: Reporter) -> None:
    maps = [corners for m in program.maps.values() if len(corners := [*_points(m.bounds)]) == 2]
    pins = [pin.at for each in program.maps.values() for pin in each.pins]
    points = [(a, point) for a in (*program.places.values(), *pins) for point in _points(a)]
    if not program.maps and len(program.places) > 2 and points:
        north, east = (median(point[axis] for _, point in points) for axis in (0, 1))
        maps = [[(north + 0.5, east - 0.5), (north - 0.5, east + 0.5)]]
    for area, (latitude, longitude) in points:
        advice = [misplaced((latitude, longitude), bounds) or "" for bounds in maps]
        guess = next((each for each in advice if each.endswith("?")), "")
        if abs(latitude) > 90 or abs(longitude) > 180:
            reporter.add("eval/coordinate-out-of-range", area.position, hint=guess)
        elif advice and all(advice) and (guess or program.maps):
            others = "the map" if program.maps else "the other places"
            reporter.add("link/place-off-map", area.position, others, hint=guess)


def _is_near(point: Coordinates, bounds: Sequence[Coordinates]) -> bool:
    (north, west), (south, east) = bounds
    high, wide = abs(north - south), math.remainder(east - west, 360)
    up, across = point[0] - (north + south) / 2, math.remainder(point[1] - west - wide / 2, 360)
    margin = max(_LEAST_MARGIN, high, abs(wide))
    return abs(up) <= high / 2 + margin and abs(across) <= abs(wide) / 2 + margin


def _points(area: Expression) -> Iterator[Coordinates]:
    """The points that are written out."""
    for term in terms_in(area.term):
        if isinstance(term, Call) and term.name == "@" and len(term.arguments) == 2:
            latitude, longitude = map(signed_number_in, term.arguments)
            if latitude is not None and longitude is not None:
                yield latitude, longitude
