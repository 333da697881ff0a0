"""Effects that add to one of the player's values."""

from collections.abc import Sequence
from typing import ClassVar

from kiosk.worlds.effects.base import Effect, Number, gain, several
from kiosk.worlds.model import World
from kiosk.worlds.operations import EffectContext, GameOperations, Moment
from kiosk.worlds.state import GameCard, GameState, Resource
from kiosk.worlds.view import CardChange

LABELS: dict[Resource, str] = {
    "hp": "health",
    "energy": "energy",
    "light": "Light",
    "heat": "Heat",
    "brace": "Brace",
    "guard": "Guard",
}


class _Gain(Effect):
    resource: ClassVar[Resource]
    amount: Number

    def run(self, operations: GameOperations, context: EffectContext) -> None:
        operations.change(self.resource, self.amount)

    def lead(self, state: GameState, hand: Sequence[GameCard]) -> CardChange:
        return CardChange(self.resource, self.amount)

    def describe(self, world: World, moment: Moment) -> str:
        return gain(self.amount, LABELS[self.resource])


class Heal(_Gain):
    resource = "hp"


class GainEnergy(_Gain):
    resource = "energy"


class GainLight(_Gain):
    resource = "light"


class GainHeat(_Gain):
    resource = "heat"


class Brace(_Gain):
    resource = "brace"


class GainKeywordGuard(_Gain):
    resource = "guard"


class ForceDestroy(_Gain):
    resource = "pending_destroys"
    leads = False

    def describe(self, world: World, moment: Moment) -> str:
        if self.amount <= 0:
            return ""
        return f"Lose {several(self.amount, 'random card')} from your next hand for good."
