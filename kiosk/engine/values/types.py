"""Rea's values, and how they are tested, converted and printed. `undefined` is None."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum

from kiosk.engine.values.geometry import Point, Shape
from kiosk.rea import limits
from kiosk.rea.patterns.pattern import Pattern

_NUMERAL = re.compile(r"\s*[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?\s*")
_LARGEST_EXACT = 2**53


class Unknown(Enum):
    """The value of a silent sensor. Neither it nor its opposite is true."""

    UNKNOWN = "unknown"

    def __bool__(self) -> bool:
        return False


UNKNOWN = Unknown.UNKNOWN


class FaultError(Exception):
    """Raised by an operation that fails. The author gets `code`, and the story `fallback`."""

    def __init__(self, code: str = "eval/conversion-failed", fallback: "Value" = None) -> None:
        self.code = code
        self.fallback = fallback


@dataclass(frozen=True, slots=True)
class DateTime:
    """A moment as a story wrote it. One with `*` in it is a pattern, with no place in time."""

    source: str
    milliseconds: float | None


@dataclass(frozen=True, slots=True)
class Duration:
    """A length of time as a story wrote it."""

    source: str
    milliseconds: float


@dataclass(frozen=True, slots=True)
class EveryRole:
    """The role of a lone reader who has drawn none: it equals each of them."""

    roles: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Array:
    """Rea's array, immutable so that copies of a state can share it. Make one with `array`."""

    items: Sequence["Value"]
    named: Mapping[str, "Value"]
    size: int
    depth: int

    def __len__(self) -> int:
        return len(self.items) + len(self.named)

    def values(self) -> tuple["Value", ...]:
        return (*self.items, *self.named.values())


Value = (
    bool
    | int
    | float
    | str
    | Array
    | Point
    | Shape
    | DateTime
    | Duration
    | Pattern
    | EveryRole
    | Unknown
    | None
)


def array(items: Iterable[Value] = (), named: Mapping[str, Value] | None = None) -> Array:
    kept = tuple(map(storable, items))
    by_name = {key: storable(value) for key, value in (named or {}).items()}
    everything = (*kept, *by_name.values())
    contents = sum(map(size_of, everything))
    depth = 1 + max((item.depth for item in everything if isinstance(item, Array)), default=0)
    return _within_limits(Array(kept, by_name, 1 + contents, depth))


def changed(
    old: Array,
    items: Sequence[Value],
    named: Mapping[str, Value],
    *,
    lost: Sequence[Value] = (),
    gained: Sequence[Value] = (),
) -> Array:
    """Makes an array from one that has lost and gained a few values, and looks only at those."""
    if any(isinstance(value, Array) and value.depth + 1 == old.depth for value in lost):
        return array(items, named)  # It may be less deep now.
    size = old.size - sum(map(size_of, lost)) + sum(map(size_of, gained))
    depths = [1 + value.depth for value in gained if isinstance(value, Array)]
    return _within_limits(Array(items, named, size, max([old.depth, *depths])))


def _within_limits(made: Array) -> Array:
    if made.size - 1 > limits.ARRAY_ITEMS or made.depth > limits.NESTING:
        raise FaultError("eval/variable-limit-reached")
    return made


def size_of(value: Value) -> int:
    """Estimates what a value costs to copy, compare or print."""
    if isinstance(value, str):
        return 1 + len(value) // 64
    return value.size if isinstance(value, Array | Shape) else 1


def storable(value: Value) -> Value:
    if isinstance(value, EveryRole):
        return value.roles[0]
    return None if isinstance(value, Unknown | Pattern) else value


def bounded(text: str) -> str:
    if len(text) > limits.STRING_LENGTH:
        raise FaultError("eval/string-truncated", text[: limits.STRING_LENGTH])
    return text


def tidy(number: float) -> int | float | None:
    """One form for each number: whole ones are ints, and those that are not finite fail."""
    if type(number) is int and abs(number) < _LARGEST_EXACT:
        return number
    if not math.isfinite(number):
        return None
    return int(number) if abs(number) < _LARGEST_EXACT and number == int(number) else float(number)


def to_number(value: Value) -> int | float | None:
    if isinstance(value, int | float):
        return tidy(value)
    if isinstance(value, str):
        return tidy(float(value)) if _NUMERAL.fullmatch(value) else None
    if isinstance(value, DateTime | Duration) and value.milliseconds is not None:
        return tidy(value.milliseconds)
    return None


def number(value: Value) -> int | float:
    if (converted := to_number(value)) is None:
        raise FaultError("eval/non-numeric-arithmetic")
    return converted


def equal(left: Value, right: Value) -> bool:
    if type(left) is type(right) and type(left) in (str, int):
        return left == right
    if isinstance(left, Array) and isinstance(right, Array):
        return (
            len(left.items) == len(right.items)
            and left.named.keys() == right.named.keys()
            and all(map(equal, left.items, right.items))
            and all(equal(value, right.named[key]) for key, value in left.named.items())
        )
    for one, other in ((left, right), (right, left)):
        if isinstance(one, bool):
            return one is other or (one is False and other == "")
        if isinstance(one, EveryRole):
            return other in one.roles
        if isinstance(one, DateTime | Duration) and not isinstance(other, str | bool | None):
            return to_number(one) == to_number(other)
    return left == right


def item_of(value: Value, key: Value) -> Value:
    if value is UNKNOWN:
        return UNKNOWN
    name = show(key)
    if isinstance(value, Point):
        return {"lat": value.latitude, "lng": value.longitude}.get(name)
    if not isinstance(value, Array):
        return None
    index = position_in(value, name)
    return value.named.get(name) if index is None else value.items[index]


def position_in(values: Array, name: str) -> int | None:
    is_index = name.isascii() and name.isdigit() and len(name) < 10
    return int(name) if is_index and int(name) < len(values.items) else None


def show(value: Value) -> str:
    """What the reader sees, the same in every language."""
    match value:
        case str():
            return value
        case bool():
            return "true" if value else "false"
        case int() if abs(value) < 10**15:  # It needs no rounding.
            return str(value)
        case int() | float():
            return f"{Decimal(f'{value + 0:.15g}'):f}" if math.isfinite(value) else ""
        case Array():
            return ", ".join(map(_show_inside, value.values()))
        case Point():
            return f"{value.latitude:.6f}, {value.longitude:.6f}"
        case Shape(kind="+" | "-"):
            return f" {value.kind} ".join(map(show, value.parts))
        case Shape():
            parts = [f"({show(p)})" if isinstance(p, Point) else show(p) for p in value.parts]
            radius = [show(value.radius)] if value.kind in ("circle", "buffer") else []
            return f"{value.kind}({', '.join(parts + radius)})"
        case DateTime() | Duration():
            return value.source
        case EveryRole():
            return value.roles[0]
    return ""


def _show_inside(value: Value) -> str:
    return f"[{show(value)}]" if isinstance(value, Array) else show(value)


def from_json(data: object) -> Value:
    match data:
        case list():
            return array(map(from_json, data))
        case dict():
            return array((), {key: from_json(value) for key, value in data.items()})
        case bool() | str():
            return data
    return tidy(data) if isinstance(data, int | float) else None
