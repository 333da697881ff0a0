"""One visit: a reading, joined to the bus's clock and fence, and to those who watch it."""

import asyncio
import logging
import secrets
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from hardware.bus import Bus
from hardware.events import Arrival, Delivery, Fenced, Measurement
from kiosk.engine import Reading, SaveError, saves
from kiosk.engine.bindings import NO_BINDINGS, Bindings
from kiosk.engine.commands import (
    Advance,
    Choose,
    Command,
    Equip,
    Follow,
    GroupCommand,
    Input,
    LeaveGroup,
    Locate,
    Measure,
    Sync,
    TypeCode,
)
from kiosk.engine.group.model import Group, Seat
from kiosk.engine.group.operations import Request
from kiosk.engine.handlers.explain import InputTrace
from kiosk.engine.overrides import NO_OVERRIDES, Overrides
from kiosk.engine.state.step_log import StepEvent, StepLog
from kiosk.engine.view import CardView, Chronicle, CollectionSection, PlaceView, Result, Trail, View
from kiosk.package.story import Story
from kiosk.rea.input_kinds import PROP, SUPPLIED
from kiosk.site.recent_inputs import RecentInputs
from kiosk.subscribers import Subscribers
from kiosk.visit.group import GroupSeat

WAITING_COMMANDS = 16

log = logging.getLogger(__name__)


def local_time() -> datetime:
    return datetime.now().astimezone()


@dataclass(frozen=True)
class Tick:
    """The message that only says that time has passed."""


@dataclass(frozen=True)
class DueCommand:
    """A command to apply, or the notice of an input that the fence dropped."""

    command: Command | Fenced
    is_quiet: bool = False
    """Nobody asked for it, so it is shown only if it moves the story."""


@dataclass(frozen=True)
class AppliedStep:
    """What came of applying one command, ready to be published."""

    view: View | None = None
    """To show, if there is anything new to see."""
    event: StepEvent | None = None
    """For the observers, if somebody gave the command or it moved the story."""
    step_log: StepLog = field(default_factory=StepLog)


Message = Command | Arrival | Tick | DueCommand
Observer = Callable[[StepEvent], None]


