"""One visit after another, with the lobby between them."""

from __future__ import annotations

import asyncio
import logging
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from hardware.events import TriggerEvent
from kiosk.station.doorway import Doorway
from kiosk.station.library import Edition, base_language
from kiosk.station.sound import Sound
from kiosk.station.station import Station
from kiosk.station.tokens import Tokens
from kiosk.station.unit import Unit
from kiosk.station.visit import Observer
from kiosk.station.visitor import Preferences
from kiosk.ui.entrance.closed import ClosedNotice
from kiosk.ui.entrance.lobby import Lobby
from kiosk.ui.fittings import Fittings
from kiosk.ui.group.seating import Seating
from kiosk.ui.guard import run_to_end
from kiosk.ui.reading.safety_net import SafetyNet
from kiosk.ui.reading.visit import Visit
from kiosk.ui.shell.detour import Detour
from kiosk.ui.staff.door import StaffDoor
from kiosk.ui.turns import Next, StaffCall, running

if TYPE_CHECKING:
    from kiosk.ui.network import Network

HOURS_CHECK_SECONDS = 2
LOBBY_CLOSES_AFTER = 60
VISIT_CLOSES_AFTER = 900
"""Seconds unused, outside the opening hours. A kiosk that resets waits for its reset instead."""
FAULT_SECONDS = 1
"""A pause after a fault, in case the next screen fails too."""

log = logging.getLogger(__name__)


def usual_preferences(unit: Unit) -> Preferences:
    language = unit.settings.visit.language or unit.stock.library.languages[0]
    return Preferences(base_language(language))


