"""What a recorded walk is made of. These names and fields are a stored format."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Any

from pydantic import AfterValidator

from hardware.gps import Fix
from kiosk.engine.bindings import Binding, Bindings
from kiosk.engine.commands import Command
from kiosk.engine.overrides import Override


def _within_calendar(moment: datetime) -> datetime:
    if not 1000 <= moment.year <= 9000:
        raise ValueError("too near the end of the calendar to add a walk's length to")
    return moment


Moment = Annotated[datetime, AfterValidator(_within_calendar)]


@dataclass(frozen=True)
class WalkEntry:
    at: float
    """Seconds since the walk began, on the kiosk's steady clock."""


@dataclass(frozen=True)
class SiteChanges:
    """What staff have laid over a story."""

    bound: tuple[Binding, ...] = ()
    url_prefix: str = ""
    overrides: dict[str, Override] = field(default_factory=dict)

    @property
    def bindings(self) -> Bindings:
        return Bindings(self.bound, self.url_prefix)


@dataclass(frozen=True)
class VisitBegun(WalkEntry):
    """A reading begins, and the last is over. It resumes `save` if it can, or else starts anew."""

    story: str
    """Its id."""
    language: str
    seed: int
    now: Moment
    kinds: frozenset[str]
    site: SiteChanges = SiteChanges()
    save: dict[str, Any] | None = None


@dataclass(frozen=True)
class Located(WalkEntry):
    """A raw fix, as the filter got it. Its own `at` is by the receiver's clock."""

    fix: Fix


@dataclass(frozen=True)
class ReceiverStarted(WalkEntry):
    """The filter starts afresh."""


@dataclass(frozen=True)
class Given(WalkEntry):
    """A command that reached the reading. Left out are those that time and raw fixes make."""

    command: Command


@dataclass(frozen=True)
class Dropped(WalkEntry):
    """An input that the fence stopped before its value was known."""

    kind: str


@dataclass(frozen=True)
class Fired(WalkEntry):
    """The cards that played on the day. A replay works them out again."""

    cards: tuple[str, ...] = ()
    """Those that began to play."""
    triggered: tuple[tuple[str, str], ...] = ()
    """The kind of input, and the card that it woke."""


@dataclass(frozen=True)
class Paused(WalkEntry):
    """The visit paused. Until `Resumed` or a `VisitBegun`, no timer runs and no fix reaches it."""


@dataclass(frozen=True)
class Resumed(WalkEntry):
    site: SiteChanges = SiteChanges()
    """As it now is: staff may have changed it."""


@dataclass(frozen=True)
class Restarted(WalkEntry):
    """The kiosk was off. The reading and the filter end, and a `VisitBegun` resumes the save."""


@dataclass(frozen=True)
class Note(WalkEntry):
    """A tester's note. Written again with the same `number`, it gives words to the first."""

    number: int
    words: str = ""
    place: tuple[float, float] | None = None
    """Latitude and longitude, if there was a fix."""

    @property
    def title(self) -> str:
        return f"Note {self.number}: {self.words}" if self.words else f"Note {self.number}"


@dataclass(frozen=True)
class Stopped(WalkEntry):
    why: str = ""
    """A sentence, unless the tester stopped it."""
