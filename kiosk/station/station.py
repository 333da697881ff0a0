"""Joins a reading to the screen, the bus and the store."""

import asyncio
import logging
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from hardware.bus import Bus
from hardware.events import Arrival, Delivery, Fenced, Measurement
from kiosk.engine import Reading, SaveError
from kiosk.engine.atlas import Shelf, Trail
from kiosk.engine.bindings import NO_BINDINGS, Bindings
from kiosk.engine.commands import Advance, Command, Equip, Input, Locate, Measure, TypeCode
from kiosk.engine.hearing import Hearing
from kiosk.engine.journey import Journey, Standing
from kiosk.engine.view import CardView, Result, View
from kiosk.package.story import Story
from kiosk.rea.sensors import SUPPLIED
from kiosk.station.recent import Recent
from kiosk.station.store import Store

WAITING_TAPS = 16
TICK_SECONDS = 0.5
CLOCK_SAVE_SECONDS = 30
"""How often a visit is saved while only its timers change. Flash wears out."""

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


class Station:
    """One visit at a time. A step is shown at once, and is on disk before the next is taken."""

    def __init__(
        self,
        story: Story,
        store: Store,
        bus: Bus,
        *,
        seed: int | None = None,
        kinds: frozenset[str] = SUPPLIED,
        wall_clock: Callable[[], datetime] = local_time,
        bindings: Bindings = NO_BINDINGS,
        observers: Sequence[Observer] = (),
        recent: Recent | None = None,
    ) -> None:
        self.story = story
        self._store = store
        self._bus = bus
        self._seed = seed
        self._kinds = kinds
        self._wall_clock = wall_clock
        self._bindings = bindings
        self._observers = observers
        self._recent = recent or Recent()
        self._hearings: list[Hearing] = []
        self._visit = object()
        self._listeners: list[Callable[[View], None]] = []
        self._taps: asyncio.Queue[Command] = asyncio.Queue(WAITING_TAPS)
        self._turn = asyncio.Lock()
        self._clock_read_at = self._saved_at = bus.clock()
        self._paused_at: float | None = None
        resumed = self._resume(store.load_visit(story.package.id))
        self._take_up(resumed or self._begin(step=0))
        self._untold = self._reading.journey
        self._last_save = self._reading.save()
        self.resumed = bool(resumed and resumed.view.step)
        self._show(self._reading.view)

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

    def set_available(self, kinds: frozenset[str]) -> None:
        """Names the kinds of device that are working. The story learns of it with the next tick."""
        self._kinds = kinds

    def subscribe(self, listener: Callable[[View], None]) -> None:
        self._listeners.append(listener)

    def send(self, command: Command) -> None:
        """Never blocks. The answer comes to the listeners."""
        with suppress(asyncio.QueueFull):
            self._taps.put_nowait(command)

    def card(self, card_id: str) -> CardView | None:
        return self._reading.card(card_id)

    def collection(self) -> tuple[Shelf, ...]:
        return self._reading.collection()

    def trail(self) -> Trail | None:
        return self._reading.trail()

    async def erase(self) -> None:
        """Erases the visit from the disk, for a station that is being put away."""
        async with self._turn:
            await asyncio.to_thread(self._store.erase_visit, self.story.package.id)

    async def run(self) -> None:
        """It may be cancelled and run again. The time between is no part of the story."""
        if self._paused_at is not None:
            self._clock_read_at += self._bus.clock() - self._paused_at
            self._bus.set_fence(self.view.fenced, self.view.listening_for)
        try:
            await self._serve()
        finally:
            self._paused_at = self._bus.clock()
            self._taps = asyncio.Queue(WAITING_TAPS)

    async def _serve(self) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self._serve_screen())
            group.create_task(self._serve_bus())
            group.create_task(self._serve_clock())

    async def _serve_screen(self) -> None:
        while True:
            tap = await self._taps.get()
            async with self._turn:
                await self._step(tap)

    async def _serve_bus(self) -> None:
        async for arrival in self._bus:
            async with self._turn:
                await self._hear(arrival)
            # A stuck sensor always has another event ready, and must not starve the screen.
            await asyncio.sleep(0)

    async def _serve_clock(self) -> None:
        while True:
            await asyncio.sleep(TICK_SECONDS)
            async with self._turn:
                await self._pass_time()

    async def _hear(self, arrival: Arrival) -> None:
        match arrival:
            case Fenced(kind):
                self._hearings.append(self._reading.dropped(kind))
                self._note_inputs(self.view.step)
                before = self.view
                self._answer("fenced")
                self._tell_observers(Input(kind, behind_fence=True), before, Journey())
            case Delivery(event, behind_fence):
                await self._step(Input(event.kind, event.value, behind_fence, event.details))
            case Measurement():
                await self._pass_time()
                for command in _commands_for(arrival):
                    await self._apply(command, quietly=True)

    async def _step(self, command: Command) -> None:
        await self._pass_time()
        await self._apply(command)

    async def _pass_time(self) -> None:
        """Durations come from the bus's clock, which never jumps. The wall's is only shown."""
        since, self._clock_read_at = self._clock_read_at, self._bus.clock()
        if self._kinds != self._reading.kinds:
            await self._apply(Equip(self._kinds), quietly=True)
        await self._apply(Advance(self._clock_read_at - since, self._wall_clock()), quietly=True)

    async def _apply(self, command: Command, *, quietly: bool = False) -> None:
        """What nobody asked for is shown only if it moves the story."""
        before = self.view
        try:
            view = self._reading.apply(command)
            is_news = not quietly or view.step != self.view.step
            is_save_due = is_news or self._bus.clock() - self._saved_at > CLOCK_SAVE_SECONDS
            save = self._reading.save() if is_save_due else None
        except Exception:
            log.exception("The engine failed, so the story goes back to its last step")
            self._take_up(self._resume(self._last_save) or self._begin(self.view.step + 1))
            if not quietly:
                self._answer("refused")
            return
        self._note_inputs(view.step)
        if is_news:
            is_stray = isinstance(command, Input | TypeCode) and view.result == "refused"
            self._show(replace(view, result="no_match") if is_stray else view)
            self._tell_observers(command, before, self._reading.journey)
        if save:
            await self._keep(save)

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

    async def _keep(self, save: dict[str, Any]) -> None:
        last, self._last_save, self._saved_at = self._last_save, save, self._bus.clock()
        if save["state"] != last["state"]:
            await asyncio.to_thread(self._store.save_visit, self.story.package.id, save)

    def _begin(self, step: int) -> Reading:
        seed = secrets.randbits(64) if self._seed is None else self._seed
        return Reading.start(
            self.story.program,
            seed,
            self._wall_clock(),
            step=step,
            kinds=self._kinds,
            bindings=self._bindings,
        )

    def _resume(self, save: object | None) -> Reading | None:
        if save is not None:
            try:
                return Reading.restore(
                    self.story.program,
                    save,
                    self._wall_clock(),
                    kinds=self._kinds,
                    bindings=self._bindings,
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
            listener(view)


def _commands_for(measurement: Measurement) -> list[Command]:
    kind, values = measurement.kind, measurement.values
    if kind != "location":
        return [Measure({f"{kind}.{name}": value for name, value in values.items()})]
    paths = {"alt": "location.alt", "speed": "speed", "heading": "heading"}
    extras = Measure({path: values[name] for name, path in paths.items() if name in values})
    has_position = "lat" in values and "lng" in values
    return [extras, Locate(values["lat"], values["lng"], values.get("acc"))] if has_position else []
