"""The kiosk: the window, its devices, and one visit after another, on one event loop."""

import asyncio
import gc
import logging
import os
import signal
from collections.abc import Callable, Coroutine
from dataclasses import replace
from typing import Any, Literal

from kivy.base import ExceptionHandler, ExceptionManager, async_runTouchApp, stopTouchApp

from hardware.events import Delivery, TriggerEvent
from kiosk.rea.sensors import SUPPLIED
from kiosk.station.devices import Devices
from kiosk.station.library import Edition, Library, base_language
from kiosk.station.pin import Pin
from kiosk.station.recent import Recent
from kiosk.station.settings import Settings
from kiosk.station.sound import Sound
from kiosk.station.station import Station
from kiosk.station.store import Store
from kiosk.station.unit import Unit
from kiosk.station.visitor import Preferences, Visitor
from kiosk.station.watchdog import feed_watchdog
from kiosk.station.watched_bus import WatchedBus
from kiosk.ui.comfort import Comfort, offered_languages
from kiosk.ui.front import Front
from kiosk.ui.kit import Kit
from kiosk.ui.lobby import Lobby
from kiosk.ui.outfitter import Outfitter
from kiosk.ui.reader import Reader
from kiosk.ui.screen import Host, Screen
from kiosk.ui.staff.home import Home
from kiosk.ui.staff.look import staff_kit
from kiosk.ui.staff.mode import StaffMode
from kiosk.ui.staff.pin import Gate
from kiosk.ui.visit import Visit

BEGINNERS = frozenset({"scan", "nfc"})
"""The kinds of input that begin a visit."""

log = logging.getLogger(__name__)


