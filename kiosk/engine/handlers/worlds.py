"""Applies what a visitor does in a game, and builds their view of it."""

from kiosk.engine import commands
from kiosk.engine.handlers.stepper import DeclinedError, Stepper
from kiosk.engine.instructions.worlds import stop_at
from kiosk.engine.state import world_variables
from kiosk.engine.state.model import Playing
from kiosk.engine.state.step_log import Stage


def act(stepper: Stepper, command: commands.Act) -> None:
    from kiosk.worlds.actions import GrantBoon, IllegalActionError

    if isinstance(command.action, GrantBoon):
        raise DeclinedError("only its trigger offers a boon")
    machine, playing = stepper.machine, _playing(stepper, is_over=False)
    game = playing.game.copy()
    try:
        game.apply(command.action)
    except IllegalActionError as error:
        raise DeclinedError(str(error)) from None
    with stepper.move():
        stop_at(machine, machine.frame, Playing(playing.world, game, playing.moves + 1))


def give_up(stepper: Stepper, _: commands.GiveUp) -> None:
    _leave_early(stepper, "gave up")


def skip(stepper: Stepper, command: commands.SkipGame) -> None:
    _leave_early(stepper, "won" if command.won else "lost")


def go_on(stepper: Stepper, _: commands.GoOn) -> None:
    _playing(stepper, is_over=True)
    with stepper.move():
        stepper.machine.frame.pause = None


def _leave_early(stepper: Stepper, stage: Stage) -> None:
    machine, playing = stepper.machine, _playing(stepper, is_over=False)
    with stepper.move():
        machine.frame.pause = None
        world_variables.note_end(machine, playing.world, playing.game, stage)


def _playing(stepper: Stepper, *, is_over: bool) -> Playing:
    playing = stepper.machine.frame.pause
    if not isinstance(playing, Playing):
        raise DeclinedError("no game is on the table")
    if playing.game.over != is_over:
        raise DeclinedError("the game is not over" if is_over else "the game is over")
    return playing
