"""Instructions that begin a game of a world, and offer its boons.

The rules are imported only here and now, so that a story with no world starts without them.
"""

from kiosk.engine.instructions.dealing import id_from
from kiosk.engine.state import world_variables
from kiosk.engine.state.model import CallFrame, Playing
from kiosk.engine.vm import card_moves
from kiosk.engine.vm.machine import InstructionHandler, Machine
from kiosk.rea import instructions as op
from kiosk.rea.expressions import Constant


def stop_at(machine: Machine, frame: CallFrame, playing: Playing) -> None:
    frame.pause = playing
    if playing.game.over:
        world_variables.note_end(
            machine, playing.world, playing.game, "won" if playing.game.won else "lost"
        )


def _play_world(machine: Machine, frame: CallFrame, step: op.PlayWorld) -> None:
    program, name = machine.program, id_from(machine, step.world)
    if not (world := program.find_world(name)):
        if not isinstance(step.world.term, Constant):
            machine.reporter.add(program.fault_of_world(name), step.position, step.world.source)
    elif machine.may_leave(step.position):
        from kiosk.worlds.game import Game

        machine.output.end_block()
        card_moves.put_back(machine, program.boons.get(world, ()))
        world_variables.note_start(machine, world)
        game = Game.start(program.worlds[world], machine.state.rng.bits())
        stop_at(machine, frame, Playing(world, game))


def _offer_boon(machine: Machine, frame: CallFrame, step: op.OfferBoon) -> None:
    from kiosk.worlds.actions import GrantBoon, IllegalActionError

    if frame.card and (running := machine.state.running_game(step.world)):
        game_frame, playing = running
        game = playing.game.copy()
        try:
            game.apply(GrantBoon(step.boon))
        except IllegalActionError:  # `{play card=}` can force one that this game has had.
            return
        machine.step_log.cards.append(frame.card)
        stop_at(machine, game_frame, Playing(step.world, game, playing.moves + 1))


HANDLERS: dict[type, InstructionHandler] = {op.PlayWorld: _play_world, op.OfferBoon: _offer_boon}
