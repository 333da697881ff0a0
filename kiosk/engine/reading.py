"""One reading of one story."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, Self

from kiosk.diagnostics import Diagnostic
from kiosk.engine import commands, saves
from kiosk.engine.bindings import NO_BINDINGS, Bindings
from kiosk.engine.explanation import Explanation
from kiosk.engine.group.model import Seat
from kiosk.engine.handlers import worlds
from kiosk.engine.handlers.dispatcher import Dispatcher
from kiosk.engine.handlers.explain import InputTrace
from kiosk.engine.handlers.stepper import DeclinedError, Stepper
from kiosk.engine.instructions import HANDLERS
from kiosk.engine.overrides import NO_OVERRIDES, Overrides
from kiosk.engine.presenters import places as surveyor
from kiosk.engine.presenters import swipe, waiting
from kiosk.engine.presenters.group import with_group
from kiosk.engine.presenters.story import present, present_card, present_collection, usable_kinds
from kiosk.engine.presenters.waiting import PossibleCommand, WaitingFor
from kiosk.engine.previews import Previews
from kiosk.engine.state.model import CallFrame, ReadingState, frames_on
from kiosk.engine.state.sensors import SensorState
from kiosk.engine.state.step_log import StepLog, StoryPosition, position_of
from kiosk.engine.state.zone_cache import ZoneCache
from kiosk.engine.values.geometry import Shape
from kiosk.engine.values.types import from_json
from kiosk.engine.view import (
    CardView,
    Chronicle,
    CollectionSection,
    MapExtent,
    PlaceView,
    RaceOutcome,
    Trail,
    View,
)
from kiosk.engine.vm import places
from kiosk.engine.vm.budget import Budget
from kiosk.engine.vm.machine import Machine
from kiosk.rea.input_kinds import SUPPLIED
from kiosk.rea.program import Program
from kiosk.rea.syntax.lexical import identifier
from kiosk.worlds.rng import Rng


class Reading:
    """Commands go in and views come out. The same story, seed and commands give the same views."""

    def __init__(
        self,
        program: Program,
        snapshot: saves.Snapshot,
        now: datetime,
        bindings: Bindings = NO_BINDINGS,
        overrides: Overrides = NO_OVERRIDES,
        seat: Seat | None = None,
    ) -> None:
        self._machine = Machine(program, snapshot.state, snapshot.world, HANDLERS)
        self._machine.bindings = bindings.within(program)
        self._machine.overrides = overrides
        self._view: View | None = None
        self._news: dict[str, Any] = {}
        self._previews = Previews(self._machine)
        self._progress = Stepper(self._machine, snapshot.step, snapshot.history)
        for position in snapshot.lost:
            self._machine.reporter.add("flow/save-position-lost", position)
        places.redraw_zones(self._machine)
        self._dispatcher = Dispatcher(self._progress)
        self._announce(**self._dispatcher.open(now, seat))

    @classmethod
    def start(
        cls,
        program: Program,
        seed: int,
        now: datetime,
        *,
        step: int = 0,
        kinds: frozenset[str] = SUPPLIED,
        bindings: Bindings = NO_BINDINGS,
        overrides: Overrides = NO_OVERRIDES,
        seat: Seat | None = None,
    ) -> Self:
        frames = [CallFrame("story", program.entry), *reversed(frames_on(program, "story_start"))]
        state, surroundings = ReadingState(frames, Rng(seed)), SensorState(now, kinds=kinds)
        for path, value in program.presets.items():
            state.variables.set(path, from_json(value))
        snapshot = saves.Snapshot(state, surroundings, step)
        reading = cls(program, snapshot, now, bindings, overrides, seat)
        reading.step_log.parts.insert(0, program.entry.position.file.path)
        return reading

    @classmethod
    def restore(
        cls,
        program: Program,
        save: object,
        now: datetime | None = None,
        *,
        kinds: frozenset[str] = SUPPLIED,
        bindings: Bindings = NO_BINDINGS,
        overrides: Overrides = NO_OVERRIDES,
        seat: Seat | None = None,
    ) -> Self:
        """Raises `SaveError` if the save is damaged, or is of another story."""
        snapshot = saves.load(program, save)
        snapshot.world.kinds = kinds
        if not (snapshot.state.fenced or snapshot.state.frames[-1].aside):
            snapshot.state.frames += reversed(frames_on(program, "story_resume", aside=True))
        return cls(program, snapshot, now or snapshot.world.now, bindings, overrides, seat)

    def save(self) -> dict[str, Any]:
        """Plain JSON data, to be written or restored but not changed."""
        machine, progress = self._machine, self._progress
        snapshot = saves.Snapshot(machine.state, machine.world, progress.step, [*progress.history])
        return saves.dump(machine.program, snapshot)

    @property
    def view(self) -> View:
        """The latest. It is made when it is first asked for."""
        if self._view is None:
            machine = self._with_fresh_budget()
            view = present(
                machine,
                self.step,
                can_undo=self._progress.offers_undo,
                meters=swipe.present_meters(machine),
                previews=self._previews.at(self.step),
                achieved=machine.state.achieved,
                reign=swipe.present_reign(machine),
                game=worlds.present_game(machine),
                worlds=worlds.present_select(machine),
                **self._news,
            )
            held = self._dispatcher.exchange
            self._view = with_group(
                view, machine, self._outcome, held.request, is_held=held.is_holding
            )
        return self._view

    @property
    def step(self) -> int:
        return self._progress.step

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """What the author should know of this reading so far."""
        return self._machine.reporter.diagnostics

    @property
    def kinds(self) -> frozenset[str]:
        """The devices that it takes the host to have."""
        return self._machine.world.kinds

    @property
    def usable_kinds(self) -> frozenset[str]:
        """The devices that are still of use to it."""
        return usable_kinds(self._machine)

    @property
    def step_log(self) -> StepLog:
        """What the latest command passed through, or before any, the opening."""
        return self._machine.step_log

    @property
    def position(self) -> StoryPosition:
        return position_of(self._machine.state)

    @property
    def bindings(self) -> Bindings:
        """Those that are in force: the ones whose cards this story has."""
        return self._machine.bindings

    def bind(self, bindings: Bindings) -> None:
        """Replaces the bindings. The story does not move until the next command."""
        self._machine.bindings = bindings.within(self._machine.program)
        self._machine.beat = ZoneCache()
        self._announce()

    def override(self, overrides: Overrides) -> None:
        """Replaces the overrides. The story does not move until the next command."""
        self._machine.overrides, self._machine.beat = overrides, ZoneCache()

    def explain(self, signal: commands.Input) -> Explanation:
        """What this input would do now, and why. It changes nothing."""
        return InputTrace(self._machine, signal).explanation

    def dropped(self, kind: str) -> InputTrace:
        """For an input that the fence stopped before its value could get here."""
        return InputTrace(self._machine, commands.Input(kind), is_dropped=True)

    def report_inputs(self, listener: Callable[[InputTrace], None]) -> None:
        """From now on. That includes a code that is typed, and a place that is entered."""
        self._progress.witness = lambda signal: listener(InputTrace(self._machine, signal))

    def card(self, card_id: str) -> CardView | None:
        return present_card(self._with_fresh_budget(), identifier(card_id))

    def collection(self) -> tuple[CollectionSection, ...]:
        return present_collection(self._with_fresh_budget())

    def chronicle(self) -> Chronicle:
        return swipe.chronicle(self._with_fresh_budget())

    def trail(self) -> Trail | None:
        """None if the story has no places and no map."""
        return surveyor.trail(self._with_fresh_budget())

    def areas(self) -> dict[str, Shape | None]:
        """Of each of the story's zones and waypoints. None for one that is not known yet."""
        return surveyor.areas(self._with_fresh_budget())

    def places(self) -> tuple[PlaceView, ...]:
        """The story's zones and waypoints as written, then the places that staff have bound."""
        return surveyor.places(self._with_fresh_budget())

    def maps(self) -> tuple[MapExtent, ...]:
        return surveyor.maps(self._with_fresh_budget())

    def waiting_for(self) -> WaitingFor:
        return waiting.waiting_for(self._machine)

    def possible_commands(self) -> list[PossibleCommand]:
        """Commands that the story is stopped for, made up where they need a value."""
        return list(waiting.possible_commands(self._with_fresh_budget()))

    def apply(self, command: commands.Command) -> View:
        self.apply_without_view(command)
        return self.view

    def apply_without_view(self, command: commands.Command) -> None:
        """As `apply`, for a caller that may not look at the view."""
        progress = self._progress
        self._machine.budget, self._machine.step_log = Budget(), StepLog()
        try:
            if command.at is not None and command.at != progress.step:
                raise DeclinedError("the story has moved on")
            news = self._dispatcher.obey(command)
        except DeclinedError as declined:
            news = {"result": declined.result, "reason": declined.reason}
        self._announce(**news)

    def _with_fresh_budget(self) -> Machine:
        """A question may run story code, and must not pay for what ran before it."""
        self._machine.budget = Budget()
        return self._machine

    def _announce(self, *, too_late: bool = False, decided: str | None = None, **news: Any) -> None:
        self._news, self._outcome, self._view = news, RaceOutcome(too_late, decided), None
