"""What a reading shows of its group."""

from dataclasses import dataclass
from typing import Literal

from kiosk.engine.group.deeds import Request

TOO_LATE = "Someone else was a moment quicker and took that card."

Awaited = Literal["server", "readers", "votes"]


@dataclass
class Outcome:
    """How one command fared against the other readers."""

    too_late: bool = False
    decided: str | None = None


@dataclass(frozen=True)
class ReaderView:
    id: str
    name: str
    role: str | None
    """The role's name, for people to read."""
    is_me: bool
    is_awaited: bool
    """They have yet to come to the wait, or to vote."""


@dataclass(frozen=True)
class MessageView:
    number: int
    sender: str
    """Their name."""
    paragraphs: tuple[str, ...]
    is_whisper: bool


@dataclass(frozen=True)
class GroupView:
    readers: tuple[ReaderView, ...]
    """Those who are present, in the order of joining."""
    request: Request | None = None
    """For the station to put to the group. It stays until a `Sync` shows what came of it."""
    waiting_for: Awaited | None = None
    """While this is set, `GoAlone` is a way on."""
    arrived: int = 0
    needed: int = 0
    """How many are at the wait or have voted, and how many it takes."""
    voting: bool = False
    """The choices are the options of a vote or a race. Its time is the view's `countdown`."""
    apart: bool = False
    """Going on alone, until the next `Sync`."""
    messages: tuple[MessageView, ...] = ()
    """The latest from other readers. Each is also in `blocks` once, and never on the page."""
    too_late: bool = False
    """A pick has just lost its race. `TOO_LATE` is in `blocks`, and not on the page."""
    decided: str | None = None
    """The label of the option that has just won a vote or a race."""
