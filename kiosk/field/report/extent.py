"""Chooses the ground that each map shows."""

from shapely.geometry.base import BaseGeometry

from kiosk.field.report.map_data import MapData, MappedPlace
from kiosk.field.report.outlines import METRES_PER_DEGREE, envelope, line, point_of, squeeze_at
from kiosk.field.report.projection import Projection

_PAGE = 960, (420, 760), 60
"""The main map's width, its least and most height, and the fewest metres that it shows."""
_SHORT_WALK = 600
"""Metres. A shorter one still gets the places that would be on a map of this."""


def whole_walk(scene: MapData, maps: list[BaseGeometry]) -> Projection | None:
    """Nothing far off or vast may shrink the walk to a dot. None if there is nothing to draw."""
    grounds = [site.ground for site in scene.sites if not site.ground.is_empty]
    if not (core := scene.stretches or grounds):
        return None
    walk = envelope(core)
    widest = 2.5 * max(_span([walk]), _SHORT_WALK)
    things = [walk, *(ground for ground in grounds if _span([walk, ground]) <= widest)]
    maps = [drawn for drawn in maps if _span([*things, drawn]) <= 2 * _span(things)]
    for drawn in maps:
        if envelope([drawn, *things]).equals(envelope([drawn])):
            return Projection.around([drawn], *_PAGE, margins=0)
    return Projection.around(things + maps, *_PAGE, margins=120)


def close_up(site: MappedPlace) -> Projection | None:
    """Close enough that the gap shows, and with the whole place if there is room."""
    gap = site.place.closest_m or 0
    if site.ground.is_empty or not site.place.closest:
        return None
    things = [line(site.shortfall or [point_of(site.place.closest)])]
    if _span([site.ground]) <= (8 * gap or 400):
        things.append(site.ground)
    return Projection.around(things, 320, (260, 260), max(15, min(3 * gap or 60, 60)), margins=80)


def _span(things: list[BaseGeometry]) -> float:
    west, south, east, north = envelope(things).bounds
    return max((east - west) * squeeze_at((south + north) / 2), north - south) * METRES_PER_DEGREE
