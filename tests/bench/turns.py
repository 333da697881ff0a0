"""What a turn costs through `play --json`, beside inkjs. Run `python -m tests.bench.turns`.

A turn answers a card and deals the next. Each figure is the CPU time of the playing process,
as a mean. The players take rounds in turn, so that any other load falls on all alike.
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

    print(f"{'CPU ms':32}   mean  the first  first round  last round")
    for name, each in runners.items():
        early, late = each.rounds[0], each.rounds[-1]
        print(f"{name:32} {each.mean:6.3f} {each.first:10.3f} {early:12.3f} {late:11.3f}")
    print(f"\n{'Measure':32}  ratio  target")
    lead, growth, scan = (each.mean / small.mean for each in (ink, large, stray))
    for name, ratio, target, is_met in (
        ("inkjs / Wayside, at 750", lead, "15 or more", lead >= 15),
        ("A turn at 7,500 / at 750", growth, "3 or less", growth <= 3),
        ("A stray scan / a turn", scan, "5 or less", scan <= 5),
    ):
        print(f"{name:32} {ratio:6.1f}  {target:11} {'met' if is_met else 'MISSED'}")


if __name__ == "__main__":
    main()
