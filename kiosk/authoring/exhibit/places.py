"""Reads KML, KMZ, GeoJSON and GPX as a table, in which each place is a row."""

import json
import posixpath
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from urllib.parse import unquote

import gpxpy
import gpxpy.gpx
import numpy as np
import shapely
from lxml import etree
from shapely.errors import ShapelyError
from shapely.geometry import shape

from kiosk.authoring.exhibit.findings import ExhibitError, ImportFindings
from kiosk.authoring.exhibit.headings import Headings
from kiosk.authoring.exhibit.html_text import without_html
from kiosk.authoring.exhibit.model import ObjectPlace, Ring
from kiosk.authoring.exhibit.rows import SourceRow
from kiosk.authoring.exhibit.spreadsheet import MapOverlay, SourceTable
from kiosk.authoring.exhibit.worksheets import MOST_ROWS, cell_of, unzipped
from kiosk.text import decoded, json_advice

_TOLERANCE = 0.000005
"""Degrees, or about half a metre. An outline loses any detail that is finer."""
_BOOKKEEPING = re.compile(r"(?i)f?id|objectid|(marker|stroke|fill|icon|style|gx_).*")
"""The properties that map editors add."""
_WORDS = "title", "text", "credit", "alt", "room", "question", "answers"
"""The fields that may be HTML."""
_UNREADABLE = (ValueError, TypeError, LookupError, AttributeError, OverflowError, ShapelyError)

Geometry = dict[str, Any]
"""As GeoJSON has it."""


@dataclass
class _PlaceFile:
    features: list[tuple[dict[str, Any], Callable[[], Geometry]]] = field(default_factory=list)
    """The properties of each, and a way to its geometry, which may be broken."""
    overlay: MapOverlay | None = None
    notes: list[str] = field(default_factory=list)
    """What is left out."""


def read_places(
    content: bytes, suffix: str, headings: Headings, language: str, findings: ImportFindings
) -> SourceTable:
    """Raises `ExhibitError` or `NotUtf8Error`."""
    file = _READERS[suffix](content)
    _check_count(len(file.features))
    findings.notes += file.notes
    table = SourceTable(overlay=file.overlay)
    found = []
    for number, (properties, geometry) in enumerate(file.features, 1):
        where = f"Place {number}" + (f' ("{name}")' if (name := properties.get("name")) else "")
        try:
            places, paths = _places_and_paths(geometry())
        except _UNREADABLE:
            findings.mistakes.append(
                f"{where}: Its position is missing, or is not a longitude and latitude in degrees."
            )
            continue
        table.paths += paths
        kept = {k: v for k, v in properties.items() if not _BOOKKEEPING.fullmatch(k)}
        if kept := {k: v for k, v in kept.items() if v not in (None, "")}:
            findings.notes += [f"{where} is a line, so it is not a stop."] * (not places)
        found += [(where, kept, places)] * bool(places)
    _check_count(sum(len(places) for *_, places in found))
    table.headings = list(dict.fromkeys(key for _, properties, _ in found for key in properties))
    if not headings.count(dict(enumerate(table.headings))):
        table.headings.append("name")
    numbers = {heading: number for number, heading in enumerate(table.headings, 1)}
    row = dict(enumerate(table.headings, 1))
    columns, table.languages = headings.columns(row, language, findings)
    fields = {column.number: column.field for column in columns}
    for where, properties, places in found:
        texts = {numbers[key]: _as_text(value) for key, value in properties.items()}
        texts |= {n: without_html(text) for n, text in texts.items() if fields.get(n) in _WORDS}
        cells = {n: cell for n, text in texts.items() if (cell := cell_of(text)).text}
        for place in places:
            table.rows.append(SourceRow(where, cells, columns, place))
            # A code can be for only one stop.
            cells = {n: cell for n, cell in cells.items() if fields.get(n) != "code"}
    return table


def _check_count(places: int) -> None:
    if places > MOST_ROWS:
        raise ExhibitError(f"There are more places than the limit of {MOST_ROWS:,}.")


def _as_text(value: object) -> str:
    if isinstance(value, dict) and value.get("@type") == "html":  # As converters from KML write.
        value = value.get("value", "")
    return "\n".join(map(str, value)) if isinstance(value, list) else str(value)


