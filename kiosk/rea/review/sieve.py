"""Tries one value on thousands of patterns at once."""

from collections.abc import Sequence
from typing import Any
from unicodedata import normalize

import re2

from kiosk.rea.patterns import Pattern
from kiosk.rea.samples import landmark

_PATTERNS_TO_A_SET = 200


class Sieve:
    def __init__(self, patterns: Sequence[Pattern]) -> None:
        self._sets: list[tuple[Any, list[Pattern]]] = []
        self._one_by_one: list[tuple[str, Pattern]] = []
        for start in range(0, len(patterns), _PATTERNS_TO_A_SET):
            self._add_set(patterns[start : start + _PATTERNS_TO_A_SET])

    def fitting(self, value: str) -> list[Pattern]:
        found = [
            members[index]
            for together, members in self._sets
            for index in sorted(together.Match(value.encode(errors="replace")) or ())
        ]
        lower = value.lower()
        return found + [
            pattern for mark, pattern in self._one_by_one if mark in lower and pattern.search(value)
        ]

    def _add_set(self, patterns: Sequence[Pattern]) -> None:
        """What RE2 cannot take, such as look-around, is tried one by one."""
        options = re2.Options()
        options.log_errors, options.case_sensitive = False, False
        together, members, rest = re2.Set.SearchSet(options), [], []
        for pattern in patterns:
            try:
                together.Add(normalize("NFC", pattern.source).encode(errors="replace"))
                members.append(pattern)
            except re2.error:
                rest.append(pattern)
        try:
            together.Compile()
            self._sets.append((together, members))
        except re2.error:
            rest += members
        self._one_by_one += [(landmark(pattern), pattern) for pattern in rest]
