"""A reading that lets an explorer see what a visitor cannot: hidden options, and what waits."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from kiosk.engine import Reading
from kiosk.engine.budget import Budget
from kiosk.engine.commands import Choose
from kiosk.engine.journey import Journey
from kiosk.engine.language.values import Value
from kiosk.engine.presenter import present
from kiosk.engine.protocol import read_command
from kiosk.engine.state import Choosing, Ended, Frame, Option, Playing, Reign, State
from kiosk.engine.view import View
from kiosk.rea.expressions import Expression
from kiosk.rea.instructions import (
    Anchor,
    Ask,
    AwaitChoice,
    Hold,
    LayOut,
    Offer,
    PlayWorld,
    Routine,
    Watch,
)
from kiosk.rea.program import Program
from kiosk.rea.records import Reporter
from kiosk.rea.source import Position
from kiosk.worlds.chance import Chance

Step = dict[str, Any]
"""A command as `wayside play --json` reads it, so that an author can take the same steps."""

Stop = tuple[Routine, int]
"""A place where a story pauses."""

_FIRST_DAY = datetime(2026, 1, 1, tzinfo=UTC)
_MINUTES_IN_A_YEAR = 365 * 24 * 60


def start_of(seed: int) -> datetime:
    """Visits come at every hour and season, since a story may ask."""
    return _FIRST_DAY + timedelta(minutes=Chance(seed).between(0, _MINUTES_IN_A_YEAR))


@dataclass
class Coverage:
    cards: set[str] = field(default_factory=set)
    parts: set[str] = field(default_factory=set)
    anchors: set[Anchor] = field(default_factory=set)
    offers: set[Offer] = field(default_factory=set)


class Bookmark(NamedTuple):
    state: State
    steps: list[Step]
    trodden: Journey


class Scout(Reading):
    """Adds all that it passes to `coverage`."""

    coverage: Coverage
    steps: list[Step]
    has_finished: bool
    trodden: Journey
    """The cards, objectives, reigns and games of all its steps."""

    @classmethod
    def set_out(cls, program: Program, seed: int, coverage: Coverage) -> "Scout":
        scout = cls.start(program, seed, start_of(seed))
        scout.coverage, scout.steps, scout.has_finished = coverage, [], False
        scout.trodden = Journey()
        scout._look_around()
        return scout

    def take(self, step: Step) -> None:
        if self.apply(read_command(step)).result != "refused":
            self.steps.append(step)
            self._look_around()

    def choose(self, index: int) -> None:
        """Quicker than `take`, since no view is made."""
        self.absorb(Choose(index))
        self.steps.append({"choose": index})
        self._look_around()

    @property
    def view(self) -> View:
        """Without what swipe play adds, since previews cost more than all the rest."""
        if self._view is None:
            self._machine.budget = Budget()
            self._view = replace(present(self._machine, self.step, can_undo=False), **self._news)
        return self._view

    def bookmark(self) -> Bookmark:
        return Bookmark(self._machine.state.copy(), [*self.steps], self.trodden + Journey())

    def return_to(self, bookmark: Bookmark) -> None:
        self._machine.state, self.steps = bookmark.state.copy(), [*bookmark.steps]
        self.trodden, self.has_finished = bookmark.trodden + Journey(), False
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
    def options(self) -> tuple[Option, ...]:
        pause = self._machine.frame.pause
        return pause.options if isinstance(pause, Choosing) else ()

    @property
    def watches(self) -> list[Watch]:
        return self._machine.state.watches()

    @property
    def stop(self) -> Stop:
        return _stop(self._machine.frame)

    @property
    def story_stop(self) -> Stop:
        """Where the story waits, under any interruption."""
        return _stop(next(each for each in reversed(self._machine.state.frames) if not each.aside))

    @property
    def position(self) -> Position:
        """The line that the story is waiting at."""
        frame = self._machine.frame
        match frame.waiting_at:
            case (
                AwaitChoice(position=position)
                | Ask(position=position)
                | PlayWorld(position=position)
            ):
                return position
            case Hold(extent):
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
        coverage, journey, state = self.coverage, self.journey, self._machine.state
        coverage.cards.update(journey.cards, state.met)
        coverage.parts.update(journey.parts, [state.frames[0].routine.position.file.path])
        coverage.anchors.update(journey.anchors)
        coverage.offers.update(option.offer for option in self.options)
        coverage.cards.update(option.offer.action or "" for option in self.options)
        self.trodden.cards += journey.cards
        self.trodden.achieved += journey.achieved
        self.trodden.reigns += journey.reigns
        self.trodden.games += journey.games
        self.has_finished |= self.is_at_the_end


def _stop(frame: Frame) -> Stop:
    return frame.routine, frame.index
