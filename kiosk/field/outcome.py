"""What came of replaying a walk. Every `at` is in seconds since the walk began."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from hardware.gps import Fix
from kiosk.engine.values.geometry import Shape
from kiosk.engine.view import MapExtent, PlaceKind

Miss = Literal[
    "no area",
    "no fix",
    "never near",
    "near miss",
    "fix refused",
    "too vague",
    "not open",
    "fenced",
    "busy",
    "condition",
]


class PlaceFiring(NamedTuple):
    """A place fired, and `fix` was the last one believed."""

    at: float
    fix: Fix | None
    """None if the walker's word was taken for it before any fix."""


@dataclass(frozen=True)
class PlaceOutcome:
    name: str
    kind: PlaceKind
    area: Shape | None
    """With its override. None if it cannot be worked out."""
    entries: tuple[PlaceFiring, ...] = ()
    closest_m: float | None = None
    """From a believed fix to the area, and 0 inside. None with no fix or no area."""
    closest: Fix | None = None
    miss: Miss | None = None
    """None if it fired."""
    why: str = ""
    """The miss, as a sentence."""


class PlayedCard(NamedTuple):
    at: float
    card: str


class WalkNote(NamedTuple):
    at: float
    text: str
    fix: Fix | None = None
    """The last one believed by then."""


class FixGap(NamedTuple):
    """A stretch with no believed fix. At an end of the walk, it lacks a fix on that side."""

    at: float
    seconds: float
    before: Fix | None
    after: Fix | None


@dataclass(frozen=True)
class WalkOutcome:
    places: tuple[PlaceOutcome, ...]
    """The story's zones and waypoints as written, then the places that staff have bound."""
    fixes: tuple[Fix, ...] = ()
    """All of the track's, as it has them."""
    believed: tuple[Fix, ...] = ()
    refused: tuple[Fix, ...] = ()
    """Those that the filter doubted. A repeat of the same moment is in neither."""
    gaps: tuple[FixGap, ...] = ()
    cards: tuple[PlayedCard, ...] = ()
    choices: tuple[WalkNote, ...] = ()
    """What was done for the walker, in words."""
    notes: tuple[WalkNote, ...] = ()
    """Those that the tester dropped."""
    departures: tuple[WalkNote, ...] = ()
    """Where the replay of a recording went otherwise than the walk."""
    remarks: tuple[str, ...] = ()
    """About the track itself."""
    seconds: float = 0
    began: datetime | None = None
    maps: tuple[MapExtent, ...] = ()


def clock_time(seconds: float) -> str:
    """Writes a length of time like 4:05 or 1:04:05."""
    minutes, rest = divmod(round(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
    )
