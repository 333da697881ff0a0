"""Shares numbered jobs out among forked processes, one for each core."""

import gc
import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, TypeVar

T = TypeVar("T")

_forked: list[Callable[[int], Any]] = []
"""A worker's job. A story cannot be pickled, so a worker inherits it."""


def on_all_cores(job: Callable[[int], T], numbers: range, batch: int = 1) -> Iterator[T]:
    """Yields each number's result, in order. Closing it drops the jobs that have not begun."""
    if not hasattr(os, "fork"):
        yield from map(job, numbers)
        return
    pool = ProcessPoolExecutor(None, get_context("fork"), _start_worker, (job,))
    try:
        yield from pool.map(_run_job, numbers, chunksize=batch)
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(job: Callable[[int], Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent ends its workers.
    gc.freeze()
    _forked.append(job)


def _run_job(number: int) -> Any:
    return _forked[-1](number)
