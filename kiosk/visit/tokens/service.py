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

from hardware.bus import Bus
from hardware.events import TriggerEvent
from kiosk.engine import SaveError, saves
from kiosk.engine.commands import Advance, Equip, Locate, Measure
from kiosk.engine.state.step_log import StepEvent
from kiosk.site.data import KioskData
from kiosk.site.settings.model import token_patterns
from kiosk.site.stories.library import Edition
from kiosk.site.visitor import Preferences, VisitorState
from kiosk.visit.tokens.matcher import TokenMatcher
from kiosk.visit.tokens.store import FORMAT, SavedReading, SharedTokens, TokenEntry, TokenStore
from kiosk.visit.tokens.writer import TokenWriter
from kiosk.visit.visit import Visit

CHORES_SECONDS = 5
OFFER_SECONDS = 30
"""How long a token waits for a story to be chosen, or to be shown again after a fresh start."""
WAITING_TOKENS = 4

TokenNews = Literal["kept", "back", "moved", "choose", "show again", "other story", "other version"]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TokenHost:
    """What tokens ask of the kiosk."""

    finish: Callable[[], None]
    """Ends the visit or the lobby. The kiosk then calls `TokenService.admit`."""
    tell: Callable[[TokenNews], None]
    serves_staff: Callable[[], bool] = lambda: False
    """Staff get each code as it is, so that they can bind one that looks like a token."""
    is_recording: Callable[[], bool] = lambda: False
    """In a tester's walk or a draft's trial, a token does nothing."""


class _Guest(NamedTuple):
    """Whoever has shown a token, and is next. With no edition, they have a story to choose."""

    key: str
    preferences: Preferences
    edition: Edition | None
    saved: SavedReading | None = None


class _Offer(NamedTuple):
    key: str = ""
    until: float = -math.inf


