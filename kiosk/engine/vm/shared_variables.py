"""Tells the group of a write to a `shared.` variable, in a way that loses nobody else's."""

from kiosk.engine.group.operations import Add, Expect, Prepare, Write
from kiosk.engine.values.types import Array, Value, array, tidy
from kiosk.engine.values.variables import Variables
from kiosk.engine.vm.group_sync import do, show_shared
from kiosk.engine.vm.machine import Machine
from kiosk.rea.expressions import (
    Call,
    Constant,
    Expression,
    InfixOperation,
    Term,
    Variable,
    parts_of,
)

_DIGITS = 12
"""Beyond these, a difference is only the rounding of sums such as 0.1 + 0.2."""


def share(machine: Machine, target: Variable, old: Value, source: Expression | None) -> None:
    if not (membership := machine.state.membership):
        return
    path = ".".join(target.path)
    new = machine.state.variables.get(path)
    if membership.is_opening and source and _is_fixed(source.term):
        _prepare(machine, path, new, source)
        return
    if not (source and target in source.variables):
        do(machine, Write(path, new))
        return
    adds = source.variables.count(target) == 1 and _adds_to(source.term, target)
    if adds and (more := _growth(old, new)) is not None:
        do(machine, Add(path, more))
    else:
        do(machine, Expect(path, Variables(membership.expected.shared).get(path)), Write(path, new))


def _prepare(machine: Machine, path: str, value: Value, source: Expression) -> None:
    """Every reader runs the opening, and a latecomer must not undo what the group has done."""
    state, line = machine.state, f"{path} = {source.source}"
    state.counters[line] = state.counters.get(line, 0) + 1
    operation = Prepare(path, value, f"{line}@{state.counters[line]}")
    if state.membership and operation.fits(state.membership.expected, state.membership.reader):
        do(machine, operation)
    show_shared(state)


def _is_fixed(term: Term) -> bool:
    """Whether it does not depend on the reader or on anything that has happened."""
    match term:
        case InfixOperation() | Call("[]" | "@" | "random"):
            return all(map(_is_fixed, parts_of(term)))
    return isinstance(term, Constant)


def _adds_to(term: Term, target: Variable) -> bool:
    match term:
        case InfixOperation("+" | "+=", (left, right)):
            return _adds_to(left, target) or _adds_to(right, target)
        case InfixOperation("-" | "-=", (left, _)) | Call("append", (left, _)):
            return _adds_to(left, target)
    return term == target


def _growth(old: Value, new: Value) -> Value:
    match old, new:
        case (None, int() | float() | Array()):
            return new
        case (int() | float() as before, int() | float() as after):
            return tidy(round(after - before, _DIGITS))
        case (Array() as first, Array() as whole):
            return array(whole.items[len(first.items) :])
        case (str(start), str(text)) if start and text.startswith(start):
            return text.removeprefix(start)
    return None
