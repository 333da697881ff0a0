"""The kiosk: the window, the station and its devices, on one event loop."""

import asyncio
import gc
import logging
import os
import signal
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kivy.base import ExceptionHandler, ExceptionManager, async_runTouchApp, stopTouchApp

from hardware.bus import Bus
from kiosk.package.story import Story
from kiosk.rea.sensors import SUPPLIED
from kiosk.station.devices import Devices
from kiosk.station.settings import Settings
from kiosk.station.station import Station
from kiosk.station.store import Store
from kiosk.station.watchdog import feed_watchdog
from kiosk.ui.box import Box
from kiosk.ui.fonts import Fonts
from kiosk.ui.kit import Kit
from kiosk.ui.metrics import Metrics
from kiosk.ui.pictures import Pictures
from kiosk.ui.screen import Screen
from kiosk.ui.shapes import upload
from kiosk.ui.shelf import Shelf
from kiosk.ui.theme import LAMPLIGHT

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Offering:
    """A story that can be read, and the pictures of its labels."""

    story: Story
    labels: Sequence[Path] = ()


class Kiosk:
    def __init__(
        self, window: Any, store: Store, settings: Settings, *, simulate: bool, seed: int | None
    ) -> None:
        self._window, self._store, self._settings = window, store, settings
        self._simulate, self._seed = simulate, seed
        self._theme, self._fonts = LAMPLIGHT, Fonts()
        self._redraw: Callable[[], object] = lambda: None
        self._drawn_for = tuple(window.size)
        window.clearcolor = self._theme.page
        window.bind(on_resize=self._resized)

    async def run(self, offerings: Sequence[Offering], on_opened: Callable[[], None]) -> None:
        """Until the window is closed, or the process is told to stop."""
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stopTouchApp)
        ExceptionManager.add_handler(_LogAndCarryOn())
        async with asyncio.TaskGroup() as group:
            serving = group.create_task(self._serve(offerings, on_opened))
            feeding = group.create_task(feed_watchdog(os.environ))
            await async_runTouchApp(async_lib="asyncio")
            serving.cancel()
            feeding.cancel()

    async def _serve(self, offerings: Sequence[Offering], on_opened: Callable[[], None]) -> None:
        offering = offerings[0] if len(offerings) == 1 else await self._choose(offerings)
        bus = Bus()
        simulated = SUPPLIED | offering.story.program.input_kinds if self._simulate else frozenset()
        devices = Devices(self._settings, bus, simulated)
        station = Station(offering.story, self._store, bus, seed=self._seed, kinds=devices.kinds)
        # What is loaded by now stays, and the collector would drop frames to look it over.
        gc.freeze()
        pictures = Pictures(offering.story.package.asset, upload)
        labels = offering.labels if self._simulate else None
        screen = Screen(
            self._kit(pictures),
            self._window,
            station,
            bus,
            labels,
            devices=devices,
            settings=self._settings.screen,
        )
        self._redraw = lambda: screen.rebuild(self._kit(pictures))
        self._show(screen)
        on_opened()
        async with asyncio.TaskGroup() as group:
            group.create_task(station.run())
            group.create_task(devices.run(station))

    async def _choose(self, offerings: Sequence[Offering]) -> Offering:
        chosen: asyncio.Queue[int] = asyncio.Queue()
        stories = [offering.story for offering in offerings]

        def draw() -> None:
            kit = self._kit(Pictures(lambda _: None, upload))
            self._show(Shelf(kit, self._window.size, stories, chosen.put_nowait))

        self._redraw = draw
        draw()
        return offerings[await chosen.get()]

    def _kit(self, pictures: Pictures) -> Kit:
        return Kit(self._theme, Metrics.for_window(*self._window.size), self._fonts, pictures)

    def _show(self, content: Box) -> None:
        for child in list(self._window.children):
            self._window.remove_widget(child)
        self._window.add_widget(content)

    def _resized(self, *_: object) -> None:
        if tuple(self._window.size) != self._drawn_for:
            self._drawn_for = tuple(self._window.size)
            self._redraw()


class _LogAndCarryOn(ExceptionHandler):
    """A fault in one tap or frame must not take the story from a visitor."""

    def handle_exception(self, exception: BaseException) -> Any:
        if not isinstance(exception, Exception):
            return ExceptionManager.RAISE
        log.error("The screen hit a fault and carried on", exc_info=exception)
        return ExceptionManager.PASS
