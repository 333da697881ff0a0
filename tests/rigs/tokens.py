"""A kiosk with no window: real tokens, station and store, in the order that the app calls them."""

import asyncio
import time
from contextlib import AsyncExitStack, closing
from dataclasses import replace

from hardware.bus import Bus
from hardware.events import TriggerEvent
from kiosk.engine.commands import Choose
from kiosk.fleet.connection import Connection
from kiosk.fleet.names import TOKENS
from kiosk.fleet.tokens import TokenExchange
from kiosk.package.story import load_story
from kiosk.site.data import KioskData
from kiosk.site.installs.live_library import LiveLibrary
from kiosk.site.settings import parse_settings
from kiosk.site.settings.model import FleetSettings, TokenSettings
from kiosk.site.stories.library import Edition, Library
from kiosk.site.visitor import Preferences, VisitorState
from kiosk.storage.store import Store
from kiosk.visit.tokens.service import TokenHost, TokenService
from kiosk.visit.tokens.store import TokenEntry
from tests.rigs.visits import StoredVisit

ANN, BEN = "T-100001", "T-100002"
SECRET = "of the site"
STORY = """\
{define card moth trigger=scan, match="^T-777777$" begin}
A moth.
{end define}
{on scan begin}
Scanned {event.value}.
{end on}
The gate.
* [On]
- The yard.
* [On]
- {triggers off}The stair.
* [On]
- The roof.
* [On]
- The end.
"""


def edition(folder, id="mill", version="1.0", language="en"):
    path = folder / f"{id}-{version}-{language}"
    (path / "story").mkdir(parents=True, exist_ok=True)
    (path / "story" / "0001-start.rea").write_text(STORY)
    (path / "manifest.json").write_text(
        f'{{"rea": "1.0", "id": "{id}", "title": "{id}", "version": "{version}", '
        f'"language": "{language}", "parts": ["story/0001-start.rea"]}}'
    )
    return Edition(load_story(path), path)


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.005)


class Booth(AsyncExitStack):
    def __init__(self, data, *editions, fleet=None, exchange=None):
        super().__init__()
        settings = replace(
            parse_settings("", data / "settings.toml"),
            tokens=TokenSettings(tickets=r"T-\d{6}", tags=".*"),
            fleet=fleet or FleetSettings(),
        )
        self.told, self.shown, self.ahead, self.visit = [], 0, 0, None
        self.has_staff = self.is_recording = False
        self.store, library = Store(data / "wayside.db"), Library(editions)
        self.enter_context(closing(self.store))
        self.bus, self._next = Bus(), asyncio.Queue()
        self.unit = KioskData(self.store, data, settings, LiveLibrary(library))
        self.visitor = VisitorState(self.store, library, Preferences("en"))
        porter = TokenHost(
            lambda: self._next.put_nowait(None),
            self.told.append,
            lambda: self.has_staff,
            lambda: self.is_recording,
        )
        self.tokens = TokenService(self.unit, self.bus, self.visitor, porter, exchange, self._now)

    async def __aenter__(self):
        jobs = self._serve(), self.tokens.run(), self.visitor.run()
        self.push_async_callback(_stop, [asyncio.create_task(job) for job in jobs])
        await until(lambda: self.shown)
        return self

    @property
    def page(self):
        """The last word on the screen, or None in the lobby."""
        visit = self.visit
        return visit and visit.view.blocks[-1].text.split()[-1].strip(".")

    async def show(self, value, kind="scan", **details):
        """Gives what the visitor is told."""
        before = len(self.told)
        self.bus.publish(TriggerEvent(kind, value, details=details))
        await until(lambda: self.told[before:])
        return self.told[-1]

    async def step(self, times=1):
        visit = self.visit
        for _ in range(times):
            visit.send(Choose(0))
            await until(lambda before=visit.view.step: visit.view.step != before)

    async def go(self, edition=None):
        """To a story's beginning, or to the lobby as an idle reset does."""
        self._next.put_nowait(edition)
        await until(lambda before=self.shown: self.shown > before)

    def kept(self):
        """By its name on the disk, the step of each reading that is kept there."""
        rows = self.store.rows("SELECT story, save FROM visits WHERE story GLOB 'token/*'")
        bookmarks = {name: TokenEntry.read(text).saved_reading() for name, text in rows}
        return {name: each and each.save["step"] for name, each in bookmarks.items()}

    def _now(self):
        return time.time() + self.ahead

    async def _serve(self):
        following = await self._stay(self.visitor.edition)
        while True:
            if following:
                await self.visitor.begin(following)
            else:
                await self.visitor.leave()
            following = await self._stay(following or await self.tokens.admit())

    async def _stay(self, edition):
        unit = self.unit
        while not self._next.empty():
            self._next.get_nowait()
        self.shown, self.visit = self.shown + 1, None
        if not edition:
            return await self._next.get()
        self.visit = visit = StoredVisit(
            edition.story, self.store, self.bus, observers=[self.tokens.observe], recent=unit.recent
        )
        self.tokens.begin_visit(visit)
        running = asyncio.create_task(visit.run())
        try:
            following = await self._next.get()
            await visit.erase()
        finally:
            await _stop([running])
        return following


class Gallery(AsyncExitStack):
    """Booths that meet on a real server."""

    def __init__(self, folder, server):
        super().__init__()
        self._folder, self._server, self.connections = folder, server, []

    async def booth(self, name, exchange=TokenExchange, **story):
        fleet = self._server.settings(name).model_copy(update={"secret": SECRET})
        connection = await self.enter_async_context(Connection(fleet))
        self.connections.append(connection)
        await connection.reach()
        folder = self._folder / name
        booth = Booth(folder, edition(folder, **story), fleet=fleet, exchange=exchange(connection))
        return await self.enter_async_context(booth)

    async def _entries(self):
        connection = self.connections[0]
        bucket = await connection.bucket(TOKENS)
        # The client's `keys` can hang if one is rewritten meanwhile.
        info = await connection.jetstream.stream_info(f"KV_{TOKENS.name}", subjects_filter=">")
        keys = [subject.rpartition(".")[2] for subject in info.state.subjects or ()]
        return [
            entry for key in keys if (entry := TokenEntry.read((await bucket.get(key)).value or ""))
        ]

    async def has(self, *steps):
        """Waits until the server's readings are at these steps."""
        async with asyncio.timeout(20):
            while await self._steps() != [*steps]:
                await asyncio.sleep(0.01)

    async def _steps(self):
        bookmarks = [each.saved_reading() for each in await self._entries()]
        return [each and each.save["step"] for each in bookmarks]

    async def is_up(self, wanted):
        await until(lambda: all(each.is_up == wanted for each in self.connections))


async def _stop(tasks):
    for task in tasks:
        task.cancel()
    for outcome in await asyncio.gather(*tasks, return_exceptions=True):
        assert isinstance(outcome, asyncio.CancelledError), outcome
