"""A walk as a receiver told it."""

from dataclasses import dataclass
from datetime import datetime

from hardware.gps import Fix

EXPORT = "Export the walk as GPX."


class TrackError(Exception):
    """One line that names the cause."""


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
