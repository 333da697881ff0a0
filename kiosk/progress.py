"""How long work says how far it has got. Nothing is shown unless its caller has asked for that."""

from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

AddDone = Callable[[int], object]
"""Adds to the amount of a phase that is done."""
ProgressDisplay = Callable[[str, int | None], AbstractContextManager[AddDone]]
"""Shows one phase while it lasts, given its name and its total, if that is known."""

_display: ContextVar[ProgressDisplay | None] = ContextVar("display", default=None)


@contextmanager
def progress_on(display: ProgressDisplay | None) -> Iterator[None]:
    """Sends the phases of the work that is done inside it to `display`."""
    before = _display.get()
    _display.set(display)
    try:
        yield
    finally:
        _display.set(before)


@contextmanager
def phase(name: str, total: int | None = None) -> Iterator[AddDone]:
    """Marks one phase of some work. A phase inside another is not shown."""
    if display := _display.get():
        with progress_on(None), display(name, total) as add_done:
            yield add_done
    else:
        yield lambda _: None


def as_phase(name: str, items: Collection[T]) -> Iterator[T]:
    """Gives the items one by one, as a phase that counts them."""
    with phase(name, len(items)) as add_done:
        for item in items:
            yield item
            add_done(1)
