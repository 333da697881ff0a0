"""Turns an expression into a closure, once, so that a condition costs little to ask again."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from kiosk.engine.expressions.functions import FUNCTIONS, READ_NO_ITEMS
from kiosk.engine.expressions.lookups import of_a_named_thing, provider_of
from kiosk.engine.values.operators import OPERATORS
from kiosk.engine.values.types import (
    UNKNOWN,
    Array,
    FaultError,
    Value,
    item_of,
    size_of,
    tidy,
    to_number,
)
from kiosk.rea import expressions as tree
from kiosk.rea.builtins import ARITY
from kiosk.rea.patterns.pattern import Pattern, may_backtrack
from kiosk.rea.source import Position

if TYPE_CHECKING:
    from kiosk.engine.vm.machine import Machine

Closure = Callable[["Machine"], Value]

GEOMETRY = frozenset({"@", "circle", "area", "path", "buffer"})

_BACKTRACKING_COST = 20_000
"""About as many instructions as fit into such a pattern's deadline."""


def compile_term(term: tree.Term, position: Position) -> Closure:
    match term:
        case tree.Constant(value):
            return lambda _: value
        case tree.Variable(path):
            return _variable(path, position)
        case tree.Parameter(name):
            return lambda machine: machine.frame.arguments.get(name)
        case tree.Returned():
            return lambda machine: machine.returned
        case tree.Index():
            target, key = compile_term(term.target, position), compile_term(term.key, position)
            return lambda machine: item_of(target(machine), key(machine))
        case tree.InfixOperation(operator, operands):
            closures = [compile_term(operand, position) for operand in operands]
            return _operation(operator, closures, position)
        case tree.Call():
            call = _call(term, position)
            return _drawn_once(call) if _is_fixed_geometry(term) else call


def _is_fixed_geometry(term: tree.Term) -> bool:
    match term:
        case tree.Call() if term.name in GEOMETRY and not term.named:
            return all(map(_is_fixed_geometry, term.arguments))
        case tree.InfixOperation("-", operands):
            return all(map(_is_fixed_geometry, operands))
    return isinstance(term, tree.Constant)


def _drawn_once(draw: Closure) -> Closure:
    """Caches a fixed area, which a wait asks for at every fix. A faulty one is tried anew."""
    drawn: Value = None

    def apply(machine: Machine) -> Value:
        nonlocal drawn
        if drawn is None:
            drawn = draw(machine)
        return drawn

    return apply


def _variable(path: tuple[str, ...], position: Position) -> Closure:
    key = ".".join(path)
    provide = provider_of(path)

    def read(machine: Machine) -> Value:
        value = machine.state.variables.values.get(key)
        if value is not None and not provide:
            return value
        try:
            value = (provide or of_a_named_thing)(machine, path)
            return machine.state.variables.get(key) if value is None else value
        except FaultError as fault:
            return machine.recover(fault, position)

    return read


def _operation(operator: str, operands: list[Closure], position: Position) -> Closure:
    match operator, operands:
        case "?", [test, if_true, if_false]:
            return lambda m: (if_true if m.assume(test(m)) else if_false)(m)
        case "!", [operand]:
            return lambda machine: UNKNOWN if (value := operand(machine)) is UNKNOWN else not value
        case _, [operand]:
            return _signed(operand, -1 if operator == "-" else 1)
        case "and" | "or", [left, right]:
            return _logical(left, right, decided_by=operator == "or")
        case "matches", [value, pattern]:
            operands = [value, _charged(pattern)]
    return _infix(OPERATORS[operator], *operands, position=position)


def _charged(pattern: Closure) -> Closure:
    def apply(machine: Machine) -> Value:
        value = pattern(machine)
        source = value.source if isinstance(value, Pattern) else value
        if isinstance(source, str) and may_backtrack(source):
            machine.budget.spend(_BACKTRACKING_COST)
        return value

    return apply


def _signed(operand: Closure, sign: int) -> Closure:
    def apply(machine: Machine) -> Value:
        if (value := operand(machine)) is UNKNOWN:
            return UNKNOWN
        return None if (amount := to_number(value)) is None else tidy(sign * amount)

    return apply


def _logical(left: Closure, right: Closure, *, decided_by: bool) -> Closure:
    """Compiles `and` or `or`, which one side can decide even if the other is unknown."""

    def apply(machine: Machine) -> Value:
        first = left(machine)
        if first is not UNKNOWN and bool(first) is decided_by:
            return decided_by
        second = right(machine)
        if second is not UNKNOWN and bool(second) is decided_by:
            return decided_by
        return UNKNOWN if first is UNKNOWN or second is UNKNOWN else not decided_by

    return apply


def _infix(
    operate: Callable[[Value, Value], Value], *operands: Closure, position: Position
) -> Closure:
    left, right = operands

    def apply(machine: Machine) -> Value:
        first, second = left(machine), right(machine)
        if first is UNKNOWN or second is UNKNOWN:
            return UNKNOWN
        if type(first) is not int or type(second) is not int:
            machine.budget.spend((size_of(first) + size_of(second)) // 4)
        try:
            return operate(first, second)
        except FaultError as fault:
            return machine.recover(fault, position)

    return apply


def _arguments(
    call: tree.Call, position: Position
) -> Callable[[Machine], tuple[list[Value], dict[str, Value]]]:
    arguments = [compile_term(argument, position) for argument in call.arguments]
    named = [(name, compile_term(argument, position)) for name, argument in call.named]
    return lambda machine: (
        [argument(machine) for argument in arguments],
        {name: argument(machine) for name, argument in named},
    )


def _call(call: tree.Call, position: Position) -> Closure:
    evaluate_arguments = _arguments(call, position)
    if call.name not in ARITY:
        return lambda machine: machine.call(call.name, *evaluate_arguments(machine), position)
    least, most = ARITY[call.name]
    if not least <= len(call.arguments) <= most:
        return lambda _: None
    function, reads_items = FUNCTIONS[call.name], call.name not in READ_NO_ITEMS

    def apply(machine: Machine) -> Value:
        arguments, named = evaluate_arguments(machine)
        if UNKNOWN in arguments and call.name != "[]":
            return UNKNOWN
        if reads_items or not isinstance(arguments[0], Array):
            machine.budget.spend(sum(map(size_of, arguments)) // 4)
        try:
            return function(machine, named, *arguments)
        except FaultError as fault:
            return machine.recover(fault, position)

    return apply
