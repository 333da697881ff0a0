"""One reading of one story."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any, Self

from kiosk.engine import (
    actions,
    clock,
    commands,
    games,
    herald,
    places,
    prospect,
    saves,
    surveyor,
    world,
)
from kiosk.engine.atlas import MapSheet, PlaceView, Shelf, Trail
from kiosk.engine.beat import Beat
from kiosk.engine.bindings import NO_BINDINGS, Bindings
from kiosk.engine.budget import Budget
from kiosk.engine.chance import Chance
from kiosk.engine.court import Chronicle
from kiosk.engine.explanation import Explanation
from kiosk.engine.group import mirror
from kiosk.engine.group.exchange import Exchange, News, joined
from kiosk.engine.group.model import Seat
from kiosk.engine.group.presenter import deliver, notice, with_group
from kiosk.engine.group.view import TOO_LATE, Outcome
from kiosk.engine.hearing import Hearing
from kiosk.engine.journey import Journey, Standing, standing_of
from kiosk.engine.language.geography import Shape
from kiosk.engine.language.values import from_json
from kiosk.engine.machine import Machine
from kiosk.engine.overrides import NO_OVERRIDES, Overrides
from kiosk.engine.presenter import present, present_card, usable_kinds
from kiosk.engine.previews import Previews
from kiosk.engine.progress import DeclinedError, Progress
from kiosk.engine.prospect import Prospect, Way
from kiosk.engine.state import Frame, State, frames_on
from kiosk.engine.steps import STEPS
from kiosk.engine.surroundings import Surroundings
from kiosk.engine.view import Block, CardView, View
from kiosk.rea.program import Program
from kiosk.rea.records import Record
from kiosk.rea.sensors import SUPPLIED
from kiosk.rea.syntax.lexical import identifier


def _look(progress: Progress, command: commands.Look) -> CardView:
    if not (card := present_card(progress.machine, identifier(command.card))):
        raise DeclinedError("there is no such card")
    return card


def _equip(progress: Progress, command: commands.Equip) -> None:
    progress.machine.world.kinds = command.kinds


_HANDLERS: Mapping[type, Callable[[Progress, Any], CardView | None]] = {
    commands.Command: lambda _, __: None,
    commands.Choose: actions.choose,
    commands.Pick: actions.pick,
    commands.PlayFromBag: actions.play_from_bag,
    commands.Follow: actions.follow,
    commands.Answer: actions.answer,
    commands.Act: games.act,
    commands.GiveUp: games.give_up,
    commands.GoOn: games.go_on,
    commands.SkipGame: games.skip,
    commands.Undo: lambda progress, _: progress.undo(),
    commands.Look: _look,
    commands.Input: world.hear,
    commands.TypeCode: world.type_code,
    commands.Arrive: world.arrive,
    commands.Locate: world.locate,
    commands.Measure: lambda progress, command: progress.machine.world.measure(command.values),
    commands.Equip: _equip,
    commands.Advance: clock.advance,
}
_LEAVE_THE_STORY_ALONE = (commands.Look, commands.Locate, commands.Measure, commands.Equip)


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
        self._machine = Machine(program, snapshot.state, snapshot.world, STEPS)
        self._machine.bindings = bindings.within(program)
        self._machine.overrides = overrides
        self._view: View | None = None
        self._news: dict[str, Any] = {}
        self._previews = Previews(self._machine)
        self._progress = Progress(self._machine, snapshot.step, snapshot.history)
        for position in snapshot.lost:
            self._machine.reporter.add("flow/save-position-lost", position)
        places.redraw_zones(self._machine)
        self._exchange = Exchange(self._progress)
        if seat:
            mirror.join(self._machine, seat)
        self._announce(**self._exchange.attempt(lambda: self._open(now)))

    def _open(self, now: datetime) -> News:
        surroundings = self._machine.world
        self._progress.run()
        # While the story was shut its timers stood still, but its waits went on.
        away = now.timestamp() - surroundings.now.timestamp()
        surroundings.listening_since = surroundings.elapsed + max(0, away)
        if away > 0:
            clock.let_pass(self._progress, away, timers_run=False)
        surroundings.set_clock(now)
        world.catch_up(self._progress)
        self._progress.finish()
        return self._tidings(self._machine.state.page)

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
        frames = [Frame("story", program.entry), *reversed(frames_on(program, "story_start"))]
        state, surroundings = State(frames, Chance(seed)), Surroundings(now, kinds=kinds)
        for path, value in program.presets.items():
            state.variables.set(path, from_json(value))
        snapshot = saves.Snapshot(state, surroundings, step)
        reading = cls(program, snapshot, now, bindings, overrides, seat)
        reading.journey.parts.insert(0, program.entry.position.file.path)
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
            self._machine.budget = Budget()
            view = present(self._machine, self.step, can_undo=bool(self._progress.history))
            view = replace(
                view,
                meters=herald.present_meters(self._machine),
                previews=self._previews.at(self.step),
                achieved=self._machine.state.achieved,
                reign=herald.present_reign(self._machine),
                game=games.present_game(self._machine),
                worlds=games.present_select(self._machine),
                **self._news,
            )
            self._view = with_group(view, self._machine, self._exchange, self._outcome)
        return self._view

    @property
    def step(self) -> int:
        return self._progress.step

    @property
    def records(self) -> list[Record]:
        """What the author should know of this reading so far."""
        return self._machine.reporter.records

    @property
    def kinds(self) -> frozenset[str]:
        """The devices that it takes the host to have."""
        return self._machine.world.kinds

    @property
    def usable_kinds(self) -> frozenset[str]:
        """The devices that are still of use to it."""
        return usable_kinds(self._machine)

    @property
    def journey(self) -> Journey:
        """What the latest command passed through, or before any, the opening."""
        return self._machine.journey

    @property
    def standing(self) -> Standing:
        return standing_of(self._machine.state)

    @property
    def bindings(self) -> Bindings:
        """Those that are in force: the ones whose cards this story has."""
        return self._machine.bindings

    def bind(self, bindings: Bindings) -> None:
        """Replaces the bindings. The story does not move until the next command."""
        self._machine.bindings = bindings.within(self._machine.program)
        self._machine.beat = Beat()
        self._announce()

    @property
    def overrides(self) -> Overrides:
        return self._machine.overrides

    def override(self, overrides: Overrides) -> None:
        """Replaces the overrides. The story does not move until the next command."""
        self._machine.overrides, self._machine.beat = overrides, Beat()

    def explain(self, signal: commands.Input) -> Explanation:
        """What this input would do now, and why. It changes nothing."""
        return Hearing(self._machine, signal).explanation

    def dropped(self, kind: str) -> Hearing:
        """For an input that the fence stopped before its value could get here."""
        return Hearing(self._machine, commands.Input(kind), is_dropped=True)

    def report_inputs(self, listener: Callable[[Hearing], None]) -> None:
        """From now on. That includes a code that is typed, and a place that is entered."""
        self._progress.witness = lambda signal: listener(Hearing(self._machine, signal))

    def card(self, card_id: str) -> CardView | None:
        self._machine.budget = Budget()
        return present_card(self._machine, identifier(card_id))

    def collection(self) -> tuple[Shelf, ...]:
        self._machine.budget = Budget()
        return surveyor.collection(self._machine)

    def chronicle(self) -> Chronicle:
        self._machine.budget = Budget()
        return herald.chronicle(self._machine)

    def trail(self) -> Trail | None:
        """None if the story has no places and no map."""
        self._machine.budget = Budget()
        return surveyor.trail(self._machine)

    def areas(self) -> dict[str, Shape | None]:
        """Of each of the story's zones and waypoints. None for one that is not known yet."""
        self._machine.budget = Budget()
        return surveyor.areas(self._machine)

    def places(self) -> tuple[PlaceView, ...]:
        """The story's zones and waypoints as written, then the places that staff have bound."""
        self._machine.budget = Budget()
        return surveyor.places(self._machine)

    def maps(self) -> tuple[MapSheet, ...]:
        self._machine.budget = Budget()
        return surveyor.maps(self._machine)

    def prospect(self) -> Prospect:
        return prospect.prospect(self._machine)

    def ways_on(self) -> list[Way]:
        """Commands that the story is stopped for, made up where they need a value."""
        self._machine.budget = Budget()
        return list(prospect.ways_on(self._machine))

    def apply(self, command: commands.Command) -> View:
        self.absorb(command)
        return self.view

    def absorb(self, command: commands.Command) -> None:
        """As `apply`, for a caller that may not look at the view."""
        progress = self._progress
        self._machine.budget, self._machine.journey = Budget(), Journey()
        try:
            if command.at is not None and command.at != progress.step:
                raise DeclinedError("the story has moved on")
            news = self._obey(command)
        except DeclinedError as declined:
            news = {"result": declined.result, "reason": declined.reason}
        self._announce(**news)

    def _obey(self, command: commands.Command) -> News:
        exchange, machine = self._exchange, self._machine
        match command:
            case commands.Sync() | commands.GoAlone() | commands.LeaveGroup() if (
                not machine.state.party
            ):
                raise DeclinedError("this reader is in no group")
            case commands.Sync(group):
                return exchange.sync(group, self._go_on)
            case commands.GoAlone():
                return exchange.go_alone(self._go_on)
            case commands.LeaveGroup():
                news = exchange.go_alone(self._go_on)
                machine.state.party = None
                return joined(news, self._go_on())
            case commands.Join(seat) if not exchange.is_holding:
                mirror.join(machine, seat)
                self._progress.history.clear()
                return exchange.attempt(self._go_on)
            case _ if not exchange.is_holding:
                return exchange.attempt(lambda: self._perform(command))
            case _ if isinstance(command, _LEAVE_THE_STORY_ALONE):
                return {"card": _HANDLERS[type(command)](self._progress, command)}
            case _ if type(command) in (commands.Command, commands.Advance):
                return {}
        raise DeclinedError(result="busy")

    def _perform(self, command: commands.Command) -> News:
        card = _HANDLERS[type(command)](self._progress, command)
        return self._go_on() | {"card": card}

    def _go_on(self) -> News:
        world.catch_up(self._progress)
        return self._tidings(self._progress.finish())

    def _tidings(self, blocks: tuple[Block, ...]) -> News:
        machine, journey = self._machine, self._machine.journey
        # A reign with nothing to deal may follow a death at once, and must not hide it.
        ended = [each for each in journey.reigns if each.length] or journey.reigns
        outcome, self._progress.outcome = self._progress.outcome, Outcome()
        news = {
            "blocks": ((notice(TOO_LATE),) if outcome.too_late else ()) + blocks + deliver(machine),
            **vars(outcome),
            "just_achieved": tuple(
                herald.present_objective(machine, id) for id in journey.achieved
            ),
            "just_ended": next(reversed(ended), None),
            "vibration": machine.vibration,
            "stopped": machine.stopped,
        }
        machine.vibration, machine.stopped = (), ()
        return news

    def _announce(self, *, too_late: bool = False, decided: str | None = None, **news: Any) -> None:
        self._news, self._outcome, self._view = news, Outcome(too_late, decided), None
