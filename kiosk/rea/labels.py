"""The labels and tags that a story answers, each with a short code that can be typed instead."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, count, islice
from typing import NamedTuple
from zlib import crc32

from kiosk.rea.input_targets import InputTarget, Overlap, TargetRank, input_targets
from kiosk.rea.patterns.pattern import Pattern
from kiosk.rea.patterns.pattern_set import PatternSet
from kiosk.rea.program import Program

__all__ = [
    "Label",
    "LabelList",
    "ShortCode",
    "Unlabelled",
    "labels_of",
    "long_code",
    "meanings_of",
    "survey",
]

_FEWEST_VALUES, _MOST_VALUES, _VALUES_IN_ALL = 10, 120, 6000
"""To try for one label, and for a story: a visitor who types a code may be waiting."""

Sharers = tuple[InputTarget, ...]
"""Those that take the same values, and so have one label."""


@dataclass(frozen=True)
class Label:
    code: str
    kind: str
    value: str
    name: str
    """The first card, action or block that wants it."""
    targets: Sharers = ()
    caveat: str = ""


class ShortCode(NamedTuple):
    code: str
    kind: str
    value: str


@dataclass(frozen=True)
class Unlabelled:
    """Something that can have no label of its own."""

    target: InputTarget
    why: str

    def __str__(self) -> str:
        return f"No label for {self.target}: {self.why}."


@dataclass(frozen=True)
class LabelList:
    labels: tuple[Label, ...]
    gaps: tuple[Unlabelled, ...]
    codes: dict[tuple[str, str], str]
    """By kind and value. The simplest value of a pattern has one even if it is no label's."""
    _field: "_Field"

    @property
    def tied_numbers(self) -> list[str]:
        """The numbers that are no code, because several values end in them."""
        return sorted({_number(label.value) for label in self.labels} - {"", *self.codes.values()})

    def targets_for(self, kind: str, value: str) -> list[InputTarget]:
        """The targets that the value fits, but none that another always comes before."""
        fitting = [target for group in self._field.fitting(kind, value) for target in group]
        return [target for target in fitting if not any(_yields(target, each) for each in fitting)]

    def knows(self, kind: str, value: str) -> bool:
        """Whether it fits more than what takes any value at all."""
        is_particular = (not group[0].takes_anything for group in self._field.fitting(kind, value))
        return (kind, value) in self.codes or any(is_particular)


def labels_of(program: Program) -> list[Label]:
    return list(survey(program).labels)


def meanings_of(program: Program, code: str) -> list[tuple[str, str]]:
    """The kind and value that a short code stands for. One card may take it as scan and as tag."""
    return [meaning for meaning, its_code in survey(program).codes.items() if its_code == code]


def long_code(value: str) -> str:
    """Six digits that depend on the value alone, so that no other label can change them."""
    return next(_long_codes(value))


@lru_cache(maxsize=4)
def survey(program: Program) -> LabelList:
    """Finds for each target a value that goes to it alone, or else why there is none."""
    targets = list(input_targets(program))
    gaps = [Unlabelled(target, why) for target in targets if (why := _hindrance(target))]
    groups = _grouped([target for target in targets if not _hindrance(target)])
    field = _Field(groups)
    chosen: list[tuple[Sharers, str, str]] = []
    for group in groups:
        match _best_value(group, field):
            case None:
                gaps += [Unlabelled(t, "no printable value was found that fits it") for t in group]
            case Overlap.ALWAYS, _, rival:
                gaps += [Unlabelled(target, _clash(target, rival)) for target in group]
            case overlap, value, rival:
                chosen.append((group, value, _caveat(overlap, rival)))
    simplest = [(group, value) for group in groups for value in islice(group[0].values(), 1)]
    codes = _codes(simplest, [(group, value) for group, value, _ in chosen])
    labels: dict[tuple[str, str], Label] = {}
    for group, value, caveat in chosen:
        key = group[0].kind, value
        sharers = (*labels[key].targets, *group) if key in labels else group
        labels[key] = Label(codes[key], *key, sharers[0].name, sharers, caveat)
    return LabelList(tuple(labels.values()), tuple(gaps), codes, field)


def _hindrance(target: InputTarget) -> str:
    if target.is_broken:
        return "its match or its `when` has a mistake, which wayside check shows"
    return "its target is known only as the story runs" if target.target == "" else ""


