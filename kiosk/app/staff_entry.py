"""The ways into staff mode, by the gesture or from a recorded walk, and the way back out."""

import asyncio
from functools import partial

from hardware.bus import Bus
from kiosk.app.navigation import AppState, Navigator
from kiosk.field.recording.recorder import Recorder
from kiosk.site.data import KioskData
from kiosk.site.stories.library import Edition
from kiosk.tasks import running
from kiosk.ui.guard import guarded
from kiosk.ui.shell.display import Display
from kiosk.ui.shell.recording_strip import FirstPage, RecordingStrip
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.mode import StaffMode
from kiosk.ui.staff.pin import PinRouter
from kiosk.visit.devices import Devices

PIN_CHECK_SECONDS = 2


class StaffEntry:
    """Opens staff mode when it is asked for, and runs it until staff leave."""

    def __init__(
        self,
        kiosk: KioskData,
        bus: Bus,
        devices: Devices,
        recorder: Recorder,
        display: Display,
        navigator: Navigator,
    ) -> None:
        self._kiosk, self._bus, self._devices = kiosk, bus, devices
        self._recorder, self._display, self._navigator = recorder, display, navigator
        self.mode: StaffMode | None = None
        walk_on = partial(self._pin_page, to_walk_on=True)
        self.strip = RecordingStrip(recorder, bus.clock, self._ask_for, walk_on)
        recorder.stops.subscribe(guarded(self._end_walk))

    def ask_for_pin(self) -> None:
        self._ask_for(self._pin_page)

    async def set_up(self, edition: Edition) -> None:
        """Walks staff through a first start. It does not return until the kiosk has a PIN."""
        from kiosk.ui.staff.first_start import FirstStart

        def first_page(staff: Staff) -> Page:
            return FirstStart(staff).page()

        async with running(self._leave_if_pin_is_set_elsewhere()):
            await self.serve(edition, first_page)
            while not await asyncio.to_thread(self._kiosk.pin.is_set):
                await self.serve(edition, first_page)

    async def _leave_if_pin_is_set_elsewhere(self) -> None:
        """`wayside pin` may set one, and the screen must then not be able to replace it."""
        while True:
            await asyncio.sleep(PIN_CHECK_SECONDS)
            is_set = await asyncio.to_thread(self._kiosk.pin.is_set)
            if is_set and self.mode and not (self.mode.may_leave or self.mode.is_busy):
                self._navigator.finish()

    async def serve(self, edition: Edition, first_page: FirstPage) -> Edition:
        """Runs staff mode, and gives the story then in hand. No input meanwhile reaches a story."""
        display, journal = self._display, self._kiosk.journal
        self.mode = mode = StaffMode(
            self._kiosk,
            self._bus,
            self._devices,
            edition.original or edition,
            self._navigator.finish,
            self._recorder,
            visit=display.visit,
            monitor=display.monitor,
            fit_screen=display.fit,
        )
        journal.pause()
        try:
            self._navigator.show(mode.frame)
            mode.open(first_page(mode))
            await self._navigator.wait(mode.serve())
        finally:
            self.mode = None
            journal.resume()
            self._bus.discard_captured()
            display.root.forget_visitor()
        return mode.edition

    def _ask_for(self, first_page: FirstPage) -> None:
        if not self.mode:
            self._navigator.go(AppState.STAFF, first_page)

    def _pin_page(self, staff: Staff, *, to_walk_on: bool = False) -> Page:
        def admit() -> None:
            # Staff's pages and their reports take memory that a day of visitors does not need.
            from kiosk.ui.staff.home import Home

            if walk := self._recorder.walk:
                walk.confirm()
            if to_walk_on:
                staff.leave()
            else:
                staff.replace(Home(staff))

        return PinRouter(staff, admit)

    def _end_walk(self, why: str) -> None:
        self.strip.show_stop_reason(why)
        if why:
            (self.mode.leave if self.mode else self._navigator.finish)()
