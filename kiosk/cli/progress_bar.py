"""The bar that a command shows on a terminal, for any phase that takes more than a moment."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from rich.console import Console, RenderableType
from rich.progress import Progress

from kiosk.progress import AddDone

MOMENT_SECONDS = 0.3
_REDRAW_SECONDS = 0.1


class _DelayedProgress(Progress):
    def get_renderables(self) -> Iterable[RenderableType]:
        if any((task.elapsed or 0) >= MOMENT_SECONDS for task in self.tasks):
            yield from super().get_renderables()


@contextmanager
def progress_bar(name: str, total: int | None) -> Iterator[AddDone]:
    # A phase with a total may fork, so it is redrawn as it advances, and not by a thread.
    bar = _DelayedProgress(
        console=Console(stderr=True),
        transient=True,
        auto_refresh=total is None,
        redirect_stdout=False,
    )
    task, redraw_at = bar.add_task(name, total=total), 0.0

    def add_done(amount: int) -> None:
        nonlocal redraw_at
        bar.advance(task, amount)
        if (now := time.monotonic()) >= redraw_at:
            bar.refresh()
            redraw_at = now + _REDRAW_SECONDS

    with bar:
        yield add_done
