"""Keeps what is worked out from a program alone, for all of its readings."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from kiosk.rea.program import Program

Result = TypeVar("Result")


def per_program(work_out: Callable[[Program], Result]) -> Callable[[Program], Result]:
    """Caches a function for as long as its program lives. A result must not hold the program."""
    results: WeakKeyDictionary[Program, Result] = WeakKeyDictionary()

    @wraps(work_out)
    def cached(program: Program) -> Result:
        try:
            return results[program]
        except KeyError:
            return results.setdefault(program, work_out(program))

    return cached
