"""Applies each command, and gathers what it adds to the view."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from kiosk.engine import commands
from kiosk.engine.group.model import Seat
from kiosk.engine.handlers import clock, inputs, touch, worlds
from kiosk.engine.handlers.stepper import DeclinedError, Stepper
from kiosk.engine.handlers.transaction import Transaction
from kiosk.engine.presenters import swipe
from kiosk.engine.presenters.group import deliver, notice
from kiosk.engine.presenters.story import present_card
from kiosk.engine.state.step_log import StepResult
from kiosk.engine.view import TOO_LATE, Block, CardView
from kiosk.engine.vm import group_sync
from kiosk.rea.syntax.lexical import identifier


def _look(stepper: Stepper, command: commands.Look) -> CardView:
    if not (card := present_card(stepper.machine, identifier(command.card))):
        raise DeclinedError("there is no such card")
    return card


def _equip(stepper: Stepper, command: commands.Equip) -> None:
    stepper.machine.sensors.kinds = command.kinds


_HANDLERS: Mapping[type, Callable[[Stepper, Any], CardView | None]] = {
    commands.Command: lambda _, __: None,
    commands.Choose: touch.choose,
    commands.Pick: touch.pick,
    commands.PlayFromBag: touch.play_from_bag,
    commands.Follow: inputs.follow,
    commands.Answer: touch.answer,
    commands.Act: worlds.act,
    commands.GiveUp: worlds.give_up,
    commands.GoOn: worlds.go_on,
    commands.SkipGame: worlds.skip,
    commands.Undo: lambda stepper, _: stepper.undo(),
    commands.Look: _look,
    commands.Input: inputs.apply_input,
    commands.TypeCode: inputs.type_code,
    commands.Arrive: inputs.arrive,
    commands.Locate: inputs.locate,
    commands.Measure: lambda stepper, command: stepper.machine.sensors.measure(command.values),
    commands.Equip: _equip,
    commands.Advance: clock.advance,
}
_LEAVE_THE_STORY_ALONE = (commands.Look, commands.Locate, commands.Measure, commands.Equip)
_NOT_THE_READERS = (commands.Command, commands.Advance, *_LEAVE_THE_STORY_ALONE[1:])


class Dispatcher:
    """Applies commands to a reading: a lone reader's directly, and a group's in a transaction."""

    def __init__(self, stepper: Stepper) -> None:
        self._stepper, self._machine = stepper, stepper.machine
        self.transaction = Transaction(stepper)

    def open(self, now: datetime, seat: Seat | None) -> StepResult:
        """Runs a new reading to its first pause, or brings a saved one up to date."""
        if seat:
            group_sync.join(self._machine, seat)
        return self.transaction.apply(lambda: self._open(now))

    def apply(self, command: commands.Command) -> StepResult:
        """Applies one command. Raises `DeclinedError` if it does not move the story."""
        if self._machine.state.membership or isinstance(command, commands.Join):
            return self._apply_in_group(command)
        if isinstance(command, commands.GroupCommand):
            raise DeclinedError("this reader is in no group")
        return self._apply_to_story(command)

    def _apply_to_story(self, command: commands.Command) -> StepResult:
        if type(command) not in _NOT_THE_READERS:
            self._machine.state.idle = 0
        return self._catch_up(_HANDLERS[type(command)](self._stepper, command))

    def _apply_in_group(self, command: commands.Command) -> StepResult:
        transaction = self.transaction
        match command:
            case commands.Sync(group):
                return transaction.sync(group, self._catch_up)
            case commands.GoAlone():
                return transaction.go_alone(self._catch_up)
            case commands.LeaveGroup():
                return transaction.leave(self._catch_up)
            case commands.Join(seat) if not transaction.is_holding:
                group_sync.join(self._machine, seat)
                self._stepper.history.clear()
                return transaction.apply(self._catch_up)
            case _ if not transaction.is_holding:
                return transaction.apply(lambda: self._apply_to_story(command))
            case _ if isinstance(command, _LEAVE_THE_STORY_ALONE):
                return StepResult(card=_HANDLERS[type(command)](self._stepper, command))
            case _ if type(command) in (commands.Command, commands.Advance):
                return StepResult()
        raise DeclinedError(result="busy")

    def _open(self, now: datetime) -> StepResult:
        sensors = self._machine.sensors
        self.transaction.opening(self._stepper.run)
        # While the story was shut its timers stood still, but its waits went on.
        away = now.timestamp() - sensors.now.timestamp()
        sensors.listening_since = sensors.elapsed + max(0, away)
        if away > 0:
            clock.let_pass(self._stepper, away, timers_run=False)
        sensors.set_clock(now)
        inputs.catch_up(self._stepper)
        self._stepper.finish()
        return self._result(self._machine.state.page)

    def _catch_up(self, card: CardView | None = None) -> StepResult:
        inputs.catch_up(self._stepper)
        return self._result(self._stepper.finish(), card)

    def _result(self, blocks: tuple[Block, ...], card: CardView | None = None) -> StepResult:
        machine, stepper, log = self._machine, self._stepper, self._machine.step_log
        result = StepResult(
            blocks=blocks + deliver(machine),
            card=card,
            vibration=machine.vibration,
            stopped=machine.stopped,
            decided=stepper.decided,
        )
        if log.achieved:
            achieved = tuple(swipe.present_objective(machine, id) for id in log.achieved)
            result = result._replace(just_achieved=achieved)
        if log.reigns:
            # A reign with nothing to deal may follow a death at once, and must not hide it.
            ended = [each for each in log.reigns if each.length] or log.reigns
            result = result._replace(just_ended=ended[-1])
        # For a reader who is apart, the card is only out of reach.
        if stepper.too_late and not (machine.state.membership and machine.state.membership.apart):
            result = result._replace(blocks=(notice(TOO_LATE), *result.blocks), too_late=True)
        machine.vibration, machine.stopped, stepper.too_late, stepper.decided = (), (), False, None
        return result
