"""Effects that move cards between the hand and the piles, or out of the game."""

from collections.abc import Sequence
from typing import Literal

from kiosk.worlds.actions import Need, Sort
from kiosk.worlds.effects.base import Count, Effect, Selection, between, several
from kiosk.worlds.model import PANIC, World
from kiosk.worlds.operations import EffectContext, GameOperations, Moment
from kiosk.worlds.state import GameCard, GameState
from kiosk.worlds.view import CardChange


def _need(effect: Selection, sort: Sort, cards: list[GameCard], what: str, why: str) -> Need:
    most = min(effect.max, len(cards))
    prompt = f"Choose {between(effect.min, most, what)} to {why}."
    return Need(sort, effect.min, most, tuple(card.serial for card in cards), prompt)


def _recall(operations: GameOperations, cards: list[GameCard]) -> None:
    for card in reversed(cards):
        operations.state.discard.remove(card)
        operations.state.player_deck.append(card)
        operations.note("recalled", card)


class Draw(Effect):
    player: Count = 0
    world: Count = 0

    def run(self, operations: GameOperations, context: EffectContext) -> None:
        operations.draw_player_cards(self.player)
        operations.draw_hazards(self.world)

    def lead(self, state: GameState, hand: Sequence[GameCard]) -> CardChange | None:
        return CardChange("cards", self.player) if self.player else None

    def describe(self, world: World, moment: Moment) -> str:
        counts = (self.player, "card"), (self.world, "hazard")
        drawn = " and ".join(several(count, noun) for count, noun in counts if count)
        return drawn and f"Draw {drawn}."


class DiscardThenDraw(Effect):
    chooses = True
    player: Count

    def need(self, state: GameState, card: GameCard) -> Need:
        others = [other.serial for other in state.player_cards() if other is not card]
        unfrozen = tuple(serial for serial in others if serial not in state.frozen)
        return Need("discard", 1, 1, unfrozen, "Choose a card to discard.")

    def run(self, operations: GameOperations, context: EffectContext) -> None:
        for card in context.chosen("discard", operations.state.hand):
            operations.discard(card)
        operations.draw_player_cards(self.player)

    def describe(self, world: World, moment: Moment) -> str:
        return f"Discard 1 card{f' and draw {self.player}' if self.player else ''}."


class ReturnWorldCards(Selection):
    def need(self, state: GameState, card: GameCard) -> Need:
        return _need(self, "returned", state.hazards(), "hazard", "send back")

    def run(self, operations: GameOperations, context: EffectContext) -> None:
        hazards = context.chosen("returned", operations.state.hand)[: self.max]
        for hazard in hazards:
            operations.state.hand.remove(hazard)
            operations.state.world_deck.append(hazard)
            operations.note("returned", hazard)
        if hazards:
            operations.shuffle_world_deck()

    def describe(self, world: World, moment: Moment) -> str:
        return f"Send {between(self.min, self.max, 'hazard')} back to the hazard deck."


class ReturnPlayerDiscardToTop(Selection):
    def need(self, state: GameState, card: GameCard) -> Need:
        return _need(self, "recalled", state.discard[::-1], "card", "put on top of your deck")

    def run(self, operations: GameOperations, context: EffectContext) -> None:
        _recall(operations, context.chosen("recalled", operations.state.discard)[: self.max])

    def describe(self, world: World, moment: Moment) -> str:
        return f"Pick {between(self.min, self.max, 'discard')} to put on top of your deck."


class RecallPlayerDiscard(Effect):
    count: Count = 1
    policy: Literal["latest", "lowestCost", "highestCost", "random", "panicFirst"] = "latest"

    def run(self, operations: GameOperations, context: EffectContext) -> None:
        cards = operations.state.discard[::-1]
        if self.policy == "random":
            cards = operations.sample(cards, self.count)
        elif self.policy == "panicFirst":
            panic = next((card for card in cards if card.template.id == PANIC), None)
            cards.sort(key=lambda card: card is not panic)
        elif self.policy != "latest":
            sign = 1 if self.policy == "lowestCost" else -1
            cards.sort(key=lambda card: sign * card.template.energy_cost)
        _recall(operations, cards[: self.count])

    def describe(self, world: World, moment: Moment) -> str:
        if self.policy == "random":
            return f"Put {several(self.count, 'random discard')} on top of your deck."
        which = {"lowestCost": "cheapest", "highestCost": "costliest"}.get(self.policy, "latest")
        cards = f"{which} discard" if self.count == 1 else f"{self.count} {which} discards"
        first = f" ({world.name_of(PANIC)} comes first)" if self.policy == "panicFirst" else ""
        return f"Put your {cards} on top of your deck{first}."


class DestroyCardInHand(Selection):
    def need(self, state: GameState, card: GameCard) -> Need:
        others = [other for other in state.player_cards() if other is not card]
        cards = [other for other in others if other.template.can_destroy]
        return _need(self, "destroyed", cards, "card", "destroy")

    def run(self, operations: GameOperations, context: EffectContext) -> None:
        for card in context.chosen("destroyed", operations.state.hand)[: self.max]:
            operations.remove(card, "destroyed")

    def describe(self, world: World, moment: Moment) -> str:
        return f"Destroy {between(self.min, self.max, 'other card')} in your hand."


class ExileTopWorldCards(Effect):
    amount: Count

    def obstacle(self, state: GameState) -> str | None:
        if any(card.template.can_exile for card in state.world_deck):
            return None
        return "The hazard deck has nothing to remove."

    def run(self, operations: GameOperations, context: EffectContext) -> None:
        deck = operations.state.world_deck
        for card in [card for card in reversed(deck) if card.template.can_exile][: self.amount]:
            operations.remove(card, "exiled", deck)

    def describe(self, world: World, moment: Moment) -> str:
        cards = "card" if self.amount == 1 else f"{self.amount} cards"
        return f"Remove the top {cards} of the hazard deck."


class DestroySelf(Effect):
    leads = False

    def acts_at(self, moment: Moment) -> bool:
        return moment == "onEndOfTurn"

    def run(self, operations: GameOperations, context: EffectContext) -> None:
        if context.hazard and context.hazard in operations.state.hand:
            operations.remove(context.hazard, "destroyed")

    def describe(self, world: World, moment: Moment) -> str:
        return "This card goes away."