def _places_and_paths(geometry: Geometry) -> tuple[list[ObjectPlace], list[Ring]]:
    """Each point is a place, and the first has the polygons. Lines are only drawn on the plan."""
    with np.errstate(invalid="ignore"):  # A coordinate that is not a number is refused below.
        whole = shape(geometry)
    # First, because simplifying may never end if a number is huge.
    if not (abs(shapely.get_coordinates(whole)) <= (180, 90)).all():
        raise ValueError
    parts = list(_parts(whole.simplify(_TOLERANCE)))
    if not parts:
        raise ValueError
    paths = [_ring(part) for part in parts if isinstance(part, shapely.LineString)]
    areas = [part for part in parts if isinstance(part, shapely.Polygon)]
    points = [part for part in parts if isinstance(part, shapely.Point)]
    pins = points or [area.representative_point() for area in areas[:1]]
    polygons = [[_ring(ring)[:-1] for ring in (area.exterior, *area.interiors)] for area in areas]
    places = [
        ObjectPlace(latitude=pin.y, longitude=pin.x, polygons=[] if number else polygons)
        for number, pin in enumerate(pins)
    ]
    return places, paths


def _parts(geometry: Any) -> Iterator[Any]:
    if hasattr(geometry, "geoms"):
        yield from (part for each in geometry.geoms for part in _parts(each))
    elif not geometry.is_empty:
        yield geometry


def _ring(line: Any) -> Ring:
    return [(round(latitude, 7), round(longitude, 7)) for longitude, latitude, *_ in line.coords]


def _geojson(content: bytes) -> _PlaceFile:
    text = decoded(content)
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        advice = json_advice(error) or error.msg
        raise ExhibitError(f"This is not JSON, at line {error.lineno}: {advice}.") from None
    except (RecursionError, ValueError):
        raise ExhibitError("This JSON is nested too deeply, or has too long a number.") from None
    file = _PlaceFile()
    try:
        for feature in [document] if document["type"] == "Feature" else document["features"]:
            geometry = feature.get("geometry")
            file.features.append(({**(feature.get("properties") or {})}, _fixed(geometry)))
    except _UNREADABLE:
        raise ExhibitError("This is JSON, but not a GeoJSON collection of features.") from None
    return file


def _fixed(geometry: Geometry) -> Callable[[], Geometry]:
    return lambda: geometry


def _gpx(content: bytes) -> _PlaceFile:
    try:
        document = gpxpy.parse(etree.tostring(_xml(content), encoding="unicode"))
    except gpxpy.gpx.GPXException as error:
        raise ExhibitError(f"This is not GPX that can be read: {error}.") from None
    file = _PlaceFile()
    named = [point for route in document.routes for point in route.points if point.name]
    points: dict[object, Any] = {}
    # A route may pass through the waypoints, or end where it began.
    every: list[Any] = [*document.waypoints, *named]
    for point in every:
        points.setdefault((point.name, round(point.latitude, 5), round(point.longitude, 5)), point)
    if any(point.name for track in document.tracks for point in track.walk(only_points=True)):
        file.notes.append("The named points of a track are not stops. Make them waypoints.")
    for point in points.values():
        text = point.description or point.comment
        geometry = {"type": "Point", "coordinates": (point.longitude, point.latitude)}
        file.features.append(({"name": point.name, "description": text}, _fixed(geometry)))
    lines: list[Any] = [*document.routes, *(s for track in document.tracks for s in track.segments)]
    for line in lines:
        if len(corners := [(point.longitude, point.latitude) for point in line.points]) > 1:
            file.features.append(({}, _fixed({"type": "LineString", "coordinates": corners})))
    return file


def _kmz(content: bytes) -> _PlaceFile:
    try:
        with unzipped(content) as archive:
            names = {name.lower(): name for name in archive.namelist()}
            main = min((n for n in names if n.endswith(".kml")), key=lambda n: n.count("/"))

            def inside(path: str) -> bytes | None:
                beside = posixpath.normpath(posixpath.join(posixpath.dirname(main), path.lower()))
                name = names.get(beside) or names.get(path.lower())
                return archive.read(name) if name else None

            return _kml(archive.read(names[main]), inside)
    except (zipfile.BadZipFile, zlib.error, ValueError, RuntimeError):
        raise ExhibitError("This KMZ file is damaged, or has no KML in it.") from None


