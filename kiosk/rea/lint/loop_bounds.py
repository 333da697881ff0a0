"""How many times the story can pass each spot of a loop."""

import math
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence

from kiosk.rea import instructions as op
from kiosk.rea.control_flow import offers_of
from kiosk.rea.expressions import (
    Call,
    Expression,
    InfixOperation,
    Term,
    Variable,
    number_in,
    parts_of,
    terms_in,
)
from kiosk.rea.lint.flow import FlowNode
from kiosk.rea.lint.graphs import reach
from kiosk.rea.program import Program

Path = tuple[str, ...]
Ways = Mapping[FlowNode, Sequence[FlowNode]]

_MOST_WALKS = 100
_COMPARISONS = frozenset({"<", "<=", ">", ">=", "=", "!="})
_HISTORY = frozenset({"visited", "visit_count", "drawn", "turns"})
_STEPS = frozenset({"+=", "-="})


class Changes:
    """What the story's `{set}`s say of its variables."""

    def __init__(self, program: Program) -> None:
        self.starts: dict[Path, float] = {}
        self.counted: set[Path] = set()
        self.set_aside: set[Path] = set()
        """Those that a card, a handler or a function sets."""
        for routine in program.routines.values():
            for step in routine.code:
                if isinstance(step, op.Set):
                    self._note(step.target.path, step.value.term, routine)
                elif isinstance(step, op.NextTurn) and step.counter:
                    self.counted.add(step.counter.path)

    def _note(self, path: Path, value: Term, routine: op.Routine) -> None:
        if (number := number_in(value)) is not None:
            self.starts.setdefault(path, number)
        if isinstance(value, InfixOperation) and value.operator in _STEPS:
            self.counted.add(path)
        if routine.kind != "part":
            self.set_aside.add(path)


class LoopBounds:
    """Counts how often the story can pass each of some spots that all lead to each other.

    A `*` choice, a `{once}`, a `{for}`, and a test of a counter or a flag each let the story by
    only so often. A cycle that passes none of them has no end.
    """

    def __init__(self, ring: Sequence[FlowNode], ways: Ways, changes: Changes) -> None:
        inside = set(ring)
        self._entrance, self._changes = ring[0], changes
        self._ways = {spot: [to for to in ways[spot] if to in inside] for spot in ring}
        self._setters: dict[Path, set[FlowNode]] = defaultdict(set)
        for spot in ring:
            if isinstance(step := spot.step, op.Set):
                self._setters[step.target.path].add(spot)
            elif isinstance(step, op.NextTurn) and step.counter:
                self._setters[step.counter.path].add(spot)
        self._turnstiles: dict[FlowNode, float] = {}
        self._loops: list[tuple[FlowNode, op.NextTurn, int]] = []
        for spot in ring:
            self._limit(spot)
        self._round = {
            spot: [to for each in onward if (to := _past_loop(spot, each)) in inside]
            for spot, onward in self._ways.items()
        }

    def at(self, spot: FlowNode) -> float:
        """Walks to the spot, and then round and round, until the turnstiles are used up."""
        left, passes = dict(self._turnstiles), 1.0
        for each in self._turnstiles_passed([self._entrance], spot, left) or ():
            left[each] -= 1
        for _ in range(_MOST_WALKS):
            if (passed := self._turnstiles_passed(self._round[spot], spot, left)) is None:
                break
            if not passed:
                return math.inf
            passes += (times := min(left[each] for each in passed))
            left.update({each: left[each] - times for each in passed})
        turns = (
            length
            for top, turn, length in self._loops
            if top.routine is spot.routine and top.at < spot.at < turn.done.index
        )
        return passes * math.prod(turns)

    def _turnstiles_passed(
        self, starts: Sequence[FlowNode], end: FlowNode, left: Mapping[FlowNode, float]
    ) -> list[FlowNode] | None:
        """The turnstiles on a shortest way that is still open, or None if there is no such way."""
        pending: deque[tuple[FlowNode, list[FlowNode]]] = deque((start, []) for start in starts)
        seen: set[FlowNode] = set()
        while pending:
            spot, passed = pending.popleft()
            if spot in seen or left.get(spot, 1) <= 0:
                continue
            seen.add(spot)
            passed = [*passed, spot] if spot in left else passed
            if spot == end:
                return passed
            pending += ((to, passed) for to in self._round[spot])
        return None

    def _limit(self, spot: FlowNode) -> None:
        after = spot.moved_to(spot.at + 1)
        match spot.step:
            case op.AwaitChoice(start):
                for offer in offers_of(spot.routine, start.index, spot.at):
                    branch = spot.moved_to(offer.branch.index)
                    if offer.spends or not offer.sticky:
                        self._turnstiles[branch] = 1
                    else:
                        self._guard(branch, offer.conditions)
            case op.Once():
                self._turnstiles[after] = 1
            case op.NextTurn(condition=None) as turn:
                self._loops.append((spot, turn, _length(spot.routine.code[spot.at - 1])))
            case op.NextTurn(condition=Expression() as condition):
                self._guard(after, [condition])
            case op.JumpUnless(condition) if len(self._ways[spot]) == 1:
                # The other way leaves the loop, whose first round may have come before this test.
                self._guard(self._ways[spot][0], [condition], less=1)
            case op.JumpUnless(condition, to):
                is_flag = isinstance(condition.term, Variable)
                self._guard(spot.moved_to(to.index) if is_flag else after, [condition])

    def _guard(self, spot: FlowNode, conditions: Sequence[Expression], less: int = 0) -> None:
        limits = [limit for each in conditions for limit in self._limits_of(each, spot)]
        if limits and spot in self._ways:
            self._turnstiles[spot] = max(0, min(limits) - less)

    def _limits_of(self, condition: Expression, spot: FlowNode) -> Iterator[float]:
        """The rounds after which a condition may end the loop: a counter's span, or else one."""
        if any(call.name in _HISTORY for call in condition.calls):
            yield 1
        for variable in condition.variables:
            path = variable.path
            if path in self._changes.set_aside or self._is_set_every_round(path, spot):
                bound = _bound_of(variable, condition.term)
                if bound is not None and path in self._changes.counted:
                    yield abs(bound - self._changes.starts.get(path, 0))
                else:
                    yield 1

    def _is_set_every_round(self, path: Path, spot: FlowNode) -> bool:
        if not (setters := self._setters.get(path)) or spot not in self._ways:
            return False

        def unchanged(each: FlowNode) -> Sequence[FlowNode]:
            return () if each in setters else self._ways[each]

        return spot not in reach(unchanged(spot), unchanged)


def _past_loop(spot: FlowNode, to: FlowNode) -> FlowNode:
    """Leads a `{for}`'s jump back to its end instead, as its turns are counted apart."""
    turn = to.step
    if isinstance(turn, op.NextTurn) and not turn.condition and to.at < spot.at:
        return to.moved_to(turn.done.index)
    return to


def _length(begin: op.Instruction) -> int:
    """The length of a `{for}`'s array. One that is worked out is taken as the shortest."""
    match begin:
        case op.BeginLoop(_, Expression(Call("[]", items))):
            return len(items)
    return 1


def _bound_of(variable: Variable, condition: Term) -> float | None:
    """The number that a condition compares it with."""
    for term in terms_in(condition):
        parts = parts_of(term)
        if isinstance(term, InfixOperation) and term.operator in _COMPARISONS and variable in parts:
            return next((n for n in map(number_in, parts) if n is not None), None)
    return None
