"""What a story wants of a kind of input, so that the screen can stand in for its device."""

import re

from kiosk.engine.bindings import NO_BINDINGS, Bindings
from kiosk.rea.input_kinds import input_kind
from kiosk.rea.patterns.pattern import Pattern
from kiosk.rea.program import Program

_PLAIN_WORDS = re.compile(r"\^?(?:\((?:\?:)?)?([\w -]+(?:\|[\w -]+)*)\)?\$?")


def presses(
    program: Program, kind: str, bindings: Bindings = NO_BINDINGS
) -> tuple[str | None, ...]:
    """The values that are spelled out or bound. `""` is for any value, and None for a pattern."""
    values: list[str | None] = []
    if (record := input_kind(kind)).has_block and not (record.has_label or record.touch):
        values.append(None if record.has_value else "")
    for card in program.triggered.get(kind, ()):
        values += _spelled_by(card.match)
    for handler in program.handlers.get((kind, None), ()):
        values += _spelled_by(handler.match) if handler.value is None else [handler.value]
    values += [binding.value for binding in bindings if binding.kind == kind]
    return tuple(dict.fromkeys(values))


def _spelled_by(pattern: Pattern | None) -> list[str | None]:
    if pattern is None:
        return [""]
    plain = _PLAIN_WORDS.fullmatch(pattern.source)
    return [*plain[1].split("|")] if plain else [None]
