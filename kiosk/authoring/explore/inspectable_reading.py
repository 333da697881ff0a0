"""A reading that lets an explorer see what a visitor cannot: hidden options, and what waits."""

import math
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from kiosk.engine import Reading
from kiosk.engine.protocol import read_command
from kiosk.engine.state.model import (
    Ended,
    ReadingState,
    Reign,
)
from kiosk.engine.state.step_log import StepLog
from kiosk.rea.expressions import Expression
from kiosk.rea.instructions import (
    Anchor,
    Ask,
    AwaitChoice,
    AwaitOutcome,
    LayOut,
    Offer,
    PlayWorld,
)
from kiosk.rea.program import Program
from kiosk.rea.source import Position
from kiosk.worlds.rng import Rng

Step = dict[str, Any]
"""A command as `wayside play --json` reads it, so that an author can take the same steps."""

Stop = tuple[str, int]
"""A place where a story pauses: the name of a routine, and an index in its code."""

_FIRST_DAY = datetime(2026, 1, 1, tzinfo=UTC)
_MINUTES_IN_A_YEAR = 365 * 24 * 60


def start_of(seed: int) -> datetime:
    """Picks when a visit begins: at any hour and season, since a story may ask."""
    return _FIRST_DAY + timedelta(minutes=Rng(seed).between(0, _MINUTES_IN_A_YEAR))


class OutOfTimeError(Exception):
    """Raised for a step that is asked for after the deadline."""


@dataclass
class Coverage:
    """The cards, parts, anchors and choices that visits have reached.

    An anchor or a choice is known by its `id`, which is the same in a forked process.
    """

    cards: set[str] = field(default_factory=set)
    parts: set[str] = field(default_factory=set)
    instructions: set[int] = field(default_factory=set)

    def has(self, instruction: Anchor | Offer) -> bool:
        return id(instruction) in self.instructions

    def update(self, other: "Coverage") -> None:
        self.cards |= other.cards
        self.parts |= other.parts
        self.instructions |= other.instructions


class ReturnPoint(NamedTuple):
    """A moment of a visit, to go back to."""

    state: ReadingState
    steps: list[Step]
    log: StepLog


class InspectableReading:
    """A reading that keeps the steps that it was given, and adds all it passes to a `Coverage`.

    It builds no views, which would take a quarter of its time. `deadline` is on `time.monotonic`.
    """

    def __init__(
        self, program: Program, seed: int, coverage: Coverage, deadline: float = math.inf
    ) -> None:
        self.engine = Reading.start(program, seed, start_of(seed))
        self.engine.forgo_undo()
        self.steps: list[Step] = []
        self.has_finished = False
        self.log = StepLog()
        """The cards, objectives, reigns and games of all its steps."""
        self._program, self._coverage, self._deadline = program, coverage, deadline
        self._has_live_decks = any(
            isinstance(piece, Expression)
            for deck in program.decks.values()
            for piece in (*deck.name, *deck.back, *deck.description)
        )
        self._note_pause()
        self._note_step()

    def apply(self, step: Step) -> bool:
        """Says whether the story took the step. If not, it offers the same as it did before."""
        if time.monotonic() > self._deadline:
            raise OutOfTimeError
        result = self.engine.apply_without_view(read_command(step))
        if result != "refused":
            self.steps.append(step)
        if result == "ok":
            self._note_pause()
            self._note_step()
        return result == "ok"

    def return_point(self) -> ReturnPoint:
        return ReturnPoint(self.engine.state.copy(), [*self.steps], self.log + StepLog())

    def return_to(self, point: ReturnPoint) -> None:
        self.engine.rewind(point.state)
        self.steps, self.log = [*point.steps], point.log + StepLog()
        self.has_finished = False
        self._note_pause()

    @property
    def reign(self) -> Reign | None:
        return self.engine.state.reign

    def has_gone_round(self) -> bool:
        return len(self.log.reigns) > 1 or (
            self._program.is_only_worlds and len(self.log.games) > 2
        )

    @property
    def answers(self) -> int:
        """How many choices a visitor sees."""
        return len(self.frame.choices)

    @property
    def is_at_the_end(self) -> bool:
        """Whether the story is at its last line, from which a woken card may yet lead away."""
        return isinstance(self.frame.pause, Ended)

    @property
    def source_position(self) -> Position:
        """The line that the story is waiting at."""
        frame = self.frame
        match frame.waiting_at:
            case AwaitChoice() | Ask() | PlayWorld() as instruction:
                return instruction.position
            case AwaitOutcome(extent):
                return extent.position
            case LayOut(dealing):
                return dealing.position
        return frame.routine.position

    def _note_pause(self) -> None:
        frames = self.engine.state.frames
        self.frame = beneath = frames[-1]
        if beneath.aside:
            beneath = next(each for each in reversed(frames) if not each.aside)
        self.stop: Stop = self.frame.routine.name, self.frame.index
        self.story_stop: Stop = beneath.routine.name, beneath.index
        """Where the story waits, under any interruption."""

    def _note_step(self) -> None:
        coverage, step_log, state = self._coverage, self.engine.step_log, self.engine.state
        coverage.cards.update(step_log.cards, state.met)
        coverage.parts.update(step_log.parts)
        coverage.instructions.update(map(id, step_log.anchors))
        for option in self.frame.pending:
            coverage.instructions.add(id(option.offer))
            if option.offer.action:
                coverage.cards.add(option.offer.action)
        self.log.cards += step_log.cards
        self.log.achieved += step_log.achieved
        self.log.reigns += step_log.reigns
        self.log.games += step_log.games
        self.has_finished |= self.is_at_the_end
        if self._has_live_decks:
            self.engine.decks()  # A mistake in a deck's placeholder shows only when it is filled.
