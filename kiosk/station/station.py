"""Runs a visit in real time, for the screen, and keeps it in the store."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime

from hardware.bus import Bus
from kiosk.engine.bindings import NO_BINDINGS, Bindings
from kiosk.engine.commands import Command
from kiosk.engine.overrides import NO_OVERRIDES, Overrides
from kiosk.package.story import Story
from kiosk.rea.sensors import SUPPLIED
from kiosk.station.recent import Recent
from kiosk.station.store import Store
from kiosk.station.visit import Happening as Happening
from kiosk.station.visit import Observer as Observer
from kiosk.station.visit import Steps, Visit
from kiosk.station.visit import local_time as local_time

WAITING_TAPS = 16
TICK_SECONDS = 0.5
CLOCK_SAVE_SECONDS = 30
"""How often a visit is saved while only its timers change. Flash wears out."""


class Station(Visit):
    """One visit at a time. A step is shown at once, and is on disk before the next is taken."""

    def __init__(
        self,
        story: Story,
        store: Store,
        bus: Bus,
        *,
        seed: int | None = None,
        kinds: frozenset[str] = SUPPLIED,
        wall_clock: Callable[[], datetime] = local_time,
        bindings: Bindings = NO_BINDINGS,
        overrides: Overrides = NO_OVERRIDES,
        observers: Sequence[Observer] = (),
        recent: Recent | None = None,
        on_command: Callable[[Command], None] = lambda _: None,
    ) -> None:
        super().__init__(
            story,
            store.load_visit(story.package.id),
            bus,
            seed=seed,
            kinds=kinds,
            wall_clock=wall_clock,
            bindings=bindings,
            overrides=overrides,
            observers=observers,
            recent=recent,
            on_command=on_command,
        )
        self._store = store
        self._taps: asyncio.Queue[Command] = asyncio.Queue(WAITING_TAPS)
        self._turn = asyncio.Lock()
        self._kept, self._saved_at = self._last_save, bus.clock()

    def send(self, command: Command) -> None:
        """Never blocks. The answer comes to the listeners."""
        with suppress(asyncio.QueueFull):
            self._taps.put_nowait(command)

    async def erase(self) -> None:
        """Erases the visit from the disk, for a station that is being put away."""
        async with self._turn:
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
            group.create_task(self._serve_bus())
            group.create_task(self._serve_clock())

    async def _serve_screen(self) -> None:
        while True:
            tap = await self._taps.get()
            async with self._turn:
                await self._keep(self.take(tap))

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

    def _is_save_due(self) -> bool:
        return self._bus.clock() - self._saved_at > CLOCK_SAVE_SECONDS

    async def _keep(self, steps: Steps) -> None:
        for _ in steps:
            if (save := self._last_save) is not self._kept:
                last, self._kept, self._saved_at = self._kept, save, self._bus.clock()
                if save["state"] != last["state"]:
                    await asyncio.to_thread(self._store.save_visit, self.story.package.id, save)