class TokenService:
    """Acts on tokens. It takes them off the bus before the fence, so nothing else sees one."""

    def __init__(
        self,
        kiosk: KioskData,
        bus: Bus,
        visitor: VisitorState,
        host: TokenHost,
        exchange: SharedTokens | None = None,
        wall_clock: Callable[[], float] = time.time,
    ) -> None:
        self._kiosk, self._visitor, self._host, self._clock = kiosk, visitor, host, bus.clock
        self._store = TokenStore(
            kiosk.store, exchange, wall_clock, lambda: kiosk.settings.tokens.hours
        )
        self._matcher = TokenMatcher(kiosk)
        self._writer = TokenWriter(self._store, visitor, wall_clock)
        self._visit: Visit | None = None
        self._shown: deque[str] = deque(maxlen=WAITING_TOKENS)
        self._guest: _Guest | None = None
        self._news: TokenNews | None = None
        """To be told once the screen has changed."""
        self._choosing = self._restarted = _Offer()
        self._wake = asyncio.Event()
        self._loop: asyncio.AbstractEventLoop | None = None
        bus.add_filter(self._divert)
        self._store.changes.subscribe(self._wake.set)
        visitor.preference_changes.subscribe(self._note)
        visitor.partings.subscribe(self._part)
        if exchange and token_patterns(kiosk.settings) and not kiosk.settings.fleet.secret:
            log.warning("[fleet] has no secret, so ticket numbers can be guessed from the server")

    async def run(self) -> None:
        self._loop = asyncio.get_running_loop()
        async with asyncio.TaskGroup() as group:
            group.create_task(self._store.run())
            group.create_task(self._keep_learning())
            group.create_task(self._keep_serving())

    async def admit(self) -> Edition | None:
        """Lets in whoever's token is waiting, once a visitor has left, and gives their story."""
        guest, self._guest = self._guest, None
        self._choosing = self._restarted = _Offer()
        news, self._news = self._news, None
        if not guest:
            if news == "moved":
                self._host.tell(news)
            return None
        self._visitor.prefer(guest.preferences)
        if not guest.edition:
            self._choosing = self._offer(guest.key)
            self._host.tell("choose")
            return None
        self._kiosk.journal.end()
        self._kiosk.leaderboard.expect_another_visitor()
        await self._visitor.begin(guest.edition)
        if saved := guest.saved:
            await asyncio.to_thread(self._kiosk.store.save_visit, saved.story, saved.save)
        self._writer.claim(guest.key)
        self._news = "back" if saved else "kept"
        return guest.edition

    def begin_visit(self, visit: Visit) -> None:
        """Ties a waiting token to the visit that has just come on the screen."""
        self._visit, self._guest = visit, None
        news, self._news = self._news, None
        choosing, self._choosing = self._choosing, _Offer()
        if self._is_open(choosing) and not self._host.is_recording():
            self._writer.claim(choosing.key)
            news = "kept"
        elif self._is_open(self._restarted) and not self._host.is_recording():
            news = "show again"
        elif news == "back":
            self._kiosk.journal.carry_on()
        self._note()
        if news and news != "moved":
            self._host.tell(news)

    def observe(self, event: StepEvent) -> None:
        if event.view.step != event.before.step:
            if not isinstance(event.command, Advance | Equip | Locate | Measure):
                self._writer.confirm()
            self._note()

    def _divert(self, event: TriggerEvent) -> bool:
        token = self._matcher.token_in(event)
        if token is None or self._host.serves_staff():
            return False
        self._shown.append(token)
        if self._loop:
            with suppress(RuntimeError):  # The loop has closed.
                self._loop.call_soon_threadsafe(self._wake.set)
        return True

    async def _keep_learning(self) -> None:
        """Relearns the site's own codes, since stories and bindings change while it runs."""
        while True:
            if token_patterns(self._kiosk.settings):
                await asyncio.to_thread(self._matcher.learn_own_codes)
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
        await self._writer.flush()
        if self._shown:
            await self._handle_token(self._shown.popleft())
        # The kiosk misses a call that comes as its screen changes, so this is made until it holds.
        if self._host.serves_staff() or self._host.is_recording():
            self._guest = None
        elif self._guest:
            self._host.finish()
        elif self._visit and self._writer.is_lost:
            self._news = "moved"
            self._host.finish()
        await self._store.sweep()

    async def _handle_token(self, token: str) -> None:
        key = await asyncio.to_thread(self._matcher.key_of, token)
        await self._store.refresh(key)
        await self._writer.flush()
        found = await asyncio.to_thread(self._owner_of, key, self._store.get(key))
        if self._host.serves_staff() or self._host.is_recording():
            return
        if self._takes_present_visit(key, is_new=found is None):
            self._choosing = self._restarted = _Offer()
            self._writer.claim(key)
            if self._visit and self._visit.view.step:
                self._writer.confirm()
            self._note()
            self._host.tell("kept")
        elif isinstance(found, str):
            self._host.tell(found)
        else:
            self._guest = found or self._newcomer(key)

    def _takes_present_visit(self, key: str, *, is_new: bool) -> bool:
        is_over = self._visit and self._visit.view.waiting == "end"
        if self._guest or is_over or not self._visitor.edition:
            return False
        if claim := self._visitor.claim:
            return claim.key == key and not self._writer.is_lost
        return is_new or (key == self._restarted.key and self._is_open(self._restarted))

    def _owner_of(self, key: str, entry: TokenEntry | None) -> _Guest | TokenNews | None:
        """A token's visitor, or why their reading cannot go on here, or None if it keeps none."""
        if entry and entry.packed and entry.format > FORMAT:
            return "other version"
        if not (entry and (saved := entry.saved_reading())):
            return None
        editions = self._kiosk.live_library.library.editions
        packages = (each for each in editions if each.story.package.id == saved.story)
        same = [each.in_language(saved.language) for each in packages]
        for edition in sorted(same, key=lambda each: each.language != saved.language):
            with suppress(SaveError):
                saves.load(edition.story.program, saved.save)
                return _Guest(key, saved.preferences, edition, saved)
        return "other version" if same else "other story"

    def _newcomer(self, key: str) -> _Guest:
        """A visitor with a new token, who keeps any preferences that they set in the lobby."""
        visitor = self._visitor
        preferences = visitor.usual if visitor.edition else visitor.preferences
        [first, *others] = self._kiosk.live_library.library.shelf(preferences.language)
        return _Guest(key, preferences, None if others else first)

    def _note(self) -> None:
        visit, visitor = self._visit, self._visitor
        if visit and visitor.claim and visitor.edition:
            story, language = visit.story.package.id, visitor.edition.language
            saved = SavedReading(story, language, visitor.preferences, visit.save())
            self._writer.note(None if visit.view.waiting == "end" else saved)
            self._wake.set()

    def _part(self) -> None:
        """Notes that a reading is given up. A stranger may have done it, so the token keeps it."""
        claim = self._visitor.claim
        self._restarted = self._offer(claim.key) if claim and self._visit else _Offer()
        if self._is_open(self._choosing):
            # They have chosen. Forming a group may take them any time.
            self._choosing = self._choosing._replace(until=math.inf)
        self._visit = None

    def _offer(self, key: str) -> _Offer:
        return _Offer(key, self._clock() + OFFER_SECONDS)

    def _is_open(self, offer: _Offer) -> bool:
        return self._clock() < offer.until
