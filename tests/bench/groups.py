"""How long a draw takes in a group of 50. Run it with `python -m tests.bench.groups`."""

import asyncio
import random
import statistics
import tempfile
import time
from collections import Counter
from contextlib import AsyncExitStack
from datetime import UTC, datetime
from pathlib import Path

from kiosk.engine import Reading
from kiosk.engine.commands import Choose, Sync
from kiosk.engine.group import model
from kiosk.fleet.connection import Connection
from kiosk.fleet.group.client import GroupClient
from kiosk.package.story import load_story
from tests.rigs.groups import dealing_story
from tests.rigs.nats import Server

READERS = 50
CARDS = 200
PACES = {"each about every 5 s": 5, "all at once, without a pause": 0}


async def settle(reading, seat):
    while request := reading.view.group.request:
        assert await seat.ask(request)
        reading.apply(Sync(seat.group))


async def draw_all(reading, seat, pause):
    """The seconds from each tap to the view that has the card."""
    took = []
    while True:
        await asyncio.sleep(random.uniform(0, 2 * pause))
        started, held = time.perf_counter(), len(reading.view.bag)
        await seat.ask(None)
        reading.apply(Sync(seat.group))
        reading.apply(Choose("c"))
        await settle(reading, seat)
        if len(reading.view.bag) == held:
            return took
        took.append(time.perf_counter() - started)


async def deal(server, story, name, pause):
    async with AsyncExitStack() as stack:
        readers, running = [], []
        for number in range(READERS):
            connection = await stack.enter_async_context(Connection(server.settings()))
            await connection.reach()
            seat = GroupClient(connection, story, name, f"r{number}")
            await seat.meet()
            running.append(asyncio.create_task(seat.run()))
            stack.callback(running[-1].cancel)
            place = model.Seat(seat.reader, seat.group)
            reading = Reading.start(story.program, number, datetime.now(UTC), seat=place)
            await settle(reading, seat)
            readers.append((reading, seat))
        times = await asyncio.gather(*(draw_all(*reader, pause) for reader in readers))
    held = Counter(card for reading, _ in readers for card in reading.view.bag)
    assert len(held) == held.total() == CARDS
    return times


def main():
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), secured=True) as server:
        path = Path(folder, "deal.rea")
        path.write_text(dealing_story(c=(CARDS,)))
        for pace, pause in PACES.items():
            times = asyncio.run(deal(server, load_story(path), f"pace{pause}", pause))
            every = [1000 * seconds for each in times for seconds in each]
            shares = sorted(map(len, times))
            print(
                f"{READERS} readers, {pace}: median {statistics.median(every):.0f} ms, "
                f"p95 {statistics.quantiles(every, n=20)[-1]:.0f} ms, most {max(every):.0f} ms; "
                f"{shares[0]} to {shares[-1]} cards each"
            )


if __name__ == "__main__":
    main()
