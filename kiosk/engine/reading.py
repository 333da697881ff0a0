"""One reading of one story."""

from collections import deque
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any, Self

from kiosk.diagnostics import Diagnostic
from kiosk.engine import commands, saves
from kiosk.engine.bindings import NO_BINDINGS, Bindings
from kiosk.engine.explanation import Explanation
from kiosk.engine.group.model import Seat
from kiosk.engine.handlers.dispatcher import Dispatcher
from kiosk.engine.handlers.explain import InputTrace
from kiosk.engine.handlers.stepper import DeclinedError, Stepper
from kiosk.engine.instructions import HANDLERS
from kiosk.engine.overrides import NO_OVERRIDES, Overrides
from kiosk.engine.presenters import places as place_views
from kiosk.engine.presenters import swipe, waiting
from kiosk.engine.presenters.group import with_group
from kiosk.engine.presenters.story import (
    has_collection,
    listening_for,
    open_links,
    present_card,
    present_collection,
    present_decks,
    present_to_visitor,
    usable_kinds,
)
from kiosk.engine.presenters.waiting import PossibleCommand, WaitingFor
from kiosk.engine.presenters.whole import present
from kiosk.engine.previews import Previews
from kiosk.engine.saves.writer import StateWriter
from kiosk.engine.state.model import CallFrame, ReadingState, frames_on
from kiosk.engine.state.sensors import SensorState
from kiosk.engine.state.step_log import StepLog, StepResult, StoryPosition, position_of
from kiosk.engine.state.zone_cache import ZoneCache
from kiosk.engine.translation import translate_blocks, translate_state
from kiosk.engine.values.geometry import Shape
from kiosk.engine.values.types import Value, from_json
from kiosk.engine.view import (
    Block,
    CardView,
    Chronicle,
    CollectionSection,
    DeckView,
    LinkView,
    MapExtent,
    PlaceView,
    Result,
    Trail,
    View,
)
from kiosk.engine.vm import places
from kiosk.engine.vm.machine import Budget, Machine
from kiosk.rea.diagnostics import Reporter
from kiosk.rea.expressions import Expression
from kiosk.rea.input_kinds import SUPPLIED
from kiosk.rea.program import Program
from kiosk.rea.syntax.lexical import identifier
from kiosk.worlds.rng import Rng


