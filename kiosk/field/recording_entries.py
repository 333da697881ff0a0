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
class Entry:
    at: float
    """Seconds since the walk began, on the kiosk's steady clock."""


@dataclass(frozen=True)
class Site:
    """What staff have laid over a story."""

    bound: tuple[Binding, ...] = ()
    url_prefix: str = ""
    overrides: dict[str, Override] = field(default_factory=dict)

    @property
    def bindings(self) -> Bindings:
        return Bindings(self.bound, self.url_prefix)


@dataclass(frozen=True)
class Visit(Entry):
    """A reading begins, and the last is over. It resumes `save` if it can, or else starts anew."""

    story: str
    """Its id."""
    language: str
    seed: int
    now: Moment
    kinds: frozenset[str]
    site: Site = Site()
    save: dict[str, Any] | None = None


@dataclass(frozen=True)
class Located(Entry):
    """A raw fix, as the filter got it. Its own `at` is by the receiver's clock."""

    fix: Fix


@dataclass(frozen=True)
class ReceiverStarted(Entry):
    """The filter starts afresh."""


@dataclass(frozen=True)
class Given(Entry):
    """A command that reached the reading. Left out are those that time and raw fixes make."""

    command: Command


@dataclass(frozen=True)
class Dropped(Entry):
    """An input that the fence stopped before its value was known."""

    kind: str


@dataclass(frozen=True)
class Fired(Entry):
    """What happened on the day. A replay works it out again."""

    cards: tuple[str, ...] = ()
    """Those that began to play."""
    triggered: tuple[tuple[str, str], ...] = ()
    """The kind of input, and the card that it woke."""


@dataclass(frozen=True)
class Paused(Entry):
    """Until `Resumed` or a `Visit`, the story's timers stand still and no fix reaches it."""


@dataclass(frozen=True)
class Resumed(Entry):
    site: Site = Site()
    """As it now is: staff may have changed it."""


@dataclass(frozen=True)
class Restarted(Entry):
    """The kiosk was off. The reading is over, as is the filter, and a `Visit` resumes the save."""


@dataclass(frozen=True)
class Note(Entry):
    """Written again with the same `number`, it gives words to the first."""

    number: int
    words: str = ""
    place: tuple[float, float] | None = None
    """Latitude and longitude, if there was a fix."""

    @property
    def title(self) -> str:
        return f"Note {self.number}: {self.words}" if self.words else f"Note {self.number}"


@dataclass(frozen=True)
class Stopped(Entry):
    why: str = ""
    """A sentence, unless the tester stopped it."""
