"""The kiosk: the window, its devices, and one visit after another, on one event loop."""

import asyncio
import gc
import logging
import os
import signal
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from kivy.base import ExceptionHandler, ExceptionManager, async_runTouchApp, stopTouchApp

from hardware.events import TriggerEvent
from kiosk.field.recorder import Recorder
from kiosk.rea.sensors import SUPPLIED
from kiosk.station.devices import Devices
from kiosk.station.doorway import Doorway
from kiosk.station.library import Edition, Library, base_language
from kiosk.station.settings import Settings
from kiosk.station.sound import Sound
from kiosk.station.station import Station
from kiosk.station.stock import Stock
from kiosk.station.store import Store, default_data_folder
from kiosk.station.unit import Unit
from kiosk.station.visitor import Preferences, Visitor
from kiosk.station.watchdog import feed_watchdog
from kiosk.station.watched_bus import WatchedBus
from kiosk.ui.display import Display
from kiosk.ui.front import Front
from kiosk.ui.lobby import Lobby
from kiosk.ui.reader import Reader
from kiosk.ui.recording_strip import FirstPage, RecordingStrip
from kiosk.ui.staff.home import Home
from kiosk.ui.staff.mode import StaffMode
from kiosk.ui.staff.page import Page, Staff
from kiosk.ui.staff.pin import Gate
from kiosk.ui.visit import Visit


@dataclass(frozen=True)
class StaffCall:
    first_page: FirstPage


Next = Edition | StaffCall | Literal["restock"] | None
"""What follows the present screen: a story from its beginning, staff mode, the same screen with
the stories as they now are, or the lobby."""

log = logging.getLogger(__name__)


