"""What the reference policy reads from a card's effect."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from kiosk.worlds.effects import Effect
from kiosk.worlds.model import PANIC

PROGRESS = frozenset({"DealProgress", "DealProgressScaled", "DealProgressAll"})
_REFRESHING = frozenset({"DiscardThenDraw", "Draw", "GainEnergy", "Heal"})


class Part(NamedTuple):
    """A whole effect, step or branch, and the branch to choose so that it runs."""

    effect: Effect
    branch: int | None


def parts(effect: Effect, branch: int | None = None) -> Iterator[Part]:
    """The parts of an effect in order, without those behind a gate, which may never run."""
    if steps := getattr(effect, "steps", None):
        for step in steps:
            yield from parts(step, branch)
    elif branches := getattr(effect, "branches", None):
        for number, option in enumerate(branches):
            if branch in (None, number):
                yield from parts(option, number)
    else:
        yield Part(effect, branch)


def first_part(effect: Effect, kinds: frozenset[str]) -> Part | None:
    return next((part for part in parts(effect) if part.effect.kind in kinds), None)


def contains(effect: Effect | None, *kinds: str) -> bool:
    return effect is not None and any(inner.kind in kinds for _, inner in effect.walk())


def cards_drawn(effect: Effect) -> int:
    """The most player cards that it can draw."""
    return sum(getattr(inner, "player", 0) for _, inner in effect.walk())


@dataclass(frozen=True, slots=True)
class NamedCard:
    """A card that the policy names. In a world without it, cards of its shape stand in."""

    template: str
    kind: str  # The effect that it is played for.
    fits: Callable[[set[str]], bool]  # Given the kinds of all that would run with that effect.

    def part_of(self, effect: Effect) -> Part | None:
        return first_part(effect, frozenset({self.kind}))

    def suits(self, effect: Effect) -> bool:
        if (part := self.part_of(effect)) is None:
            return False
        return self.fits({each.effect.kind for each in parts(effect, part.branch)})


SWAP = NamedCard("Adrenaline", "DiscardThenDraw", lambda kinds: kinds <= _REFRESHING)
DRAW = NamedCard("Sprint", "Draw", lambda kinds: kinds <= _REFRESHING - {"DiscardThenDraw"})
FLEE = NamedCard(
    PANIC, "ReturnWorldCards", lambda kinds: kinds <= _REFRESHING | {"ReturnWorldCards"}
)
FEND = NamedCard("Barricade", "ReturnWorldCards", lambda kinds: bool(kinds & PROGRESS))
ROLES = SWAP, DRAW, FLEE, FEND
