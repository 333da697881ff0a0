"""Shares numbered jobs out among forked processes, one for each core."""

import gc
import os
import signal
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, TypeVar

T = TypeVar("T")

_BATCHES_AHEAD = 8 * (os.cpu_count() or 1)
"""`Executor.map` would queue every job before it gave the first result."""

_forked: list[Callable[[int], Any]] = []
"""A worker's job. A story cannot be pickled, so a worker inherits it."""


def on_all_cores(job: Callable[[int], T], numbers: range, batch: int = 1) -> Iterator[T]:
    """Yields each number's result, in order. Closing it drops the jobs that have not begun."""
    if not hasattr(os, "fork"):
        yield from map(job, numbers)
        return
    pool = ProcessPoolExecutor(None, get_context("fork"), _start_worker, (job,))
    queued: deque[Future[list[T]]] = deque()
    try:
        while numbers or queued:
            while numbers and len(queued) < _BATCHES_AHEAD:
                queued.append(pool.submit(_run_batch, numbers[:batch]))
                numbers = numbers[batch:]
            yield from queued.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(job: Callable[[int], Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent ends its workers.
    gc.freeze()
    _forked.append(job)


def _run_batch(numbers: range) -> list[Any]:
    return [_forked[-1](number) for number in numbers]
