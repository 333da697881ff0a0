"""Lays out a walk's outcome and the story's map images on the ground, for maps and GeoJSON."""

import io
from base64 import b64encode
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import shapely
from shapely.affinity import scale
from shapely.geometry.base import BaseGeometry

from hardware.globe import squeeze_at
from hardware.gps import Fix
from hardware.gps.filter import is_a_place
from kiosk.engine.values.geometry import Point
from kiosk.engine.view import MapExtent
from kiosk.field.outcome import FixGap, PlaceOutcome, WalkOutcome
from kiosk.field.report.outlines import beside, line, outline, point_of
from kiosk.package.errors import MediaError
from kiosk.package.package import Package
from kiosk.package.pictures import open_picture
from kiosk.rea.program import spoken_name

_LONGEST_SIDE = 1600


class MapImage(NamedTuple):
    address: str
    """The picture itself, as data."""
    corners: tuple[Point, Point]


def backdrops_of(package: Package, maps: Iterable[MapExtent]) -> list[MapImage]:
    """Embeds the story's map images, widest first so that detail is on top, less broken ones."""
    widest = sorted(maps, key=lambda each: -each.north_west.outside_by(each.south_east))
    return [
        MapImage(address, (each.north_west, each.south_east))
        for each in widest
        if each.image and (address := _embedded(package, each.image))
    ]


def _embedded(package: Package, name: str) -> str | None:
    try:
        image = open_picture(io.BytesIO(package.asset(name) or b""), _LONGEST_SIDE)
    except MediaError:
        return None
    image.save(packed := io.BytesIO(), "WEBP", quality=72, method=2)
    return "data:image/webp;base64," + b64encode(packed.getvalue()).decode()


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
    places: list[MappedPlace]
    stretches: list[BaseGeometry]
    """The believed track, broken where there was no fix."""
    gaps: list[tuple[FixGap, BaseGeometry]]
    """The gaps that have a fix on a side, as a straight line if they have both."""
    refused: BaseGeometry


def map_data_of(outcome: WalkOutcome) -> MapData:
    breaks = sorted(gap.before.at for gap in outcome.gaps if gap.before)
    runs = groupby(outcome.believed, lambda fix: bisect_left(breaks, fix.at))
    stretches = [line(map(point_of, fixes)) for _, fixes in runs]
    return MapData(
        outcome,
        [_mapped_place(number, place) for number, place in enumerate(outcome.places, 1)],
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


def _mapped_place(number: int, place: PlaceOutcome) -> MappedPlace:
    ground = outline(place.area) if place.area else shapely.Polygon()
    if place.entries or ground.is_empty or not (place.closest and place.closest_m):
        return MappedPlace(number, place, ground, None)
    fix, squeeze = point_of(place.closest), squeeze_at(place.closest.lat)
    start = shapely.Point(beside(ground.bounds[0], fix.longitude) * squeeze, fix.latitude)
    east, north = shapely.shortest_line(start, scale(ground, squeeze, origin=(0, 0))).coords[1]
    return MappedPlace(number, place, ground, (fix, Point(north, east / squeeze)))
