"""Effects that change cards in hand: freezing, thawing and applied keywords."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import BeforeValidator, StrictStr, model_validator

from kiosk.worlds.actions import Need
from kiosk.worlds.effects.base import Count, Effect, Keyword, Number, Reference, between, several
from kiosk.worlds.model import HOOKS, World
from kiosk.worlds.operations import EffectContext, GameOperations, Moment
from kiosk.worlds.state import GameCard, GameState

_BY_TEMPLATE = "worldCardInHandByTemplateId"
_WHOM = {
    "hand": "every card in hand",
    "self": "this card",
    "firstWorldCardInHand": "your first hazard without it",
    "randomWorldCardInHand": "a random hazard in hand",
    "nextWorldCard": "the next hazard you draw",
}
Target = Annotated[
    Literal[
        "hand",
        "self",
        "firstWorldCardInHand",
        "randomWorldCardInHand",
        "nextWorldCard",
        "worldCardInHandByTemplateId",
    ],
    BeforeValidator(lambda name: _BY_TEMPLATE if name == "preferWorldCardByTemplateId" else name),
]


class FreezeCards(Effect):
    amount: Count
    duration: Count

    def run(self, operations: GameOperations, context: EffectContext) -> None:
        state = operations.state
        unfrozen = [card for card in state.player_cards() if card.serial not in state.frozen]
        for card in operations.sample(unfrozen, self.amount if self.duration else 0):
            state.frozen[card.serial] = self.duration
            operations.note("frozen", card, self.duration)

    def describe(self, world: World, moment: Moment) -> str:
        return f"Freeze {several(self.amount, 'random card')} for {several(self.duration, 'turn')}."


class ThawCards(Effect):
    chooses = True
    amount: Count
    heat_cost: Count

    def need(self, state: GameState, card: GameCard) -> Need:
        frozen = tuple(other.serial for other in state.hand if other.serial in state.frozen)
        affordable = state.heat // self.heat_cost if self.heat_cost else len(frozen)
        most = min(self.amount, len(frozen), affordable)
        return Need("thawed", 1, most, frozen, f"Choose {between(1, most, 'card')} to thaw.")

    def run(self, operations: GameOperations, context: EffectContext) -> None:
        state = operations.state
        for card in context.chosen("thawed", state.hand)[: self.amount]:
            if card.serial in state.frozen and state.heat >= self.heat_cost:
                operations.change("heat", -self.heat_cost)
                del state.frozen[card.serial]
                operations.note("thawed", card)

    def describe(self, world: World, moment: Moment) -> str:
        price = f" for {self.heat_cost} Heat{' each' if self.amount > 1 else ''}"
        return f"Thaw {between(1, self.amount, 'frozen card')}{price if self.heat_cost else ''}."


class ApplyKeyword(Effect):
    keyword: Keyword
    value: Number
    target: Target
    template_id: StrictStr = ""

    @model_validator(mode="after")
    def _named(self) -> "ApplyKeyword":
        if self.target == _BY_TEMPLATE and not self.template_id:
            raise ValueError('"templateId" is missing')
        return self

    def references(self) -> Iterator[Reference]:
        if self.target == _BY_TEMPLATE:
            yield Reference("templateId", "template", self.template_id)

    def acts_at(self, moment: Moment) -> bool:
        return self.target != "self" or moment in HOOKS

    def run(self, operations: GameOperations, context: EffectContext) -> None:
        if self.target == "nextWorldCard":
            queued = operations.state.queued
            queued[self.keyword] = max(1, self.value, queued.get(self.keyword, 0))
            return
        for card in self._cards(operations, context):
            operations.mark(card, self.keyword, self.value)

    def _cards(self, operations: GameOperations, context: EffectContext) -> list[GameCard]:
        state = operations.state
        hazards = state.hazards()
        match self.target:
            case "hand":
                return state.hand
            case "self":
                return [card for card in hazards if card is context.hazard]
            case "randomWorldCardInHand":
                return operations.sample(hazards, 1)
            case "firstWorldCardInHand":
                without = [card for card in hazards if not state.has_applied(card, self.keyword)]
                return (without or hazards)[:1]
        return [card for card in hazards if card.template.id == self.template_id][:1]

    def describe(self, world: World, moment: Moment) -> str:
        whom = _WHOM.get(self.target) or f"{world.name_of(self.template_id)} in your hand"
        return f"Put {self.keyword} {max(1, self.value)} on {whom}."


class RemoveKeyword(Effect):
    keyword: Keyword
    target: Literal["hand"]
    amount: Count

    def run(self, operations: GameOperations, context: EffectContext) -> None:
        cards = [
            card
            for card in operations.state.hand
            if operations.state.has_applied(card, self.keyword)
        ]
        for card in sorted(cards, key=lambda card: card.serial)[: self.amount]:
            operations.unmark(card, self.keyword)

    def describe(self, world: World, moment: Moment) -> str:
        cards = "1 card" if self.amount == 1 else f"up to {self.amount} cards"
        return f"Take added {self.keyword} off {cards}."
