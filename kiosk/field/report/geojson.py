"""A walk's outcome as RFC 7946 has it: longitude first, wound by the right hand, cut at 180."""

import json
import math
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import shapely
from shapely.affinity import translate
from shapely.geometry import mapping
from shapely.geometry.base import BaseGeometry
from shapely.geometry.polygon import orient

from hardware.gps import Fix
from hardware.gps.filter import is_a_place
from kiosk.field.outcome import WalkOutcome
from kiosk.field.replay.hit_rates import HitRates
from kiosk.field.report.map_data import MapData, map_data_of
from kiosk.field.report.outlines import line, pieces

FORMAT = 1
_GRID = 1e-7
"""Degrees: about a centimetre."""
_GATHERINGS: dict[str, Any] = {
    "Point": shapely.MultiPoint,
    "LineString": shapely.MultiLineString,
    "Polygon": shapely.MultiPolygon,
}
_Json = dict[str, Any]


def to_geojson(outcome: WalkOutcome, rates: HitRates | None = None) -> bytes:
    features = list(_features(map_data_of(outcome), rates))
    collection = {"type": "FeatureCollection", "format": FORMAT, "features": features}
    return json.dumps(collection, allow_nan=False, separators=(",", ":")).encode() + b"\n"


def _features(map_data: MapData, rates: HitRates | None) -> Iterator[_Json]:
    outcome = map_data.outcome
    rated = {rate.name: asdict(rate) for rate in rates.places} if rates else {}
    for mapped in map_data.places:
        place = mapped.place
        yield _feature(
            "place",
            mapped.ground,
            entered=len(place.entries),
            closest_m=place.closest_m,
            miss=place.miss,
            why=place.why,
            **rated.get(place.name, {"name": place.name}),
        )
    for stretch in map_data.stretches:
        yield _feature("track", stretch)
    for gap, straight in map_data.gaps:
        yield _feature("no fix", straight, at=gap.at, seconds=gap.seconds)
    for mapped in map_data.places:
        name = mapped.place.name
        for entry in mapped.place.entries:
            yield _feature("hit", _spot(entry.fix), name=name, at=entry.at)
        if mapped.shortfall:
            yield _feature(
                "miss", line(mapped.shortfall), name=name, closest_m=mapped.place.closest_m
            )
    for fix in outcome.refused:
        yield _feature("refused", _spot(fix), at=fix.at, accuracy_m=fix.acc)
    for note in outcome.notes:
        yield _feature("note", _spot(note.fix), at=note.at, text=note.text)


def _spot(fix: Fix | None) -> BaseGeometry:
    return (
        shapely.Point(fix.lng, fix.lat) if fix and is_a_place(fix.lat, fix.lng) else shapely.Point()
    )


def _feature(kind: str, geometry: BaseGeometry, **properties: object) -> _Json:
    plain = {name: _plain(value) for name, value in properties.items()}
    return {
        "type": "Feature",
        "geometry": _geometry(geometry),
        "properties": {"kind": kind} | plain,
    }


def _plain(value: object) -> object:
    if not isinstance(value, float):
        return value
    return round(value, 3) if math.isfinite(value) else None


def _geometry(geometry: BaseGeometry) -> _Json | None:
    parts = [part for piece in pieces(geometry) for part in _cut(piece)]
    if not parts:
        return None
    kind, *other_kinds = {part.geom_type for part in parts}
    gather = shapely.GeometryCollection if other_kinds else _GATHERINGS[kind]
    return dict(mapping(parts[0] if len(parts) == 1 else gather(parts)))


def _cut(piece: BaseGeometry) -> list[BaseGeometry]:
    """Cuts a shape into a part for each turn of the globe that it lies on."""
    west, _, east, _ = piece.bounds
    first = math.floor((west + 180) / 360)
    turns = range(first, max(first + 1, math.ceil((east + 180) / 360)))
    parts: list[BaseGeometry] = []
    for turn in turns:
        moved = translate(piece, -360 * turn)
        if isinstance(moved, shapely.Polygon):
            inside = moved.intersection(shapely.box(-180, -90, 180, 90), grid_size=_GRID)
            parts += [orient(part) for part in pieces(inside) if isinstance(part, shapely.Polygon)]
        else:
            # Unlike an intersection, this leaves a track that crosses itself in one piece.
            parts += pieces(
                shapely.clip_by_rect(moved, -180, -91, 180, 91) if len(turns) > 1 else moved
            )
    return [shapely.transform(part, lambda corners: corners.round(7)) for part in parts]
