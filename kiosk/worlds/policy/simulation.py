"""Many games by the reference policy, and what came of them."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from kiosk.worlds.actions import EndTurn
from kiosk.worlds.game import Game
from kiosk.worlds.model import World
from kiosk.worlds.policy.reference import ReferencePolicy
from kiosk.worlds.rng import Rng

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
        """From 0 to 1."""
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
    """The same seed gives the same figures, and different seeds share no game."""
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
