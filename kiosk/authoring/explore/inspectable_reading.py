"""A reading that lets an explorer see what a visitor cannot: hidden options, and what waits."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from kiosk.engine import Reading
from kiosk.engine.commands import Choose
from kiosk.engine.presenters.story import present
from kiosk.engine.protocol import read_command
from kiosk.engine.state.model import (
    CallFrame,
    ChoiceOption,
    Choosing,
    Ended,
    Playing,
    ReadingState,
    Reign,
)
from kiosk.engine.state.step_log import StepLog
from kiosk.engine.values.types import Value
from kiosk.engine.view import View
from kiosk.engine.vm.budget import Budget
from kiosk.rea.diagnostics import Reporter
from kiosk.rea.expressions import Expression
from kiosk.rea.instructions import (
    Anchor,
    Ask,
    AwaitChoice,
    AwaitOutcome,
    LayOut,
    Offer,
    PlayWorld,
    Routine,
    StartWait,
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
    """Visits come at every hour and season, since a story may ask."""
    return _FIRST_DAY + timedelta(minutes=Rng(seed).between(0, _MINUTES_IN_A_YEAR))


@dataclass
class Coverage:
    cards: set[str] = field(default_factory=set)
    parts: set[str] = field(default_factory=set)
    anchors: set[Anchor] = field(default_factory=set)
    offers: set[Offer] = field(default_factory=set)


class ReturnPoint(NamedTuple):
    state: ReadingState
    steps: list[Step]
    trodden: StepLog


class InspectableReading(Reading):
    """Adds all that it passes to `coverage`."""

    coverage: Coverage
    steps: list[Step]
    has_finished: bool
    trodden: StepLog
    """The cards, objectives, reigns and games of all its steps."""

    @classmethod
    def set_out(cls, program: Program, seed: int, coverage: Coverage) -> "InspectableReading":
        scout = cls.start(program, seed, start_of(seed))
        scout.coverage, scout.steps, scout.has_finished = coverage, [], False
        scout.trodden = StepLog()
        scout._look_around()
        return scout

    def take(self, step: Step) -> None:
        if self.apply(read_command(step)).result != "refused":
            self.steps.append(step)
            self._look_around()

    def choose(self, index: int) -> None:
        """Quicker than `take`, since no view is made."""
        self.apply_without_view(Choose(index))
        self.steps.append({"choose": index})
        self._look_around()

    @property
    def view(self) -> View:
        """Without what swipe play adds, since previews cost more than all the rest."""
        if self._view is None:
            self._machine.budget = Budget()
            self._view = replace(present(self._machine, self.step, can_undo=False), **self._news)
        return self._view

    def bookmark(self) -> ReturnPoint:
        return ReturnPoint(self._machine.state.copy(), [*self.steps], self.trodden + StepLog())

    def return_to(self, bookmark: ReturnPoint) -> None:
        self._machine.state, self.steps = bookmark.state.copy(), [*bookmark.steps]
        self.trodden, self.has_finished = bookmark.trodden + StepLog(), False
        self._announce()

    @property
    def reign(self) -> Reign | None:
        return self._machine.state.reign

    def has_gone_round(self) -> bool:
        return len(self.trodden.reigns) > 1 or (
            self._machine.program.is_only_worlds and len(self.trodden.games) > 2
        )

    @property
    def answers(self) -> int:
        """How many choices a visitor sees."""
        return sum(not option.offer.hidden for option in self.options)

    @property
    def is_at_the_end(self) -> bool:
        """A card can be woken after the last line, and lead away from it again."""
        return isinstance(self._machine.frame.pause, Ended)

    @property
    def is_at_a_result(self) -> bool:
        pause = self._machine.frame.pause
        return isinstance(pause, Playing) and pause.game.over

    @property
    def options(self) -> tuple[ChoiceOption, ...]:
        pause = self._machine.frame.pause
        return pause.options if isinstance(pause, Choosing) else ()

    @property
    def watches(self) -> list[StartWait]:
        return self._machine.state.watches()

    @property
    def stop(self) -> Stop:
        return _stop(self._machine.frame)

    @property
    def story_stop(self) -> Stop:
        """Where the story waits, under any interruption."""
        return _stop(next(each for each in reversed(self._machine.state.frames) if not each.aside))

    @property
    def source_position(self) -> Position:
        """The line that the story is waiting at."""
        frame = self._machine.frame
        match frame.waiting_at:
            case (
                AwaitChoice(position=position)
                | Ask(position=position)
                | PlayWorld(position=position)
            ):
                return position
            case AwaitOutcome(extent):
                return extent.position
            case LayOut(dealing):
                return dealing.position
        return frame.routine.position

    def has_met(self, card: str) -> bool:
        return card in self._machine.state.met

    def value_of(self, expression: Expression) -> Value:
        """What goes wrong in asking out of turn is no fault of the story's."""
        self._machine.budget = Budget()
        reporter, self._machine.reporter = self._machine.reporter, Reporter()
        with self._machine.trial():
            value = self._machine.evaluate(expression)
        self._machine.reporter = reporter
        return value

    def _look_around(self) -> None:
        coverage, step_log, state = self.coverage, self.step_log, self._machine.state
        coverage.cards.update(step_log.cards, state.met)
        coverage.parts.update(step_log.parts, [state.frames[0].routine.position.file.path])
        coverage.anchors.update(step_log.anchors)
        coverage.offers.update(option.offer for option in self.options)
        coverage.cards.update(option.offer.action or "" for option in self.options)
        self.trodden.cards += step_log.cards
        self.trodden.achieved += step_log.achieved
        self.trodden.reigns += step_log.reigns
        self.trodden.games += step_log.games
        self.has_finished |= self.is_at_the_end


def _stop(frame: CallFrame) -> Stop:
    return frame.routine, frame.index
