"""Carries out each command, and gathers what it adds to the view."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from kiosk.engine import commands
from kiosk.engine.group.model import Seat
from kiosk.engine.handlers import clock, inputs, touch, worlds
from kiosk.engine.handlers.stepper import DeclinedError, Stepper
from kiosk.engine.handlers.transaction import News, Transaction
from kiosk.engine.presenters import swipe
from kiosk.engine.presenters.group import deliver, notice
from kiosk.engine.presenters.story import present_card
from kiosk.engine.view import TOO_LATE, Block, CardView, RaceOutcome
from kiosk.engine.vm import group_sync
from kiosk.rea.syntax.lexical import identifier


def _look(progress: Stepper, command: commands.Look) -> CardView:
    if not (card := present_card(progress.machine, identifier(command.card))):
        raise DeclinedError("there is no such card")
    return card


def _equip(progress: Stepper, command: commands.Equip) -> None:
    progress.machine.world.kinds = command.kinds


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
    commands.Undo: lambda progress, _: progress.undo(),
    commands.Look: _look,
    commands.Input: inputs.hear,
    commands.TypeCode: inputs.type_code,
    commands.Arrive: inputs.arrive,
    commands.Locate: inputs.locate,
    commands.Measure: lambda progress, command: progress.machine.world.measure(command.values),
    commands.Equip: _equip,
    commands.Advance: clock.advance,
}
_NEED_A_GROUP = (commands.Sync, commands.GoAlone, commands.LeaveGroup)
_LEAVE_THE_STORY_ALONE = (commands.Look, commands.Locate, commands.Measure, commands.Equip)
_NOT_THE_READERS = (commands.Command, commands.Advance, *_LEAVE_THE_STORY_ALONE[1:])


class Dispatcher:
    def __init__(self, progress: Stepper) -> None:
        self._progress, self._machine = progress, progress.machine
        self.exchange = Transaction(progress)

    def open(self, now: datetime, seat: Seat | None) -> News:
        """Runs a new reading to its first pause, or brings a saved one up to date."""
        if seat:
            group_sync.join(self._machine, seat)
        return self.exchange.attempt(lambda: self._open(now))

    def obey(self, command: commands.Command) -> News:
        exchange, machine = self.exchange, self._machine
        if isinstance(command, _NEED_A_GROUP) and not machine.state.party:
            raise DeclinedError("this reader is in no group")
        match command:
            case commands.Sync(group):
                return exchange.sync(group, self._go_on)
            case commands.GoAlone():
                return exchange.go_alone(self._go_on)
            case commands.LeaveGroup():
                return exchange.leave(self._go_on)
            case commands.Join(seat) if not exchange.is_holding:
                group_sync.join(machine, seat)
                self._progress.history.clear()
                return exchange.attempt(self._go_on)
            case _ if not exchange.is_holding:
                return exchange.attempt(lambda: self._perform(command))
            case _ if isinstance(command, _LEAVE_THE_STORY_ALONE):
                return {"card": _HANDLERS[type(command)](self._progress, command)}
            case _ if type(command) in (commands.Command, commands.Advance):
                return {}
        raise DeclinedError(result="busy")

    def _open(self, now: datetime) -> News:
        surroundings = self._machine.world
        self.exchange.opening(self._progress.run)
        # While the story was shut its timers stood still, but its waits went on.
        away = now.timestamp() - surroundings.now.timestamp()
        surroundings.listening_since = surroundings.elapsed + max(0, away)
        if away > 0:
            clock.let_pass(self._progress, away, timers_run=False)
        surroundings.set_clock(now)
        inputs.catch_up(self._progress)
        self._progress.finish()
        return self._tidings(self._machine.state.page)

    def _perform(self, command: commands.Command) -> News:
        if type(command) not in _NOT_THE_READERS:
            self._machine.state.idle = 0
        card = _HANDLERS[type(command)](self._progress, command)
        return self._go_on() | {"card": card}

    def _go_on(self) -> News:
        inputs.catch_up(self._progress)
        return self._tidings(self._progress.finish())

    def _tidings(self, blocks: tuple[Block, ...]) -> News:
        machine, step_log = self._machine, self._machine.step_log
        # A reign with nothing to deal may follow a death at once, and must not hide it.
        ended = [each for each in step_log.reigns if each.length] or step_log.reigns
        outcome, self._progress.outcome = self._progress.outcome, RaceOutcome()
        if (party := machine.state.party) and party.apart:
            outcome.too_late = False  # The card is only out of reach.
        news = {
            "blocks": ((notice(TOO_LATE),) if outcome.too_late else ()) + blocks + deliver(machine),
            **vars(outcome),
            "just_achieved": tuple(
                swipe.present_objective(machine, id) for id in step_log.achieved
            ),
            "just_ended": next(reversed(ended), None),
            "vibration": machine.vibration,
            "stopped": machine.stopped,
        }
        machine.vibration, machine.stopped = (), ()
        return news
