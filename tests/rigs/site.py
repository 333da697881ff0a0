"""A story and its devices, on a real bus, supervisor and station.

async with running_site(tmp_path, STORY, Doorbell()) as site:
    await site.health(State.WORKING)
    bell.ring()
    await site.says("Ding.")
"""

import asyncio
import contextlib
import time

from hardware.bus import Bus
from hardware.events import Control
from kiosk.engine.commands import Choose
from kiosk.engine.view import paragraphs
from kiosk.package.story import load_story
from kiosk.storage.store import Store
from tests.rigs.devices.supervised import supervised, until
from tests.rigs.visits import StoredVisit

DEADLINE_SECONDS = 30

FENCE = """
[#hall]
The hall.
+ [Sleep] {triggers off}
- Dreams.
+ [Wake] {triggers on} -> hall
"""
"""Put it after some cards. Choosing "Sleep" closes the fence, and "Wake" opens it."""


class Site:
    def __init__(self, bus, visit, supervisor):
        self.bus = bus
        self.visit = visit
        self.supervisor = supervisor
        self.views = []
        self.controls = []
        self._unseen = asyncio.Queue()
        visit.subscribe(self.views.append)
        visit.subscribe(self._unseen.put_nowait)
        bus.subscribe(self._note_control)

    def _note_control(self, arrival):
        if isinstance(arrival, Control):
            self.controls.append(arrival.name)

    @property
    def said(self):
        """Every paragraph that has been added since the first view."""
        return [text for view in self.views for text in paragraphs(view.blocks)]

    async def view(self, condition=lambda _: True):
        """The next view that fits. Each view is looked at once, in order."""
        try:
            async with asyncio.timeout(DEADLINE_SECONDS):
                while not condition(view := await self._unseen.get()):
                    pass
        except TimeoutError:
            raise AssertionError(f"No such view: {self.said}, {self.supervisor.health}") from None
        return view

    async def says(self, text):
        return await self.view(lambda view: text in paragraphs(view.blocks))

    async def answers(self, result):
        """The next view with this result, such as `fenced` or `no_match`."""
        return await self.view(lambda view: view.result == result)

    async def choose(self, choice):
        self.visit.send(Choose(choice))
        return await self.view(lambda view: view.result == "ok" and choice not in view.choices)

    async def health(self, state, advice="", name=None):
        """Wait for a device, by default the only one, to be in `state` with such advice."""
        (name,) = [name] if name else self.supervisor.health

        def now():
            return self.supervisor.health[name]

        try:
            async with asyncio.timeout(DEADLINE_SECONDS):
                await until(lambda: now().state is state and advice in now().advice)
        except TimeoutError:
            raise AssertionError(f"Never {state} with {advice!r}, but {now()}") from None
        return now()


@contextlib.asynccontextmanager
async def running_site(folder, story, *adapters, clock=time.monotonic):
    """Every adapter runs, whatever the story wants, and is retried at once."""
    (folder / "site.rea").write_text(story)
    bus = Bus(clock=clock)
    visit = StoredVisit(load_story(folder / "site.rea"), Store(folder / "site.db"), bus)
    async with supervised(bus, *adapters) as supervisor:
        site = Site(bus, visit, supervisor)
        running = asyncio.create_task(visit.run())
        try:
            yield site
        finally:
            running.cancel()
            with contextlib.suppress(asyncio.CancelledError):
                await running
