"""From the start of the process to its first view, beside inkjs. Run `python -m tests.bench.start`.

Both sides compile the story from source in every run. Python's own bytecode is in place, as in
an installed copy. The sides take turns, and the best run counts. The largest pool runs once.
"""

import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.bench import peers, pool

CARDS = 750
RUNS = 5


def first_view(command):
    """In seconds on the clock, and of CPU."""
    began = time.perf_counter()
    with peers.Session(command) as session:
        seconds = time.perf_counter() - began, session.cpu_seconds()
        assert session.view["choices"] == ["No", "Yes"], session.view
    return seconds


def written(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def as_card_files(folder, story):
    before, *cards = story.split("{define card")
    cards[-1], ending, after = cards[-1].partition("{end card}\n")
    cards[-1] += ending
    written(folder / "story.rea", before + after)
    for number, card in enumerate(cards):
        written(folder / f"deck/pool/{number:04}.rea", "{define card" + card)
    return folder


def measure(folder):
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(folder / "bytecode")
    rea = pool.in_rea(CARDS)
    commands = {
        "inkjs": peers.inkjs(written(folder / "pool.ink", pool.in_ink(CARDS))),
        "Wayside": peers.wayside(written(folder / "pool.rea", rea)),
        "Wayside, a file for each card": peers.wayside(as_card_files(folder / "cards", rea)),
        "Wayside, 10 cards": peers.wayside(written(folder / "small.rea", pool.in_rea(10))),
    }
    first_view(commands["Wayside, a file for each card"])  # This writes the bytecode.
    runs = [[first_view(command) for command in commands.values()] for _ in range(RUNS)]
    figures = dict(zip(commands, zip(*runs, strict=True), strict=True))
    large = peers.wayside(written(folder / "large.rea", pool.in_rea(10 * CARDS)))
    figures[f"Wayside, {10 * CARDS:,} cards"] = (first_view(large),)
    return {name: [*map(min, zip(*each, strict=True))] for name, each in figures.items()}


def main():
    with TemporaryDirectory() as folder:
        best = measure(Path(folder))
    print(f"{f'Start to first view, {CARDS} cards':34}{'clock':>9}{'CPU':>9}")
    for name, (clock, cpu) in best.items():
        print(f"{name:34}{clock:7.2f} s{cpu:7.2f} s")
    clock, cpu = (ink / ours for ink, ours in zip(best["inkjs"], best["Wayside"], strict=True))
    print(f"{'Times as fast as inkjs':34}{clock:9.1f}{cpu:9.1f}")


if __name__ == "__main__":
    main()
