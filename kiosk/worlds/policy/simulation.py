"""Plays games without a person: many by the reference policy, or one random action."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from kiosk.worlds.actions import Action, ChooseBoon, Discard, EndTurn, Need, Play
from kiosk.worlds.game import Game
from kiosk.worlds.model import World
from kiosk.worlds.policy.reference import ReferencePolicy
from kiosk.worlds.rng import Rng


def random_action(game: Game, rng: Rng) -> Action:
    """Picks any legal action of the player's, in a game that is not over."""
    state = game.state
    if state.offers:
        return ChooseBoon(rng.between(0, len(state.offers[0].cards) - 1))
    actions: list[Action] = [EndTurn()]
    actions += [Discard(card.serial) for card in state.hazards() if card.template.discardable]
    for card in state.player_cards():
        for way in game.ways(card):
            if way.why_not is None:
                picks = {need.sort: _pick(need, rng) for need in way.needs}
                actions.append(Play.of(card.serial, way.branch, picks))
    return actions[rng.between(0, len(actions) - 1)]


def _pick(need: Need, rng: Rng) -> tuple[int, ...]:
    return tuple(rng.shuffled(need.candidates)[: rng.between(need.least, need.most)])


MAX_ACTIONS = 500
UNFINISHED = "unfinished"


@dataclass(frozen=True, slots=True)
class Simulation:
    games: int
    wins: int
    mean_turns: float  # A turn is counted when the player ends it.
    turns_deviation: float
    losses: Mapping[str, int]  # By a `Cause` or UNFINISHED, the commonest first.

    @property
    def win_rate(self) -> float:
        """The share of games won, from 0 to 1."""
        return self.wins / self.games


def play_out(game: Game, policy: ReferencePolicy) -> int:
    """Play until the game ends or has gone on too long. Returns the number of turns ended."""
    turns = 0
    for _ in range(MAX_ACTIONS):
        if game.over:
            break
        action = policy.decide(game)
        game.apply(action)
        turns += isinstance(action, EndTurn)
    return turns


def simulate(world: World, games: int, seed: int = 0) -> Simulation:
    """Plays many games. The same seed gives the same figures, and two seeds share no game."""
    if games < 1:
        raise ValueError("There must be at least one game")
    policy, seeds = ReferencePolicy(world), Rng(seed)
    losses: Counter[str] = Counter()
    turns = []
    for _ in range(games):
        game = Game.start(world, seeds.bits())
        turns.append(play_out(game, policy))
        if not game.won:
            losses[game.state.result or UNFINISHED] += 1
    mean = sum(turns) / games
    deviation = math.sqrt(sum((each - mean) ** 2 for each in turns) / games)
    return Simulation(games, games - losses.total(), mean, deviation, dict(losses.most_common()))
