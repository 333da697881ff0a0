"""A track as GPX 1.1, for any map program."""

import math
import re
from collections.abc import Iterable
from datetime import UTC, timedelta
from typing import Any

from hardware.gps import Fix
from hardware.gps.adapter import LOST_SECONDS
from hardware.gps.filter import is_a_place
from hardware.gps.nmea import METRES_PER_HDOP
from kiosk.field.tracks.track import Track, Waypoint

_NOT_XML = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_gpx(track: Track, name: str, waypoints: Iterable[Waypoint] = ()) -> str:
    """Writes a track, with a new segment at each loss of fix, and accuracy as hdop."""
    # Few kiosks ever write a track, so the others need not hold this in memory.
    from gpxpy.gpx import GPX, GPXTrack, GPXTrackPoint, GPXTrackSegment, GPXWaypoint

    gpx, line = GPX(), GPXTrack(_NOT_XML.sub(" ", name))
    gpx.creator, gpx.name, gpx.tracks = "Wayside", line.name, [line]
    gpx.waypoints = [
        GPXWaypoint(
            *_position(each),
            time=each.time and each.time.astimezone(UTC),
            name=_NOT_XML.sub(" ", each.name),
        )
        for each in waypoints
    ]
    last_at = -math.inf
    for fix in track.fixes:
        if is_a_place(fix.lat, fix.lng):
            if not 0 <= fix.at - last_at <= LOST_SECONDS:
                line.segments.append(GPXTrackSegment())
            line.segments[-1].points.append(GPXTrackPoint(*_position(fix), **_details(fix, track)))
            last_at = fix.at
    return gpx.to_xml("1.1") + "\n"


def _details(fix: Fix, track: Track) -> dict[str, Any]:
    known, since = fix.values, timedelta(seconds=round(fix.at - track.fixes[0].at, 3))
    return {
        "elevation": round(known["alt"], 2) if "alt" in known else None,
        "time": track.began and track.began.astimezone(UTC) + since,
        "horizontal_dilution": round(known["acc"] / METRES_PER_HDOP, 3) if "acc" in known else None,
    }


def _position(place: Fix | Waypoint) -> tuple[float, float]:
    """Rounds a position for GPX, which has -180 but not 180."""
    lng = round(place.lng, 8)
    return round(place.lat, 8), -180 if lng == 180 else lng
