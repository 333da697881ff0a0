"""Any command that a reading allows, in any kind of play."""

from kiosk.engine import commands
from kiosk.worlds.policy import random_action
from kiosk.worlds.rng import Rng


def any_command(reading, chance):
    """None if only time, a place or a new visit can move the story. `chance` is a `Random`."""
    view = reading.view
    if view.game and not view.game.table.result:
        game = reading._machine.frame.pause.game
        return commands.Act(random_action(game, Rng(chance.getrandbits(64))))
    if view.game:
        return commands.GoOn()
    ways = [command for _, command in reading.possible_commands()]
    if not ways:
        return None
    if chance.random() < 0.15:
        ways = [commands.Undo(), commands.Input("shake"), *map(commands.PlayFromBag, view.bag)]
    return chance.choice(ways)
