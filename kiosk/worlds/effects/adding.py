"""Effects that make new cards."""

from collections.abc import Iterator
from typing import Literal

from pydantic import StrictBool, StrictStr

from kiosk.worlds.effects.base import Count, Effect, Reference, several
from kiosk.worlds.model import World
from kiosk.worlds.operations import EffectContext, GameOperations, Moment, Place

_WORDS: dict[Place, str] = {
    "playerDiscard": "Gain {}.",
    "playerDrawTop": "Put {} on top of your deck.",
    "worldDraw": "Shuffle {} into the hazard deck.",
    "worldDrawTop": "Put {} on top of the hazard deck.",
}


class _Adding(Effect):
    template: StrictStr

    def place(self) -> Place:
        raise NotImplementedError

    def references(self) -> Iterator[Reference]:
        hazard = self.place().startswith("world")
        yield Reference("template", "template", self.template, "world" if hazard else "player")

    def run(self, operations: GameOperations, context: EffectContext) -> None:
        operations.add(self.template, self.place(), context.hazard)

    def describe(self, world: World, moment: Moment) -> str:
        return _WORDS[self.place()].format(world.name_of(self.template))


class AddCard(_Adding):
    dest: Literal["playerDiscard", "playerDrawTop", "worldDraw", "worldDrawTop"]

    def place(self) -> Place:
        return self.dest


class GainCard(_Adding):
    def place(self) -> Place:
        return "playerDiscard"


class AddPlayerCardToTop(_Adding):
    def place(self) -> Place:
        return "playerDrawTop"


class AddWorldCardToDeck(_Adding):
    b_top: StrictBool = False

    def place(self) -> Place:
        return "worldDrawTop" if self.b_top else "worldDraw"


class AddThreatToWorldDeck(Effect):
    def run(self, operations: GameOperations, context: EffectContext) -> None:
        operations.add(operations.world.threat, "worldDrawTop", context.hazard)

    def describe(self, world: World, moment: Moment) -> str:
        return _WORDS["worldDrawTop"].format(world.name_of(world.threat)) if world.threat else ""


class _FromPool(Effect):
    set_id: StrictStr
    set_name: StrictStr

    def references(self) -> Iterator[Reference]:
        yield Reference("setId", "pool", self.set_id)


class GainRandomCard(_FromPool):
    def run(self, operations: GameOperations, context: EffectContext) -> None:
        for template in operations.roll(operations.world.pools.get(self.set_id, ()), 1):
            operations.add(template, "playerDiscard")

    def describe(self, world: World, moment: Moment) -> str:
        return f"Gain a random card from {self.set_name}."


class OfferBoon(_FromPool):
    offered_count: Count
    choose_count: Count
    b_to_discard: StrictBool = False

    def run(self, operations: GameOperations, context: EffectContext) -> None:
        pool = operations.world.pools.get(self.set_id, ())
        operations.offer(
            self.set_name, pool, self.offered_count, self.choose_count, self.b_to_discard
        )

    def describe(self, world: World, moment: Moment) -> str:
        return f"Pick {several(self.choose_count, 'new card')} from {self.set_name}."
