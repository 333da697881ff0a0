"""All in a story that takes a code or a tag, and who gives way when one value fits several."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import islice

from kiosk.rea.definitions import CardDefinition
from kiosk.rea.expressions import Constant
from kiosk.rea.input_kinds import LABELLED
from kiosk.rea.instructions import AwaitInput
from kiosk.rea.patterns.examples import samples
from kiosk.rea.patterns.pattern import Pattern, folded
from kiosk.rea.program import Program
from kiosk.rea.source import Position


class TargetRank(IntEnum):
    """The kinds of target, in order. An input goes to the highest that takes it."""

    HANDLER = 0
    CARD = 1
    OPTION = 2
    BLOCK = 3


class Overlap(IntEnum):
    """What a rival can do with a value that is meant for another."""

    NONE = 0
    LEFTOVERS = 1
    """It gets the value only when the other does not want it."""
    AT_TIMES = 2
    ALWAYS = 3


@dataclass(frozen=True, eq=False)
class InputTarget:
    """A card, option, handler or block that takes a code or a tag."""

    kind: str
    role: TargetRank
    position: Position
    card: CardDefinition | None = None
    pattern: Pattern | None = None
    target: str | None = None
    """The whole value. Empty if it is known only as the story runs."""
    has_when: bool = False

    @property
    def name(self) -> str:
        return (
            self.card.id
            if self.card
            else f"{{{'on ' * (self.role == TargetRank.HANDLER)}{self.kind}}}"
        )

    def __str__(self) -> str:
        if self.card:
            return f'{self.role.name.lower()} "{self.card.id}"'
        return f"{self.name} at {self.position.file.path}:{self.position.line}"

    @property
    def is_broken(self) -> bool:
        """Whether this is a card that never wakes, as its `match` or `when` cannot be read."""
        when = self.card.when if self.card and self.role == TargetRank.CARD else None
        return bool(when and not when.source)

    @cached_property
    def takes_anything(self) -> bool:
        return self.target is None and all(map(self.fits, ("0", "z", "~é ~")))

    @cached_property
    def taste(self) -> tuple[str, str]:
        """A key that is equal for targets that are plainly written to take the same values."""
        if self.takes_anything or not (self.target or self.pattern):
            return "any", ""
        if self.target is None and self.pattern and len(list(islice(self.values(), 2))) != 1:
            return "like", re.sub(
                r"(?<!\\)\w", lambda letter: letter[0].lower(), self.pattern.source
            )
        return "only", folded(self.target or next(self.values()))

    def fits(self, value: str) -> bool:
        if self.target is not None and folded(self.target) != folded(value):
            return False
        return self.pattern is None or self.pattern.search(value)

    def values(self) -> Iterator[str]:
        if self.target is not None:
            yield from filter(self.fits, filter(None, [self.target]))
        elif self.pattern:
            yield from samples(self.pattern)
        else:
            yield from (self.card.id.upper() if self.card else "WAYSIDE", "0", "ANY", "~")

    def overlap_with(self, rival: "InputTarget") -> Overlap:
        if self.role == rival.role == TargetRank.BLOCK:
            return Overlap.NONE
        if self._rank > rival._rank:
            return Overlap.NONE if rival.takes_anything else Overlap.LEFTOVERS
        is_passing = rival.has_when or rival.role > max(self.role, TargetRank.CARD)
        return Overlap.AT_TIMES if is_passing else Overlap.ALWAYS

    @property
    def _rank(self) -> tuple[TargetRank, float, bool]:
        card = self.card if self.role == TargetRank.CARD else None
        return self.role, card.priority if card else 0, bool(card and card.weight)


def input_targets(program: Program) -> Iterator[InputTarget]:
    return (target for target in _every_target(program) if target.kind in LABELLED)


def _every_target(program: Program) -> Iterator[InputTarget]:
    for card in program.cards.values():
        if card.trigger and not card.deck:
            yield InputTarget(
                card.trigger,
                TargetRank.CARD,
                card.position,
                card,
                card.match,
                has_when=bool(card.when),
            )
        for kind, pattern in card.activations.items():
            yield InputTarget(kind, TargetRank.OPTION, card.position, card, pattern)
    for kind in LABELLED:
        for on in program.handlers.get((kind, None), ()):
            yield InputTarget(
                kind, TargetRank.HANDLER, on.body.position, None, on.match, on.value, bool(on.when)
            )
    for routine in program.routines.values():
        for block in routine.extents.values():
            if isinstance(block, AwaitInput):
                at = block.extent.position
                yield InputTarget(
                    block.kind, TargetRank.BLOCK, at, None, block.pattern, _target_of(block)
                )


def _target_of(block: AwaitInput) -> str | None:
    if not block.target:
        return None
    return str(block.target.term.value) if isinstance(block.target.term, Constant) else ""


def card_for_thing(program: Program, thing: str) -> CardDefinition | None:
    """The first card whose own pattern takes a thing."""
    cards = program.triggered.get("vision", ())
    return next((card for card in cards if card.match and card.match.search(thing)), None)
