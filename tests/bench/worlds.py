"""Compare the reference policy's results with figures from another engine.

Run it with `python -m tests.bench.worlds DATA [GAMES [SEED ...]]`, where DATA is a folder that
holds the three worlds below. It exits with 1 if a figure is out of bounds.
"""

import sys
from pathlib import Path

from kiosk.package.worlds import open_worlds
from kiosk.worlds.policy import simulate

# The share of wins and the mean turns, over 20,000 games.
REFERENCE = {
    "zombie-big-box": (0.655, 13.44),
    "bird-building": (0.819, 17.67),
    "fog-beach-party": (0.486, 10.43),
}
WINS_TOLERANCE, TURNS_TOLERANCE = 0.04, 0.35  # For 2,000 games.


def agrees(world, games, seed):
    wins, turns = REFERENCE[world.id]
    ours = simulate(world, games, seed)
    close = (
        abs(ours.win_rate - wins) <= WINS_TOLERANCE
        and abs(ours.mean_turns - turns) <= TURNS_TOLERANCE
    )
    print(
        f"{world.id:16} seed {seed}: {ours.win_rate:.1%} won (reference {wins:.1%}), "
        f"{ours.mean_turns:.2f} turns (reference {turns}), SD {ours.turns_deviation:.1f}"
        f"{'' if close else '  OUT OF BOUNDS'}",
        flush=True,
    )
    return close


def main(data=None, games=2000, *seeds):
    if data is None:
        return __doc__
    worlds = open_worlds(Path(data)).playable
    if missing := [name for name in REFERENCE if name not in worlds]:
        return f"{data} has no playable {', '.join(missing)}."
    results = [
        agrees(worlds[name], int(games), int(seed))
        for seed in seeds or (1, 2, 3)
        for name in REFERENCE
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
