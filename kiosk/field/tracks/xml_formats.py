"""Where GPX, KML and TCX keep their points.

Each is told of the elements in their order, by small-letter names with no namespace. None counts on
their nesting, which a stray tag in a description upsets.
"""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from datetime import UTC, datetime

from hardware.gps.nmea import METRES_PER_HDOP
from kiosk.field.tracks.points import PointKind, Points


class XmlFormat(ABC):
    def __init__(self, points: Points) -> None:
        self.points = points

    @abstractmethod
    def start(self, name: str, attributes: Mapping[str, str]) -> None: ...

    @abstractmethod
    def end(self, name: str, text: str) -> None: ...

    def close(self, text: str) -> None:  # noqa: B027 (most formats keep each point as it ends)
        """The file has ended. If it is cut off, `text` is what follows its last tag."""


_GPX_POINTS: dict[str, PointKind] = {"trkpt": "track", "rtept": "route", "wpt": "waypoint"}


class Gpx(XmlFormat):
    _metres_per_hdop = METRES_PER_HDOP
    _is_in_extensions = False
    _point: tuple[PointKind, dict[str, str]] | None = None

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        if name == "gpx" and attributes.get("creator", "").lower().startswith("osmand"):
            self._metres_per_hdop = 1  # It writes metres there.
        elif name == "extensions":
            self._is_in_extensions = True
        elif name == "trkpt" or (name in _GPX_POINTS and not self._is_in_extensions):
            self._keep()
            self._point = _GPX_POINTS[name], {key.lower(): each for key, each in attributes.items()}
        elif name in ("trk", "trkseg", "rte"):
            self._keep()
            self.points.begin_segment("route" if name == "rte" else "track")

    def end(self, name: str, text: str) -> None:
        if name == "extensions":
            self._is_in_extensions = False
        elif self._is_in_extensions and name not in ("speed", "course"):
            return
        elif name in _GPX_POINTS:
            self._keep()
        elif self._point:
            self._point[1].setdefault(name, text)

    def _keep(self) -> None:
        self._is_in_extensions = False
        if not self._point:
            return
        (kind, fields), self._point = self._point, None
        lat, lng, hdop, alt, speed, heading = (
            _number(fields.get(name)) for name in ("lat", "lon", "hdop", "ele", "speed", "course")
        )
        lat = None if fields.get("fix") == "none" else lat
        acc = hdop * self._metres_per_hdop if hdop and hdop > 0 else None
        at = _time(fields.get("time"))
        self.points.add(kind, lat, lng, at, acc=acc, alt=alt, speed=speed, heading=heading)


class Kml(XmlFormat):
    """Reads KML: a `Track` was recorded, a `LineString` is a route, and a `Point` a waypoint."""

    def __init__(self, points: Points) -> None:
        super().__init__(points)
        self._geometry = ""
        self._is_in_coordinates = False
        self._times: list[str] = []
        self._coordinates: list[str] = []

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        self._is_in_coordinates = name == "coordinates"
        if name in ("placemark", "track"):
            self._keep_track()
        if name in ("point", "linestring", "linearring", "latlonquad"):
            self._geometry = name

    def end(self, name: str, text: str) -> None:
        self._is_in_coordinates = False
        if name == "when":
            self._times.append(text)
        elif name == "coord":
            self._coordinates.append(text)
        elif name == "track":
            self._keep_track()
        elif name == "coordinates" and self._geometry == "linestring":
            self.points.begin_segment("route")
            for each in re.sub(" *, *", ",", text).split():
                self._add("route", each.split(","), None)
        elif name == "coordinates" and self._geometry == "point":
            self._add("waypoint", text.split(","), next(iter(self._times), None))

    def close(self, text: str) -> None:
        self._keep_track()
        if self._is_in_coordinates and self._geometry == "linestring":
            # The last point may have lost some digits.
            self.end("coordinates", " ".join(re.sub(" *, *", ",", text).split()[:-1]))

    def _keep_track(self) -> None:
        self.points.begin_segment("track")
        times = iter(self._times)
        for each in self._coordinates:
            self._add("track", each.split(None if " " in each else ","), next(times, None))
        self._times, self._coordinates = [], []

    def _add(self, kind: PointKind, numbers: list[str], time: str | None) -> None:
        # More than three come of decimal commas, and cannot be told apart.
        usable = [_number(each.strip(",")) for each in numbers] if len(numbers) <= 3 else []
        lng, lat, alt = [*usable, None, None, None][:3]
        self.points.add(kind, lat, lng, _time(time), alt=alt)


class Tcx(XmlFormat):
    """Reads TCX. An activity or a course is one segment, since its laps have no break."""

    _point: dict[str, str] | None = None

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        if name in ("trackpoint", "activity", "course"):
            self._keep()
        if name == "trackpoint":
            self._point = {}
        elif name in ("activity", "course"):
            self.points.begin_segment("track")

    def end(self, name: str, text: str) -> None:
        if name == "trackpoint":
            self._keep()
        elif self._point is not None:
            self._point.setdefault(name, text)

    def _keep(self) -> None:
        fields, self._point = self._point, None
        if fields is not None:
            names = "latitudedegrees", "longitudedegrees", "altitudemeters", "speed"
            lat, lng, alt, speed = (_number(fields.get(name)) for name in names)
            self.points.add("track", lat, lng, _time(fields.get("time")), alt=alt, speed=speed)


BY_ROOT: dict[str, type[XmlFormat]] = {"gpx": Gpx, "kml": Kml, "trainingcenterdatabase": Tcx}


def _number(text: str | None) -> float | None:
    """Parses a number, even with the decimal comma that some apps write."""
    try:
        number = float(text.replace(",", ".")) if text else math.nan
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _time(text: str | None) -> float | None:
    try:
        moment = text and (_iso_time(text) or _loose_time(text))
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() if moment else None
    except (ValueError, OverflowError):
        return None


def _iso_time(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(text.upper())
    except ValueError:
        return None


def _loose_time(text: str) -> datetime | None:
    # It brings much of the standard library with it, and few tracks need it.
    from gpxpy.gpx import GPXException
    from gpxpy.gpxfield import parse_time

    try:
        return parse_time(text)
    except GPXException:
        return None
