"""Rea's values as JSON. Those that JSON lacks are objects with one telling key."""

from typing import Any

from kiosk.engine.saves.codecs import Codec, dict_of
from kiosk.engine.values.geometry import Point, Shape
from kiosk.engine.values.types import (
    UNKNOWN,
    Array,
    DateTime,
    Duration,
    EveryRole,
    Unknown,
    Value,
    array,
)
from kiosk.rea.patterns.pattern import Pattern, compile_pattern


def dump_value(value: Value) -> Any:
    match value:
        case int() | str() | float() | None:
            return value
        case Array():
            return {"array": list(map(dump_value, value.items)), "named": NAMED.dump(value.named)}
        case Point():
            return {"point": [value.latitude, value.longitude]}
        case Shape():
            return {
                "shape": value.kind,
                "of": list(map(dump_value, value.parts)),
                "radius": value.radius,
            }
        case DateTime():
            return {"datetime": value.source, "ms": value.milliseconds}
        case Duration():
            return {"duration": value.source, "ms": value.milliseconds}
        case Pattern():
            return {"regex": value.source, "flags": value.flags}
        case EveryRole():
            return {"roles": list(value.roles)}
        case Unknown():
            return {"unknown": True}


def load_value(data: Any) -> Value:
    match data:
        case None | bool() | int() | float() | str():
            return data
        case {"array": list(items), "named": dict(named)}:
            return array(map(load_value, items), NAMED.load(named))
        case {"point": [latitude, longitude]}:
            return Point(float(latitude), float(longitude))
        case {"shape": str(kind), "of": list(parts), "radius": int() | float() as radius}:
            loaded = map(load_value, parts)
            return Shape(kind, tuple(p for p in loaded if isinstance(p, Point | Shape)), radius)
        case {"datetime": str(source), "ms": None | int() | float() as milliseconds}:
            return DateTime(source, milliseconds)
        case {"duration": str(source), "ms": int() | float() as milliseconds}:
            return Duration(source, milliseconds)
        case {"regex": str(source), "flags": str(flags)}:
            return compile_pattern(source, flags)
        case {"roles": [first, *others]}:
            return EveryRole(tuple(map(str, (first, *others))))
        case {"unknown": True}:
            return UNKNOWN
    raise ValueError("not a value")


VALUE = Codec(load_value, dump_value)
NAMED = dict_of(VALUE)
