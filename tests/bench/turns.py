"""What a turn costs through `play --json`, beside inkjs. Run `python -m tests.bench.turns`.

A turn answers a card and deals the next. Each figure is the CPU time of the playing process,
and the players take rounds in turn. On a busy machine every turn begins with cold caches,
which costs a short turn the most, so the best round is shown beside the mean.
"""

import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.bench import peers, pool

ROUNDS = 10
"""After one that is not counted, in which node compiles its hot code."""
TURNS = 200
PEER_TURNS = 60
TRIGGERED = 2000


def triggered(count):
    shapes = ("^ROOM-{}$", "exhibit/{}\\b", "^(case|shelf)[ -]?{}[a-f]?$", "object{}-\\d+")
    return "".join(
        f'{{define card t{n} trigger=scan, match="{shapes[n % len(shapes)].format(n)}" begin}}\n'
        f"Exhibit {n}.\n{{end card}}\n"
        for n in range(count)
    )


def turn(session, number):
    view = session.send({"choose": number % 2})
    assert view["result"] == "ok"
    assert view["choices"] == ["No", "Yes"]


def stray_scan(session, number):
    value = f"https://example.org/tickets/{number * 7919}?room={number}"
    assert session.send({"input": "scan", "value": value})["result"] == "no_match"


class Runner:
    def __init__(self, session, act, turns):
        self._session, self._act, self._turns = session, act, turns
        self.rounds = []
        self.first = self._time(range(1))

    def run_round(self):
        done = 1 + len(self.rounds) * self._turns
        self.rounds.append(self._time(range(done, done + self._turns)))

    @property
    def mean(self):
        return sum(self.rounds[1:]) / len(self.rounds[1:])

    @property
    def best(self):
        return min(self.rounds[1:])

    def _time(self, numbers):
        """Milliseconds for each."""
        began = self._session.cpu_seconds()
        for number in numbers:
            self._act(self._session, number)
        return (self._session.cpu_seconds() - began) / len(numbers) * 1000


def main():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))

        def runner(player, name, source, act=turn, turns=TURNS):
            (folder / name).write_text(source)
            return Runner(stack.enter_context(peers.Session(player(folder / name))), act, turns)

        ink = runner(peers.inkjs, "pool.ink", pool.in_ink(750), turns=PEER_TURNS)
        small = runner(peers.wayside, "small.rea", pool.in_rea(750))
        large = runner(peers.wayside, "large.rea", pool.in_rea(7500))
        stray = runner(peers.wayside, "tags.rea", triggered(TRIGGERED) + "Hello.\n", stray_scan)
        runners = {
            "inkjs, a turn at 750": ink,
            "Wayside, a turn at 750": small,
            "Wayside, a turn at 7,500": large,
            f"Wayside, a stray scan at {TRIGGERED:,}": stray,
        }
        for _ in range(1 + ROUNDS):
            for each in runners.values():
                each.run_round()

    print(f"{'CPU ms':32}   mean  best round  first round  last round  very first")
    for name, each in runners.items():
        rounds = f"{each.best:11.3f} {each.rounds[0]:12.3f} {each.rounds[-1]:11.3f}"
        print(f"{name:32} {each.mean:6.3f} {rounds} {each.first:11.3f}")
    print(f"\n{'Ratio':32}   mean  best round")
    for name, other in (
        ("inkjs / Wayside, at 750", ink),
        ("A turn at 7,500 / at 750", large),
        ("A stray scan / a turn", stray),
    ):
        print(f"{name:32} {other.mean / small.mean:6.1f} {other.best / small.best:11.1f}")


if __name__ == "__main__":
    main()
