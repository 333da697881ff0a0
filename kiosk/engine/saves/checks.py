"""Checks on the plain data in a save, which may be damaged. Each gives back what it checked."""

import math
from typing import Any, get_args


def one_of(words: object, word: object) -> Any:
    if word not in get_args(words):
        raise ValueError("not one of the words allowed here")
    return word


def text_or_none(data: object) -> str | None:
    return None if data is None else str(data)


def finite(data: Any) -> float:
    if not math.isfinite(data):
        raise ValueError("not a finite number")
    return float(data)
