"""The kiosk: the window, its devices and all that runs behind them, on one event loop."""

from __future__ import annotations

import asyncio
import os
import signal
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kivy.base import ExceptionManager, stopTouchApp

from hardware.bus import Bus
from kiosk.app.flow import Flow
from kiosk.app.navigation import AppState, Navigator
from kiosk.app.staff_entry import StaffEntry
from kiosk.field.recording.recorder import Recorder
from kiosk.health.watchdog import feed_watchdog
from kiosk.rea.input_kinds import SUPPLIED
from kiosk.site.data import KioskData
from kiosk.site.installs.live_library import LiveLibrary
from kiosk.site.settings import Settings
from kiosk.site.visitor import VisitorState
from kiosk.site.wall_clock import use_time_zone
from kiosk.storage.store import Store, default_data_folder
from kiosk.tasks import run_to_end, running
from kiosk.ui.base.fallback import FallbackScreen
from kiosk.ui.guard import ScreenGuard, guarded
from kiosk.ui.shell.display import Display
from kiosk.ui.staff.base.frame import StaffFrame
from kiosk.visit.devices import Devices
from kiosk.visit.tokens.service import TokenHost, TokenService

if TYPE_CHECKING:
    from kiosk.app.network import Network


class Kiosk:
    """Makes every part of a running kiosk, wires them together and runs them."""

    def __init__(
        self,
        window: Any,
        live_library: LiveLibrary,
        store: Store,
        settings: Settings,
        *,
        simulate: bool,
        seed: int | None,
        data: Path | None = None,
        unattended: bool = False,
    ) -> None:
        self._simulate, self._restarting = simulate, False
        self._live_library = live_library
        data = data or settings.data or default_data_folder()
        self.bus = bus = Bus()
        self.data = kiosk = KioskData(store, data, settings, live_library, bus.clock)
        # Where nothing can be saved no PIN can be chosen, by staff or by a visitor.
        self._needs_set_up = unattended and store.lasts and not kiosk.pin.is_set()
        use_time_zone(settings)
        library = live_library.library
        simulated = SUPPLIED | library.input_kinds if simulate else frozenset()
        self._devices = devices = Devices(settings, bus, simulated)
        self._network = network = _network(kiosk, devices)
        self._recorder = recorder = Recorder(data, devices, bus.clock)
        self._visitor = visitor = VisitorState(
            store, library, kiosk.usual_preferences, live_library.recall
        )
        self.display = display = Display(window, kiosk, visitor)
        self._navigator = navigator = Navigator(display.show)
        self._staff = staff = StaffEntry(kiosk, bus, devices, recorder, display, navigator)
        host = TokenHost(
            navigator.finish,
            display.tell,
            serves_staff=lambda: bool(staff.mode) or self._flow.state is AppState.CLOSED,
            is_recording=lambda: bool(recorder.walk) or kiosk.studio.is_trial(visitor.edition),
        )
        self._tokens = TokenService(kiosk, bus, visitor, host, network.tokens if network else None)
        self._flow: Flow = Flow(
            kiosk,
            bus,
            devices,
            visitor=visitor,
            recorder=recorder,
            tokens=self._tokens,
            network=network,
            display=display,
            navigator=navigator,
            staff=staff,
            seed=seed,
        )
        self._has_shown = asyncio.Event()
        navigator.shown.subscribe(self._has_shown.set)
        navigator.shown.subscribe(self._follow_library)
        live_library.subscribe(guarded(self._follow_library))

    async def run(self, on_loaded: Callable[[], None]) -> None:
        """Runs until the window closes, a signal comes, or an update needs a restart."""
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stopTouchApp)
        ExceptionManager.add_handler(ScreenGuard(self._flow.recover))
        kiosk, display, finish = self.data, self.display, self._navigator.finish
        display.open(
            # With no page it is blank, so that no story shows before there is a PIN.
            StaffFrame(finish, lambda: None) if self._needs_set_up else FallbackScreen(),
            self.bus,
            self._devices,
            self._staff.strip,
            simulate=self._simulate,
            reset=finish,
            staff=self._staff.ask_for_pin,
        )
        parts = (
            self._tokens,
            self._devices,
            self._visitor,
            self._recorder,
            kiosk.journal,
            kiosk.leaderboard,
        )
        jobs = [
            kiosk.faults.run(),
            self._flow.run(needs_set_up=self._needs_set_up),
            display.monitor.run(display.frames.next_drawn),
            *(run_to_end(part.run) for part in parts),
            *([run_to_end(self._network.connection.run)] if self._network else []),
            self._run_once_loaded(on_loaded),
        ]
        async with running(self._report_ready(), *jobs):
            await display.frames.run()
        self._live_library.wants_restart &= self._restarting

    async def _run_once_loaded(self, on_loaded: Callable[[], None]) -> None:
        """Runs the parts that need every story compiled, and would hold up the lobby for it."""
        await self._flow.preloader.loaded.wait()
        on_loaded()
        in_fleet = [run_to_end(self._network.member.run)] if self._network else []
        await asyncio.gather(run_to_end(self._live_library.run), *in_fleet)

    async def _report_ready(self) -> None:
        await self._has_shown.wait()
        await self.display.frames.next_drawn()
        await feed_watchdog(os.environ)

    def _follow_library(self) -> None:
        """Takes up stories that were installed or edited, as soon as that disturbs nobody."""
        live, edition, flow = self._live_library, self._visitor.edition, self._flow
        if self._staff.mode:
            self._staff.mode.follow(live.library)
        elif live.wants_restart and not edition:
            self._restarting = True
            stopTouchApp()
        elif flow.state is AppState.CLOSED:
            return
        elif edition and self.data.studio.is_trial(edition):
            if edition.path != live.library.editions[0].path:
                self._navigator.finish()
        elif live.reloaded(edition) if edition else live.library is not flow.lobby.library:
            self._navigator.reload()


def _network(kiosk: KioskData, devices: Devices) -> Network | None:
    if not kiosk.settings.fleet.server:
        return None

    from kiosk.app.network import Network

    return Network(kiosk, devices)
