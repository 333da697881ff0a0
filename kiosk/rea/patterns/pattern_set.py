"""Tries one value on thousands of patterns at once."""

import re
from collections.abc import Sequence
from typing import Any
from unicodedata import normalize

from kiosk.rea.patterns.pattern import Pattern, may_backtrack

_PATTERNS_TO_A_SET = 200
_LOOK_AROUND = re.compile(r"(?<!\\)\(\?<?[=!][^()]*\)")


class PatternSet:
    def __init__(self, patterns: Sequence[Pattern]) -> None:
        self._sets: list[tuple[Any, list[Pattern]]] = []
        self._one_by_one: list[Pattern] = []
        # Their engine's \w takes accents, and RE2's does not.
        self._backtracking = [each for each in patterns if may_backtrack(each.source)]
        for start in range(0, len(patterns), _PATTERNS_TO_A_SET):
            self._add_set(patterns[start : start + _PATTERNS_TO_A_SET])

    def fitting(self, value: str) -> list[Pattern]:
        forms = {normalize(form, value).encode(errors="replace") for form in ("NFC", "NFKC")}
        likely = [
            members[index]
            for together, members in self._sets
            for index in sorted({i for form in forms for i in together.Match(form) or ()})
        ]
        unsure = self._one_by_one if value.isascii() else self._one_by_one + self._backtracking
        return [pattern for pattern in dict.fromkeys(likely + unsure) if pattern.search(value)]

    def _add_set(self, patterns: Sequence[Pattern]) -> None:
        """Adds patterns to an RE2 set without their look-around, so that they only fit more."""
        import re2

        options = re2.Options()
        options.log_errors, options.case_sensitive = False, False
        together, members = re2.Set.SearchSet(options), []
        for pattern in patterns:
            looser = _LOOK_AROUND.sub("", normalize("NFC", pattern.source))
            try:
                together.Add(looser.encode(errors="replace"))
                members.append(pattern)
            except re2.error:
                self._one_by_one.append(pattern)
        try:
            together.Compile()
            self._sets.append((together, members))
        except re2.error:
            self._one_by_one += members
