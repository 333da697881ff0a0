"""Helpers for running several asyncio jobs side by side."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager

Job = Coroutine[None, None, None]
RESTART_SECONDS = 5

log = logging.getLogger(__name__)


@asynccontextmanager
async def running(*jobs: Job) -> AsyncIterator[None]:
    """Runs the jobs for as long as the `with` block lasts, and then cancels them."""
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(job) for job in jobs]
        yield
        for task in tasks:
            task.cancel()


async def run_to_end(job: Callable[[], Awaitable[None]]) -> None:
    """Runs a job until it returns. After an exception, it is logged and started again."""
    while True:
        try:
            return await job()
        except Exception:
            log.exception("A part of the kiosk failed, and was started again")
        await asyncio.sleep(RESTART_SECONDS)
