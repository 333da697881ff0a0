"""Progress and damage."""

from collections.abc import Sequence
from typing import Literal

from pydantic import model_validator

from kiosk.worlds.actions import Need
from kiosk.worlds.effects.base import NO_HAZARD, Effect, EffectFields, Keyword, Number, gain
from kiosk.worlds.model import World
from kiosk.worlds.operations import EffectContext, GameOperations, Moment
from kiosk.worlds.state import GameCard, GameState
from kiosk.worlds.view import CardChange


class Bonus(EffectFields):
    tag: Keyword
    amount: Number


class Per(EffectFields):
    kind: Literal["KeywordInHand", "FrozenPlayerCards"]
    keyword: Keyword = ""

    @model_validator(mode="after")
    def _named(self) -> "Per":
        if self.kind == "KeywordInHand" and not self.keyword:
            raise ValueError('"keyword" is missing')
        return self

    def count(self, state: GameState, hand: Sequence[GameCard]) -> int:
        if self.kind == "FrozenPlayerCards":
            return sum(card.serial in state.frozen for card in hand)
        return sum(state.carries(card, self.keyword) for card in hand)

    def __str__(self) -> str:
        return f"for each {self.keyword if self.kind == 'KeywordInHand' else 'frozen'} card in hand"


class _WithBonus(Effect):
    base: Number
    bonus: Bonus | None = None

    def strength(self, state: GameState, hazard: GameCard, hand: Sequence[GameCard]) -> int:
        extra = self.bonus.amount if self.bonus and state.carries(hazard, self.bonus.tag) else 0
        return max(0, self.base + extra)

    def lead(self, state: GameState, hand: Sequence[GameCard]) -> CardChange:
        amount = self.base or (self.bonus.amount if self.bonus else 0)
        return CardChange("progress" if self.chooses else "progress_all", max(0, amount))

    def progress_to(self, which: str) -> str:
        if not self.bonus:
            return f"Add {self.base} progress to {which} hazard."
        tag, total = self.bonus.tag, max(0, self.base + self.bonus.amount)
        if self.base == 0:
            return f"Add {total} progress to {which} {tag} hazard."
        return f"Add {self.base} progress to {which} hazard ({total} if {tag})."


class _Scaled(Effect):
    base: Number
    per: Per
    amount: Number

    def total(self, state: GameState, hand: Sequence[GameCard]) -> int:
        return max(0, self.base + self.amount * self.per.count(state, hand))

    def scaling(self) -> str:
        return f"{'plus' if self.amount >= 0 else 'minus'} {abs(self.amount)} {self.per}"


class _Aimed(Effect):
    chooses = True

    def reaches(self, state: GameState, hazard: GameCard) -> bool:
        return True

    def need(self, state: GameState, card: GameCard) -> Need:
        seen = [hazard for hazard in state.hazards() if not state.concealed(hazard)]
        targets = tuple(hazard.serial for hazard in seen if self.reaches(state, hazard))
        return Need("target", 1, 1, targets, "Choose a hazard.")

    def run(self, operations: GameOperations, context: EffectContext) -> None:
        for hazard in context.chosen("target", operations.state.hand):
            operations.advance(
                hazard, self.strength(operations.state, hazard, operations.state.hand)
            )


class DealProgress(_Aimed, _WithBonus):
    def reaches(self, state: GameState, hazard: GameCard) -> bool:
        return self.base != 0 or not self.bonus or state.carries(hazard, self.bonus.tag)

    def describe(self, world: World, moment: Moment) -> str:
        return self.progress_to("one")


class DealProgressScaled(_Aimed, _Scaled):
    def strength(self, state: GameState, hazard: GameCard, hand: Sequence[GameCard]) -> int:
        return self.total(state, hand)

    def lead(self, state: GameState, hand: Sequence[GameCard]) -> CardChange:
        return CardChange("progress", self.total(state, hand))

    def describe(self, world: World, moment: Moment) -> str:
        if self.base == 0:
            return f"Add {self.amount} progress to one hazard {self.per}."
        return f"Add {self.base} progress to one hazard, {self.scaling()}."


class DealProgressAll(_WithBonus):
    def obstacle(self, state: GameState) -> str | None:
        return None if state.hazards() else NO_HAZARD

    def run(self, operations: GameOperations, context: EffectContext) -> None:
        state = operations.state
        for hazard in state.hazards():
            if not operations.spent and hazard in state.hand:
                operations.advance(hazard, self.strength(state, hazard, state.hand))

    def describe(self, world: World, moment: Moment) -> str:
        return self.progress_to("every")


class Damage(Effect):
    amount: Number

    def run(self, operations: GameOperations, context: EffectContext) -> None:
        operations.change("hp", -self.amount)

    def lead(self, state: GameState, hand: Sequence[GameCard]) -> CardChange:
        return CardChange("hp", -self.amount)

    def describe(self, world: World, moment: Moment) -> str:
        return gain(-self.amount, "health")


class DamageScaled(_Scaled):
    def run(self, operations: GameOperations, context: EffectContext) -> None:
        operations.change("hp", -self.total(operations.state, operations.state.hand))

    def describe(self, world: World, moment: Moment) -> str:
        if self.base == 0:
            return f"Lose {self.amount} health {self.per}."
        return f"Lose {self.base} health, {self.scaling()}."
