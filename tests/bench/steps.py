"""What a kiosk's step costs, all but its page. Run `python -m tests.bench.steps`.

A tap goes through the real visit loop, until its save is in a real store. Each figure is the CPU
time of the whole process: the median of rounds that the stories take in turn.
"""

import asyncio
import gc
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from hardware.bus import Bus
from kiosk.engine.commands import Choose
from kiosk.package.story import load_story
from kiosk.storage.store import Store
from kiosk.tasks import running
from tests.bench import pool
from tests.rigs.visits import StoredVisit

POOLS = 750, 7500
TURNS_BEFORE = 0, 3000
ROUNDS = 9
TAPS = 20


def visit_after(turns, story, database):
    visit = StoredVisit(story, Store(database), Bus(), seed=1)
    for number in range(turns):
        visit.reading.apply_without_view(Choose(number % 2))
    return visit


async def round_of_taps(visit):
    """Milliseconds for each."""
    async with running(visit.run()):
        began = time.process_time()
        for number in range(TAPS):
            visit.send(Choose(number % 2))
            await visit.saved()
            assert (visit.view.result, visit.view.choices) == ("ok", ("No", "Yes"))
        return (time.process_time() - began) / TAPS * 1000


async def measure(folder):
    visits = {}
    for cards in POOLS:
        (path := folder / f"{cards}.rea").write_text(pool.in_rea(cards))
        story = load_story(path)
        for turns in TURNS_BEFORE:
            visits[turns, cards] = visit_after(turns, story, folder / f"{cards}-{turns}.db")
    gc.freeze()  # As the kiosk does with all that it has loaded.
    rounds = [[await round_of_taps(visit) for visit in visits.values()] for _ in range(ROUNDS)]
    medians = dict(zip(visits, map(statistics.median, zip(*rounds, strict=True)), strict=True))
    print(f"{'A tap and its save, with no page':34}{'CPU ms':>8}{'save, KB':>10}{'ratio':>7}")
    for turns, cards in sorted(visits):
        name, cpu = f"{cards:,} cards, after {turns:,} turns", medians[turns, cards]
        size = len(visits[turns, cards].last_save.as_text()) / 1000
        print(f"{name:34}{cpu:8.2f}{size:10.0f}{cpu / medians[turns, POOLS[0]]:7.2f}")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        asyncio.run(measure(Path(temporary)))
