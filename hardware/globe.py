"""Distances on the globe. The engine shares this module, so it must import only `math`."""

import math

EARTH_RADIUS = 6_371_008.8
METRES_PER_DEGREE = EARTH_RADIUS * math.pi / 180


def metres_between(lat: float, lng: float, other_lat: float, other_lng: float) -> float:
    """The great-circle distance between two positions."""
    here, there = math.radians(lat), math.radians(other_lat)
    haversine = math.sin((there - here) / 2) ** 2
    haversine += math.cos(here) * math.cos(there) * math.sin(math.radians(other_lng - lng) / 2) ** 2
    return 2 * EARTH_RADIUS * math.asin(min(1.0, math.sqrt(abs(haversine))))


def degrees_east(start: float, end: float) -> float:
    """The step from one longitude to another, the short way round."""
    return (end - start + 180) % 360 - 180


def squeeze_at(latitude: float) -> float:
    """How much shorter a degree east is than a degree north."""
    return max(1e-6, math.cos(math.radians(latitude)))
