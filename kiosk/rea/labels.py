"""The labels and tags that a story answers, each with a short code that can be typed instead."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from zlib import crc32

from kiosk.rea.expressions import Constant
from kiosk.rea.instructions import AwaitInput
from kiosk.rea.patterns import Pattern
from kiosk.rea.program import Program

KINDS = ("scan", "nfc")

_SIMPLEST = (
    (r"\((?:\?:)?([^()|]*)(?:\|[^()]*)?\)", r"\1"),
    (r"\|.*|^\^|(?<!\\)\$$|\\b|(?:\.|\\[dws]|\[[^]]*\])[*?]", ""),
    (r"(\\[dw]|(?<!\\)\.|\[[^]]*\])\{(\d{1,2})[^}]*\}", lambda m: m[1] * int(m[2])),
    (r"(?:\\[dw]|(?<!\\)\.)\+?", "1"),
    (r"(?<!\\)\[\\?([^]])[^]]*\]\+?", r"\1"),
    (r"\\(.)", r"\1"),
)
"""Steps from a pattern towards the simplest value that fits it."""


@dataclass(frozen=True)
class Label:
    code: str
    kind: str
    value: str
    name: str
    """The first card, action or block that wants it."""


def labels_of(program: Program) -> list[Label]:
    """A value that ends in a number of its own has that as its code. Others get six digits."""
    wanted: dict[tuple[str, str], str] = {}
    for kind, value, name in _wanted(program):
        if value and kind in KINDS:
            wanted.setdefault((kind, value), name)
    numbers = {value: re.findall(r"(?<!\d)\d{3,6}$", value) for _, value in wanted}
    uses = Counter(number for found in numbers.values() for number in found)
    labels = []
    for (kind, value), name in wanted.items():
        own = [number for number in numbers[value] if uses[number] == 1]
        digits = f"{crc32(value.casefold().encode(errors='replace')) % 1_000_000:06}"
        labels.append(Label(own[0] if own else digits, kind, value, name))
    return labels


def _wanted(program: Program) -> Iterator[tuple[str, str | None, str]]:
    for card in program.cards.values():
        if card.trigger and not card.deck:
            yield card.trigger, _sample(card.match), card.id
        for kind, pattern in card.activations.items():
            yield kind, _sample(pattern), card.id
    for kind in KINDS:
        for handler in program.handlers.get((kind, None), ()):
            yield kind, handler.value or _sample(handler.match), f"{{on {kind}}}"
    for routine in program.routines.values():
        for block in routine.extents.values():
            if isinstance(block, AwaitInput):
                target = block.target.term if block.target else None
                value = (
                    str(target.value) if isinstance(target, Constant) else _sample(block.pattern)
                )
                yield block.kind, value, f"{{{block.kind}}}"


def _sample(pattern: Pattern | None) -> str | None:
    if not pattern or len(value := pattern.source) > 200:
        return None
    for part, simpler in _SIMPLEST:
        value = re.sub(part, simpler, value)
    return value if pattern.search(value) else None
