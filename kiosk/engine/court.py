"""What swipe play shows: meters, speakers, objectives, deaths and the chronicle."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

Side = Literal["low", "high"]
Size = Literal["small", "large"]

Preview = Mapping[str, Size]
"""By the id of each meter that a choice would change."""


@dataclass(frozen=True)
class MeterView:
    id: str
    name: str
    icon: str | None
    value: float
    min: float
    max: float


@dataclass(frozen=True)
class Speaker:
    id: str
    name: str
    image: str | None = None
    blink: str | None = None
    """The same picture with the eyes shut."""
    stress: int = 0
    met: bool = True


@dataclass(frozen=True)
class ObjectiveView:
    id: str
    name: str
    description: str | None = None
    achieved: bool = False


@dataclass(frozen=True)
class Death:
    """A meter at one of its bounds. The title, picture and epitaph are its ending card's."""

    meter: str
    meter_name: str
    side: Side
    card: str | None = None
    name: str | None = None
    image: str | None = None
    description: str | None = None
    seen: bool = True


@dataclass(frozen=True)
class Ending:
    """How a reign ended."""

    number: int
    """1 for the reading's first."""
    length: int
    unit: str
    death: Death | None
    """None if the deck ran out."""


@dataclass(frozen=True)
class Chronicle:
    """All of a reading's reigns. What is still to be found is listed too, and marked so."""

    objectives: tuple[ObjectiveView, ...]
    deaths: tuple[Death, ...]
    characters: tuple[Speaker, ...]
    cards_found: int
    cards_total: int
    longest: tuple[Ending, ...]
    """At most four, the longest first."""
    reigns: int
    """How many have ended."""