class Visit:
    """One visitor's time with one story. It never waits, so `VisitLoop` or a replay drives it.

    `kinds` are those of the devices that work. `on_command` hears each command before it is
    applied, in a form that can be replayed.
    """

    def __init__(
        self,
        story: Story,
        save: object | None,
        bus: Bus,
        *,
        seed: int | None = None,
        kinds: frozenset[str] = SUPPLIED,
        wall_clock: Callable[[], datetime] = local_time,
        bindings: Bindings = NO_BINDINGS,
        overrides: Overrides = NO_OVERRIDES,
        observers: Sequence[Observer] = (),
        recent: RecentInputs | None = None,
        on_command: Callable[[Command], None] = lambda _: None,
        seat: GroupSeat | None = None,
    ) -> None:
        self.story, self._bus, self.seat = story, bus, seat
        self.seed = secrets.randbits(64) if seed is None else seed
        self._kinds, self._wall_clock, self._on_command = kinds, wall_clock, on_command
        self._bindings, self._overrides = bindings, overrides
        self._recent = recent or RecentInputs()
        self._observers: Subscribers[[StepEvent]] = Subscribers(observers)
        self._listeners: Subscribers[[View]] = Subscribers()
        self.inbox: deque[Command | DueCommand] = deque()
        self.has_news = asyncio.Event()
        """Set when the loop has something to do."""
        self._traces: list[InputTrace] = []
        self._identity = object()
        self._clock_read_at = bus.clock()
        self._paused_at: float | None = None
        self._is_group_late = False
        self._reword: Callable[[View], View] = lambda view: view
        resumed = self._resume(save)
        self._take_up(resumed or self._begin(step=0))
        self.opening = self._untold = self._reading.step_log
        self.last_save = self._reading.written_save()
        self.resumed = bool(resumed and resumed.view.step)
        self._show(self._reading.view)
        self.saved_page: object = None
        """What the screen last gave to `keep_page`, before a restart too."""
        # A wait may have run out meanwhile, and moved the story to another page.
        if self.resumed and isinstance(save, dict) and save["step"] == self.view.step:
            self.saved_page = save.get("scene")

    # What the screen calls

    def send(self, command: Command) -> None:
        """Queues a command, and never blocks. The answer comes to the subscribers."""
        if len(self.inbox) < WAITING_COMMANDS:
            self.inbox.append(command)
            self.has_news.set()

    def subscribe(self, listener: Callable[[View], None]) -> None:
        self._listeners.subscribe(listener)

    def observe(self, observer: Observer) -> None:
        self._observers.subscribe(observer)

    def keep_page(self, page: dict[str, Any]) -> None:
        """Saves which page is up. Called by a subscriber, it shares one write with the step."""
        self.saved_page = page
        self.has_news.set()

    @property
    def reading(self) -> Reading:
        """To ask questions of. Commands go through `send`."""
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
        self._show(self._answer("ok"))

    @property
    def overrides(self) -> Overrides:
        return self._overrides

    def override(self, overrides: Overrides) -> None:
        """They hold from the next tick, in the visit that is under way."""
        self._overrides = overrides
        self._reading.override(overrides)

    def change_language(self, story: Story, reword: Callable[[View], View]) -> None:
        """Goes on in another language of the same package, and tells no subscriber.

        `reword` translates what the engine says in its own words.
        """
        if story is not self.story:
            seat = self._seat_for(self.last_save.as_data())
            self._take_up(self._reading.in_language_of(story.program, seat))
            self.story, self.last_save, self.resumed = story, self._reading.written_save(), False
            self.view = self._reading.view
            self.has_news.set()
        elif self.view.game:
            self.view = replace(self.view, game=self._reading.view.game)
        self._reword, self.view = reword, reword(self.view)

    def set_available(self, kinds: frozenset[str]) -> None:
        """Names the kinds of device that are working. The story learns of it with the next tick."""
        self._kinds = kinds

    def card(self, card_id: str) -> CardView | None:
        return self._reading.card_for_visitor(card_id)

    @property
    def has_collection(self) -> bool:
        return self._reading.has_collection

    def collection(self) -> tuple[CollectionSection, ...]:
        return self._reading.collection()

    def chronicle(self) -> Chronicle:
        return self._reading.chronicle()

    def trail(self) -> Trail | None:
        return self._reading.trail()

    def places(self) -> tuple[PlaceView, ...]:
        return self._reading.places()

    def save(self) -> dict[str, Any]:
        return self._reading.save()

    # What the loop calls

    def pause(self) -> None:
        """Stops the story's clock until `carry_on`, and drops the commands that are waiting."""
        self.inbox.clear()
        self._paused_at = self._bus.clock()

    def carry_on(self) -> None:
        if self._paused_at is not None:
            self._clock_read_at += self._bus.clock() - self._paused_at
            self._paused_at = None
            self._bus.set_fence(self.view.fenced, self.view.listening_for)

    def commands_for(self, message: Message) -> list[DueCommand]:
        """The commands that a message stands for. The clock is brought up to date first."""
        match message:
            case DueCommand():
                return [message]
            case Fenced(kind):
                return [DueCommand(message, is_quiet=kind == PROP)]
            case Delivery(event, behind_fence):
                # A prop is not the visitor's doing, so they are not told that it did nothing.
                signal = Input(event.kind, event.value, behind_fence, event.details)
                return [*self._clock_commands(), DueCommand(signal, is_quiet=event.kind == PROP)]
            case Measurement():
                measured = (DueCommand(each, is_quiet=True) for each in _measured(message))
                return [*self._clock_commands(), *measured]
            case Command():
                return [*self._clock_commands(), DueCommand(message)]
            case Tick():
                return self._clock_commands()
        return []  # A key is for the screen, which has overheard it.

    def apply(self, due: DueCommand, *, must_save: bool = False) -> AppliedStep:
        """Applies a command to the reading. If the engine fails, the story goes back a step."""
        command, before, reading = due.command, self.view, self._reading
        if isinstance(command, Fenced):
            return self._apply_fenced(command.kind, is_quiet=due.is_quiet)
        is_groups = isinstance(command, Sync | LeaveGroup)
        if command.at in (None, before.step) and not is_groups:
            # A walk is replayed in the story's own language, where a translated label is unknown.
            is_translated = self.story.translator and self.story.translator.texts
            self._on_command(command if is_translated else _by_label(command, before))
        try:
            reading.apply_without_view(command)
            is_news = not due.is_quiet or reading.step != before.step
            is_shown = is_news or (is_groups and _differs(reading.view, before))
            view = reading.view if is_shown else None
            if is_shown or is_groups or must_save:
                self.last_save = reading.written_save()
        except Exception:
            log.exception("The engine failed, so the story goes back to its last step")
            self._take_up(self._resume(self.last_save.as_data()) or self._begin(before.step + 1))
            return AppliedStep(None if due.is_quiet else self._answer("refused"))
        self._note_inputs(reading.step)
        if view and view.result == "refused" and isinstance(command, Input | TypeCode):
            view = replace(view, result="no_match")
        event = self._event(command, view or before, reading.step_log) if is_news else None
        return AppliedStep(view, event, reading.step_log)

    def publish(self, step: AppliedStep) -> None:
        """Sets the fence, and tells the subscribers and then the observers."""
        if step.view:
            self._show(step.view)
        if step.event:
            self._observers.publish(step.event)

    @property
    def group_request(self) -> Request | None:
        """What the reading needs to ask of its group."""
        group = self.seat and self._reading.view.group
        return group.request if group else None

    def send_from_group(self, command: GroupCommand) -> None:
        self.inbox.append(DueCommand(command, is_quiet=True))
        self.has_news.set()

    def show_waiting_for_group(self) -> None:
        """Shows the view that was held back in the hope of a quick answer."""
        if _awaits_server(self._reading.view) and not self._is_group_late:
            self._is_group_late = True
            self._show(self._answer("ok"))

    def _clock_commands(self) -> list[DueCommand]:
        """Durations come from the bus's clock, which never jumps. The wall's is only shown."""
        since, self._clock_read_at = self._clock_read_at, self._bus.clock()
        commands: list[Command] = [Equip(self._kinds)] if self._kinds != self._reading.kinds else []
        commands.append(Advance(self._clock_read_at - since, self._wall_clock()))
        return [DueCommand(each, is_quiet=True) for each in commands]

    def _apply_fenced(self, kind: str, *, is_quiet: bool) -> AppliedStep:
        self._traces.append(self._reading.dropped(kind))
        self._note_inputs(self.view.step)
        view = None if is_quiet else self._answer("fenced")
        signal = Input(kind, behind_fence=True)
        return AppliedStep(view, self._event(signal, view or self.view, StepLog()))

    def _note_inputs(self, step: int) -> None:
        for trace in self._traces:
            self._recent.add(trace, self._wall_clock(), (self._identity, self.view.step, step))
        self._traces.clear()

    def _event(self, command: Command, view: View, step_log: StepLog) -> StepEvent:
        step_log, self._untold = self._untold + step_log, StepLog()
        position, now = self._reading.position, self._bus.clock()
        return StepEvent(command, view, self.view, step_log, position, now)

    def _take_up(self, reading: Reading) -> None:
        self._reading = reading
        self._traces.clear()
        reading.report_inputs(self._traces.append)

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
        if not (seat := self.seat):
            return None
        group = seat.group
        if group is None and save is not None:
            party = saves.load(self.story.program, save).state.membership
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

    def _answer(self, result: Result) -> View:
        """The present view again, with nothing new in it but a result."""
        view = replace(self._reading.view, blocks=(), vibration=(), stopped=(), card=None)
        return replace(view, result=result, reason=None, found_again=None)

    def _show(self, view: View) -> None:
        self.view = view = self._reword(view)
        if not _awaits_server(view):
            self._is_group_late = False
        elif not self._is_group_late:
            return
        self._bus.set_fence(view.fenced, view.listening_for)
        self._listeners.publish(view)


def _awaits_server(view: View) -> bool:
    return bool(view.group and view.group.waiting_for == "server")


def _differs(view: View, shown: View) -> bool:
    """Whether two views differ in what a reader can see, which a request is not."""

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


def _measured(measurement: Measurement) -> list[Command]:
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
