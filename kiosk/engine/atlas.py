"""What a reading shows beside its page, on request: its Collection, and its trail."""

from dataclasses import dataclass
from typing import Literal

from kiosk.engine.language.geography import Point, Shape

PlaceKind = Literal["zone", "waypoint", "bound"]
PlaceState = Literal["not open yet", "waiting", "inside", "done"]


@dataclass(frozen=True)
class Shelf:
    """One deck of the Collection, one set, or with no name the cards that belong to neither."""

    name: str
    cards: tuple[str, ...]
    met: frozenset[str]
    """Those that this reader has been dealt, has held, played or read of."""
    back: str | None = None


@dataclass(frozen=True)
class Pin:
    """`x` and `y` are fractions of the map from its left and its top, and may be off it."""

    label: str
    x: float
    y: float


@dataclass(frozen=True)
class Chart:
    """A story's `{map}`."""

    image: str | None
    caption: str
    pins: tuple[Pin, ...]
    reader: Pin | None
    metres_wide: float
    metres_high: float


@dataclass(frozen=True)
class MapSheet:
    """Where a `{map}` lies on the globe."""

    image: str | None
    north_west: Point
    south_east: Point


@dataclass(frozen=True)
class Goal:
    """The waypoint that the story is waiting at. With no fix, there is no distance or bearing."""

    name: str
    metres: float | None
    """To its edge."""
    bearing: float | None
    """Degrees clockwise from north."""
    pin: Pin | None


@dataclass(frozen=True)
class Trail:
    chart: Chart | None
    goal: Goal | None
    has_fix: bool
    accuracy: float | None
    heading: float | None
    places: tuple[str, ...]
    """What `Arrive` takes now: the goal, then the other places that the reader is not in."""


@dataclass(frozen=True)
class PlaceView:
    name: str
    kind: PlaceKind
    area: Shape | None
    """With its override. None if it cannot be worked out yet."""
    state: PlaceState
    """A zone can always fire again, so it is never done."""
    written: Shape | None
    """As the story or the binding has it."""
