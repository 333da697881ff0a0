"""The kiosk: the window, its devices and all that runs behind them, on one event loop."""

from __future__ import annotations

import asyncio
import os
import signal
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kivy.base import ExceptionManager, stopTouchApp

from kiosk.field.recorder import Recorder
from kiosk.rea.sensors import SUPPLIED
from kiosk.station.devices import Devices
from kiosk.station.settings import Settings
from kiosk.station.stock import Stock
from kiosk.station.store import Store, default_data_folder
from kiosk.station.tokens import Porter, Tokens
from kiosk.station.unit import Unit
from kiosk.station.visitor import Visitor
from kiosk.station.wall_clock import use_time_zone
from kiosk.station.watchdog import feed_watchdog
from kiosk.station.watched_bus import WatchedBus
from kiosk.ui.display import Display
from kiosk.ui.fittings import Fittings
from kiosk.ui.guard import ScreenGuard, guarded, run_to_end
from kiosk.ui.memory import put_off_collecting
from kiosk.ui.shell.detour import Detour
from kiosk.ui.staff.door import StaffDoor
from kiosk.ui.staff.frame import StaffFrame
from kiosk.ui.turns import Turns, running
from kiosk.ui.visits import Visits, usual_preferences

if TYPE_CHECKING:
    from kiosk.ui.network import Network


class Kiosk:
    def __init__(
        self,
        window: Any,
        stock: Stock,
        store: Store,
        settings: Settings,
        *,
        simulate: bool,
        seed: int | None,
        data: Path | None = None,
        unattended: bool = False,
    ) -> None:
        self._simulate, self._restarting = simulate, False
        self._stock = stock
        data = data or settings.data or default_data_folder()
        bus = WatchedBus()
        unit = Unit(store, data, settings, stock, bus.clock)
        # Where nothing can be saved no PIN can be chosen, by staff or by a visitor.
        self._needs_set_up = unattended and store.lasts and not unit.pin.is_set()
        use_time_zone(settings)
        simulated = SUPPLIED | stock.library.input_kinds if simulate else frozenset()
        devices = Devices(settings, bus, simulated)
        self._network = network = _network(unit, devices)
        recorder = Recorder(data, devices, bus.clock)
        visitor = Visitor(store, stock.library, usual_preferences(unit), stock.recall)
        display = Display(window, unit, visitor)
        turns = Turns(display, on_shown=self._notice_stock)
        self._fittings = Fittings(unit, bus, devices, recorder, visitor, display, turns)
        self._staff = staff = StaffDoor(self._fittings)
        porter = Porter(
            turns.finish,
            display.tell,
            serves_staff=lambda: bool(staff.mode) or self._visits.is_closed,
            is_recording=lambda: bool(recorder.walk),
        )
        self._tokens = Tokens(unit, bus, visitor, porter, network.tokens if network else None)
        self._visits = Visits(self._fittings, staff, self._tokens, network, seed)
        stock.subscribe(guarded(self._notice_stock))

    async def run(self, on_opened: Callable[[], None]) -> None:
        """Until the window is closed, the process is told to stop, or the stock wants a restart."""
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stopTouchApp)
        ExceptionManager.add_handler(ScreenGuard(self._visits.recover))
        put_off_collecting()
        fittings, unit = self._fittings, self._fittings.unit
        fittings.display.open(
            # With no page it is blank, so that no story shows before there is a PIN.
            StaffFrame(fittings.turns.finish, lambda: None) if self._needs_set_up else Detour(),
            fittings.bus,
            fittings.devices,
            self._staff.strip,
            simulate=self._simulate,
            reset=fittings.turns.finish,
            staff=self._staff.knock,
        )
        on_opened()
        parts = (
            self._tokens,
            fittings.devices,
            fittings.visitor,
            fittings.recorder,
            unit.stock,
            unit.journal,
            unit.podium,
        )
        jobs = [
            unit.faults.run(),
            self._visits.run(needs_set_up=self._needs_set_up),
            fittings.display.monitor.run(fittings.display.frames.next_drawn),
            *(run_to_end(part.run) for part in parts),
            *(self._network.jobs() if self._network else []),
        ]
        async with running(self._report_ready(), *jobs):
            await fittings.display.frames.run()
        self._stock.wants_restart &= self._restarting

    async def _report_ready(self) -> None:
        await self._fittings.turns.has_begun.wait()
        await self._fittings.display.frames.next_drawn()
        await feed_watchdog(os.environ)

    def _notice_stock(self) -> None:
        stock, edition, lobby = self._stock, self._fittings.visitor.edition, self._visits.lobby
        if self._staff.mode:
            self._staff.mode.follow(stock.library)
        elif stock.wants_restart and not edition:
            self._restarting = True
            stopTouchApp()
        elif self._visits.is_closed:
            return
        elif stock.reloaded(edition) if edition else stock.library is not lobby.library:
            self._fittings.turns.go("restock")


def _network(unit: Unit, devices: Devices) -> Network | None:
    if not unit.settings.fleet.server:
        return None

    from kiosk.ui.network import Network

    return Network(unit, devices)
