"""GPX 1.0 and 1.1 to a track.

The points are gathered as the XML goes by, since gpxpy would refuse a whole file for one odd
value or a missing end.
"""

import math
import re
from datetime import UTC, datetime
from xml.parsers import expat

from hardware.gps import Fix
from hardware.gps.filter import is_a_place
from hardware.gps.nmea import METRES_PER_HDOP
from kiosk.field.tracks.filling import filled
from kiosk.field.tracks.remarks import Remark, Remarks
from kiosk.field.tracks.timing import UNTIMED, timed
from kiosk.field.tracks.track import Track, TrackError

MOST_POINTS = 500_000

_OTHER_ROOTS = {"kml": "a KML file", "trainingcenterdatabase": "a TCX file", "html": "a web page"}
_CONTROLS = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f]")
_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")


def read_gpx(text: str) -> Track:
    remarks = Remarks()
    found = _Gatherer(remarks)
    found.read(text)
    segments = _walk_in(found, remarks)
    if len(segments) > 1:
        remarks[Remark.SEGMENTS] = len(segments)
    walk = timed(segments, remarks, may_be_drawn=True)
    return walk.as_track(filled(walk.segments, remarks), remarks)


def _walk_in(found: "_Gatherer", remarks: Remarks) -> list[list[Fix]]:
    tracks, routes, waypoints = (
        [segment for segment in found.segments[kind] if segment]
        for kind in ("trkpt", "rtept", "wpt")
    )
    if tracks:
        remarks[Remark.UNUSED_ROUTES] = len(routes)
        return tracks
    if routes or waypoints:
        remarks[Remark.ROUTE if routes else Remark.WAYPOINTS] = 1
        return routes or waypoints
    if remarks[Remark.NO_POSITION]:
        raise TrackError("has no positions: none of its points has a usable lat and lon.")
    if remarks[Remark.CUT_OFF]:
        raise TrackError("is cut off before its first point.")
    raise TrackError("has no positions: there is no track point, route point or waypoint in it.")


class _Gatherer:
    def __init__(self, remarks: Remarks) -> None:
        self.segments: dict[str, list[list[Fix]]] = {"trkpt": [[]], "rtept": [[]], "wpt": [[]]}
        self._remarks = remarks
        self._open: list[str] = []
        self._has_ended = False
        self._count = 0
        self._point: dict[str, str] | None = None
        self._text: list[str] = []
        self._metres_per_hdop = METRES_PER_HDOP

    def read(self, text: str) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = _refuse_entities
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text.append
        text = _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), text)
        try:
            parser.Parse(_CONTROLS.sub(" ", text), False)
        except expat.ExpatError as error:
            if not self._has_ended:
                cause = expat.ErrorString(error.code)
                raise TrackError(f"has broken XML at line {error.lineno}: {cause}.") from None
            self._remarks[Remark.TRAILING] = error.lineno
        self._remarks[Remark.CUT_OFF] = not self._has_ended

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(":")[2].lower()
        if not self._open:
            self._begin(name, attributes.get("creator", ""))
        elif name in self.segments and "extensions" not in self._open[:5]:
            self._point = {key.lower(): value for key, value in attributes.items()}
        elif name in ("trk", "trkseg", "rte"):
            self.segments["rtept" if name == "rte" else "trkpt"].append([])
        self._open.append(name)
        self._text.clear()

    def _begin(self, root: str, creator: str) -> None:
        if root != "gpx":
            what = _OTHER_ROOTS.get(root, "XML")
            raise TrackError(f"is {what}, not GPX. Export the walk as GPX.")
        if creator.lower().startswith("osmand"):
            self._metres_per_hdop = 1  # It writes metres there.

    def _end(self, _: str) -> None:
        name = self._open.pop()
        self._has_ended = not self._open
        if self._point is None:
            return
        if name in self.segments and "extensions" not in self._open[:5]:
            self._keep(self._point, self.segments[name][-1])
            self._point = None
        elif self._open[-1] in self.segments or name in ("speed", "course"):
            self._point.setdefault(name, "".join(self._text).strip())
        self._text.clear()

    def _keep(self, point: dict[str, str], segment: list[Fix]) -> None:
        self._count += 1
        if self._count > MOST_POINTS:
            raise TrackError(f"has more than {MOST_POINTS:,} points. Cut it down to one walk.")
        lat, lng, hdop, alt, speed, heading = (
            _number(point.get(name)) for name in ("lat", "lon", "hdop", "ele", "speed", "course")
        )
        if lat is None or lng is None or point.get("fix") == "none" or not is_a_place(lat, lng):
            self._remarks[Remark.NO_POSITION] += 1
            return
        accuracy = hdop * self._metres_per_hdop if hdop and hdop > 0 else None
        segment.append(Fix(_time(point.get("time")), lat, lng, accuracy, alt, speed, heading))


def _refuse_entities(_name: str, _system: str | None, _public: str | None, declares: int) -> None:
    if declares:
        raise TrackError("declares XML entities, which GPX has no use for. Remove its DOCTYPE.")


def _number(text: str | None) -> float | None:
    """Some apps write the decimal comma of the phone's language."""
    try:
        number = float(text.replace(",", ".")) if text else math.nan
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _time(text: str | None) -> float:
    try:
        moment = text and (_iso_time(text) or _loose_time(text))
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() if moment else UNTIMED
    except (ValueError, OverflowError):
        return UNTIMED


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
