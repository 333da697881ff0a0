"""The infix operators, on operands that are both known."""

import math
import operator
from collections.abc import Callable
from fnmatch import fnmatchcase

from kiosk.engine.values.geometry import Point, Shape
from kiosk.engine.values.types import (
    Array,
    DateTime,
    Duration,
    EveryRole,
    FaultError,
    Value,
    bounded,
    equal,
    number,
    show,
    tidy,
    to_number,
)
from kiosk.rea import limits
from kiosk.rea.patterns.pattern import Pattern, PatternError, compile_pattern

Operator = Callable[[Value, Value], Value]


def shape(kind: str, *parts: Point | Shape, radius: float = 0) -> Shape:
    # Counting shapes within shapes bounds how deep they go, too.
    made = Shape(kind, parts, radius)
    if _shapes_in(made) > limits.NESTING:
        raise FaultError("eval/variable-limit-reached")
    return made


def _shapes_in(part: Point | Shape) -> int:
    return 1 + sum(map(_shapes_in, part.parts)) if isinstance(part, Shape) else 0


def _add(left: Value, right: Value) -> Value:
    if type(left) is int and type(right) is int:
        return tidy(number(left) + number(right))
    if isinstance(left, str | EveryRole) or isinstance(right, str | EveryRole):
        return bounded(show(left) + show(right))
    if isinstance(left, Shape) and isinstance(right, Shape):
        return shape("+", left, right)
    return _like(number(left) + number(right), left, right)


def _subtract(left: Value, right: Value) -> Value:
    if isinstance(left, Shape) and isinstance(right, Shape):
        return shape("-", left, right)
    return _like(number(left) - number(right), left, right)


def _like(result: float, *operands: Value) -> Value:
    """Keeps a sum or a multiple of durations a duration, though it prints as milliseconds."""
    value, kinds = tidy(result), set(map(type, operands))
    is_length = value is not None and Duration in kinds and DateTime not in kinds
    return Duration(show(value), result) if is_length else value


def _dividing(divide: Callable[[float, float], float]) -> Operator:
    def apply(left: Value, right: Value) -> Value:
        if (divisor := number(right)) == 0:
            raise FaultError("eval/division-by-zero")
        quotient = divide(number(left), divisor)
        # Dividing by a thousand or more is a change of unit.
        return _like(quotient, left) if abs(divisor) < 1000 else tidy(quotient)

    return apply


def _comparing(compare: Callable[..., bool]) -> Operator:
    def apply(left: Value, right: Value) -> Value:
        if type(left) is int and type(right) is int:
            return compare(left, right)
        if left is None or right is None:
            return False
        numbers = to_number(left), to_number(right)
        return compare(show(left), show(right)) if None in numbers else compare(*numbers)

    return apply


def contains(collection: Value, item: Value) -> bool:
    return isinstance(collection, Array) and any(equal(item, held) for held in collection.values())


def matches(value: Value, pattern: Value) -> Value:
    if isinstance(pattern, str):
        try:
            pattern = compile_pattern(pattern, "")
        except PatternError:
            raise FaultError(fallback=False) from None
    match pattern:
        case Pattern():
            return value is not None and pattern.search(show(value))
        case Shape() | Point():
            return isinstance(value, Point) and pattern.outside_by(value) <= 0
        case DateTime():
            return fnmatchcase(show(value)[:40], pattern.source + "*")
    return False


OPERATORS: dict[str, Operator] = {
    "+": _add,
    "-": _subtract,
    "+=": lambda left, right: right if left is None else _add(left, right),
    "-=": lambda left, right: _subtract(0 if left is None else left, right),
    "*": lambda left, right: _like(float(number(left)) * number(right), left, right),
    "/": _dividing(operator.truediv),
    "%": _dividing(math.fmod),
    "=": equal,
    "!=": lambda left, right: not equal(left, right),
    "<": _comparing(operator.lt),
    "<=": _comparing(operator.le),
    ">": _comparing(operator.gt),
    ">=": _comparing(operator.ge),
    "in": lambda item, collection: contains(collection, item),
    "matches": matches,
}
