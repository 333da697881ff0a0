"""Any legal action, by chance."""

from kiosk.worlds.actions import Action, ChooseBoon, Discard, EndTurn, Need, Play
from kiosk.worlds.game import Game
from kiosk.worlds.rng import Rng


def random_action(game: Game, chance: Rng) -> Action:
    """For a game that is not over. Every legal action of the player's can come up."""
    state = game.state
    if state.offers:
        return ChooseBoon(chance.between(0, len(state.offers[0].cards) - 1))
    actions: list[Action] = [EndTurn()]
    actions += [Discard(card.serial) for card in state.hazards() if card.template.discardable]
    for card in state.player_cards():
        for way in game.ways(card):
            if way.why_not is None:
                picks = {need.sort: _pick(need, chance) for need in way.needs}
                actions.append(Play.of(card.serial, way.branch, picks))
    return actions[chance.between(0, len(actions) - 1)]


def _pick(need: Need, chance: Rng) -> tuple[int, ...]:
    return tuple(chance.shuffled(need.candidates)[: chance.between(need.least, need.most)])
