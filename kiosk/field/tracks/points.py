"""The points that a file holds, whatever its format, and the walk that they make."""

from typing import Literal

from hardware.gps import Fix
from hardware.gps.filter import is_a_place
from kiosk.field.tracks.filling import filled
from kiosk.field.tracks.timing import UNTIMED, timed
from kiosk.field.tracks.track import Remark, Remarks, Track, TrackError

MOST_POINTS = 500_000

PointKind = Literal["track", "route", "waypoint"]


class Points:
    def __init__(self) -> None:
        self.remarks = Remarks()
        self._segments: dict[PointKind, list[list[Fix]]] = {
            "track": [[]],
            "route": [[]],
            "waypoint": [[]],
        }
        self._count = 0

    def begin_segment(self, kind: PointKind) -> None:
        self._segments[kind].append([])

    def add(
        self,
        kind: PointKind,
        lat: float | None,
        lng: float | None,
        at: float | None = None,
        **details: float | None,
    ) -> None:
        """Adds a point. `at` is a Unix time, and `details` are the other fields of a `Fix`."""
        self._count += 1
        if self._count > MOST_POINTS:
            raise TrackError(f"has more than {MOST_POINTS:,} points. Cut it down to one walk.")
        if lat is None or lng is None or not is_a_place(lat, lng):
            self.remarks[Remark.NO_POSITION] += 1
        else:
            self._segments[kind][-1].append(Fix(UNTIMED if at is None else at, lat, lng, **details))

    def as_track(self) -> Track:
        segments, remarks = self._walked(), self.remarks
        if len(segments) > 1:
            remarks[Remark.SEGMENTS] = len(segments)
        walk = timed(segments, remarks, may_be_drawn=True)
        return walk.as_track(filled(walk.segments, remarks), remarks)

    def _walked(self) -> list[list[Fix]]:
        remarks = self.remarks
        tracks, routes, waypoints = (list(filter(None, each)) for each in self._segments.values())
        if tracks:
            remarks[Remark.UNUSED_ROUTES] = len(routes)
            return tracks
        if routes or waypoints:
            remarks[Remark.ROUTE if routes else Remark.WAYPOINTS] = 1
            return routes or waypoints
        if remarks[Remark.NO_POSITION]:
            raise TrackError("has no positions: none of its points has a usable lat and lon.")
        if line := remarks[Remark.BROKEN]:
            raise TrackError(f"has broken XML at line {line}, and no point can be read.")
        if remarks[Remark.CUT_OFF]:
            raise TrackError("is cut off before its first point.")
        raise TrackError(
            "has no positions: there is no track point, route point or waypoint in it."
        )