def _kml(content: bytes, inside: Callable[[str], bytes | None] = lambda _: None) -> _PlaceFile:
    root, file = _xml(content), _PlaceFile()
    for mark in _shown(root, "Placemark", file.notes):
        properties = {
            data.get("name", ""): data.findtext("{*}value") or (data.text or "").strip()
            for data in mark.iter("{*}Data", "{*}SimpleData")
        }
        written = mark.find("{*}description")
        text = mark.findtext("{*}description") or ""
        if written is not None and len(written):  # Its HTML is not escaped.
            text = etree.tostring(written, encoding="unicode", with_tail=False)
        own = {"name": (mark.findtext("{*}name") or "").strip(), "description": text}
        # Map editors repeat these two among the data, and may fill the description with all of it.
        for key in [key for key in properties if key.lower() in own]:
            own[key.lower()] = properties.pop(key) or own[key.lower()]
        file.features.append((own | properties, partial(_kml_geometry, mark)))
    if file.notes and not file.features:
        raise ExhibitError("Every place is hidden. Tick them in the map editor, and save again.")
    for overlay in _shown(root, "GroundOverlay", file.notes):
        name = unquote(overlay.findtext("{*}Icon/{*}href") or "").strip().replace("\\", "/")
        try:
            edges = {
                edge: float(overlay.findtext(f"{{*}}LatLonBox/{{*}}{edge}"))
                for edge in ("north", "west", "south", "east")
            }
            north, west, south, east = edges.values()
            is_box = -90 <= south < north <= 90 and 0 < abs(east - west) <= 360
            if not is_box or abs(float(overlay.findtext("{*}LatLonBox/{*}rotation") or 0)) > 0.5:
                raise ValueError
        except _UNREADABLE:
            raise ExhibitError(
                f'The overlay "{name}" must be a box with north at its top.'
            ) from None
        file.overlay = file.overlay or MapOverlay(name, inside(name), edges)
    if not file.features and root.find(".//{*}NetworkLink") is not None:
        raise ExhibitError(
            "This file only links to a map on the web. Export the places themselves."
        )
    return file


def _shown(root: Any, tag: str, notes: list[str]) -> Iterator[Any]:
    """The features that are not hidden, nor in a hidden folder. The others are noted."""
    flags = root.iter("{*}visibility")
    hidden = (flag.getparent() for flag in flags if (flag.text or "").strip() in ("0", "false"))
    left_out = {each for parent in hidden for each in parent.iter(f"{{*}}{tag}")}
    for feature in root.iter(f"{{*}}{tag}"):
        if feature in left_out:
            name = (feature.findtext("{*}name") or tag).strip()
            notes.append(f'"{name}" is hidden in the file, so it is left out.')
        else:
            yield feature


def _kml_geometry(mark: Any) -> Geometry:
    def points(element: Any) -> list[list[float]]:
        tuples = re.sub(r"\s*,\s*", ",", element.text).split()
        return [[float(number) for number in each.split(",")[:2]] for each in tuples]

    parts = []
    for element in mark.iter("{*}Point", "{*}LineString", "{*}Polygon"):
        kind, lists = etree.QName(element).localname, [*map(points, element.iter("{*}coordinates"))]
        coordinates = lists if kind == "Polygon" else lists[0][0] if kind == "Point" else lists[0]
        parts.append({"type": kind, "coordinates": coordinates})
    for track in mark.iter("{*}Track"):
        corners = [[*map(float, each.text.split()[:2])] for each in track.iter("{*}coord")]
        parts.append({"type": "LineString", "coordinates": corners})
    return {"type": "GeometryCollection", "geometries": parts}


def _xml(content: bytes) -> Any:
    parser = etree.XMLParser(resolve_entities=False, encoding="utf-8", remove_comments=True)
    try:
        return etree.fromstring(decoded(content).strip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise ExhibitError(f"This is not XML that can be read: {error.msg}.") from None


_READERS: dict[str, Callable[[bytes], _PlaceFile]] = {
    ".kml": _kml,
    ".kmz": _kmz,
    ".geojson": _geojson,
    ".json": _geojson,
    ".gpx": _gpx,
}
PLACE_SUFFIXES = tuple(_READERS)
