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
from kiosk.engine.state.step_log import StepLog, StepResult
from kiosk.engine.state.zone_cache import ZoneCache
from kiosk.engine.vm import group_sync

Action = Callable[[], StepResult]


@dataclass(frozen=True)
class _Held:
    action: Action
    request: Request
    sensors_before: SensorState
    state: ReadingState
    step: int
    step_log: StepLog
    result: StepResult


class Transaction:
    """Applies a group reader's command, and holds a contested outcome until the group agrees."""

    def __init__(self, stepper: Stepper) -> None:
        self._stepper, self._machine = stepper, stepper.machine
        self._held: _Held | None = None

    @property
    def is_holding(self) -> bool:
        return self._held is not None

    @property
    def request(self) -> Request | None:
        if self._held:
            return self._held.request
        membership = self._machine.state.membership
        return (
            Request(membership.reader, membership.owed, {})
            if membership and membership.owed
            else None
        )

    def apply(self, action: Action) -> StepResult:
        machine, stepper = self._machine, self._stepper
        if not (membership := machine.state.membership):
            return action()
        before, sensors = machine.state.copy(), replace(machine.sensors)
        step, history = stepper.step, [*stepper.history]
        group_sync.take_vacant_role(machine)
        result = action()
        group_sync.record(machine)
        after = machine.state.membership or membership
        asked = after.since(membership.serial)
        if not all(isinstance(each, SetPosition) for each in asked.values()):
            stepper.history.clear()
        is_contested = not membership.apart and any(each.is_contested for each in asked.values())
        if not (is_contested or _takes_a_card(asked)):
            return result
        request = Request(membership.reader, membership.owed, asked)
        self._held = _Held(
            action, request, sensors, machine.state, stepper.step, machine.step_log, result
        )
        before.membership = replace(membership, serial=after.serial)
        machine.state, machine.step_log, machine.zone_cache = before, StepLog(), ZoneCache()
        stepper.step = step
        stepper.history.extend(history)
        return StepResult()

    def sync(self, group: Group, go_on: Action) -> StepResult:
        held, result = self._held, StepResult()
        if held and group.member(held.request.reader).done >= max(held.request.asked):
            result = self._release()
        elif held and rules.answer(group, held.request)[1]:
            return StepResult()
        elif held:
            group_sync.see(self._machine, group)
            return self._repeat(held)
        group_sync.see(self._machine, group)
        return self._following(result, lambda: self.apply(go_on))

    def go_alone(self, go_on: Action) -> StepResult:
        held = self._held
        if held and _takes_a_card(held.request.asked):
            result = self._repeat_with_no_cards(held)
        else:
            result = self._release()
        self._change_membership(apart=True)
        return self._following(result, lambda: self.apply(go_on))

    def leave(self, go_on: Action) -> StepResult:
        """Takes the reader out of the group, with the decks as they last saw them."""
        result = self._release()
        self._change_membership(apart=True)
        group_sync.align(self._machine)
        result = self._following(result, go_on)
        self._machine.state.membership = None
        return result.then(go_on())

    def opening(self, run: Callable[[], None]) -> None:
        self._change_membership(is_opening=True)
        run()
        self._change_membership(is_opening=False)

    def _change_membership(self, **changes: Any) -> None:
        state = self._machine.state
        state.membership = state.membership and replace(state.membership, **changes)

    def _repeat_with_no_cards(self, held: _Held) -> StepResult:
        """Repeats a step under the same serials, as the group's answer may just have been lost."""
        self._change_membership(apart=True, serial=min(held.request.asked) - 1)
        group_sync.put_out_of_reach(self._machine)
        result = self._repeat(held).then(self._release())
        if membership := self._machine.state.membership:
            self._change_membership(serial=max(membership.serial, *held.request.asked))
        return result

    def _following(self, result: StepResult, go_on: Action) -> StepResult:
        machine = self._machine
        step_log, machine.step_log = machine.step_log, StepLog()
        later = go_on()
        machine.step_log = step_log + machine.step_log
        return result.then(later)

    def _release(self) -> StepResult:
        held, self._held, machine = self._held, None, self._machine
        if not held:
            return StepResult()
        machine.state, machine.step_log, machine.zone_cache = held.state, held.step_log, ZoneCache()
        self._stepper.step = held.step
        self._stepper.history.clear()
        return held.result

    def _repeat(self, held: _Held) -> StepResult:
        self._held, sensors, was = None, self._machine.sensors, held.sensors_before
        sensors.now, sensors.elapsed, sensors.jumped = was.now, was.elapsed, was.jumped
        # Its input has been reported once already.
        on_input, self._stepper.on_input = self._stepper.on_input, lambda _: None
        try:
            return self.apply(held.action)
        finally:
            self._stepper.on_input = on_input


def _takes_a_card(operations: Mapping[int, Operation]) -> bool:
    return any(isinstance(each, Move) and each.is_taking for each in operations.values())
