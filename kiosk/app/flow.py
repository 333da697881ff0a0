"""The kiosk's state machine: one visit after another, with the lobby between them."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from hardware.bus import Bus
from hardware.events import TriggerEvent
from kiosk.app.navigation import AppState, Navigator, Transition, begin_or_finish
from kiosk.app.preloader import Preloader
from kiosk.app.staff_entry import StaffEntry
from kiosk.field.recording.recorder import Recorder
from kiosk.site.data import KioskData
from kiosk.site.stories.library import Edition
from kiosk.site.visitor import VisitorState
from kiosk.tasks import run_to_end, running
from kiosk.ui.base.fallback import FallbackScreen
from kiosk.ui.group.membership import GroupMembership
from kiosk.ui.lobby.closed import ClosedNotice
from kiosk.ui.lobby.screen import Lobby
from kiosk.ui.shell.display import Display
from kiosk.ui.story.context import VisitContext
from kiosk.visit.devices import Devices
from kiosk.visit.loop import VisitLoop
from kiosk.visit.start_triggers import StartTriggers
from kiosk.visit.tokens.service import TokenService
from kiosk.visit.visit import Observer, Visit

if TYPE_CHECKING:
    from kiosk.app.network import Network
    from kiosk.ui.visit.recovery import ScreenRecovery

HOURS_CHECK_SECONDS = 2
LOBBY_CLOSES_AFTER = 60
VISIT_CLOSES_AFTER = 900
"""Seconds unused, outside the opening hours. A kiosk that resets waits for its reset instead."""
FAULT_SECONDS = 1
"""A pause after a fault, in case the next screen fails too."""
_KEEP_THE_VISIT = (AppState.STAFF, AppState.RELOADING, AppState.CLOSED, AppState.FALLBACK)
"""Leaving a visit for any other state erases it."""
_NEED_NO_PROGRAM = (AppState.STARTING, AppState.LOBBY)
"""Any other state waits for the preloader."""

log = logging.getLogger(__name__)


class Flow:
    """Runs one state at a time. Each state's method returns the transition to the next."""

    def __init__(
        self,
        kiosk: KioskData,
        bus: Bus,
        devices: Devices,
        *,
        visitor: VisitorState,
        recorder: Recorder,
        tokens: TokenService,
        network: Network | None,
        display: Display,
        navigator: Navigator,
        staff: StaffEntry,
        seed: int | None,
    ) -> None:
        self._kiosk, self._bus, self._devices = kiosk, bus, devices
        self._visitor, self._recorder, self._tokens = visitor, recorder, tokens
        self._display, self._navigator, self._staff, self._seed = display, navigator, staff, seed
        self._membership = GroupMembership(network.groups if network else None)
        self._always_observing: list[Observer] = [network.props.observe] if network else []
        self._opening_input: TriggerEvent | None = None
        self._recovery: ScreenRecovery | None = None
        self.preloader = Preloader(display.frames, kiosk.live_library)
        self._language = visitor.preferences.language
        visitor.preference_changes.subscribe(self._follow_language)
        self.lobby = self._new_lobby()
        self.state = self._last_state = AppState.STARTING
        self._states: dict[AppState, Callable[[Transition], Awaitable[Transition]]] = {
            AppState.STARTING: self._start,
            AppState.LOBBY: self._show_lobby,
            AppState.BEGINNING: self._begin,
            AppState.GROUP_LOBBY: self._show_group_lobby,
            AppState.VISIT: self._show_visit,
            AppState.RELOADING: self._reload,
            AppState.FINISHING: self._finish,
            AppState.STAFF: self._show_staff,
            AppState.CLOSED: self._show_closed,
            AppState.FALLBACK: self._show_fallback,
        }

    async def run(self, *, needs_set_up: bool) -> None:
        if needs_set_up:
            await self.preloader.load()
            await run_to_end(partial(self._staff.set_up, self.lobby.editions[0]))
        transition = Transition(AppState.STARTING)
        while True:
            self._last_state, self.state = self.state, transition.state
            try:
                if self.state not in _NEED_NO_PROGRAM:
                    await self.preloader.load()
                transition = await self._states[self.state](transition)
            except Exception:
                log.exception("A screen failed, and a plain one took its place")
                transition, self._recovery = Transition(AppState.FALLBACK), None
                await asyncio.sleep(FAULT_SECONDS)

    def recover(self) -> None:
        """Acts on a fault in a tap or a frame. A staff page can always be left, so it stays."""
        if self._staff.mode:
            return
        if self._recovery:
            self._recovery.recover()
        else:
            self._navigator.go(AppState.FALLBACK)

    # The states

    async def _start(self, _: Transition) -> Transition:
        visitor, recorder = self._visitor, self._recorder
        if visitor.edition:
            await self.preloader.load(visitor.edition)
        if await recorder.carry_on() and not (recorder.walk and visitor.edition):
            # A tester's visit is never left to a visitor.
            return Transition(AppState.FINISHING)
        if visitor.edition:
            await self._membership.resume(visitor.edition.story)
            return Transition(AppState.VISIT)
        return await self._pass_over_last_visit()

    async def _show_lobby(self, _: Transition) -> Transition:
        self._opening_input = None
        self._kiosk.journal.end()
        self._kiosk.leaderboard.end()
        if await self._is_closing_time(LOBBY_CLOSES_AFTER):
            return Transition(AppState.CLOSED)
        sound = self._display.leave_story()
        self.lobby = lobby = self._new_lobby()
        triggers = StartTriggers(
            self._kiosk, self._bus, self._devices, lambda: lobby.editions, self._begin_by_input
        )
        self._navigator.show(lobby)
        closing = self._close_on_time(LOBBY_CLOSES_AFTER)
        listening = triggers.run(partial(self.preloader.load_behind, lobby))
        return await self._navigator.wait(sound.run(), listening, closing)

    async def _begin(self, transition: Transition) -> Transition:
        assert transition.edition
        await self._membership.leave()
        await self._visitor.begin(transition.edition)
        return Transition(AppState.GROUP_LOBBY)

    async def _show_group_lobby(self, _: Transition) -> Transition:
        """Is passed over by a tester, and by a visitor whose token has brought a reading."""
        navigator, edition = self._navigator, self._visitor.edition
        assert edition
        story = edition.story
        if not (self._is_counted and self._membership.is_offered(story)):
            return Transition(AppState.VISIT)
        save = await asyncio.to_thread(self._kiosk.store.load_visit, story.package.id)
        if save:
            return Transition(AppState.VISIT)

        # It imports the server's client, which a single kiosk never loads.
        from kiosk.ui.group.lobby import GroupLobby

        sound, read = self._display.leave_story(), partial(navigator.go, AppState.VISIT)
        self._devices.rest(frozenset())
        lobby = GroupLobby(self._membership, story, sound.say, read, navigator.finish)
        navigator.show(lobby)
        closing = self._close_on_time(VISIT_CLOSES_AFTER)
        asked = await navigator.wait(sound.run(), lobby.run(), self._ignore_inputs(), closing)
        if asked.state is AppState.RELOADING:
            return begin_or_finish(self._kiosk.live_library.reloaded(edition))
        if asked.state is AppState.STAFF:
            await self._membership.leave()
        return asked

    async def _show_visit(self, _: Transition) -> Transition:
        """Staff mode opens inside this state, so that the visit is there when they leave."""
        visit, walk = await self._open_visit(), self._recorder.walk
        is_worth_resuming = visit.resumed or walk or self._kiosk.settings.visit.handheld
        if self._last_state is AppState.STARTING and not is_worth_resuming:
            return await self._pass_over_last_visit()
        loop = VisitLoop(visit, self._bus, self._kiosk.store)
        recovery = await self._put_on_screen(visit)
        async with running(self._display.sound.run()):
            while (asked := await self._run_visit(loop)).first_page:
                if walk:
                    walk.pause()
                edition = self._display.translation or self.lobby.editions[0]
                edition = await self._staff.serve(edition, asked.first_page)
                bindings = await asyncio.to_thread(self._kiosk.bindings.of, visit.story)
                overrides = await asyncio.to_thread(self._kiosk.overrides.of, visit.story)
                if self._recorder.walk is not walk:
                    asked = begin_or_finish(edition if self._recorder.walk else None)
                    break
                await self._look_for_things_of(visit)
                recovery.show(self._navigator.show)
                visit.override(overrides)
                visit.rebind(bindings)
                if walk:
                    walk.resume(visit)
        self._recovery = None
        return asked

    async def _reload(self, _: Transition) -> Transition:
        visitor = self._visitor
        if not visitor.edition:
            return Transition(AppState.FINISHING)
        visitor.edition = self._kiosk.live_library.reloaded(visitor.edition) or visitor.edition
        return Transition(AppState.VISIT)

    async def _finish(self, transition: Transition) -> Transition:
        self._recorder.stop("It stopped because the visit was over.")
        if not transition.keeps_preferences:
            self._display.root.forget_visitor()
        self._visitor.usual = self._kiosk.usual_preferences
        await self._membership.leave()
        await self._visitor.leave(keep_preferences=transition.keeps_preferences)
        has_token = await self._tokens.admit()
        return Transition(AppState.GROUP_LOBBY if has_token else AppState.LOBBY)

    async def _show_staff(self, transition: Transition) -> Transition:
        """Begins a tester's visit afterwards, if staff have started to record a walk."""
        assert transition.first_page
        edition, walk = self._visitor.edition or self.lobby.editions[0], self._recorder.walk
        edition = await self._staff.serve(edition, transition.first_page)
        if self._recorder.walk not in (None, walk):
            return Transition(AppState.BEGINNING, edition)
        may_have_visit = self._last_state in (AppState.CLOSED, AppState.FALLBACK)
        return Transition(AppState.RELOADING if may_have_visit else AppState.FINISHING)

    async def _show_closed(self, _: Transition) -> Transition:
        """A visit that closing time has paused stays saved, and can be taken up again."""
        kiosk, navigator, visitor = self._kiosk, self._navigator, self._visitor
        self._display.leave_story()
        self._devices.switch_off()
        kiosk.journal.pause()
        notice = ClosedNotice(
            visitor.preferences.language,
            lambda: kiosk.settings.hours.next_open(datetime.now()),
            navigator.reload if visitor.edition else None,
        )
        navigator.show(notice)
        asked = await navigator.wait(self._ignore_inputs(), self._open_on_time())
        kiosk.journal.resume()
        self._bus.discard_captured()
        return asked

    async def _show_fallback(self, _: Transition) -> Transition:
        """Offers a way into the visit that is under way, or else into any story."""
        navigator, editions = self._navigator, self.lobby.editions
        sound = self._display.leave_story()
        self._devices.rest(frozenset())
        if self._visitor.edition:
            screen = FallbackScreen(
                lambda style: [(style.tr("Carry on"), navigator.reload)],
                lambda style: [(style.tr("Finish"), navigator.finish)],
            )
        else:
            buttons = [(each.name, partial(navigator.begin, each)) for each in editions]
            screen = FallbackScreen(lambda _: [*buttons])
        navigator.show(screen)
        closing = self._close_on_time(VISIT_CLOSES_AFTER)
        return await navigator.wait(sound.run(), self._ignore_inputs(), closing)

    # A visit

    @property
    def _is_counted(self) -> bool:
        """A tester's walk is no visit, and nor is a try of the Studio's draft."""
        return not (self._recorder.walk or self._kiosk.studio.is_trial(self._visitor.edition))

    async def _open_visit(self) -> Visit:
        """Makes the visitor's visit, from its save if it has one."""
        assert self._visitor.edition
        self._language = self._visitor.preferences.language
        self._visitor.edition = self._visitor.edition.in_language(self._language)
        kiosk, story, walk = self._kiosk, self._visitor.edition.story, self._recorder.walk
        bindings = await asyncio.to_thread(kiosk.bindings.of, story)
        overrides = await asyncio.to_thread(kiosk.overrides.of, story)
        save = await asyncio.to_thread(kiosk.store.load_visit, story.package.id)
        await self._display.load_theme(story.package)
        of_visitors = kiosk.journal.observe, kiosk.leaderboard.observe, self._tokens.observe
        visit = Visit(
            story,
            save,
            self._bus,
            seed=self._seed,
            kinds=self._devices.kinds,
            bindings=bindings,
            overrides=overrides,
            observers=[
                *([walk.observe] if walk else of_visitors if self._is_counted else ()),
                *self._always_observing,
                self._display.root.observe,
            ],
            recent=kiosk.recent,
            on_command=walk.hear_command if walk else lambda _: None,
            seat=self._membership.seat,
        )
        visit.change_language(story, self._display.reword)
        if walk:
            walk.begin_visit(visit, self._devices.kinds, save)
        return visit

    async def _put_on_screen(self, visit: Visit) -> ScreenRecovery:
        """Subscribes the counts, the devices, the screen and the sound to a visit."""
        from kiosk.ui.visit.recovery import ScreenRecovery  # The preloader has read it.

        kiosk, display, navigator = self._kiosk, self._display, self._navigator
        if not self._is_counted:
            kiosk.journal.end()
        else:
            first = kiosk.live_library.library.in_first_language(visit.story)
            kiosk.journal.begin(visit, by_input=bool(self._opening_input), named_as=first)
            kiosk.journal.note_language(self._language)
        await kiosk.leaderboard.begin(visit, counts=self._is_counted)
        await self._look_for_things_of(visit)
        sound = display.enter_story(visit)
        self._devices.serve(visit)
        context = VisitContext(
            visit,
            self._bus,
            self._devices,
            sound,
            display.preference_controls,
            again=lambda: navigator.begin(display.translation),
            finish=navigator.finish,
            settings=kiosk.settings,
            leaderboard=kiosk.leaderboard,
            other_stories=navigator.choose_again if len(self.lobby.editions) > 1 else None,
        )
        self._recovery = ScreenRecovery(context, self._membership, display.swap)
        self._recovery.show(navigator.show)
        self._tokens.begin_visit(visit)
        for listener in (display.root.follow, sound.update):
            visit.subscribe(listener)
            listener(visit.view)
        visit.observe(sound.interface.follow)
        self._pass_on_opening_input(visit)
        return self._recovery

    async def _look_for_things_of(self, visit: Visit) -> None:
        self._devices.look_for(await asyncio.to_thread(self._kiosk.things_of, [visit.story]))

    def _follow_language(self) -> None:
        """Shows the visitor's page in the language that they have just chosen."""
        visitor, display = self._visitor, self._display
        before, self._language = self._language, visitor.preferences.language
        visit, recovery = display.visit, self._recovery
        if before == self._language or not (visit and recovery and visitor.edition):
            return
        edition = visitor.edition.in_language(self._language)
        is_other_text = edition.story is not visit.story
        visit.change_language(edition.story, display.reword)
        visitor.edition = edition
        self._kiosk.journal.note_language(self._language)
        if is_other_text:
            display.sound.stop()
            display.sound.language = edition.story.package.language
            display.sound.update(visit.view)
        recovery.renew()

    async def _run_visit(self, loop: VisitLoop) -> Transition:
        settings = self._kiosk.settings.visit
        can_close = (settings.handheld or not settings.idle_after) and not self._recorder.walk
        closing = [self._close_on_time(VISIT_CLOSES_AFTER)] if can_close else []
        async with running(loop.run(), *closing):
            asked = await self._navigator.wait()
            if asked.state not in _KEEP_THE_VISIT:
                await loop.erase()
            elif asked.state is AppState.RELOADING:
                await loop.saved()  # The visitor did not ask for this, so their last tap counts.
        return asked

    async def _pass_over_last_visit(self) -> Transition:
        """Goes to the lobby after a restart, and keeps the preferences that were set."""
        self._visitor.edition = None
        await self._membership.leave()
        return Transition(AppState.LOBBY)

    def _begin_by_input(self, edition: Edition, event: TriggerEvent) -> None:
        self._opening_input = event
        self._navigator.begin(edition)

    def _pass_on_opening_input(self, visit: Visit) -> None:
        event, self._opening_input = self._opening_input, None
        if event and event.kind in visit.view.listening_for:
            self._bus.publish(replace(event, captured_at=self._bus.clock()))
        elif event:
            why = "It began a visit, whose opening was not listening."
            self._kiosk.recent.add_unheard(event, why)

    # Between visits

    def _new_lobby(self) -> Lobby:
        library = self._kiosk.live_library.library
        return Lobby(library, self._display.preference_controls, self._navigator.begin)

    async def _ignore_inputs(self) -> None:
        """Empties the bus. The screen hears its keys only while somebody receives from it."""
        async for _ in self._bus:
            await asyncio.sleep(0)

    async def _is_closed(self) -> bool:
        settings, clock = self._kiosk.settings, self._kiosk.wall_clock
        return settings.hours.are_set and await asyncio.to_thread(clock.is_closed, settings)

    async def _is_closing_time(self, unused_for: float) -> bool:
        return await self._is_closed() and self._display.root.unused_for >= unused_for

    async def _close_on_time(self, unused_for: float) -> None:
        while True:
            await asyncio.sleep(HOURS_CHECK_SECONDS)
            if await self._is_closing_time(unused_for):
                self._navigator.go(AppState.CLOSED)

    async def _open_on_time(self) -> None:
        while await self._is_closed():
            await asyncio.sleep(HOURS_CHECK_SECONDS)
        self._navigator.reload()
