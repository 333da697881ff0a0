"""Everything that a reader, or a device, can ask of a reading."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kiosk.engine.group.model import Group, Seat
    from kiosk.worlds.actions import Action


@dataclass(frozen=True)
class Command:
    """The base of all commands. By itself it does nothing, and asks only for a view."""

    _: KW_ONLY
    at: int | None = None
    """The `step` of the view that this answers. If the story has moved on, it is refused."""


@dataclass(frozen=True)
class Choose(Command):
    """Take a visible choice, by label or index."""

    choice: str | int


@dataclass(frozen=True)
class Pick(Command):
    """Take cards from the hand, to be played in this order."""

    cards: tuple[str, ...]


@dataclass(frozen=True)
class PlayFromBag(Command):
    """Play a card that is in the Bag, as an interruption."""

    card: str


@dataclass(frozen=True)
class Input(Command):
    """Something that a device noticed: a scan, a tag, a shake, a phrase."""

    kind: str
    value: str = ""
    behind_fence: bool = False
    """Captured while the fence was closed, whatever the fence is doing now."""
    details: Mapping[str, str | float] = field(default_factory=dict)
    """More to read under `event.`, such as `uid` or `intensity`."""


@dataclass(frozen=True)
class Measure(Command):
    """A sensor's latest values, by their paths under `context.`, such as `tilt.x`."""

    values: Mapping[str, float]


@dataclass(frozen=True)
class Equip(Command):
    """The kinds of device that the host now has in working order."""

    kinds: frozenset[str]


@dataclass(frozen=True)
class Locate(Command):
    """A position that has passed the GPS filter. `accuracy` is in metres."""

    latitude: float
    longitude: float
    accuracy: float | None = None


@dataclass(frozen=True)
class Follow(Command):
    """Follow one of the view's links, by label or index; or one of the card named by `on`."""

    link: str | int
    on: str | None = None


@dataclass(frozen=True)
class Answer(Command):
    """Answer the story's question, or describe a choice in words."""

    text: str


@dataclass(frozen=True)
class Advance(Command):
    """Let seconds pass. `now` sets the clock on the wall, for a host whose clock may jump."""

    seconds: float
    now: datetime | None = None


@dataclass(frozen=True)
class Undo(Command):
    """Go back to before the last choice, pick, woken card or arrival."""


@dataclass(frozen=True)
class Look(Command):
    """Look at a card. It changes nothing."""

    card: str


@dataclass(frozen=True)
class TypeCode(Command):
    """A label's short code, or its whole value, typed in place of scanning or tapping it."""

    code: str


@dataclass(frozen=True)
class Arrive(Command):
    """The reader's word that they are at a waypoint or in a zone."""

    place: str


@dataclass(frozen=True)
class Act(Command):
    """Take an action in the game that is being played."""

    action: "Action"


@dataclass(frozen=True)
class GiveUp(Command):
    """Leave a game that has no result yet. It counts as not won."""


@dataclass(frozen=True)
class GoOn(Command):
    """Leave the result of a game."""


@dataclass(frozen=True)
class SkipGame(Command):
    """For authors and their tools: go on as if the game had been won, or lost."""

    won: bool


@dataclass(frozen=True)
class GroupCommand(Command):
    """A command about the reader's group. A recorded walk is replayed alone, and has none."""


@dataclass(frozen=True)
class Join(GroupCommand):
    """Read on in a group. A reader who was in it before gets back what it has kept for them."""

    seat: "Seat"


@dataclass(frozen=True)
class Sync(GroupCommand):
    """The group as it is stored, which is also the answer to a request. Never an older one."""

    group: "Group"


@dataclass(frozen=True)
class GoAlone(GroupCommand):
    """Stop waiting for the group. What happens meanwhile is told to it after the next `Sync`."""


@dataclass(frozen=True)
class LeaveGroup(GroupCommand):
    """Read on alone for good."""
