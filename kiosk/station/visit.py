"""Joins a reading to the bus. It never waits, so the kiosk and a replay can both drive it."""

import logging
import secrets
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, TypedDict, Unpack

from hardware.bus import Bus
from hardware.events import Arrival, Delivery, Fenced, Measurement
from kiosk.engine import Reading, SaveError, saves
from kiosk.engine.atlas import PlaceView, Shelf, Trail
from kiosk.engine.bindings import NO_BINDINGS, Bindings
from kiosk.engine.commands import (
    Advance,
    Choose,
    Command,
    Equip,
    Follow,
    Input,
    LeaveGroup,
    Locate,
    Measure,
    Sync,
    TypeCode,
)
from kiosk.engine.court import Chronicle
from kiosk.engine.group.model import Group, Seat
from kiosk.engine.hearing import Hearing
from kiosk.engine.journey import Journey, Standing
from kiosk.engine.overrides import NO_OVERRIDES, Overrides
from kiosk.engine.view import CardView, Result, View
from kiosk.package.story import Story
from kiosk.rea.sensors import SUPPLIED
from kiosk.station.group import GroupSeat
from kiosk.station.recent import Recent

PROP = "prop"
"""The kind of input that comes from the gallery's machinery."""

log = logging.getLogger(__name__)


def local_time() -> datetime:
    return datetime.now().astimezone()


@dataclass(frozen=True)
class Happening:
    """A command that somebody gave, or that moved the story."""

    command: Command
    view: View
    before: View
    journey: Journey
    """That of a station's first happening begins with the story's opening."""
    standing: Standing
    at: float
    """On the bus's clock."""


Observer = Callable[[Happening], None]
Steps = Iterator[Journey]
"""Each is taken only when it is asked for, so that the one before can be put on disk first."""


class VisitOptions(TypedDict, total=False):
    seed: int | None
    kinds: frozenset[str]
    """Those of the devices that are working."""
    wall_clock: Callable[[], datetime]
    bindings: Bindings
    overrides: Overrides
    observers: Sequence[Observer]
    recent: Recent | None
    on_command: Callable[[Command], None]
    """Hears each command before it is applied, in a form that can be replayed."""
    seat: GroupSeat | None


