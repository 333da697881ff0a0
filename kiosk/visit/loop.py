"""The loop that runs a visit in real time: receive, handle, publish, save."""

import asyncio
import logging
from contextlib import suppress

from hardware.bus import Bus
from kiosk.diagnostics import Diagnostic
from kiosk.engine.commands import GroupCommand, LeaveGroup, Sync
from kiosk.engine.group.model import Group
from kiosk.engine.group.operations import Request
from kiosk.storage.store import JsonText, Store
from kiosk.tasks import running
from kiosk.visit.group import GroupSeat
from kiosk.visit.visit import Message, Tick, Visit

TICK_SECONDS = 0.5
LATE_SECONDS = 0.5
"""A group that answers sooner is never shown to be waited for."""
CLOCK_SAVE_SECONDS = 30
"""How often a visit is saved while only its timers change. Flash wears out."""

log = logging.getLogger(__name__)


class VisitLoop:
    """Runs one visit. Each step is shown at once, and is on disk before the next is taken."""

    def __init__(self, visit: Visit, bus: Bus, store: Store) -> None:
        self._visit, self._bus, self._store = visit, bus, store
        self._tick_at = 0.0
        self._written, self._written_page = visit.last_save, visit.saved_page
        self._written_at = bus.clock()
        self._writing = asyncio.Lock()
        self._write: asyncio.Task[bool] | None = None
        self._is_erased = self._has_failed = False
        self._saved = asyncio.Event()
        self._saved.set()
        self._group_news = asyncio.Event()
        self._logged: set[Diagnostic] = set()
        self._log_diagnostics()
        if visit.seat:
            visit.seat.subscribe(self._group_news.set)

    async def run(self) -> None:
        """Runs until cancelled. It may be run again, and the time between does not count."""
        visit = self._visit
        visit.carry_on()
        self._tick_at = asyncio.get_running_loop().time() + TICK_SECONDS
        try:
            async with running(self._wake_for_bus(), self._follow_group()):
                while True:
                    message = await self._receive()
                    self._saved.clear()
                    for due in visit.commands_for(message):
                        step = visit.apply(due, must_save=self._is_clock_save_due())
                        visit.publish(step)
                        await self._save()
                    await self._finish_message()
        finally:
            visit.pause()
            self._saved.set()
            # A write goes on in its thread, and whoever reads the save next must find it.
            if self._write:
                await asyncio.wait([self._write])

    async def saved(self) -> None:
        """Waits until each command that has been sent is applied and on disk."""
        await self._saved.wait()
        while self._visit.inbox:
            await asyncio.sleep(0)
            await self._saved.wait()

    async def erase(self) -> None:
        """Erases the visit from the disk. Nothing of it is written afterwards."""
        async with self._writing:
            self._is_erased = True
            await asyncio.to_thread(self._store.erase_visit, self._visit.story.package.id)

    async def _receive(self) -> Message:
        """Waits for a message. A command comes before a tick, and a tick before the bus."""
        visit, now = self._visit, asyncio.get_running_loop().time
        while True:
            visit.has_news.clear()
            if visit.inbox:
                return visit.inbox.popleft()
            if now() >= self._tick_at:
                self._tick_at = now() + TICK_SECONDS
                return Tick()
            if arrival := self._bus.take():
                return arrival
            await self._save()  # The visitor may have turned a page, which is no command.
            with suppress(TimeoutError):
                async with asyncio.timeout_at(self._tick_at):
                    await visit.has_news.wait()

    async def _wake_for_bus(self) -> None:
        while True:
            await self._bus.wait()
            self._visit.has_news.set()

    async def _finish_message(self) -> None:
        self._log_diagnostics()
        if self._visit.group_request:
            self._group_news.set()
        self._saved.set()
        # A stuck sensor always has another event ready, and must not starve the screen.
        await asyncio.sleep(0)

    def _is_clock_save_due(self) -> bool:
        return self._bus.clock() - self._written_at > CLOCK_SAVE_SECONDS

    async def _save(self) -> None:
        """Writes the visit if it has changed. A page turned before the first step is not kept."""
        async with self._writing:
            visit, last = self._visit, self._written
            save, page = visit.last_save, visit.saved_page
            is_turned = save.heading["step"] and page != self._written_page
            is_retry = self._has_failed and self._is_clock_save_due()
            if self._is_erased or (save is last and not (is_turned or is_retry)):
                return
            self._written, self._written_page, self._written_at = save, page, self._bus.clock()
            if is_turned or self._has_failed or save.state != last.state:
                whole = visit.story.package.id, JsonText(save.as_text(scene=page))
                self._write = asyncio.create_task(asyncio.to_thread(self._store.save_visit, *whole))
                self._has_failed = not await asyncio.shield(self._write)

    async def _follow_group(self) -> None:
        """Puts the reading's requests to its group, and sends the answers back as commands."""
        visit, seat = self._visit, self._visit.seat
        synced: Group | None = None
        while seat and not seat.is_over:
            self._group_news.clear()
            await self.saved()
            request = visit.group_request
            is_fresh = await self._ask(seat, request) if request else seat.is_up
            is_apart = visit.view.group and visit.view.group.apart
            if is_fresh and seat.group and (request or is_apart or seat.group != synced):
                synced = seat.group
                await self._report(Sync(synced))
            await self._group_news.wait()
        if visit.view.group:
            await self._report(LeaveGroup())

    async def _ask(self, seat: GroupSeat, request: Request) -> bool:
        """Says whether the group answered. The loop serves taps and sensors meanwhile."""
        show_waiting = self._visit.show_waiting_for_group
        late = asyncio.get_running_loop().call_later(LATE_SECONDS, show_waiting)
        try:
            if not (is_answered := await seat.ask(request)):
                show_waiting()
            return is_answered
        finally:
            late.cancel()

    async def _report(self, command: GroupCommand) -> None:
        self._visit.send_from_group(command)
        await self.saved()

    def _log_diagnostics(self) -> None:
        """Logs new warnings for an author who is trying the story. None quotes a visitor."""
        for each in self._visit.reading.diagnostics:
            if each.severity in ("error", "warning") and each not in self._logged:
                self._logged.add(each)
                log.warning("%s:%s: %s %s", each.file, each.line, each.message, each.hint)