class Kiosk:
    """Between visits there is no station, so nothing of a story runs under the attract screen."""

    def __init__(
        self,
        window: Any,
        library: Library | Stock,
        store: Store,
        settings: Settings,
        *,
        simulate: bool,
        seed: int | None,
        data: Path | None = None,
    ) -> None:
        self._simulate, self._seed = simulate, seed
        self._bus = WatchedBus()
        self._stock = stock = library if isinstance(library, Stock) else Stock.fixed(library)
        data = data or settings.data or default_data_folder()
        self._unit = Unit(store, data, settings, stock, self._bus.clock)
        simulated = SUPPLIED | stock.library.input_kinds if simulate else frozenset()
        self._devices = Devices(settings, self._bus, simulated)
        self._recorder = Recorder(data, self._devices, self._bus.clock)
        self._strip = RecordingStrip(
            self._recorder, self._bus.clock, self._call_staff, partial(self._gate, to_walk_on=True)
        )
        self._recorder.on_stop = self._end_walk
        self._visitor = Visitor(store, stock.library, self._usual(), stock.recall)
        self._display = Display(window, self._unit, self._visitor)
        self._next: asyncio.Queue[Next] = asyncio.Queue()
        self._opening_input: TriggerEvent | None = None
        self._lobby = self._new_lobby()
        self._staff: StaffMode | None = None
        self._restarting = False
        stock.subscribe(self._notice_stock)

    async def run(self, on_opened: Callable[[], None]) -> None:
        """Until the window is closed, the process is told to stop, or the stock wants a restart."""
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stopTouchApp)
        ExceptionManager.add_handler(_LogAndCarryOn())
        # What is loaded by now stays, and the collector would drop frames to look it over.
        gc.freeze()
        self._display.open(
            self._lobby,
            self._bus,
            self._devices,
            self._strip,
            simulate=self._simulate,
            reset=self._finish,
            staff=lambda: self._call_staff(self._gate),
        )
        on_opened()
        unit = self._unit
        parts = self._devices, self._visitor, self._stock, unit.journal, unit.podium, self._recorder
        async with _running(self._serve(), feed_watchdog(os.environ), *(p.run() for p in parts)):
            await async_runTouchApp(async_lib="asyncio")
        self._stock.wants_restart &= self._restarting

    async def _serve(self) -> None:
        visitor, following = self._visitor, await self._take_up_last_visit()
        while True:
            if isinstance(following, Edition):
                await visitor.begin(following)
                following = await self._read(await self._station(following))
            elif following == "restock" and visitor.edition:
                visitor.edition = self._stock.reloaded(visitor.edition) or visitor.edition
                following = await self._read(await self._station(visitor.edition))
            else:
                self._recorder.stop("It stopped because the visit was over.")
                self._display.screen.forget_visitor()
                visitor.usual = self._usual()
                await visitor.leave()
                following = await self._wait_in_lobby()

    async def _take_up_last_visit(self) -> Next:
        visitor, recorder = self._visitor, self._recorder
        if await recorder.carry_on() and not (recorder.walk and visitor.edition):
            # A tester's visit is never left to a visitor.
            return None
        station = visitor.edition and await self._station(visitor.edition)
        if station and (station.resumed or recorder.walk or self._unit.settings.visit.handheld):
            return await self._read(station)
        visitor.edition = None
        return await self._wait_in_lobby()

    async def _wait_in_lobby(self) -> Next:
        self._unit.station = None
        self._unit.journal.end()
        language, voices = self._visitor.preferences.language, self._unit.settings.visit.voices
        self._display.sound = sound = Sound(lambda _: None, language, voices)
        self._lobby = lobby = self._new_lobby()
        doorway = Doorway(self._unit, self._bus, self._devices, lambda: lobby.editions, self._enter)
        self._show(lobby)
        async with _running(sound.run()):
            following = await self._until_next(doorway.run())
        if isinstance(following, StaffCall):
            in_hand = await self._serve_staff(lobby.editions[0], following)
            return in_hand if self._recorder.walk else None
        return following

    async def _read(self, station: Station) -> Next:
        unit, display, package = self._unit, self._display, station.story.package
        unit.station, walk = station, self._recorder.walk
        if walk:
            unit.journal.end()
        else:
            unit.journal.begin(station)
        await unit.podium.begin(station, counts=not walk)
        voices = unit.settings.visit.voices
        display.sound = sound = Sound(package.asset, package.language, voices, card=station.card)
        self._devices.follow(station)
        visit = Visit(
            station,
            self._bus,
            self._devices,
            sound,
            display.comfort,
            again=lambda: self._next.put_nowait(display.translation),
            finish=self._finish,
            settings=unit.settings,
            podium=unit.podium,
        )
        self._show(reader := Reader(visit))
        for listener in (display.screen.follow, sound.hear):
            station.subscribe(listener)
            listener(station.view)
        event, self._opening_input = self._opening_input, None
        if event and event.kind in station.view.listening_for:
            self._bus.publish(replace(event, captured_at=self._bus.clock()))
        elif event:
            unit.recent.add_unheard(event, "It began a visit, whose opening was not listening.")
        async with _running(sound.run()):
            while isinstance(following := await self._play(station), StaffCall):
                if walk:
                    walk.pause()
                in_hand = display.translation or self._lobby.editions[0]
                in_hand = await self._serve_staff(in_hand, following)
                bindings = await asyncio.to_thread(unit.bindings.of, station.story)
                overrides = await asyncio.to_thread(unit.overrides.of, station.story)
                if self._recorder.walk is not walk:
                    return in_hand if self._recorder.walk else None
                self._show(reader)
                station.override(overrides)
                station.rebind(bindings)
                if walk:
                    walk.resume(station)
        return following

    async def _play(self, station: Station) -> Next:
        async with _running(station.run()):
            following = await self._next.get()
            if not isinstance(following, str | StaffCall):
                await station.erase()
        return following

    async def _serve_staff(self, in_hand: Edition, call: StaffCall) -> Edition:
        """Nothing that is captured meanwhile ever reaches a story. Gives the story then in hand."""
        self._staff = staff = StaffMode(
            self._unit, self._bus, self._devices, in_hand, self._finish, self._recorder
        )
        self._unit.journal.pause()
        self._show(staff.frame)
        staff.open(call.first_page(staff))
        await self._until_next(staff.serve())
        self._staff = None
        self._unit.journal.resume()
        self._bus.begin_afresh()
        self._display.screen.forget_visitor()
        return staff.edition

    async def _until_next(self, job: Coroutine[None, None, None]) -> Next:
        async with _running(job):
            return await self._next.get()

    async def _station(self, edition: Edition) -> Station:
        unit, story = self._unit, edition.story
        bindings = await asyncio.to_thread(unit.bindings.of, story)
        overrides = await asyncio.to_thread(unit.overrides.of, story)
        walk = self._recorder.walk
        station = Station(
            story,
            unit.store,
            self._bus,
            seed=self._seed,
            kinds=self._devices.kinds,
            bindings=bindings,
            overrides=overrides,
            observers=[walk.observe] if walk else [unit.journal.observe, unit.podium.observe],
            recent=unit.recent,
            on_command=walk.hear_command if walk else lambda _: None,
        )
        if walk:
            walk.begin_visit(station, self._devices.kinds, unit.store.load_visit(story.package.id))
        return station

    def _show(self, front: Front) -> None:
        # A second tap on the screen that has just gone must not be taken for one on this.
        while not self._next.empty():
            self._next.get_nowait()
        self._display.show(front)
        self._notice_stock()

    def _notice_stock(self) -> None:
        stock, edition = self._stock, self._visitor.edition
        if self._staff:
            self._staff.follow(stock.library)
        elif stock.wants_restart and not edition:
            self._restarting = True
            stopTouchApp()
        elif stock.reloaded(edition) if edition else stock.library is not self._lobby.library:
            self._next.put_nowait("restock")

    def _new_lobby(self) -> Lobby:
        return Lobby(self._stock.library, self._display.comfort, self._next.put_nowait)

    def _usual(self) -> Preferences:
        language = self._unit.settings.visit.language or self._stock.library.languages[0]
        return Preferences(base_language(language))

    def _enter(self, edition: Edition, event: TriggerEvent) -> None:
        self._opening_input = event
        self._next.put_nowait(edition)

    def _call_staff(self, first_page: FirstPage) -> None:
        if not self._staff:
            self._next.put_nowait(StaffCall(first_page))

    def _gate(self, staff: Staff, *, to_walk_on: bool = False) -> Page:
        def admit() -> None:
            if walk := self._recorder.walk:
                walk.confirm()
            if to_walk_on:
                staff.leave()
            else:
                staff.replace(Home(staff))

        return Gate(staff, admit)

    def _end_walk(self, why: str) -> None:
        self._strip.say_farewell(why)
        if why:
            (self._staff.leave if self._staff else self._finish)()

    def _finish(self) -> None:
        self._next.put_nowait(None)


@asynccontextmanager
async def _running(*jobs: Coroutine[None, None, None]) -> AsyncIterator[None]:
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(job) for job in jobs]
        yield
        for task in tasks:
            task.cancel()


class _LogAndCarryOn(ExceptionHandler):
    """A fault in one tap or frame must not take the story from a visitor."""

    def handle_exception(self, exception: BaseException) -> Any:
        if not isinstance(exception, Exception):
            return ExceptionManager.RAISE
        log.error("The screen hit a fault and carried on", exc_info=exception)
        return ExceptionManager.PASS