class Visit:
    def __init__(
        self, story: Story, save: object | None, bus: Bus, **options: Unpack[VisitOptions]
    ) -> None:
        self.story, self._bus = story, bus
        self.seed = secrets.randbits(64) if (seed := options.get("seed")) is None else seed
        self._kinds = options.get("kinds", SUPPLIED)
        self._wall_clock = options.get("wall_clock", local_time)
        self._bindings = options.get("bindings", NO_BINDINGS)
        self._overrides = options.get("overrides", NO_OVERRIDES)
        self._observers = options.get("observers", ())
        self._recent = options.get("recent") or Recent()
        self._on_command = options.get("on_command", lambda _: None)
        self._seat = options.get("seat")
        self._hearings: list[Hearing] = []
        self._visit = object()
        self._listeners: list[Callable[[View], None]] = []
        self._clock_read_at = bus.clock()
        self._paused_at: float | None = None
        resumed = self._resume(save)
        self._take_up(resumed or self._begin(step=0))
        self.opening = self._untold = self._reading.journey
        self._last_save = self._reading.save()
        self.resumed = bool(resumed and resumed.view.step)
        self._show(self._reading.view)

    @property
    def reading(self) -> Reading:
        """To ask questions of. Commands go through `take`."""
        return self._reading

    @property
    def wanted_kinds(self) -> frozenset[str]:
        """Devices keep watch behind the fence too, to know what was first shown there."""
        return self._reading.usable_kinds

    @property
    def bindings(self) -> Bindings:
        return self._reading.bindings

    def rebind(self, bindings: Bindings) -> None:
        """They hold at once, in the visit that is under way."""
        self._bindings = bindings
        self._reading.bind(bindings)
        self._answer("ok")

    @property
    def overrides(self) -> Overrides:
        return self._overrides

    def override(self, overrides: Overrides) -> None:
        """They hold from the next tick, in the visit that is under way."""
        self._overrides = overrides
        self._reading.override(overrides)

    def set_available(self, kinds: frozenset[str]) -> None:
        """Names the kinds of device that are working. The story learns of it with the next tick."""
        self._kinds = kinds

    def subscribe(self, listener: Callable[[View], None]) -> None:
        self._listeners.append(listener)

    def card(self, card_id: str) -> CardView | None:
        return self._reading.card(card_id)

    def collection(self) -> tuple[Shelf, ...]:
        return self._reading.collection()

    def chronicle(self) -> Chronicle:
        return self._reading.chronicle()

    def trail(self) -> Trail | None:
        return self._reading.trail()

    def places(self) -> tuple[PlaceView, ...]:
        return self._reading.places()

    def save(self) -> dict[str, Any]:
        return self._reading.save()

    def pause(self) -> None:
        """The time until `carry_on` is no part of the story."""
        self._paused_at = self._bus.clock()

    def carry_on(self) -> None:
        if self._paused_at is not None:
            self._clock_read_at += self._bus.clock() - self._paused_at
            self._paused_at = None
            self._bus.set_fence(self.view.fenced, self.view.listening_for)

    def hear(self, arrival: Arrival) -> Steps:
        match arrival:
            case Fenced(kind):
                self._hearings.append(self._reading.dropped(kind))
                self._note_inputs(self.view.step)
                before = self.view
                if kind != PROP:
                    self._answer("fenced")
                self._tell_observers(Input(kind, behind_fence=True), before, Journey())
            case Delivery(event, behind_fence):
                yield from self.pass_time()
                # A prop is not the visitor's doing, so they are not told that it did nothing.
                signal = Input(event.kind, event.value, behind_fence, event.details)
                yield self._apply(signal, quietly=event.kind == PROP)
            case Measurement():
                yield from self.pass_time()
                for command in _commands_for(arrival):
                    yield self._apply(command, quietly=True)

    def take(self, command: Command) -> Steps:
        yield from self.pass_time()
        yield self._apply(command)

    def pass_time(self) -> Steps:
        """Durations come from the bus's clock, which never jumps. The wall's is only shown."""
        since, self._clock_read_at = self._clock_read_at, self._bus.clock()
        if self._kinds != self._reading.kinds:
            yield self._apply(Equip(self._kinds), quietly=True)
        yield self._apply(Advance(self._clock_read_at - since, self._wall_clock()), quietly=True)

    def _apply(self, command: Command, *, quietly: bool = False) -> Journey:
        """What nobody asked for is shown only if it moves the story."""
        is_groups = isinstance(command, Sync | LeaveGroup)
        if command.at in (None, self.view.step) and not is_groups:
            self._on_command(_by_label(command, self.view))
        before, reading = self.view, self._reading
        try:
            reading.absorb(command)
            is_news = not quietly or reading.step != before.step
            view = (
                reading.view if is_news or (is_groups and _differs(reading.view, before)) else None
            )
            if view or is_groups or self._is_save_due():
                self._last_save = reading.save()
        except Exception:
            log.exception("The engine failed, so the story goes back to its last step")
            self._take_up(self._resume(self._last_save) or self._begin(self.view.step + 1))
            if not quietly:
                self._answer("refused")
            return Journey()
        self._note_inputs(reading.step)
        if view:
            is_stray = isinstance(command, Input | TypeCode) and view.result == "refused"
            self._show(replace(view, result="no_match") if is_stray else view)
        if is_news:
            self._tell_observers(command, before, reading.journey)
        return reading.journey

    def _is_save_due(self) -> bool:
        """Whether to make one though the story has not moved."""
        return False

    def _note_inputs(self, step: int) -> None:
        for hearing in self._hearings:
            self._recent.add(hearing, self._wall_clock(), (self._visit, self.view.step, step))
        self._hearings.clear()

    def _tell_observers(self, command: Command, before: View, journey: Journey) -> None:
        journey, self._untold = self._untold + journey, Journey()
        standing, now = self._reading.standing, self._bus.clock()
        for observer in self._observers:
            try:
                observer(Happening(command, self.view, before, journey, standing, now))
            except Exception:
                log.exception("An observer of the visit failed")

    def _take_up(self, reading: Reading) -> None:
        self._reading = reading
        self._hearings.clear()
        reading.report_inputs(self._hearings.append)

    def _begin(self, step: int) -> Reading:
        return Reading.start(
            self.story.program,
            self.seed,
            self._wall_clock(),
            step=step,
            kinds=self._kinds,
            bindings=self._bindings,
            overrides=self._overrides,
            seat=self._seat_for(None),
        )

    def _seat_for(self, save: object | None) -> Seat | None:
        """Until the group has been read, it is taken to be as the save last saw it."""
        if not (seat := self._seat):
            return None
        group = seat.group
        if group is None and save is not None:
            party = saves.load(self.story.program, save).state.party
            group = party.group if party and party.reader == seat.reader else None
        return Seat(seat.reader, group or Group(), seat.name)

    def _resume(self, save: object | None) -> Reading | None:
        if save is not None:
            try:
                return Reading.restore(
                    self.story.program,
                    save,
                    self._wall_clock(),
                    kinds=self._kinds,
                    bindings=self._bindings,
                    overrides=self._overrides,
                    seat=self._seat_for(save),
                )
            except SaveError as error:
                log.warning("The last visit cannot be resumed: %s", error)
        return None

    def _answer(self, result: Result) -> None:
        view = replace(self._reading.view, blocks=(), vibration=(), stopped=(), card=None)
        self._show(replace(view, result=result, reason=None))

    def _show(self, view: View) -> None:
        self.view = view
        self._bus.set_fence(view.fenced, view.listening_for)
        for listener in self._listeners:
            try:
                listener(view)
            except Exception:
                log.exception("A listener to the visit failed")


def _differs(view: View, shown: View) -> bool:
    """In what a reader can see. A request is only for the station."""

    def seen(each: View) -> View:
        group = each.group and replace(each.group, request=None, too_late=False, decided=None)
        return replace(each, blocks=(), card=None, result="ok", reason=None, group=group)

    return bool(view.blocks or (view.group and view.group.decided)) or seen(view) != seen(shown)


def _by_label(command: Command, view: View) -> Command:
    """So that a recorded tap means the same in a story that has changed."""

    def label(key: str | int, labels: Sequence[str]) -> str | int:
        is_plain = (
            isinstance(key, int) and 0 <= key < len(labels) and labels.count(labels[key]) == 1
        )
        return labels[int(key)] if is_plain else key

    if isinstance(command, Choose):
        return replace(command, choice=label(command.choice, view.choices))
    if isinstance(command, Follow) and command.on is None:
        return replace(command, link=label(command.link, [link.label for link in view.links]))
    return command


def _commands_for(measurement: Measurement) -> list[Command]:
    kind, values = measurement.kind, measurement.values
    if kind != "location":
        return [Measure({f"{kind}.{name}": value for name, value in values.items()})]
    paths = {"alt": "location.alt", "speed": "speed", "heading": "heading"}
    extras = Measure({path: values[name] for name, path in paths.items() if name in values})
    has_position = "lat" in values and "lng" in values
    if not has_position:
        return []
    position = Locate(values["lat"], values["lng"], values.get("acc"))
    return [extras, position] if extras.values else [position]
