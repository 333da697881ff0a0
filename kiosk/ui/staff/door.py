"""The ways into staff mode, by the gesture or from a recorded walk, and the way back out."""

from functools import partial

from kiosk.station.library import Edition
from kiosk.ui.fittings import Fittings
from kiosk.ui.shell.recording_strip import FirstPage, RecordingStrip
from kiosk.ui.staff.mode import StaffMode
from kiosk.ui.staff.page import Page, Staff
from kiosk.ui.staff.pin import Gate
from kiosk.ui.turns import StaffCall


class StaffDoor:
    def __init__(self, fittings: Fittings) -> None:
        self._fittings, self._turns, self._recorder = fittings, fittings.turns, fittings.recorder
        self.mode: StaffMode | None = None
        self.strip = RecordingStrip(
            self._recorder, fittings.bus.clock, self._call, partial(self._gate, to_walk_on=True)
        )
        self._recorder.on_stop = self._end_walk

    def knock(self) -> None:
        self._call(self._gate)

    async def serve(self, in_hand: Edition, call: StaffCall) -> Edition:
        """Nothing that is captured meanwhile ever reaches a story. Gives the story then in hand."""
        fittings, unit = self._fittings, self._fittings.unit
        self.mode = mode = StaffMode(
            unit, fittings.bus, fittings.devices, in_hand, self._turns.finish, self._recorder
        )
        unit.journal.pause()
        self._turns.show(mode.frame)
        mode.open(call.first_page(mode))
        await self._turns.next(mode.serve())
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
