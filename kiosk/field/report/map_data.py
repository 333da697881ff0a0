"""A walk's outcome laid out on the ground, for the map and for GeoJSON."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import shapely
from shapely.affinity import scale
from shapely.geometry.base import BaseGeometry

from hardware.gps import Fix
from hardware.gps.filter import is_a_place
from kiosk.engine.values.geometry import Point
from kiosk.field.outcome import FixGap, PlaceOutcome, WalkOutcome
from kiosk.field.report.outlines import beside, line, outline, point_of, squeeze_at
from kiosk.rea.program import spoken_name


@dataclass(frozen=True)
class MappedPlace:
    number: int
    place: PlaceOutcome
    ground: BaseGeometry
    """Empty if it has no area."""
    shortfall: tuple[Point, Point] | None
    """From the closest fix to the edge, if the walk never came inside."""

    @property
    def name(self) -> str:
        words = spoken_name(self.place.name)
        return words[:1].upper() + words[1:]

    @property
    def state(self) -> str:
        return "fired" if self.place.entries else "missed"


@dataclass(frozen=True)
class MapData:
    outcome: WalkOutcome
    sites: list[MappedPlace]
    stretches: list[BaseGeometry]
    """The believed track, broken where there was no fix."""
    silences: list[tuple[FixGap, BaseGeometry]]
    """The gaps that have a fix on a side, as a straight line if they have both."""
    refused: BaseGeometry


def scene_of(outcome: WalkOutcome) -> MapData:
    breaks = sorted(gap.before.at for gap in outcome.gaps if gap.before)
    runs = groupby(outcome.believed, lambda fix: bisect_left(breaks, fix.at))
    stretches = [line(map(point_of, fixes)) for _, fixes in runs]
    return MapData(
        outcome,
        [_site(number, place) for number, place in enumerate(outcome.places, 1)],
        stretches,
        [
            (gap, line(ends))
            for gap in outcome.gaps
            if (ends := [point_of(fix) for fix in (gap.before, gap.after) if fix])
        ],
        _scatter(outcome.refused, outcome.believed[0].lng if outcome.believed else None),
    )


def _scatter(fixes: Sequence[Fix], meridian: float | None) -> BaseGeometry:
    places = [fix for fix in fixes if is_a_place(fix.lat, fix.lng)]
    meridian = places[0].lng if places and meridian is None else meridian
    return shapely.MultiPoint([(beside(meridian or 0, fix.lng), fix.lat) for fix in places])


def _site(number: int, place: PlaceOutcome) -> MappedPlace:
    ground = outline(place.area) if place.area else shapely.Polygon()
    if place.entries or ground.is_empty or not (place.closest and place.closest_m):
        return MappedPlace(number, place, ground, None)
    fix, squeeze = point_of(place.closest), squeeze_at(place.closest.lat)
    start = shapely.Point(beside(ground.bounds[0], fix.longitude) * squeeze, fix.latitude)
    east, north = shapely.shortest_line(start, scale(ground, squeeze, origin=(0, 0))).coords[1]
    return MappedPlace(number, place, ground, (fix, Point(north, east / squeeze)))
