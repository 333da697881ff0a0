"""Makes each command one step of the group's, or none.

A command runs to its end on the group as it was last seen. If it took something that another
reader may have taken first, its outcome is held back until the group has agreed. If the group
has not, the command runs again on the group as it now is. So the story itself never sees a race.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from kiosk.engine.group import rules
from kiosk.engine.group.model import Group
from kiosk.engine.group.operations import Move, Operation, Request, SetPosition
from kiosk.engine.handlers.stepper import Stepper
from kiosk.engine.state.model import ReadingState
from kiosk.engine.state.sensors import SensorState
from kiosk.engine.state.step_log import StepLog
from kiosk.engine.state.zone_cache import ZoneCache
from kiosk.engine.vm import group_sync

News = dict[str, Any]
"""What a command adds to the view."""
Action = Callable[[], News]


@dataclass(frozen=True)
class _Held:
    action: Action
    request: Request
    world_before: SensorState
    state: ReadingState
    step: int
    step_log: StepLog
    news: News


class Transaction:
    def __init__(self, progress: Stepper) -> None:
        self._progress, self._machine = progress, progress.machine
        self._held: _Held | None = None

    @property
    def is_holding(self) -> bool:
        return self._held is not None

    @property
    def request(self) -> Request | None:
        if self._held:
            return self._held.request
        party = self._machine.state.party
        return Request(party.reader, party.owed, {}) if party and party.owed else None

    def attempt(self, action: Action) -> News:
        machine, progress = self._machine, self._progress
        if not (party := machine.state.party):
            return action()
        before, world = machine.state.copy(), replace(machine.world)
        step, history = progress.step, [*progress.history]
        group_sync.take_vacant_role(machine)
        news = action()
        group_sync.record(machine)
        after = machine.state.party or party
        asked = after.since(party.serial)
        if not all(isinstance(deed, SetPosition) for deed in asked.values()):
            progress.history.clear()
        is_contested = not party.apart and any(deed.is_contested for deed in asked.values())
        if not (is_contested or _takes_a_card(asked)):
            return news
        request = Request(party.reader, party.owed, asked)
        self._held = _Held(
            action, request, world, machine.state, progress.step, machine.step_log, news
        )
        before.party = replace(party, serial=after.serial)
        machine.state, machine.step_log, machine.beat = before, StepLog(), ZoneCache()
        progress.step = step
        progress.history.extend(history)
        return {}

    def sync(self, group: Group, go_on: Action) -> News:
        held, news = self._held, {}
        if held and group.member(held.request.reader).done >= max(held.request.asked):
            news = self._release()
        elif held and rules.answer(group, held.request)[1]:
            return {}
        elif held:
            group_sync.see(self._machine, group)
            return self._repeat(held)
        group_sync.see(self._machine, group)
        return self._following(news, lambda: self.attempt(go_on))

    def go_alone(self, go_on: Action) -> News:
        held = self._held
        if held and _takes_a_card(held.request.asked):
            news = self._repeat_with_no_cards(held)
        else:
            news = self._release()
        self._change_party(apart=True)
        return self._following(news, lambda: self.attempt(go_on))

    def leave(self, go_on: Action) -> News:
        """The reader keeps the decks as they last saw them."""
        news = self._release()
        self._change_party(apart=True)
        group_sync.align(self._machine)
        news = self._following(news, go_on)
        self._machine.state.party = None
        return joined(news, go_on())

    def opening(self, run: Callable[[], None]) -> None:
        self._change_party(is_opening=True)
        run()
        self._change_party(is_opening=False)

    def _change_party(self, **changes: Any) -> None:
        state = self._machine.state
        state.party = state.party and replace(state.party, **changes)

    def _repeat_with_no_cards(self, held: _Held) -> News:
        """Under the same serials, as the group may have done the step and its answer been lost."""
        self._change_party(apart=True, serial=min(held.request.asked) - 1)
        group_sync.put_out_of_reach(self._machine)
        news = self._repeat(held) or self._release()
        if party := self._machine.state.party:
            self._change_party(serial=max(party.serial, *held.request.asked))
        return news

    def _following(self, news: News, go_on: Action) -> News:
        machine = self._machine
        step_log, machine.step_log = machine.step_log, StepLog()
        later = go_on()
        machine.step_log = step_log + machine.step_log
        return joined(news, later)

    def _release(self) -> News:
        held, self._held, machine = self._held, None, self._machine
        if not held:
            return {}
        machine.state, machine.step_log, machine.beat = held.state, held.step_log, ZoneCache()
        self._progress.step = held.step
        self._progress.history.clear()
        return held.news

    def _repeat(self, held: _Held) -> News:
        self._held, world, was = None, self._machine.world, held.world_before
        world.now, world.elapsed, world.jumped = was.now, was.elapsed, was.jumped
        # Its input has been reported once already.
        witness, self._progress.witness = self._progress.witness, lambda _: None
        try:
            return self.attempt(held.action)
        finally:
            self._progress.witness = witness


def _takes_a_card(deeds: Mapping[int, Operation]) -> bool:
    return any(isinstance(deed, Move) and deed.is_taking for deed in deeds.values())


def joined(first: News, second: News) -> News:
    news = dict(first)
    for key, value in second.items():
        earlier = news.get(key)
        news[key] = earlier + value if isinstance(earlier, tuple) else value or earlier or value
    return news
