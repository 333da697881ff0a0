"""Finds the patterns that an input fits, at much the same cost however many the story has."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

from kiosk.engine.vm.per_program import per_program
from kiosk.rea.definitions import CardDefinition
from kiosk.rea.patterns.pattern import Pattern, may_backtrack
from kiosk.rea.program import Program

_VALUES_REMEMBERED = 128
"""The same labels are scanned again and again."""


class Matcher:
    """The patterns of one kind of input, indexed at its first use and shared by readings."""

    def __init__(self, program: Program, kind: str) -> None:
        self._triggered = program.triggered.get(kind, [])
        self._ranks: dict[Pattern | None, list[int]] = {}
        for rank, card in enumerate(self._triggered):
            self._ranks.setdefault(card.match, []).append(rank)
        self._others = [card.activations.get(kind) for card in program.loose_cards]
        self._others += (handler.match for handler in program.handlers.get((kind, None), ()))
        self._of_cards = _Patterns(self._ranks)
        self._remembered = lru_cache(_VALUES_REMEMBERED)(self._cards)

    def cards(self, values: Iterable[str]) -> list[CardDefinition]:
        """Gives the triggered cards that any of the values fits, in the program's order."""
        return list(self._remembered(*values))

    def _cards(self, *values: str) -> list[CardDefinition]:
        fitting = {None, *(each for value in values for each in self._of_cards.fitting(value))}
        ranks = sorted(rank for pattern in fitting for rank in self._ranks.get(pattern, ()))
        return [self._triggered[rank] for rank in ranks]

    def patterns(self, value: str) -> list[Pattern]:
        """Gives the patterns of cards, options and handlers that a value fits."""
        return self._of_cards.fitting(value) + self._of_others.fitting(value)

    @cached_property
    def _of_others(self) -> "_Patterns":
        return _Patterns(self._others)


class _Patterns:
    """A `PatternSet`, with those tried one by one whose flags or look-around it would misread."""

    def __init__(self, patterns: Iterable[Pattern | None]) -> None:
        from kiosk.rea.patterns.pattern_set import PatternSet

        plain: list[Pattern] = []
        self._unusual: list[Pattern] = []
        for pattern in filter(None, patterns):
            is_plain = pattern.flags == "i" and not may_backtrack(pattern.source)
            (plain if is_plain else self._unusual).append(pattern)
        self._plain = PatternSet(plain)

    def fitting(self, value: str) -> list[Pattern]:
        return self._plain.fitting(value) + [each for each in self._unusual if each.search(value)]


@per_program
def _matchers_of(_: Program) -> dict[str, Matcher]:
    return {}


def matcher_for(program: Program, kind: str) -> Matcher:
    matchers = _matchers_of(program)
    if kind in matchers:
        return matchers[kind]
    matcher = Matcher(program, kind)
    if kind in program.input_kinds:  # An input may name any kind, and those must not pile up.
        matchers[kind] = matcher
    return matcher
