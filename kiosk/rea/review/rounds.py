"""How many times the story can pass each spot of a loop."""

import math
from collections.abc import Iterator, Mapping, Sequence

from kiosk.rea import instructions as op
from kiosk.rea.expressions import Call, Constant, Expression, Operation, Term, Variable, parts_of
from kiosk.rea.paths import offers_of
from kiosk.rea.review.flow import Spot
from kiosk.rea.review.graphs import reach, rings

Ways = Mapping[Spot, Sequence[Spot]]

_COMPARISONS = frozenset({"<", "<=", ">", ">=", "=", "!="})
_STEPS = frozenset({"+=", "-="})


class Rounds:
    """For spots that all lead to each other. A `*` choice, a `{once}`, a `{for}` and a counter
    each let the story by only so often. A cycle that passes none of them has no end.
    """

    def __init__(self, ring: Sequence[Spot], ways: Ways, starts: Mapping[tuple[str, ...], float]):
        inside = set(ring)
        self._starts = starts
        self._counters = {step.target.path for spot in ring if (step := _as_count(spot.step))}
        self._turnstiles: dict[Spot, float] = {}
        self._loops: list[tuple[Spot, op.NextTurn, int]] = []
        self._free = {spot: [to for to in ways[spot] if to in inside] for spot in ring}
        for spot in ring:
            self._limit(spot)
        for spot, onward in self._free.items():
            self._free[spot] = [self._past_loop(spot, to) for to in onward]
            self._free[spot] = [
                to for to in self._free[spot] if to in inside and to not in self._turnstiles
            ]
        cycles = (each for each in rings(self._free) if each[1:] or each[0] in self._free[each[0]])
        self._endless = {spot for cycle in cycles for spot in cycle}
        self._behind = {
            spot: reach([spot], self._free.__getitem__)
            for spot in self._turnstiles
            if spot in inside
        }
        entrances = [ring[0]] if ring[0] not in self._turnstiles else []
        self._first_round = reach(entrances, self._free.__getitem__)

    def at(self, spot: Spot) -> float:
        if spot in self._endless:
            return math.inf
        passes = sum(self._turnstiles[each] for each, to in self._behind.items() if spot in to)
        turns = (
            length
            for top, turn, length in self._loops
            if top.routine is spot.routine and top.at < spot.at < turn.done.index
        )
        return max(1, passes + (spot in self._first_round)) * math.prod(turns)

    def _limit(self, spot: Spot) -> None:
        match spot.step:
            case op.AwaitChoice(start):
                for offer in offers_of(spot.routine, start.index, spot.at):
                    limit = self._counted(*offer.conditions) if offer.sticky else 1
                    self._add(spot.moved_to(offer.branch.index), 1 if offer.spends else limit)
            case op.Once():
                self._add(spot.moved_to(spot.at + 1), 1)
            case op.NextTurn(condition=None) as turn:
                self._loops.append((spot, turn, _length(spot.routine.code[spot.at - 1])))
            case op.NextTurn(condition=Expression() as condition) as turn:
                self._counters |= {turn.counter.path} if turn.counter else set()
                self._add(spot.moved_to(spot.at + 1), self._counted(condition))
            case op.JumpUnless(condition, to) if (limit := self._counted(condition)) < math.inf:
                ways_round = self._free[spot]
                if len(ways_round) == 1:  # The other way leaves the loop.
                    self._add(ways_round[0], limit - 1)
                elif spot.moved_to(to.index) in ways_round:
                    self._add(spot.moved_to(spot.at + 1), limit)

    def _add(self, spot: Spot, limit: float) -> None:
        if limit < math.inf:
            self._turnstiles[spot] = limit

    def _past_loop(self, spot: Spot, to: Spot) -> Spot:
        """A `{for}` is taken as running once, and its turns are counted apart."""
        turn = to.step
        if isinstance(turn, op.NextTurn) and not turn.condition and to.at < spot.at:
            return to.moved_to(turn.done.index)
        return to

    def _counted(self, *conditions: Expression) -> float:
        """How often a counter can change before a test of it does."""
        limits = [math.inf]
        for condition in conditions:
            for test in _comparisons(condition.term):
                paths = [each.path for each in test.operands if isinstance(each, Variable)]
                if counter := next((path for path in paths if path in self._counters), None):
                    bounds = (number_in(each) for each in test.operands)
                    start = self._starts.get(counter, 0)
                    limits.append(next((abs(b - start) for b in bounds if b is not None), 1))
        return min(limits)


def number_in(term: Term) -> float | None:
    value = term.value if isinstance(term, Constant) else None
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None


def _as_count(step: op.Instruction) -> op.Set | None:
    match step:
        case op.Set(_, Expression(Operation(operator))) if operator in _STEPS:
            return step
    return None


def _length(begin: op.Instruction) -> int:
    """Of a `{for}`'s array. One that is worked out is taken as the shortest."""
    match begin:
        case op.BeginLoop(_, Expression(Call("[]", items))):
            return len(items)
    return 1


def _comparisons(term: Term) -> Iterator[Operation]:
    pending = [term]
    while pending:
        if isinstance(term := pending.pop(), Operation) and term.operator in _COMPARISONS:
            yield term
        pending += parts_of(term)
