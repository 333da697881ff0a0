"""Makes the views of a game and of world select. Looking changes nothing."""

from kiosk.engine.state import world_variables
from kiosk.engine.state.model import Choosing, Playing
from kiosk.engine.view import GameView, WorldOffer
from kiosk.engine.vm.machine import Machine


def present_game(machine: Machine) -> GameView | None:
    program, playing = machine.program, machine.frame.pause
    if not isinstance(playing, Playing):
        return None
    has_select = len(program.worlds) > 1
    return GameView(
        program.worlds[playing.world],
        playing.game.view(),
        playing.moves,
        sum(world_variables.count(machine, world, "games") for world in program.worlds),
        "story" if not program.is_only_worlds else "select" if has_select else "again",
    )


def present_select(machine: Machine) -> tuple[WorldOffer, ...]:
    if not (machine.program.is_only_worlds and isinstance(machine.frame.pause, Choosing)):
        return ()
    return tuple(
        WorldOffer(
            world,
            world_variables.count(machine, key, "games"),
            world_variables.count(machine, key, "wins"),
        )
        for key, world in machine.program.worlds.items()
    )