def _grouped(targets: Sequence[InputTarget]) -> list[Sharers]:
    """Groups targets that take the same values. A catch-all counts only if it is alone."""
    served = {target.kind for target in targets if target.card or not target.takes_anything}
    groups: dict[object, list[InputTarget]] = {}
    for target in targets:
        if target.card or not target.takes_anything or target.kind not in served:
            groups.setdefault((target.kind, target.taste), []).append(target)
    return list(map(tuple, groups.values()))


class _Field:
    """All who compete for values. Trying each value on each of hundreds would take seconds."""

    def __init__(self, groups: Sequence[Sharers]) -> None:
        self.groups = groups
        self._by_pattern: dict[Pattern | None, list[int]] = defaultdict(list)
        for number, group in enumerate(groups):
            self._by_pattern[group[0].pattern].append(number)
        self._pattern_set = PatternSet(list(filter(None, self._by_pattern)))

    def fitting(self, kind: str, value: str) -> Iterator[Sharers]:
        patterns = (*self._pattern_set.fitting(value), None)
        near = (self.groups[n] for n in sorted(n for p in patterns for n in self._by_pattern[p]))
        return (group for group in near if group[0].kind == kind and group[0].fits(value))


def _best_value(group: Sharers, field: _Field) -> tuple[Overlap, str, InputTarget] | None:
    """The first value that overlaps least with other targets, and its strongest rival."""
    first, best = group[0], None
    tries = min(_MOST_VALUES, max(_FEWEST_VALUES, _VALUES_IN_ALL // len(field.groups)))
    for value in islice(first.values(), tries):
        if not value.isprintable() or (value != value.strip() and not first.target):
            continue
        overlaps = (
            (min(target.overlap_with(rival) for target in group), rival)
            for other in field.fitting(first.kind, value)
            if other is not group
            for rival in other
        )
        overlap, rival = max(overlaps, key=lambda each: each[0], default=(Overlap.NONE, first))
        if best is None or overlap < best[0]:
            best = overlap, value, rival
        if overlap == Overlap.NONE:
            break
    return best


def _yields(target: InputTarget, rival: InputTarget) -> bool:
    return (
        target.overlap_with(rival) == Overlap.ALWAYS
        and rival.overlap_with(target) < Overlap.AT_TIMES
    )


def _clash(target: InputTarget, rival: InputTarget) -> str:
    if rival.overlap_with(target) <= Overlap.LEFTOVERS:
        return f"it gets only what others leave, since each value goes first to one such as {rival}"
    cure = "Narrow that pattern, as with ^ and $" if rival.pattern else "Give that one a match="
    if target.role == rival.role == TargetRank.CARD:
        cure += f', or give "{target.name}" the higher priority'
    return f"each value that fits it could go to another, such as {rival}. {cure}"


def _caveat(overlap: Overlap, rival: InputTarget) -> str:
    if overlap == Overlap.LEFTOVERS:
        return f"can go to {rival}, but only when nothing ahead of that takes it"
    if overlap == Overlap.NONE:
        return ""
    passing = {TargetRank.BLOCK: "the story waits there", TargetRank.OPTION: "that is on offer"}
    return f"can go to {rival} while {passing.get(rival.role, 'the `when` of that holds')}"


def _codes(
    simplest: Sequence[tuple[Sharers, str]], chosen: Iterable[tuple[Sharers, str]]
) -> dict[tuple[str, str], str]:
    """Gives each value a short code: the number that it ends in, or else six digits.

    The simplest values choose first, so their codes hold however the search for others turns out.
    """
    uses = Counter(map(_number, {value for _, value in simplest}))
    codes: dict[tuple[str, str], str] = {}
    holders: dict[str, tuple[str, set[str]]] = {}
    for group, value in chain(simplest, chosen):
        holder = value.casefold(), {target.name.replace("nfc}", "scan}") for target in group}
        own = [number] if (number := _number(value)) and uses[number] <= 1 else []
        wishes = chain(own, _long_codes(value))
        if (group[0].kind, value) not in codes:
            free = (code for code in wishes if holders.setdefault(code, holder) == holder)
            codes[group[0].kind, value] = next(free)
    return codes


def _long_codes(value: str) -> Iterator[str]:
    checksum = crc32(value.casefold().encode(errors="replace"))
    return (f"{digits % 1_000_000:06}" for digits in count(checksum, 7919))


def _number(value: str) -> str:
    return "".join(re.findall(r"(?<!\d)[0-9]{3,6}$", value))