class Kiosk:
    """Between visits there is no station, so nothing of a story runs under the attract screen."""

    def __init__(
        self,
        window: Any,
        library: Library,
        store: Store,
        settings: Settings,
        *,
        simulate: bool,
        seed: int | None,
    ) -> None:
        self._window, self._library, self._store = window, library, store
        self._settings, self._simulate, self._seed = settings, simulate, seed
        self._bus = WatchedBus()
        simulated = SUPPLIED | library.input_kinds if simulate else frozenset()
        self._unit = Unit(
            store, store._path.parent, settings, Recent(), Pin(store, self._bus.clock)
        )
        self._staff: StaffMode | None = None
        self._devices = Devices(settings, self._bus, simulated)
        language = base_language(settings.visit.language or library.languages[0])
        self._visitor = visitor = Visitor(store, library, Preferences(language))
        languages = offered_languages([language, *library.languages])
        self._comfort = Comfort(lambda: visitor.preferences, self._prefer, languages)
        self._outfitter = Outfitter(settings)
        self._next: asyncio.Queue[Edition | Literal["staff"] | None] = asyncio.Queue()
        """What is to follow the present screen: a story from its beginning, or the lobby."""
        self._opening_input: TriggerEvent | None = None
        self._lobby = Lobby(library, self._comfort, self._next.put_nowait)
        self._reader: Reader | None = None
        self._sound = Sound(lambda _: None, language)

    async def run(self, on_opened: Callable[[], None]) -> None:
        """Until the window is closed, or the process is told to stop."""
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stopTouchApp)
        ExceptionManager.add_handler(_LogAndCarryOn())
        # What is loaded by now stays, and the collector would drop frames to look it over.
        gc.freeze()
        self._open_screen()
        on_opened()
        jobs = self._serve(), self._devices.run(), self._visitor.run(), feed_watchdog(os.environ)
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(job) for job in jobs]
            await async_runTouchApp(async_lib="asyncio")
            for task in tasks:
                task.cancel()

    def _open_screen(self) -> None:
        labels = [label for edition in self._library.editions for label in edition.labels()]
        self._screen = Screen(
            self._kit(),
            self._window,
            self._lobby,
            self._bus,
            Host(self._say, self._holds_reset, self._finish, self._call_staff, self._attended),
            settings=self._settings,
            labels=labels if self._simulate else None,
            devices=self._devices,
        )
        self._window.add_widget(self._screen)
        self._window.bind(on_resize=self._resized)

    async def _serve(self) -> None:
        visitor = self._visitor
        station = visitor.edition and self._station(visitor.edition)
        if station and (station.resumed or self._settings.visit.handheld):
            following = await self._read(station)
        else:
            visitor.edition = None
            following = await self._wait_in_lobby()
        while True:
            if following:
                await visitor.begin(following)
                following = await self._read(self._station(following))
            else:
                self._screen.forget_visitor()
                await visitor.leave()
                following = await self._wait_in_lobby()

    async def _wait_in_lobby(self) -> Edition | None:
        self._reader = None
        self._bus.set_fence(False)
        self._devices.rest(BEGINNERS & self._library.input_kinds)
        self._lobby.overlay.clear_widgets()
        language, voices = self._visitor.preferences.language, self._settings.visit.voices
        self._sound = Sound(lambda _: None, language, voices)
        self._show(self._lobby)
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(job) for job in (self._sound.run(),)]
            following = await self._until_next(self._lobby, self._watch_lobby)
            for task in tasks:
                task.cancel()
        return following

    async def _watch_lobby(self) -> None:
        """A code begins the story, and is passed on to it. On a shelf it could mean any."""
        async for arrival in self._bus:
            [first, *others] = self._lobby.editions
            if isinstance(arrival, Delivery) and arrival.event.kind in BEGINNERS and not others:
                self._opening_input = arrival.event
                self._next.put_nowait(first)
                return
            await asyncio.sleep(0)

    async def _read(self, station: Station) -> Edition | None:
        package, voices = station.story.package, self._settings.visit.voices
        self._sound = sound = Sound(package.asset, package.language, voices, card=station.card)
        self._devices.follow(station)
        visit = Visit(
            station,
            self._bus,
            self._devices,
            sound,
            self._comfort,
            again=self._begin_again,
            finish=self._finish,
            settings=self._settings,
        )
        self._reader = Reader(visit)
        self._show(self._reader)
        for listener in (self._screen.follow, sound.hear):
            station.subscribe(listener)
            listener(station.view)
        event, self._opening_input = self._opening_input, None
        if event and event.kind in station.view.listening_for:
            self._bus.publish(replace(event, captured_at=self._bus.clock()))
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(job) for job in (sound.run(),)]
            following = await self._until_next(self._reader, station.run)
            await station.erase()
            for task in tasks:
                task.cancel()
        return following

    async def _until_next(
        self, front: Front, job: Callable[[], Coroutine[None, None, None]]
    ) -> Edition | None:
        while (following := await self._during(job())) == "staff":
            self._staff = staff = StaffMode(
                self._unit,
                self._bus,
                self._devices,
                self._visitor.edition or self._lobby.editions[0],
                self._finish,
            )
            self._show(staff.frame)
            staff.open(Gate(staff, lambda: staff.replace(Home(staff))))
            await self._during(staff.serve())
            self._staff = None
            self._show(front)
        return following

    async def _during(self, job: Coroutine[None, None, None]) -> Edition | Literal["staff"] | None:
        async with asyncio.TaskGroup() as group:
            task = group.create_task(job)
            following = await self._next.get()
            task.cancel()
        return following

    def _call_staff(self) -> None:
        if not self._staff:
            self._next.put_nowait("staff")

    def _attended(self) -> None:
        if self._staff:
            self._staff.stir()

    def _station(self, edition: Edition) -> Station:
        kinds = self._devices.kinds
        return Station(edition.story, self._store, self._bus, seed=self._seed, kinds=kinds)

    def _show(self, front: Front) -> None:
        # A second tap on the screen that has just gone must not be taken for one on this.
        while not self._next.empty():
            self._next.get_nowait()
        self._tune()
        self._screen.show(self._kit(), front)

    def _begin_again(self) -> None:
        self._next.put_nowait(self._translation())

    def _translation(self) -> Edition | None:
        edition, language = self._visitor.edition, self._visitor.preferences.language
        return edition and self._library.translation(edition, language)

    def _finish(self) -> None:
        self._next.put_nowait(None)

    def _holds_reset(self) -> bool:
        visitor = self._visitor
        untouched = visitor.preferences == visitor.usual and not self._lobby.overlay.children
        return (
            bool(self._staff) or self._sound.holds_visit or (visitor.edition is None and untouched)
        )

    def _prefer(self, preferences: Preferences) -> None:
        before = self._visitor.preferences
        self._visitor.prefer(preferences)
        self._tune()
        kit = self._kit()
        self._screen.rebuild(kit)
        if preferences.read_aloud and not before.read_aloud and not self._visitor.edition:
            self._say(kit.say("Read aloud"))
        elif preferences.volume != before.volume:
            self._say(kit.say("Volume"))
        elif preferences.language != before.language and self._reader:
            other = self._translation()
            if (
                other
                and other is not self._visitor.edition
                and other.language == preferences.language
            ):
                self._reader.overlay.offer_translation()

    def _tune(self) -> None:
        preferences = self._visitor.preferences
        self._sound.read_aloud, self._sound.volume = preferences.read_aloud, preferences.volume
        self._sound.calm = preferences.calm
        if self._visitor.edition is None:
            self._sound.language = preferences.language

    def _say(self, words: str) -> None:
        self._sound.say(words)

    def _kit(self) -> Kit:
        [first, *others] = self._lobby.editions
        edition = self._visitor.edition or (None if others else first)
        package = edition.story.package if edition else None
        kit = self._outfitter.kit(self._window.size, package, self._visitor.preferences)
        if self._staff:
            kit = staff_kit(kit, self._window.size, self._settings.screen.width_mm)
        self._window.clearcolor = kit.theme.page
        return kit

    def _resized(self, *_: object) -> None:
        if tuple(self._window.size) != tuple(self._screen.size):
            self._screen.rebuild(self._kit())


class _LogAndCarryOn(ExceptionHandler):
    """A fault in one tap or frame must not take the story from a visitor."""

    def handle_exception(self, exception: BaseException) -> Any:
        if not isinstance(exception, Exception):
            return ExceptionManager.RAISE
        log.error("The screen hit a fault and carried on", exc_info=exception)
        return ExceptionManager.PASS
