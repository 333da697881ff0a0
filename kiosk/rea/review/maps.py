"""Whether a place lies where its map is."""

import math

Position = tuple[float, float]
"""A latitude and a longitude."""

_LEAST_MARGIN_KM = 2.0
_KM_PER_DEGREE = 111.2


def misplaced(point: Position, bounds: tuple[Position, Position]) -> str | None:
    """Advice, if it is further outside the map than the map is across. `bounds` are two corners."""
    (one_latitude, one_longitude), (other_latitude, other_longitude) = bounds
    height, width = other_latitude - one_latitude, _east(one_longitude, other_longitude)
    middle = one_latitude + height / 2, one_longitude + width / 2
    narrowing = math.cos(math.radians(middle[0]))
    margin = max(_LEAST_MARGIN_KM, math.hypot(height, width * narrowing) * _KM_PER_DEGREE)

    def is_near(latitude: float, longitude: float) -> bool:
        north = max(0, abs(latitude - middle[0]) - abs(height) / 2)
        east = max(0, abs(_east(middle[1], longitude)) - abs(width) / 2) * narrowing
        return math.hypot(north, east) * _KM_PER_DEGREE <= margin

    latitude, longitude = point
    if is_near(latitude, longitude):
        return None
    if is_near(longitude, latitude):
        return f"Are its coordinates swapped? The latitude comes first: {longitude}, {latitude}."
    return "Check its coordinates, and their minus signs."


def _east(origin: float, longitude: float) -> float:
    return math.remainder(longitude - origin, 360)
