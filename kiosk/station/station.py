"""Runs a visit in real time, for the screen, and keeps it in the store."""

import asyncio
import logging
from contextlib import suppress
from typing import Any, Unpack

from hardware.bus import Bus
from kiosk.engine.commands import Command, LeaveGroup, Sync
from kiosk.engine.group.deeds import Request
from kiosk.engine.group.model import Group
from kiosk.engine.view import View
from kiosk.package.story import Story
from kiosk.rea.records import Record
from kiosk.station.group import GroupSeat
from kiosk.station.store import Store
from kiosk.station.visit import Steps, Visit, VisitOptions

WAITING_TAPS = 16
TICK_SECONDS = 0.5
LATE_SECONDS = 0.5
"""A group that answers sooner is never shown to be waited for."""
CLOCK_SAVE_SECONDS = 30
"""How often a visit is saved while only its timers change. Flash wears out."""

log = logging.getLogger(__name__)


class Station(Visit):
    """One visit at a time. A step is shown at once, and is on disk before the next is taken."""

    def __init__(
        self, story: Story, store: Store, bus: Bus, **options: Unpack[VisitOptions]
    ) -> None:
        self._is_answer_late = False
        self._logged: set[Record] = set()
        save = store.load_visit(story.package.id)
        super().__init__(story, save, bus, **options)
        self.scene: object = None
        """What the screen last gave to `keep_scene`, before a restart too."""
        # A wait may have run out meanwhile, and moved the story to another page.
        if self.resumed and isinstance(save, dict) and save["step"] == self.view.step:
            self.scene = save.get("scene")
        self._kept_scene = self.scene
        self._scene_changed = asyncio.Event()
        self._is_erased = False
        self._store = store
        self._taps: asyncio.Queue[Command] = asyncio.Queue(WAITING_TAPS)
        self._turn = asyncio.Lock()
        self._kept, self._saved_at = self._last_save, bus.clock()
        self._group_news = asyncio.Event()
        self._synced: Group | None = None
        if self._seat:
            self._seat.subscribe(self._group_news.set)

    def send(self, command: Command) -> None:
        """Never blocks. The answer comes to the listeners."""
        with suppress(asyncio.QueueFull):
            self._taps.put_nowait(command)

    def keep_scene(self, scene: dict[str, Any]) -> None:
        """Saves which page is up. Called by a listener, it shares one write with the step."""
        self.scene = scene
        self._scene_changed.set()

    async def erase(self) -> None:
        """Erases the visit from the disk, for a station that is being put away."""
        async with self._turn:
            self._is_erased = True
            await asyncio.to_thread(self._store.erase_visit, self.story.package.id)

    async def run(self) -> None:
        """It may be cancelled and run again. The time between is no part of the story."""
        self.carry_on()
        try:
            await self._serve()
        finally:
            self.pause()
            self._taps = asyncio.Queue(WAITING_TAPS)

    async def _serve(self) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self._serve_screen())
            group.create_task(self._serve_scene())
            group.create_task(self._serve_bus())
            group.create_task(self._serve_clock())
            group.create_task(self._serve_group())

    async def _serve_screen(self) -> None:
        while True:
            tap = await self._taps.get()
            async with self._turn:
                await self._keep(self.take(tap))

    async def _serve_scene(self) -> None:
        while True:
            await self._scene_changed.wait()
            async with self._turn:
                self._scene_changed.clear()
                await self._write()

    async def _serve_bus(self) -> None:
        async for arrival in self._bus:
            async with self._turn:
                await self._keep(self.hear(arrival))
            # A stuck sensor always has another event ready, and must not starve the screen.
            await asyncio.sleep(0)

    async def _serve_clock(self) -> None:
        while True:
            await asyncio.sleep(TICK_SECONDS)
            async with self._turn:
                await self._keep(self.pass_time())

    async def _serve_group(self) -> None:
        seat = self._seat
        while seat and not seat.is_over:
            self._group_news.clear()
            async with self._turn:
                request = self._request()
            if await self._ask(seat, request) if request else seat.is_up:
                async with self._turn:
                    await self._keep(self._follow(seat.group, has_asked=bool(request)))
            await self._group_news.wait()
        async with self._turn:
            if self.view.group:
                await self._keep(self._hear_of_group(LeaveGroup()))

    async def _ask(self, seat: GroupSeat, request: Request) -> bool:
        """Taps, sensors and the clock are served meanwhile."""
        late = asyncio.get_running_loop().call_later(LATE_SECONDS, self._show_waiting)
        try:
            if not (is_answered := await seat.ask(request)):
                self._show_waiting()
            return is_answered
        finally:
            late.cancel()

    def _follow(self, group: Group | None, *, has_asked: bool) -> Steps:
        is_apart = self.view.group and self.view.group.apart
        if group and (has_asked or is_apart or group != self._synced):
            self._synced = group
            yield from self._hear_of_group(Sync(group))

    def _hear_of_group(self, command: Command) -> Steps:
        yield self._apply(command, quietly=True)

    def _request(self) -> Request | None:
        group = self._reading.view.group
        return group.request if group else None

    def _show_waiting(self) -> None:
        if _awaits_server(self._reading.view) and not self._is_answer_late:
            self._is_answer_late = True
            self._answer("ok")

    def _log_records(self) -> None:
        """For an author who is trying the story. None of them quotes a visitor."""
        for record in self._reading.records:
            if record.severity in ("error", "warning") and record not in self._logged:
                self._logged.add(record)
                log.warning("%s:%s: %s %s", record.file, record.line, record.message, record.hint)

    def _show(self, view: View) -> None:
        self._log_records()
        if not _awaits_server(view):
            self._is_answer_late = False
        elif not self._is_answer_late:
            self.view = view
            return
        super()._show(view)

    def _is_save_due(self) -> bool:
        return self._bus.clock() - self._saved_at > CLOCK_SAVE_SECONDS

    async def _keep(self, steps: Steps) -> None:
        for _ in steps:
            await self._write()
        if self._seat and self._request():
            self._group_news.set()

    async def _write(self) -> None:
        """Only what has changed is written, and a page turned before the first step is not."""
        save, last = self._last_save, self._kept
        is_turned = save["step"] and self.scene != self._kept_scene
        if self._is_erased or (save is last and not is_turned):
            return
        self._kept, self._kept_scene, self._saved_at = save, self.scene, self._bus.clock()
        if is_turned or save["state"] != last["state"]:
            whole = save | {"scene": self.scene}
            await asyncio.to_thread(self._store.save_visit, self.story.package.id, whole)


def _awaits_server(view: View) -> bool:
    return bool(view.group and view.group.waiting_for == "server")