class Visits:
    """Between visits there is no station, so nothing of a story runs under the attract screen."""

    def __init__(
        self,
        fittings: Fittings,
        staff: StaffDoor,
        tokens: Tokens,
        network: Network | None,
        seed: int | None,
    ) -> None:
        self._unit, self._bus, self._devices = fittings.unit, fittings.bus, fittings.devices
        self._recorder, self._visitor = fittings.recorder, fittings.visitor
        self._display, self._turns = fittings.display, fittings.turns
        self._staff, self._tokens, self._seed = staff, tokens, seed
        self._seating = Seating(network.groups if network else None)
        self._always_observing: list[Observer] = [network.props.observe] if network else []
        self._opening_input: TriggerEvent | None = None
        self._net: SafetyNet | None = None
        """That of the story on the screen."""
        self.lobby = self._new_lobby()
        self.is_closed = False

    async def run(self, *, needs_set_up: bool) -> None:
        if needs_set_up:
            await run_to_end(partial(self._staff.set_up, self.lobby.editions[0]))
        turn = self._take_up_last_visit()
        while True:
            try:
                following = await turn
            except Exception:
                log.exception("A screen failed, and a plain one took its place")
                following, self._net, self.is_closed = "fault", None, False
                await asyncio.sleep(FAULT_SECONDS)
            turn = self._go_to(following)

    def recover(self) -> None:
        """From a fault in a tap or a frame. A staff page can always be left, so it stays."""
        if self._staff.mode:
            return
        if self._net:
            self._net.recover()
        else:
            self._turns.go("fault")

    async def _go_to(self, following: Next) -> Next:
        visitor = self._visitor
        if isinstance(following, Edition):
            await self._seating.leave()
            await visitor.begin(following)
            return await self._open(following)
        if following == "closed":
            return await self._stay_closed()
        if following == "fault":
            return await self._offer_detour()
        if following == "restock" and visitor.edition:
            visitor.edition = self._unit.stock.reloaded(visitor.edition) or visitor.edition
            return await self._read(await self._station(visitor.edition))
        self._recorder.stop("It stopped because the visit was over.")
        self._display.screen.forget_visitor()
        visitor.usual = usual_preferences(self._unit)
        await self._seating.leave()
        await visitor.leave()
        edition = await self._tokens.admit()
        return await (self._open(edition) if edition else self._wait_in_lobby())

    async def _offer_detour(self) -> Next:
        """Into the visit that is under way, or else into any story."""
        turns, editions = self._turns, self.lobby.editions
        sound = self._put_story_away()
        self._devices.rest(frozenset())
        if self._visitor.edition:
            detour = Detour(
                lambda kit: [(kit.say("Carry on"), partial(turns.go, "restock"))],
                lambda kit: [(kit.say("Finish"), turns.finish)],
            )
        else:
            detour = Detour(lambda _: [(one.name, partial(turns.go, one)) for one in editions])
        turns.show(detour)
        closing = self._close_on_time(VISIT_CLOSES_AFTER)
        following = await turns.next(sound.run(), self._ignore_inputs(), closing)
        if isinstance(following, StaffCall):
            await self._staff.serve(editions[0], following)
            return "restock"
        return following

    async def _take_up_last_visit(self) -> Next:
        visitor, recorder = self._visitor, self._recorder
        if await recorder.carry_on() and not (recorder.walk and visitor.edition):
            # A tester's visit is never left to a visitor.
            return None
        if visitor.edition:
            await self._seating.resume(visitor.edition.story)
        station = visitor.edition and await self._station(visitor.edition)
        if station and (station.resumed or recorder.walk or self._unit.settings.visit.handheld):
            return await self._read(station)
        visitor.edition = None
        await self._seating.leave()
        return await self._wait_in_lobby()

    async def _wait_in_lobby(self) -> Next:
        self._opening_input = None
        self._unit.journal.end()
        if await self._is_closing_time(LOBBY_CLOSES_AFTER):
            return "closed"
        sound = self._put_story_away()
        self.lobby = lobby = self._new_lobby()
        doorway = Doorway(self._unit, self._bus, self._devices, lambda: lobby.editions, self._enter)
        self._turns.show(lobby)
        closing = self._close_on_time(LOBBY_CLOSES_AFTER)
        following = await self._turns.next(sound.run(), doorway.run(), closing)
        if isinstance(following, StaffCall):
            in_hand = await self._staff.serve(lobby.editions[0], following)
            return in_hand if self._recorder.walk else None
        return following

    async def _stay_closed(self) -> Next:
        """A visit that closing time has paused is saved, and "restock" takes it up again."""
        unit, turns, visitor = self._unit, self._turns, self._visitor
        self._put_story_away()
        self._devices.switch_off()
        unit.journal.pause()
        self.is_closed = True
        notice = ClosedNotice(
            visitor.preferences.language,
            lambda: unit.settings.hours.next_open(datetime.now()),
            partial(turns.go, "restock") if visitor.edition else None,
        )
        turns.show(notice)
        following = await turns.next(self._ignore_inputs(), self._open_on_time())
        self.is_closed = False
        unit.journal.resume()
        self._bus.begin_afresh()
        if isinstance(following, StaffCall):
            in_hand = await self._staff.serve(self.lobby.editions[0], following)
            return in_hand if self._recorder.walk else "restock"
        return following

    async def _is_closed(self) -> bool:
        settings, clock = self._unit.settings, self._unit.wall_clock
        return settings.hours.are_set and await asyncio.to_thread(clock.is_closed, settings)

    async def _is_closing_time(self, unused_for: float) -> bool:
        return await self._is_closed() and self._display.screen.unused_for >= unused_for

    async def _close_on_time(self, unused_for: float) -> None:
        while True:
            await asyncio.sleep(HOURS_CHECK_SECONDS)
            if await self._is_closing_time(unused_for):
                self._turns.go("closed")

    async def _open_on_time(self) -> None:
        while await self._is_closed():
            await asyncio.sleep(HOURS_CHECK_SECONDS)
        self._turns.go("restock")

    async def _open(self, edition: Edition) -> Next:
        """A story for groups first asks who is reading, unless a token has brought a reading."""
        story = edition.story
        if self._seating.is_offered(story) and not self._recorder.walk:
            is_begun = await asyncio.to_thread(self._unit.store.load_visit, story.package.id)
            if not is_begun and (following := await self._meet(edition)) is not edition:
                return following
        return await self._read(await self._station(edition))

    async def _meet(self, edition: Edition) -> Next:
        """Gives the same edition when it is time to read."""
        # It imports the server's client, which a single kiosk never loads.
        from kiosk.ui.group.meeting import Meeting

        turns, sound = self._turns, self._put_story_away()
        self._devices.rest(frozenset())
        begin = partial(turns.go, edition)
        meeting = Meeting(self._seating, edition.story, sound.say, begin, turns.finish)
        turns.show(meeting)
        following = await turns.next(sound.run(), meeting.run(), self._ignore_inputs())
        if isinstance(following, StaffCall):
            await self._seating.leave()
            in_hand = await self._staff.serve(edition, following)
            return in_hand if self._recorder.walk else None
        return self._unit.stock.reloaded(edition) if following == "restock" else following

    async def _ignore_inputs(self) -> None:
        """The screen hears its keys only while somebody receives from the bus."""
        async for _ in self._bus:
            await asyncio.sleep(0)

    def _put_story_away(self) -> Sound:
        """Gives the voice of the kiosk itself."""
        self._unit.station = None
        language, voices = self._visitor.preferences.language, self._unit.settings.visit.voices
        self._display.sound = Sound(self._unit.loudspeaker, lambda _: None, language, voices)
        return self._display.sound

    async def _read(self, station: Station) -> Next:
        unit, display, package = self._unit, self._display, station.story.package
        unit.station, walk = station, self._recorder.walk
        if walk:
            unit.journal.end()
        else:
            first = unit.stock.library.in_first_language(station.story)
            unit.journal.begin(station, by_input=bool(self._opening_input), named_as=first)
        await unit.podium.begin(station, counts=not walk)
        voices = unit.settings.visit.voices
        sound = Sound(unit.loudspeaker, package.file, package.language, voices, card=station.card)
        display.sound = sound
        self._devices.follow(station)
        self._net = net = SafetyNet(self._visit(station, sound), display.swap)
        net.show(self._turns.show)
        self._tokens.follow(station)
        for listener in (display.screen.follow, sound.hear):
            station.subscribe(listener)
            listener(station.view)
        self._pass_on_opening_input(station)
        async with running(sound.run()):
            while isinstance(following := await self._play(station), StaffCall):
                if walk:
                    walk.pause()
                in_hand = display.translation or self.lobby.editions[0]
                in_hand = await self._staff.serve(in_hand, following)
                bindings = await asyncio.to_thread(unit.bindings.of, station.story)
                overrides = await asyncio.to_thread(unit.overrides.of, station.story)
                if self._recorder.walk is not walk:
                    following = in_hand if self._recorder.walk else None
                    break
                net.show(self._turns.show)
                station.override(overrides)
                station.rebind(bindings)
                if walk:
                    walk.resume(station)
        self._net = None
        return following

    async def _play(self, station: Station) -> Next:
        visit = self._unit.settings.visit
        can_close = (visit.handheld or not visit.idle_after) and not self._recorder.walk
        closing = [self._close_on_time(VISIT_CLOSES_AFTER)] if can_close else []
        async with running(station.run(), *closing):
            following = await self._turns.next()
            if not isinstance(following, str | StaffCall):
                await station.erase()
        return following

    async def _station(self, edition: Edition) -> Station:
        unit, story = self._unit, edition.story
        bindings = await asyncio.to_thread(unit.bindings.of, story)
        overrides = await asyncio.to_thread(unit.overrides.of, story)
        walk = self._recorder.walk
        of_visitors = unit.journal.observe, unit.podium.observe, self._tokens.observe
        station = Station(
            story,
            unit.store,
            self._bus,
            seed=self._seed,
            kinds=self._devices.kinds,
            bindings=bindings,
            overrides=overrides,
            observers=[
                *([walk.observe] if walk else of_visitors),
                *self._always_observing,
                self._display.screen.observe,
            ],
            recent=unit.recent,
            on_command=walk.hear_command if walk else lambda _: None,
            seat=self._seating.seat,
        )
        if walk:
            walk.begin_visit(station, self._devices.kinds, unit.store.load_visit(story.package.id))
        return station

    def _visit(self, station: Station, sound: Sound) -> Visit:
        return Visit(
            station,
            self._bus,
            self._devices,
            sound,
            self._display.comfort,
            again=lambda: self._turns.go(self._display.translation),
            finish=self._turns.finish,
            settings=self._unit.settings,
            podium=self._unit.podium,
            seating=self._seating,
        )

    def _new_lobby(self) -> Lobby:
        return Lobby(self._unit.stock.library, self._display.comfort, self._turns.go)

    def _enter(self, edition: Edition, event: TriggerEvent) -> None:
        self._opening_input = event
        self._turns.go(edition)

    def _pass_on_opening_input(self, station: Station) -> None:
        event, self._opening_input = self._opening_input, None
        if event and event.kind in station.view.listening_for:
            self._bus.publish(replace(event, captured_at=self._bus.clock()))
        elif event:
            why = "It began a visit, whose opening was not listening."
            self._unit.recent.add_unheard(event, why)
