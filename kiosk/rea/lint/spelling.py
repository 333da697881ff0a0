"""Finds names that name nothing, and guesses what each was meant to be."""

import re
from collections import ChainMap
from collections.abc import Iterable, Mapping
from dataclasses import replace
from difflib import SequenceMatcher
from heapq import nlargest

from kiosk.diagnostics import Diagnostic
from kiosk.rea.diagnostics import Reporter
from kiosk.rea.expressions import fixed_name
from kiosk.rea.instructions import Transfer
from kiosk.rea.program import Program
from kiosk.rea.syntax.lexical import identifier
from kiosk.text import NameIndex


def check_names(program: Program, reporter: Reporter) -> None:
    anchors = {name for routine in program.routines.values() for name in routine.anchors}
    known = dict.fromkeys(("visited", "visit_count"), ("link/unknown-anchor", anchors))
    gifts = [fixed_name(s.item) for s in program.steps() if isinstance(s, Transfer) and s.gives]
    if None not in gifts:  # An item whose name is worked out could be called anything.
        known["held"] = "link/unknown-card", {*program.cards, *filter(None, gifts)}
    for expression in program.usage.expressions:
        for call in expression.calls:
            if call.name in known and call.arguments and (text := fixed_name(call.arguments[0])):
                code, names = known[call.name]
                if (name := identifier(text).removeprefix("#")) not in names:
                    reporter.add(code, expression.position.at_word(text), name, among=names)


_ALIKE = 0.66
_SHORTLIST = 20
_PARTS = re.compile(r"[./\\]")


def with_guesses(
    diagnostics: Iterable[Diagnostic], unknown: Mapping[Diagnostic, tuple[str, Iterable[str]]]
) -> list[Diagnostic]:
    indexes: dict[int, NameIndex] = {}

    def near(name: str, known: Iterable[str]) -> set[str]:
        """Many diagnostics have the same names, or a chain of them, which are indexed only once."""
        tables = known.maps if isinstance(known, ChainMap) else [known]
        found = (indexes.setdefault(id(each), NameIndex(each)).near(name) for each in tables)
        return set[str]().union(*found)

    guesses = {
        diagnostic: _closest_path(name, near(name, known))
        for diagnostic, (name, known) in unknown.items()
    }
    return [
        replace(diagnostic, hint=f"Did you mean `{guess}`?")
        if (guess := guesses.get(diagnostic))
        else diagnostic
        for diagnostic in diagnostics
    ]


def _closest_path(name: str, known: Iterable[str]) -> str | None:
    """The likeliest dotted name or path. Only the nearest few are compared in full."""
    folded = name.casefold()
    pairs = {f" {folded} "[start : start + 2] for start in range(len(folded) + 1)}

    def overlap(other: str) -> tuple[float, str]:
        shared = sum(map(f" {other.casefold()} ".__contains__, pairs))
        return shared / (len(folded) + len(other) + 1), other

    shortlist = nlargest(_SHORTLIST, (other for other in known if other != name), key=overlap)
    likeness = {other: _likeness(folded, other.casefold()) for other in shortlist}
    best = max(likeness, key=likeness.__getitem__, default=None)
    return best if best and likeness[best] >= _ALIKE else None


def _likeness(one: str, other: str) -> float:
    """How alike two names are, from 0 to 1, apart from a shared domain, folder or ending."""
    ones, others = (_PARTS.split(name) for name in (one, other))
    if len(ones) > 1 and len(others) > 1:
        if ones[1:] == others[1:] or ones[-2:] == others[-2:]:
            return 0.9
        if "/" in one + other and ones[-2] == others[-2]:
            return 0.8
    own = ".".join(part for part in ones if part not in others)
    theirs = ".".join(part for part in others if part not in ones)
    return SequenceMatcher(None, own, theirs).ratio()
