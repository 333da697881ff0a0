"""What tests of the bus and its devices share."""

import asyncio
import contextlib
import functools

from hardware.events import Delivery
from hardware.supervisor import Supervisor

DEADLINE_SECONDS = 60


class Clock:
    def __init__(self):
        self.now = 0.0

    def __call__(self):
        return self.now


def on_loop(test):
    """Run an `async def` test."""

    @functools.wraps(test)
    def run(*args, **kwargs):
        asyncio.run(asyncio.wait_for(test(*args, **kwargs), DEADLINE_SECONDS))

    return run


async def until(condition):
    while not condition():
        await asyncio.sleep(0.002)


async def drain(bus):
    return [await bus.receive() for _ in range(bus.pending)]


async def values(bus):
    """The values waiting on the bus, with any notices from the fence among them."""
    return [item.event.value if isinstance(item, Delivery) else item for item in await drain(bus)]


@contextlib.asynccontextmanager
async def supervised(bus, *adapters, sleep=lambda _: asyncio.sleep(0.002)):
    """A running supervisor that wants every kind and retries at once."""
    supervisor = Supervisor(bus, adapters, sleep)
    supervisor.want(frozenset().union(*(adapter.kinds for adapter in adapters)))
    running = asyncio.create_task(supervisor.run())
    try:
        yield supervisor
    finally:
        running.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await running
