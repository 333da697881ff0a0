"""Codecs, each of which says in one place how a value is written to a save and read from one.

A save may be damaged, so `load` checks or converts all that it reads, and raises if it cannot.
"""

import math
from collections.abc import Callable
from dataclasses import fields
from typing import Any, NamedTuple, get_args


def _as_it_is(value: Any) -> Any:
    return value


class Codec(NamedTuple):
    """A pair of functions: from plain JSON data to a value, and back."""

    load: Callable[[Any], Any]
    dump: Callable[[Any], Any] = _as_it_is


def finite(data: Any) -> float:
    if not math.isfinite(data):
        raise ValueError("not a finite number")
    return float(data)


TEXT, FLAG, INTEGER, NUMBER = Codec(str), Codec(bool), Codec(int), Codec(finite)


def one_of(literal: object) -> Codec:
    """One of the words of a `Literal` type."""
    return Codec({word: word for word in get_args(literal)}.__getitem__)


def optional(codec: Codec) -> Codec:
    return Codec(
        lambda data: None if data is None else codec.load(data),
        lambda value: None if value is None else codec.dump(value),
    )


def tuple_of(item: Codec) -> Codec:
    return Codec(lambda data: tuple(map(item.load, data)), lambda all: list(map(item.dump, all)))


def set_of(item: Codec) -> Codec:
    return Codec(
        lambda data: frozenset(map(item.load, data)), lambda all: sorted(map(item.dump, all))
    )


def dict_of(item: Codec) -> Codec:
    def dump(values: Any) -> dict[str, Any]:
        return {key: item.dump(each) for key, each in values.items()}

    return Codec(
        lambda data: {key: item.load(each) for key, each in data.items()},
        dict if item.dump is _as_it_is else dump,
    )


def pair(first: Codec, second: Codec) -> Codec:
    return Codec(
        lambda data: tuple(c.load(each) for c, each in zip((first, second), data, strict=True)),
        lambda value: [first.dump(value[0]), second.dump(value[1])],
    )


def row(kind: type, *columns: Codec) -> Codec:
    """A dataclass as a list, which makes the order of its fields part of the format."""
    named = list(zip(fields(kind), columns, strict=True))
    return Codec(
        lambda data: kind(*(c.load(each) for c, each in zip(columns, data, strict=True))),
        lambda value: [codec.dump(getattr(value, field.name)) for field, codec in named],
    )


def record(kind: type, /, **keys: Codec) -> Codec:
    """A record as an object, which makes the names of its fields part of the format."""
    return Codec(
        lambda data: kind(**{key: codec.load(data[key]) for key, codec in keys.items()}),
        lambda value: {key: codec.dump(getattr(value, key)) for key, codec in keys.items()},
    )
