"""Effects that hold others, and those that end the game or do nothing."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import AfterValidator

from kiosk.worlds.effects.base import Effect, Inner, Keyword, Number, Path, Step, sentences
from kiosk.worlds.effects.resources import LABELS
from kiosk.worlds.keywords import GUARDED
from kiosk.worlds.model import HOOKS, World
from kiosk.worlds.operations import EffectContext, GameOperations, Moment
from kiosk.worlds.state import GameState, Resource

_RESOURCES: dict[str, Resource] = {
    "HP": "hp",
    "Light": "light",
    "Heat": "heat",
    "Brace": "brace",
    "KeywordGuard": "guard",
}


def _not_empty(effects: tuple[Effect, ...]) -> tuple[Effect, ...]:
    if not effects:
        raise ValueError("This list needs at least one effect")
    return effects


Effects = Annotated[tuple[Inner, ...], AfterValidator(_not_empty)]


def _behind_gate(moment: Moment) -> Moment:
    return "auto" if moment == "play" else moment


class _Group(Effect):
    def ungated(self) -> Iterator[Effect]:
        yield self
        for _, effect in self.inner():
            yield from effect.ungated()


class Sequence(_Group):
    steps: Effects

    def inner(self) -> Iterator[tuple[Path, Effect]]:
        return ((("steps", index), step) for index, step in enumerate(self.steps))

    def branch_count(self) -> int:
        return max(step.branch_count() for step in self.steps)

    def plan(self, branch: int, leading: bool = True) -> list[Step] | None:
        whole: list[Step] = []
        for step in self.steps:
            if (part := step.plan(branch, leading and not whole)) is None:
                return None
            whole += part
        return whole

    def run(self, operations: GameOperations, context: EffectContext) -> None:
        for step in self.steps:
            operations.perform(step, context)

    def describe(self, world: World, moment: Moment) -> str:
        return sentences([step.words(world, moment) for step in self.steps])

    def clause(self, world: World, moment: Moment) -> str:
        return ", then ".join(filter(None, [step.clause(world, moment) for step in self.steps]))


class Modal(_Group):
    branches: Effects

    def inner(self) -> Iterator[tuple[Path, Effect]]:
        return ((("branches", index), branch) for index, branch in enumerate(self.branches))

    def branch_count(self) -> int:
        return len(self.branches)

    def plan(self, branch: int, leading: bool = True) -> list[Step] | None:
        return self.branches[branch].plan(branch) if branch < len(self.branches) else None

    def run(self, operations: GameOperations, context: EffectContext) -> None:
        operations.perform(self.branches[(context.play and context.play.branch) or 0], context)

    def describe(self, world: World, moment: Moment) -> str:
        if moment != "play" or len(self.branches) == 1:
            return self.branches[0].words(world, moment)
        options = [branch.clause(world, moment) or "do nothing" for branch in self.branches]
        return f"Choose: {'; or '.join(options)}."


class _Gate(Effect):
    then: Inner

    def passes(self, state: GameState, context: EffectContext) -> bool:
        raise NotImplementedError

    def condition(self) -> str:
        raise NotImplementedError

    def inner(self) -> Iterator[tuple[Path, Effect]]:
        yield ("then",), self.then

    def run(self, operations: GameOperations, context: EffectContext) -> None:
        if self.passes(operations.state, context):
            operations.perform(
                self.then, EffectContext(_behind_gate(context.moment), context.hazard)
            )

    def describe(self, world: World, moment: Moment) -> str:
        then = self.then.clause(world, _behind_gate(moment))
        if isinstance(self.then, _Gate):
            return then and f"If {self.condition()} and {then.removeprefix('if ')}."
        return then and f"If {self.condition()}, {then}."


class KeywordGate(_Gate):
    keyword: Keyword
    min: Number
    zone: Literal["hand", "self"]

    def acts_at(self, moment: Moment) -> bool:
        return self.zone == "hand" or moment in HOOKS

    def passes(self, state: GameState, context: EffectContext) -> bool:
        if self.zone == "hand":
            return sum(state.carries(card, self.keyword) for card in state.hand) >= self.min
        held = [card for card in state.hand if card is context.hazard]
        return any(state.value(card, self.keyword) >= self.min for card in held)

    def run(self, operations: GameOperations, context: EffectContext) -> None:
        if (
            self.keyword == GUARDED
            and operations.state.guard
            and self.passes(operations.state, context)
        ):
            operations.change("guard", -1)
        else:
            super().run(operations, context)

    def condition(self) -> str:
        if self.zone == "self":
            return f"this has {self.keyword}{f' {self.min} or more' if self.min != 1 else ''}"
        if self.min == 1:
            return f"a card in hand has {self.keyword}"
        return f"{self.min} or more cards in hand have {self.keyword}"


class ProgressGate(_Gate):
    min: Number

    def passes(self, state: GameState, context: EffectContext) -> bool:
        return state.progress_this_turn >= self.min

    def condition(self) -> str:
        return f"you made {self.min} or more progress this turn"


class ResourceGate(_Gate):
    resource: Literal["HP", "Light", "Heat", "Brace", "KeywordGuard"]
    op: Literal["lte", "gte"]
    value: Number

    def passes(self, state: GameState, context: EffectContext) -> bool:
        now: int = getattr(state, _RESOURCES[self.resource])
        return now <= self.value if self.op == "lte" else now >= self.value

    def condition(self) -> str:
        label = LABELS[_RESOURCES[self.resource]]
        if self.op == "lte" and self.value == 0:
            return f"you have no {label}"
        return f"you have {self.value} {label} or {'less' if self.op == 'lte' else 'more'}"

    def describe(self, world: World, moment: Moment) -> str:
        inner = self.then
        if isinstance(inner, ResourceGate) and inner.resource == self.resource:
            bounds = {self.op: self.value, inner.op: inner.value}
            if len(bounds) == 2:
                then = inner.then.clause(world, _behind_gate(moment))
                span = f"{bounds['gte']} to {bounds['lte']} {LABELS[_RESOURCES[self.resource]]}"
                return then and f"If you have {span}, {then}."
        return super().describe(world, moment)


class SurviveWorld(Effect):
    leads = False

    def run(self, operations: GameOperations, context: EffectContext) -> None:
        operations.finish("survived")

    def describe(self, world: World, moment: Moment) -> str:
        return "You escape and win!"


class Nothing(Effect, kind="None"):
    def run(self, operations: GameOperations, context: EffectContext) -> None:
        pass

    def describe(self, world: World, moment: Moment) -> str:
        return ""
