"""The ways into staff mode, by the gesture or from a recorded walk, and the way back out."""

import asyncio
from functools import partial

from kiosk.station.library import Edition
from kiosk.ui.fittings import Fittings
from kiosk.ui.guard import guarded
from kiosk.ui.shell.recording_strip import FirstPage, RecordingStrip
from kiosk.ui.staff.mode import StaffMode
from kiosk.ui.staff.page import Page, Staff
from kiosk.ui.staff.pin import Gate
from kiosk.ui.turns import StaffCall, running

PIN_CHECK_SECONDS = 2


class StaffDoor:
    def __init__(self, fittings: Fittings) -> None:
        self._fittings, self._turns, self._recorder = fittings, fittings.turns, fittings.recorder
        self.mode: StaffMode | None = None
        self.strip = RecordingStrip(
            self._recorder, fittings.bus.clock, self._call, partial(self._gate, to_walk_on=True)
        )
        self._recorder.on_stop = guarded(self._end_walk)

    def knock(self) -> None:
        self._call(self._gate)

    async def set_up(self, in_hand: Edition) -> None:
        """Walks staff through a first start. It does not return until the kiosk has a PIN."""
        from kiosk.ui.staff.first_start import FirstStart

        call, pin = StaffCall(lambda staff: FirstStart(staff).page()), self._fittings.unit.pin
        async with running(self._leave_if_pin_is_set_elsewhere()):
            await self.serve(in_hand, call)
            while not await asyncio.to_thread(pin.is_set):
                await self.serve(in_hand, call)

    async def _leave_if_pin_is_set_elsewhere(self) -> None:
        """`wayside pin` may set one, and the screen must then not be able to replace it."""
        while True:
            await asyncio.sleep(PIN_CHECK_SECONDS)
            is_set = await asyncio.to_thread(self._fittings.unit.pin.is_set)
            if is_set and self.mode and not (self.mode.may_leave or self.mode.is_busy):
                self._turns.finish()

    async def serve(self, in_hand: Edition, call: StaffCall) -> Edition:
        """Nothing that is captured meanwhile ever reaches a story. Gives the story then in hand."""
        fittings, unit = self._fittings, self._fittings.unit
        self.mode = mode = StaffMode(
            unit,
            fittings.bus,
            fittings.devices,
            in_hand,
            self._turns.finish,
            self._recorder,
            fittings.display,
        )
        unit.journal.pause()
        try:
            self._turns.show(mode.frame)
            mode.open(call.first_page(mode))
            await self._turns.next(mode.serve())
        finally:
            self.mode = None
            unit.journal.resume()
            fittings.bus.begin_afresh()
            fittings.display.screen.forget_visitor()
        return mode.edition

    def _call(self, first_page: FirstPage) -> None:
        if not self.mode:
            self._turns.go(StaffCall(first_page))

    def _gate(self, staff: Staff, *, to_walk_on: bool = False) -> Page:
        def admit() -> None:
            # Staff's pages and their reports take memory that a day of visitors does not need.
            from kiosk.ui.staff.home import Home

            if walk := self._recorder.walk:
                walk.confirm()
            if to_walk_on:
                staff.leave()
            else:
                staff.replace(Home(staff))

        return Gate(staff, admit)

    def _end_walk(self, why: str) -> None:
        self.strip.say_farewell(why)
        if why:
            (self.mode.leave if self.mode else self._turns.finish)()
