"""Decides what a token does when it is shown."""

import asyncio
import logging
import math
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, NamedTuple

from hardware.events import TriggerEvent
from kiosk.engine import SaveError, saves
from kiosk.engine.commands import Advance, Equip, Locate, Measure
from kiosk.station.library import Edition
from kiosk.station.station import Station
from kiosk.station.tokens.book import Book, Exchange
from kiosk.station.tokens.entries import FORMAT, Bookmark, Entry
from kiosk.station.tokens.keeper import Keeper
from kiosk.station.tokens.telling import Teller, token_patterns
from kiosk.station.unit import Unit
from kiosk.station.visit import Happening
from kiosk.station.visitor import Preferences, Visitor
from kiosk.station.watched_bus import WatchedBus

CHORES_SECONDS = 5
OFFER_SECONDS = 30
"""How long a token waits for a story to be chosen, or to be shown again after a fresh start."""
WAITING_TOKENS = 4

News = Literal["kept", "back", "moved", "choose", "show again", "other story", "other version"]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Porter:
    """What tokens ask of the kiosk."""

    finish: Callable[[], None]
    """Ends the visit or the lobby. The kiosk then calls `Tokens.admit`."""
    tell: Callable[[News], None]
    serves_staff: Callable[[], bool] = lambda: False
    """Staff get each code as it is, so that they can bind one that looks like a token."""
    is_recording: Callable[[], bool] = lambda: False
    """In a tester's walk, a token does nothing."""


class _Guest(NamedTuple):
    """Whoever has shown a token, and is next. With no edition, they have a story to choose."""

    key: str
    preferences: Preferences
    edition: Edition | None
    bookmark: Bookmark | None = None


class _Offer(NamedTuple):
    key: str = ""
    until: float = -math.inf


