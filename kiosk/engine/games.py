"""What a visitor does in a game, and what they see of it."""

from kiosk.engine import commands, scores
from kiosk.engine.journey import Stage
from kiosk.engine.machine import Machine
from kiosk.engine.progress import DeclinedError, Progress
from kiosk.engine.state import Choosing, Playing
from kiosk.engine.steps.games import stop_at
from kiosk.engine.view import GameView, WorldOffer


def act(progress: Progress, command: commands.Act) -> None:
    from kiosk.worlds.actions import GrantBoon, IllegalActionError

    if isinstance(command.action, GrantBoon):
        raise DeclinedError("only its trigger offers a boon")
    machine, playing = progress.machine, _playing(progress, is_over=False)
    game = playing.game.copy()
    try:
        game.apply(command.action)
    except IllegalActionError as error:
        raise DeclinedError(str(error)) from None
    with progress.move():
        stop_at(machine, machine.frame, Playing(playing.world, game, playing.moves + 1))


def give_up(progress: Progress, _: commands.GiveUp) -> None:
    _leave_early(progress, "gave up")


def skip(progress: Progress, command: commands.SkipGame) -> None:
    _leave_early(progress, "won" if command.won else "lost")


def go_on(progress: Progress, _: commands.GoOn) -> None:
    _playing(progress, is_over=True)
    with progress.move():
        progress.machine.frame.pause = None


def present_game(machine: Machine) -> GameView | None:
    program, playing = machine.program, machine.frame.pause
    if not isinstance(playing, Playing):
        return None
    has_select = len(program.worlds) > 1
    return GameView(
        program.worlds[playing.world],
        playing.game.view(),
        playing.moves,
        sum(scores.count(machine, world, "games") for world in program.worlds),
        "story" if not program.is_only_worlds else "select" if has_select else "again",
    )


def present_select(machine: Machine) -> tuple[WorldOffer, ...]:
    if not (machine.program.is_only_worlds and isinstance(machine.frame.pause, Choosing)):
        return ()
    return tuple(
        WorldOffer(world, scores.count(machine, key, "games"), scores.count(machine, key, "wins"))
        for key, world in machine.program.worlds.items()
    )


def _leave_early(progress: Progress, stage: Stage) -> None:
    machine, playing = progress.machine, _playing(progress, is_over=False)
    with progress.move():
        machine.frame.pause = None
        scores.note_end(machine, playing.world, playing.game, stage)


def _playing(progress: Progress, *, is_over: bool) -> Playing:
    playing = progress.machine.frame.pause
    if not isinstance(playing, Playing):
        raise DeclinedError("no game is on the table")
    if playing.game.over != is_over:
        raise DeclinedError("the game is not over" if is_over else "the game is over")
    return playing
