"""What a command did: what it passed through, and what it adds to the view."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from operator import add, attrgetter
from typing import Any, Literal, NamedTuple

from kiosk.engine.commands import Command
from kiosk.engine.state.model import ReadingState
from kiosk.engine.view import Block, CardView, Ending, ObjectiveView, Result, View
from kiosk.rea.instructions import Anchor


class Triggered(NamedTuple):
    """A card that an input woke, or an action whose choice it took."""

    kind: str
    card: str


Stage = Literal["begun", "won", "lost", "gave up"]


class GameEvent(NamedTuple):
    """The beginning or the end of a game of the world with this key."""

    world: str
    stage: Stage


@dataclass(slots=True)
class StepLog:
    """What one command passed through, in order."""

    cards: list[str] = field(default_factory=list)
    """Those that began to play."""
    anchors: list[Anchor] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)
    """The paths of those that the story entered."""
    triggered: list[Triggered] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    """The waypoints reached, and the zones and bound places whose entry the story was told of."""
    achieved: list[str] = field(default_factory=list)
    """The ids of objectives."""
    reigns: list[Ending] = field(default_factory=list)
    """Those that ended."""
    games: list[GameEvent] = field(default_factory=list)
    answers: list[tuple[int, int]] = field(default_factory=list)
    """To counted questions: each one's place in the program, and its answer's place in it."""

    def __add__(self, later: "StepLog") -> "StepLog":
        return StepLog(*map(add, _LISTS(self), _LISTS(later)))


_LISTS = attrgetter(*(each.name for each in fields(StepLog)))


class StepResult(NamedTuple):
    """What one command adds to the view. `View` and `GroupView` describe the fields."""

    result: Result = "ok"
    reason: str | None = None
    blocks: tuple[Block, ...] = ()
    card: CardView | None = None
    found_again: str | None = None
    just_achieved: tuple[ObjectiveView, ...] = ()
    just_ended: Ending | None = None
    vibration: tuple[int, ...] = ()
    stopped: tuple[str, ...] = ()
    too_late: bool = False
    decided: str | None = None

    def then(self, later: "StepResult") -> "StepResult":
        """Joins the tuples of two results, and takes the latest of each other field that is set."""
        pairs: Iterable[tuple[Any, Any]] = zip(self, later, strict=True)
        joined: list[Any] = [a + b if isinstance(a, tuple) else b or a for a, b in pairs]
        return StepResult(*joined)


@dataclass(frozen=True)
class StoryPosition:
    """Where the story has got to, by names that staff can read."""

    part: str
    anchor: str | None
    """The last anchor or heading above where the story itself has got to."""
    card: str | None
    """The card that is playing on top of it."""


def position_of(state: ReadingState) -> StoryPosition:
    story = state.frames[0]
    above = (anchor for anchor in story.routine.anchors.values() if anchor.index < story.index)
    anchor = max(above, key=lambda anchor: anchor.index, default=None)
    return StoryPosition(
        story.routine.position.file.path,
        anchor.names[0] if anchor else None,
        next((frame.card for frame in reversed(state.frames) if frame.card and frame.index), None),
    )


@dataclass(frozen=True)
class StepEvent:
    """A command that somebody gave, or that moved the story."""

    command: Command
    view: View
    before: View
    step_log: StepLog
    """That of a visit's first event begins with the story's opening."""
    position: StoryPosition
    at: float
    """On the bus's clock."""