class Tokens:
    """It takes them off the bus before the fence, so nothing else ever hears of one."""

    def __init__(
        self,
        unit: Unit,
        bus: WatchedBus,
        visitor: Visitor,
        porter: Porter,
        exchange: Exchange | None = None,
        wall_clock: Callable[[], float] = time.time,
    ) -> None:
        self._unit, self._visitor, self._porter, self._clock = unit, visitor, porter, bus.clock
        self._book = Book(unit.store, exchange, wall_clock, lambda: unit.settings.tokens.hours)
        self._teller, self._keeper = Teller(unit), Keeper(self._book, visitor, wall_clock)
        self._station: Station | None = None
        self._shown: deque[str] = deque(maxlen=WAITING_TOKENS)
        self._guest: _Guest | None = None
        self._news: News | None = None
        """To be told once the screen has changed."""
        self._choosing = self._restarted = _Offer()
        self._wake = asyncio.Event()
        self._loop: asyncio.AbstractEventLoop | None = None
        bus.divert, self._book.on_news = self._divert, self._wake.set
        visitor.on_prefer, visitor.on_parting = self._note, self._part
        if exchange and token_patterns(unit.settings) and not unit.settings.fleet.secret:
            log.warning("[fleet] has no secret, so ticket numbers can be guessed from the server")

    async def run(self) -> None:
        self._loop = asyncio.get_running_loop()
        async with asyncio.TaskGroup() as group:
            group.create_task(self._book.run())
            group.create_task(self._keep_learning())
            group.create_task(self._keep_serving())

    async def admit(self) -> Edition | None:
        """Call it when a visitor has left. It gives the story of one whose token is waiting."""
        guest, self._guest = self._guest, None
        self._choosing = self._restarted = _Offer()
        news, self._news = self._news, None
        if not guest:
            if news == "moved":
                self._porter.tell(news)
            return None
        self._visitor.prefer(guest.preferences)
        if not guest.edition:
            self._choosing = self._offer(guest.key)
            self._porter.tell("choose")
            return None
        self._unit.journal.end()
        self._unit.podium.expect_another_visitor()
        await self._visitor.begin(guest.edition)
        if bookmark := guest.bookmark:
            await asyncio.to_thread(self._unit.store.save_visit, bookmark.story, bookmark.save)
        self._keeper.claim(guest.key)
        self._news = "back" if bookmark else "kept"
        return guest.edition

    def follow(self, station: Station) -> None:
        """Call it when a visit is on the screen."""
        self._station, self._guest = station, None
        news, self._news = self._news, None
        choosing, self._choosing = self._choosing, _Offer()
        if self._is_open(choosing) and not self._porter.is_recording():
            self._keeper.claim(choosing.key)
            news = "kept"
        elif self._is_open(self._restarted) and not self._porter.is_recording():
            news = "show again"
        elif news == "back":
            self._unit.journal.carry_on()
        self._note()
        if news and news != "moved":
            self._porter.tell(news)

    def observe(self, happening: Happening) -> None:
        if happening.view.step != happening.before.step:
            if not isinstance(happening.command, Advance | Equip | Locate | Measure):
                self._keeper.confirm()
            self._note()

    def _divert(self, event: TriggerEvent) -> bool:
        token = self._teller.token_in(event)
        if token is None or self._porter.serves_staff():
            return False
        self._shown.append(token)
        if self._loop:
            with suppress(RuntimeError):  # The loop has closed.
                self._loop.call_soon_threadsafe(self._wake.set)
        return True

    async def _keep_learning(self) -> None:
        """Stories are installed and codes are bound while the kiosk runs."""
        while True:
            if token_patterns(self._unit.settings):
                await asyncio.to_thread(self._teller.learn_own_codes)
            await asyncio.sleep(CHORES_SECONDS)
            self._wake.set()

    async def _keep_serving(self) -> None:
        while True:
            self._wake.clear()
            try:
                await self._serve()
            except Exception:
                log.exception("A token could not be served")
            if not self._shown:
                await self._wake.wait()

    async def _serve(self) -> None:
        await self._keeper.flush()
        if self._shown:
            await self._greet(self._shown.popleft())
        # The kiosk misses a call that comes as its screen changes, so this is made until it holds.
        if self._porter.serves_staff() or self._porter.is_recording():
            self._guest = None
        elif self._guest:
            self._porter.finish()
        elif self._station and self._keeper.is_lost:
            self._news = "moved"
            self._porter.finish()
        await self._book.sweep()

    async def _greet(self, token: str) -> None:
        key = await asyncio.to_thread(self._teller.key_of, token)
        await self._book.refresh(key)
        await self._keeper.flush()
        found = await asyncio.to_thread(self._owner_of, key, self._book.get(key))
        if self._porter.serves_staff() or self._porter.is_recording():
            return
        if self._takes_present_visit(key, is_new=found is None):
            self._choosing = self._restarted = _Offer()
            self._keeper.claim(key)
            if self._station and self._station.view.step:
                self._keeper.confirm()
            self._note()
            self._porter.tell("kept")
        elif isinstance(found, str):
            self._porter.tell(found)
        else:
            self._guest = found or self._newcomer(key)

    def _takes_present_visit(self, key: str, *, is_new: bool) -> bool:
        is_over = self._station and self._station.view.waiting == "end"
        if self._guest or is_over or not self._visitor.edition:
            return False
        if hold := self._visitor.hold:
            return hold.key == key and not self._keeper.is_lost
        return is_new or (key == self._restarted.key and self._is_open(self._restarted))

    def _owner_of(self, key: str, entry: Entry | None) -> _Guest | News | None:
        """Or why their reading cannot go on here. None if the token keeps no reading."""
        if entry and entry.packed and entry.format > FORMAT:
            return "other version"
        if not (entry and (bookmark := entry.bookmark())):
            return None
        editions = self._unit.stock.library.editions
        same = [each for each in editions if each.story.package.id == bookmark.story]
        for edition in sorted(same, key=lambda each: each.language != bookmark.language):
            with suppress(SaveError):
                saves.load(edition.story.program, bookmark.save)
                return _Guest(key, bookmark.preferences, edition, bookmark)
        return "other version" if same else "other story"

    def _newcomer(self, key: str) -> _Guest:
        """In the lobby, they may have set the language or the text before showing the token."""
        visitor = self._visitor
        preferences = visitor.usual if visitor.edition else visitor.preferences
        [first, *others] = self._unit.stock.library.shelf(preferences.language)
        return _Guest(key, preferences, None if others else first)

    def _note(self) -> None:
        station, visitor = self._station, self._visitor
        if station and visitor.hold and visitor.edition:
            story, language = station.story.package.id, visitor.edition.language
            bookmark = Bookmark(story, language, visitor.preferences, station.save())
            self._keeper.note(None if station.view.waiting == "end" else bookmark)
            self._wake.set()

    def _part(self) -> None:
        """A stranger may start a deserted screen over, so that alone replaces no kept reading."""
        hold = self._visitor.hold
        self._restarted = self._offer(hold.key) if hold and self._station else _Offer()
        if self._is_open(self._choosing):
            # They have chosen. Forming a group may take them any time.
            self._choosing = self._choosing._replace(until=math.inf)
        self._station = None

    def _offer(self, key: str) -> _Offer:
        return _Offer(key, self._clock() + OFFER_SECONDS)

    def _is_open(self, offer: _Offer) -> bool:
        return self._clock() < offer.until