class Reading:
    """One play-through of a story. The same story, seed and commands give the same views."""

    def __init__(
        self,
        program: Program,
        snapshot: saves.Snapshot,
        now: datetime,
        bindings: Bindings = NO_BINDINGS,
        overrides: Overrides = NO_OVERRIDES,
        seat: Seat | None = None,
    ) -> None:
        self._machine = Machine(program, snapshot.state, snapshot.sensors, HANDLERS)
        self._machine.bind(bindings)
        self._machine.overrides = overrides
        if program.passages and snapshot.language not in (None, program.about.language):
            translated = partial(translate_state, self._machine)
            self._machine.state = translated(snapshot.state)
            snapshot.history = list(map(translated, snapshot.history))
        self._view: View | None = None
        self._previews, self._writer = Previews(self._machine), StateWriter()
        self._stepper = Stepper(self._machine, snapshot.step, snapshot.history)
        for position in snapshot.lost:
            self._machine.reporter.add("flow/save-position-lost", position)
        places.redraw_zones(self._machine)
        self._dispatcher = Dispatcher(self._stepper)
        self._result = self._dispatcher.open(now, seat)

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
        state, sensors = ReadingState(frames, Rng(seed)), SensorState(now, kinds=kinds)
        for path, value in program.presets.items():
            state.variables.set(path, from_json(value))
        snapshot = saves.Snapshot(state, sensors, step)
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
        """Resumes a save. Raises `SaveError` if it is damaged, or is of another story."""
        snapshot = saves.load(program, save)
        snapshot.sensors.kinds = kinds
        if not (snapshot.state.fenced or snapshot.state.frames[-1].aside):
            snapshot.state.frames += reversed(frames_on(program, "story_resume", aside=True))
        return cls(program, snapshot, now or snapshot.sensors.now, bindings, overrides, seat)

    def in_language_of(self, program: Program, seat: Seat | None = None) -> Self:
        """This reading on the same page, in another of its story's languages."""
        machine, snapshot = self._machine, saves.load(program, self.save())
        snapshot.sensors = machine.copy().sensors
        now, listening_since = machine.sensors.now, machine.sensors.listening_since
        reading = type(self)(program, snapshot, now, machine.bindings, machine.overrides, seat)
        snapshot.sensors.listening_since = listening_since
        return reading

    def translated(self, blocks: tuple[Block, ...]) -> tuple[Block, ...]:
        """Blocks that were printed in any of the story's languages, in this reading's."""
        return translate_blocks(self._with_fresh_budget(), blocks)

    def save(self) -> dict[str, Any]:
        """Gives the reading as plain JSON data."""
        return self.written_save().as_data()

    def written_save(self) -> saves.WrittenSave:
        """Gives the same as JSON text, which is cheap enough for every step of a long reading."""
        machine, stepper = self._machine, self._stepper
        snapshot = saves.Snapshot(machine.state, machine.sensors, stepper.step, [*stepper.history])
        return saves.write(machine.program, snapshot, self._writer)

    @property
    def view(self) -> View:
        """The latest view, which is built when it is first asked for."""
        if self._view is None:
            machine = self._with_fresh_budget()
            previews, can_undo = self._previews.at(self.step), self._stepper.offers_undo
            view = present(machine, self.step, self._result, previews, can_undo=can_undo)
            held = self._dispatcher.transaction
            self._view = with_group(
                view, machine, self._result, held.request, is_held=held.is_holding
            )
        return self._view

    @property
    def step(self) -> int:
        return self._stepper.step

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """What the author should know of this reading so far."""
        return self._machine.reporter.diagnostics

    @property
    def kinds(self) -> frozenset[str]:
        """The kinds of device that the host is taken to have."""
        return self._machine.sensors.kinds

    @property
    def usable_kinds(self) -> frozenset[str]:
        """The kinds of device that the story still has a use for."""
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
        """The bindings in force: those whose cards this story has."""
        return self._machine.bindings

    def bind(self, bindings: Bindings) -> None:
        """Replaces the bindings. The story does not move until the next command."""
        self._machine.bind(bindings)
        self._result, self._view = StepResult(), None

    def override(self, overrides: Overrides) -> None:
        """Replaces the overrides. The story does not move until the next command."""
        self._machine.overrides, self._machine.zone_cache = overrides, ZoneCache()

    def explain(self, signal: commands.Input) -> Explanation:
        """Says what an input would do now, and why, without changing anything."""
        return InputTrace(self._machine, signal).explanation

    def dropped(self, kind: str) -> InputTrace:
        """Traces an input that the fence stopped before its value could get here."""
        return InputTrace(self._machine, commands.Input(kind), is_dropped=True)

    def report_inputs(self, listener: Callable[[InputTrace], None]) -> None:
        """Shows a listener each input from now on, with typed codes and entered places."""
        self._stepper.on_input = lambda signal: listener(InputTrace(self._machine, signal))

    def card(self, card_id: str) -> CardView | None:
        return present_card(self._with_fresh_budget(), identifier(card_id))

    def found(self, card_id: str) -> tuple[Block, ...] | None:
        """Gives what a card printed when it was found, or None if it has not been."""
        blocks = self._machine.state.found.get(identifier(card_id))
        return self.translated(blocks) if blocks and self._machine.program.passages else blocks

    def stop_name(self, place: str) -> str:
        """Gives the name by which visitors know a place."""
        return place_views.stop_name(self._with_fresh_budget(), place)

    def card_for_visitor(self, card_id: str) -> CardView | None:
        """As `card`, but one with no name is not called by its id."""
        return present_to_visitor(self._with_fresh_budget(), identifier(card_id))

    @property
    def has_collection(self) -> bool:
        return has_collection(self._machine.program)

    def collection(self) -> tuple[CollectionSection, ...]:
        return present_collection(self._with_fresh_budget())

    def chronicle(self) -> Chronicle:
        return swipe.chronicle(self._with_fresh_budget())

    def trail(self) -> Trail | None:
        """Gives the map and the next waypoint, or None if the story has no places and no map."""
        return place_views.trail(self._with_fresh_budget())

    def areas(self) -> dict[str, Shape | None]:
        """Gives the area of each zone and waypoint, or None for one that is not known yet."""
        return place_views.areas(self._with_fresh_budget())

    def places(self) -> tuple[PlaceView, ...]:
        """The story's zones and waypoints as written, then the places that staff have bound."""
        return place_views.places(self._with_fresh_budget())

    def maps(self) -> tuple[MapExtent, ...]:
        return place_views.maps(self._with_fresh_budget())

    def waiting_for(self) -> WaitingFor:
        return waiting.waiting_for(self._machine)

    def possible_commands(self) -> list[PossibleCommand]:
        """Commands that the story is stopped for, made up where they need a value."""
        return list(waiting.possible_commands(self._with_fresh_budget()))

    def apply(self, command: commands.Command) -> View:
        self.apply_without_view(command)
        return self.view

    def apply_without_view(self, command: commands.Command) -> Result:
        """Applies a command, and leaves the view unbuilt until it is asked for."""
        self._machine.budget, self._machine.step_log = Budget(), StepLog()
        try:
            if command.at is not None and command.at != self.step:
                raise DeclinedError("the story has moved on")
            self._result = self._dispatcher.apply(command)
        except DeclinedError as declined:
            self._result = StepResult(
                declined.result, declined.reason, found_again=declined.found_again
            )
        self._view = None
        return self._result.result

    # For authors' tools, which see more than a visitor does

    @property
    def state(self) -> ReadingState:
        """The present state, to be read or copied but not changed."""
        return self._machine.state

    def rewind(self, state: ReadingState) -> None:
        """Goes back to a copy of an earlier `state`. The clock and the step stay as they are."""
        self._machine.state, self._result, self._view = state.copy(), StepResult(), None

    def forgo_undo(self) -> None:
        """Keeps no earlier states from now on, which spares each step a copy."""
        self._stepper.history = deque(maxlen=0)

    def links(self) -> tuple[LinkView, ...]:
        """This and the next two give one part of the `view`, without building the rest."""
        return open_links(self._machine)

    def listening_for(self) -> frozenset[str]:
        return listening_for(self._machine)

    def decks(self) -> dict[str, DeckView]:
        return present_decks(self._with_fresh_budget())

    def evaluate(self, expression: Expression) -> Value:
        """Works out one of the story's expressions, with no effect and no diagnostic."""
        machine = self._with_fresh_budget()
        reporter, machine.reporter = machine.reporter, Reporter()
        with machine.trial():
            value = machine.evaluate(expression)
        machine.reporter = reporter
        return value

    def _with_fresh_budget(self) -> Machine:
        """Gives the machine a new budget, so that a question does not pay for what ran before."""
        self._machine.budget = Budget()
        return self._machine
