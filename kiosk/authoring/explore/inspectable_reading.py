"""A reading that lets an explorer see what a visitor cannot: hidden options, and what waits."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from kiosk.engine import Reading
from kiosk.engine.commands import Choose
from kiosk.engine.protocol import read_command
from kiosk.engine.state.model import (
    CallFrame,
    ChoiceOption,
    Ended,
    Playing,
    ReadingState,
    Reign,
)
from kiosk.engine.state.step_log import StepLog
from kiosk.engine.view import View
from kiosk.rea.instructions import (
    Anchor,
    Ask,
    AwaitChoice,
    AwaitOutcome,
    LayOut,
    Offer,
    PlayWorld,
    Routine,
)
from kiosk.rea.program import Program
from kiosk.rea.source import Position
from kiosk.worlds.rng import Rng

Step = dict[str, Any]
"""A command as `wayside play --json` reads it, so that an author can take the same steps."""

Stop = tuple[Routine, int]
"""A place where a story pauses."""

_FIRST_DAY = datetime(2026, 1, 1, tzinfo=UTC)
_MINUTES_IN_A_YEAR = 365 * 24 * 60


def start_of(seed: int) -> datetime:
    """Picks when a visit begins: at any hour and season, since a story may ask."""
    return _FIRST_DAY + timedelta(minutes=Rng(seed).between(0, _MINUTES_IN_A_YEAR))


@dataclass
class Coverage:
    """The cards, parts, anchors and choices that any visit has reached."""

    cards: set[str] = field(default_factory=set)
    parts: set[str] = field(default_factory=set)
    anchors: set[Anchor] = field(default_factory=set)
    offers: set[Offer] = field(default_factory=set)


class ReturnPoint(NamedTuple):
    """A moment of a visit, to go back to."""

    state: ReadingState
    steps: list[Step]
    log: StepLog


class InspectableReading:
    """A reading that keeps the steps that it was given, and adds all it passes to a `Coverage`."""

    def __init__(self, program: Program, seed: int, coverage: Coverage) -> None:
        self.engine = Reading.start(program, seed, start_of(seed))
        self.steps: list[Step] = []
        self.has_finished = False
        self.log = StepLog()
        """The cards, objectives, reigns and games of all its steps."""
        self._program, self._coverage = program, coverage
        self._view: View | None = None
        self._note_coverage()

    def apply(self, step: Step) -> None:
        self.engine.apply_without_view(read_command(step))
        self._view = self.engine.story_view()
        if self._view.result != "refused":
            self.steps.append(step)
            self._note_coverage()

    def choose(self, index: int) -> None:
        """Takes a visible choice, more quickly than `apply`, since no view is made."""
        self.engine.apply_without_view(Choose(index))
        self._view = None
        self.steps.append({"choose": index})
        self._note_coverage()

    @property
    def view(self) -> View:
        self._view = self._view or self.engine.story_view()
        return self._view

    def return_point(self) -> ReturnPoint:
        return ReturnPoint(self.engine.state.copy(), [*self.steps], self.log + StepLog())

    def return_to(self, point: ReturnPoint) -> None:
        self.engine.rewind(point.state)
        self.steps, self.log = [*point.steps], point.log + StepLog()
        self.has_finished, self._view = False, None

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
        return sum(not option.offer.hidden for option in self.options)

    @property
    def is_at_the_end(self) -> bool:
        """Whether the story is at its last line, from which a woken card may yet lead away."""
        return isinstance(self._frame.pause, Ended)

    @property
    def is_at_a_result(self) -> bool:
        pause = self._frame.pause
        return isinstance(pause, Playing) and pause.game.over

    @property
    def options(self) -> tuple[ChoiceOption, ...]:
        return self._frame.pending

    @property
    def stop(self) -> Stop:
        return _stop(self._frame)

    @property
    def story_stop(self) -> Stop:
        """Where the story waits, under any interruption."""
        return _stop(next(each for each in reversed(self.engine.state.frames) if not each.aside))

    @property
    def source_position(self) -> Position:
        """The line that the story is waiting at."""
        frame = self._frame
        match frame.waiting_at:
            case AwaitChoice() | Ask() | PlayWorld() as instruction:
                return instruction.position
            case AwaitOutcome(extent):
                return extent.position
            case LayOut(dealing):
                return dealing.position
        return frame.routine.position

    @property
    def _frame(self) -> CallFrame:
        return self.engine.state.frames[-1]

    def _note_coverage(self) -> None:
        coverage, step_log, state = self._coverage, self.engine.step_log, self.engine.state
        coverage.cards.update(step_log.cards, state.met)
        coverage.parts.update(step_log.parts, [state.frames[0].routine.position.file.path])
        coverage.anchors.update(step_log.anchors)
        coverage.offers.update(option.offer for option in self.options)
        coverage.cards.update(option.offer.action or "" for option in self.options)
        self.log.cards += step_log.cards
        self.log.achieved += step_log.achieved
        self.log.reigns += step_log.reigns
        self.log.games += step_log.games
        self.has_finished |= self.is_at_the_end


def _stop(frame: CallFrame) -> Stop:
    return frame.routine, frame.index
