"""Finds a card, action or handler whose input another one's pattern can take."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from kiosk.rea.control_flow import offers_of
from kiosk.rea.definitions import CardDefinition
from kiosk.rea.diagnostics import Reporter
from kiosk.rea.input_targets import input_targets
from kiosk.rea.instructions import AwaitChoice
from kiosk.rea.patterns.examples import samples
from kiosk.rea.patterns.pattern import Pattern
from kiosk.rea.patterns.pattern_set import PatternSet
from kiosk.rea.program import Program
from kiosk.rea.source import Position

_ESCAPE_OR_CLASS = re.compile(r"\\.|\[\^?\]?[^]]{2,}\]")
_MEANT_AS_TEXT = re.compile(
    r"""
    (?<=[\w)]) \. (?=[\w (])              # 1974.12
    | (?<=[\w ]) \( [\w -]+ \) (?![?*+{])  # 12(a)
    | \[ \w \]                            # 12[a]
    | (?<=\w) [+?] (?=\w+=)               # a web address's query
    | (?<=[A-Z0-9]) \+ (?=[A-Z0-9])       # A+B
    """,
    re.VERBOSE,
)


def check_plain_patterns(program: Program, reporter: Reporter) -> None:
    for target in input_targets(program):
        source = target.pattern.source if target.pattern else ""
        sign = _MEANT_AS_TEXT.search(_ESCAPE_OR_CLASS.sub("0", source))
        if sign and not re.search(r"\\[1-9]", source) and (value := next(target.values(), None)):
            reporter.add("link/pattern-meant-as-text", target.position, value, sign[0])


_VALUES_TRIED = 8
_PLAIN_TEXT = re.compile(r"\^?(?:[^\\.*+?()[\]{}|^$]|\\\W)+\$?")


@dataclass(frozen=True, eq=False)
class _Claim:
    """What wants an input. Of those that it fits, one of the highest rank gets it."""

    name: str
    position: Position
    pattern: Pattern | None
    rank: float
    when: str = ""
    value: str | None = None
    card: CardDefinition | None = None
    """Set for a triggered card."""


def check_shadows(program: Program, reporter: Reporter) -> None:
    for claims in _contests(program):
        alike: dict[Pattern | None, list[_Claim]] = defaultdict(list)
        first_spelling: dict[str, Pattern | None] = {}
        for claim in claims:
            if claim.rank > -math.inf:
                source = claim.pattern.source if claim.pattern else ""
                alike[first_spelling.setdefault(source, claim.pattern)].append(claim)
        for same in alike.values():
            _check_repeats(same, reporter)
        pattern_set = PatternSet([pattern for pattern in alike if pattern])
        for claim in claims:
            rivals = (
                rival
                for pattern in _patterns_over(claim, pattern_set)
                for rival in alike.get(pattern, ())
            )
            if rival := next((rival for rival in rivals if _takes_from(rival, claim)), None):
                _report(reporter, "link/pattern-shadowed", claim, rival)


def _contests(program: Program) -> Iterator[Sequence[_Claim]]:
    """The cards and handlers for each kind of input, and the actions of each group of choices."""
    for kind, cards in program.triggered.items():
        claims = [
            _Claim(c.id, c.position, c.match, c.priority, _condition(c), card=c)
            for c in cards
            if not c.when or c.when.source  # One that cannot be read is never true.
        ]
        yield claims + [
            _Claim(f"{{on {kind}}}", h.body.position, h.match, -math.inf, value=h.value)
            for h in program.handlers.get((kind, None), ())
        ]
    for routine in program.routines.values():
        for index, step in enumerate(routine.code):
            if isinstance(step, AwaitChoice):
                by_kind: dict[str, list[_Claim]] = defaultdict(list)
                for order, offer in enumerate(offers_of(routine, step.start.index, index)):
                    action = program.cards.get(offer.action or "")
                    when = " and ".join(condition.source for condition in offer.conditions)
                    for kind, pattern in action.activations.items() if action else ():
                        name = offer.action or ""
                        by_kind[kind].append(_Claim(name, offer.position, pattern, -order, when))
                yield from by_kind.values()


def _condition(card: CardDefinition) -> str:
    return "".join(card.when.source.split()) if card.when else ""


def _patterns_over(claim: _Claim, pattern_set: PatternSet) -> Iterator[Pattern | None]:
    """The other patterns that fit all that it is meant for. None stands for no pattern at all."""
    values = samples(claim.pattern) if claim.pattern else iter(())
    if not (first := claim.value or next(values, None)):
        return
    own = claim.pattern and claim.pattern.source
    if fitting := [pattern for pattern in pattern_set.fitting(first) if pattern.source != own]:
        is_one_value = claim.value or _is_plain(claim.pattern)
        more = [] if is_one_value else list(islice(values, _VALUES_TRIED))
        yield from (pattern for pattern in fitting if all(map(pattern.search, more)))
    yield None


def _takes_from(rival: _Claim, claim: _Claim) -> bool:
    """Whether one claim robs another. A broad pattern with its own condition is meant to."""
    is_deliberate = rival.when not in ("", claim.when) and not _is_plain(rival.pattern)
    gives_way = rival.card and rival.rank == claim.rank and not rival.card.weight
    return rival.rank >= claim.rank and not (is_deliberate or gives_way)


def _check_repeats(same: Sequence[_Claim], reporter: Reporter) -> None:
    """Reports cards of one pattern that no `when`, priority or weight sets apart."""
    for_ever: dict[str, _Claim] = {}
    unweighted: dict[tuple[str, float], _Claim] = {}
    for claim in same:
        if not ((card := claim.card) and claim.pattern):
            continue
        above = for_ever.get("") or for_ever.get(claim.when)
        if above and above.rank > claim.rank:
            _report(reporter, "link/pattern-repeated", claim, above)
        elif "weight" not in card.properties:
            twin = unweighted.setdefault((claim.when, claim.rank), claim)
            if twin is not claim:
                _report(reporter, "link/pattern-repeated", claim, twin)
        if card.repeatable and card.play == "reusable" and not card.cooldown:
            for_ever.setdefault(claim.when, claim)


def _is_plain(pattern: Pattern | None) -> bool:
    return bool(pattern and _PLAIN_TEXT.fullmatch(pattern.source))


def _report(reporter: Reporter, code: str, claim: _Claim, rival: _Claim) -> None:
    place = f"{rival.position.file.path}:{rival.position.line}"
    reporter.add(code, claim.position, claim.name, rival.name, place)
