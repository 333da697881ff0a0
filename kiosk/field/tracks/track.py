"""A walk as a receiver told it."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from enum import Enum

from hardware.gps import Fix


class Remark(Enum):
    """What reading a track made up or left out, in the order of telling. `{}` is how often."""

    CUT_OFF = "The file is cut off. It is read as far as it goes."
    BROKEN = "The XML is broken at line {}. It is read as well as it can be."
    TRAILING = "What follows the end of the XML, from line {}, is left out."
    ROUTE = "There is no recorded track, so the route is walked."
    WAYPOINTS = "There is no track or route, so the waypoints are visited in turn."
    UNUSED_ROUTES = "The recorded track is used, and not the file's route."
    SEGMENTS = "Its {} parts are walked one after another, with no fix in between."
    SORTED = "The parts are put in the order of their times."
    NO_POSITION = "Points left out for having no position: {}."
    UNCHECKED = "The log has no checksums, so damage to it cannot be seen."
    DAMAGED = "Sentences left out as damaged or cut off: {}."
    VOID = "Reports left out because the receiver had no fix: {}."
    NEVER_FIXED = "The receiver never had a fix."
    IMPOSSIBLE_TIMES = "Times that nobody could keep are set aside."
    UNTIMED = "Points without times are walked at 1.3 metres a second."
    MISSING_TIMES = "Times made up where one was missing, repeated or out of order: {}."
    LONG_PAUSES = "Pauses shortened to one day: {}."
    FILLED = "Fixes filled in on straight lines between the points, one a second: {}."
    THINLY_FILLED = "It is so long that fixes are filled in only every {} seconds."
    LOSSES = "Gaps taken for a loss of fix, and not filled in: {}."
    JUMPS = "Jumps too wild to have been walked, and not filled in: {}."
    STOOD = "The walker stands for a second at each end, so that the ends are believed."


class Remarks(Counter[Remark]):
    def in_words(self) -> tuple[str, ...]:
        return tuple(each.value.format(f"{self[each]:,}") for each in Remark if self[each])


EXPORT = "Export the walk as GPX."


class TrackError(Exception):
    """A track cannot be read. The text is one line that names the cause."""


@dataclass(frozen=True)
class Track:
    fixes: tuple[Fix, ...]
    """In time order, and not yet filtered. Except in a recorded walk, the first is at 0."""
    began: datetime | None = None
    """When the first fix was taken, if that is known."""
    remarks: tuple[str, ...] = ()
    """What was made up or left out in reading it, a sentence for each."""


@dataclass(frozen=True)
class Waypoint:
    name: str
    lat: float
    lng: float
    time: datetime | None = None
