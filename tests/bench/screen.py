"""The real window, under Xvfb. Run it with `python -m tests.bench.screen [PART]...`.

There is no graphics card, so the drawing is done in software, and is given apart from the loop's
own work. The two sides of each ratio are measured in turns, or at once.
"""

import json
import shutil
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from tests.bench import pool
from tests.rigs.screen.stopwatch import Frame
from tests.rigs.screen.window import ROOT, Kiosk

EXAMPLES = ROOT / "kiosk/examples"
SIZE, TALL = (800, 480), (720, 1280)
NO_SENSORS = "camera.enabled = false"
POOLS = 750, 7500
PAGES, MOVES, ROUNDS, TAPS, SCANS, IDLE_SECONDS = 500, 150, 4, 20, 30, 20

WORDS = "The lamp swings over the long table, and somebody has left the window open again. " * 3
HANDS = """\
{define deck things name="Things", back="assets/back.webp", play="reusable", deal=3}
%s
{define card found name="A find", image="assets/0.webp", trigger=scan, match="^FIND$",
  repeatable=true begin}
  WORDS
  * [Keep it]
    It is yours.
  * [Leave it]
    It stays.
{end card}
[#again]
WORDS
{play deck="things"}
-> again
"""
HAND_CARD = """\
{define card cN deck="things", name="Thing N", image="assets/N.webp", repeatable=true begin}
  WORDS
{end card}
"""
REIGN = """\
{define meter army name="Army"}
{define meter gold name="Gold"}
{define deck court back="assets/back.webp"}
%s
{reign deck="court"}
"""
REIGN_CARD = """\
{define card cN deck="court", name="Guest N", image="assets/N.webp", repeatable=true begin}
  Riders are on the border, and they have brought a very large cake.
  * [Hide]
    {set story.meter.army = 100 - story.meter.army + 1}
  * [March]
    {set story.meter.gold = story.meter.gold - 1}
{end card}
"""
EMPTY_WINDOW = """\
import os
os.environ.update(KIVY_NO_ARGS="1", KIVY_NO_CONFIG="1", KIVY_NO_FILELOG="1")
from kivy.config import Config
Config.setall("graphics", {"width": %d, "height": %d, "multisamples": 0})
from kivy.app import App
app = App()
app.bind(on_start=lambda _: print("{}", flush=True))
app.run()
"""


class Timed(Kiosk):
    launcher = ("-m", "tests.rigs.screen.stopwatch")

    def settle(self):
        self.do("rest")

    def do(self, *order):
        return self.report(json.dumps(order))["answer"]


class Empty(Kiosk):
    def __init__(self, folder, size, **options):
        self.launcher = "-c", EMPTY_WINDOW % size
        super().__init__(folder, size=size, **options)

    def settle(self):
        self.report()


class Bench(ExitStack):
    def open(self, *story, kind=Timed, size=SIZE, presses=("Touch to begin",)):
        kiosk = kind(self._folder(), *story, size=size, settings=NO_SENSORS, begin=False)
        self.enter_context(kiosk)
        for words in presses:
            kiosk.do("press", words)
        return kiosk

    def story(self, source, card):
        """It borrows the pictures of an example."""
        folder, art = self._folder(), EXAMPLES / "the-other-mitten/assets"
        (assets := folder / "assets").mkdir()
        shutil.copy(art / "back-cases.webp", assets / "back.webp")
        pictures = [path for path in sorted(art.glob("*.webp")) if "back" not in path.name][:8]
        for number, picture in enumerate(pictures):
            shutil.copy(picture, assets / f"{number}.webp")
        cards = "".join(
            card.replace("cN", f"c{n}").replace(' N"', f' {n}"').replace("/N.", f"/{n}.")
            for n in range(len(pictures))
        )
        (folder / "story.rea").write_text((source % cards).replace("WORDS", WORDS))
        return folder / "story.rea"

    def pool(self, cards):
        (path := self._folder() / "pool.rea").write_text(pool.in_rea(cards))
        return path

    def _folder(self):
        return Path(self.enter_context(tempfile.TemporaryDirectory()))


def p95(values):
    return statistics.quantiles(values, n=20, method="inclusive")[-1]


def tap(bench):
    kiosks = {cards: bench.open(bench.pool(cards), "--seed", "1", size=TALL) for cards in POOLS}
    laps = {cards: [] for cards in kiosks}
    for cards in [*kiosks] * TAPS:
        laps[cards].append(kiosks[cards].do("tap"))
    print(f"A tap to its page and its save at {TALL[0]}x{TALL[1]}: CPU ms, median of {TAPS}")
    print("                   own work  ratio  drawing   own work until still, mean")
    least = statistics.median(lap["work"] for lap in laps[POOLS[0]])
    for cards, each in laps.items():
        work, drawing = (statistics.median(lap[key] for lap in each) for key in ("work", "drawing"))
        whole = statistics.mean(lap["until still"] for lap in each)
        print(
            f"  {cards:6,} cards {work * 1e3:12.1f} {work / least:6.2f} {drawing * 1e3:8.1f}"
            f" {whole * 1e3:10.1f}"
        )


def scan(bench):
    kiosk = bench.open(bench.story(HANDS, HAND_CARD))
    pauses = {
        f"{SCANS} in a page's first second": [n / SCANS for n in range(SCANS)],
        f"{SCANS // 5} on a screen at rest": [2] * (SCANS // 5),
    }
    kiosk.do("scan", "FIND", 0)  # The first opens fonts and decodes pictures.
    print("A scan to its frame and its save, in ms: median and p95")
    print("                                own work     drawing   by the clock")
    for when, each_pause in pauses.items():
        laps = [kiosk.do("scan", "FIND", pause) for pause in each_pause]
        columns = ([lap[key] * 1e3 for lap in laps] for key in ("work", "drawing", "wall"))
        figures = "".join(f"{statistics.median(each):7.1f}{p95(each):6.1f}" for each in columns)
        print(f"  {when:29}{figures}")


def hand(bench):
    _compare(bench, (HANDS, HAND_CARD), "deal", "flip")


def reign(bench):
    _compare(bench, (REIGN, REIGN_CARD), "swipe")


def _compare(bench, story, *motions):
    new, old = (bench.open(bench.story(*story), "--seed", "1") for _ in range(2))
    for _ in range(PAGES // 20):
        old.do("pages", 20)
    print(f"Median CPU ms a frame: a new kiosk, and one after {PAGES} pages")
    print("          loop: new  after  ratio   with drawing: new  after  ratio   longest loop")
    for motion in motions:
        laps = {new: [], old: []}
        for kiosk in [new, old] * ROUNDS:
            laps[kiosk] += [Frame(*frame) for frame in kiosk.do(motion)]
        _print_frames(motion, laps[new], laps[old])


def _print_frames(motion, *sides):
    loop = [statistics.median(f.work for f in side) * 1e3 for side in sides]
    whole = [statistics.median(f.work + f.drawing for f in side) * 1e3 for side in sides]
    longest = " ".join(f"{max(f.work for f in side) * 1e3:5.1f}" for side in sides)
    ratios = loop[1] / loop[0], whole[1] / whole[0]
    print(
        f"  {motion:10} {loop[0]:6.2f} {loop[1]:6.2f} {ratios[0]:6.2f} {whole[0]:19.2f} "
        f"{whole[1]:6.2f} {ratios[1]:6.2f}   {longest}"
    )


def idle(bench):
    mitten = EXAMPLES / "the-other-mitten"
    kiosks = {
        "empty Kivy window": bench.open(kind=Empty, presses=()),
        "attract screen": bench.open(mitten, presses=()),
        "shelf": bench.open(presses=()),
        "mid-story": bench.open(mitten),
        "in a game": bench.open(EXAMPLES / "three-doors"),
    }
    kiosks["mid-story"].do("pages", 6)
    kiosks["in a game"].do("pages", 1)
    kiosks["in a game"].do("press", "Begin")
    time.sleep(4)
    before = {name: _spent(kiosk) for name, kiosk in kiosks.items()}
    time.sleep(IDLE_SECONDS)
    after = {name: _spent(kiosk) for name, kiosk in kiosks.items()}
    empty = next(iter(kiosks))
    print(f"Idle for {IDLE_SECONDS} s with no sensor, in shares of a core")
    print("                     own work  ratio  drawing     MB  above")
    for name, kiosk in kiosks.items():
        work, drawing = (now - was for now, was in zip(after[name], before[name], strict=True))
        ratio, size = work / (after[empty][0] - before[empty][0]), _megabytes(kiosk)
        print(
            f"  {name:18} {work / IDLE_SECONDS:8.2%} {ratio:6.2f} {drawing / IDLE_SECONDS:8.2%}"
            f" {size:6.0f} {size - _megabytes(kiosks[empty]):+6.0f}"
        )


def _spent(kiosk):
    """Seconds of CPU so far: its own work, and drawing."""
    drawing = kiosk.do("drawing") if isinstance(kiosk, Timed) else 0
    return _cpu_seconds(kiosk) - drawing, drawing


def memory(bench):
    print("MB above an empty window in long play, at the most and then at rest")
    hands = [("pages", 20)] * (PAGES // 20)
    _watch_memory(f"{PAGES} hands", bench.story(HANDS, HAND_CARD), SIZE, hands)
    moves = [("play", 10, seed) for seed in range(MOVES // 10)]
    for name in ("the-other-mitten", "do-not-disturb-the-whale", "three-doors"):
        _watch_memory(name, EXAMPLES / name, TALL, moves)


def _watch_memory(name, story, size, orders):
    with Bench() as bench:
        empty = bench.open(kind=Empty, size=size, presses=())
        kiosk, above = bench.open(story, "--seed", "1", size=size), []
        for order in orders:
            kiosk.do(*order)
            above.append(_megabytes(kiosk) - _megabytes(empty))
        time.sleep(2)
        most, at_rest = max(above), _megabytes(kiosk) - _megabytes(empty)
    where = "{}x{}".format(*size)
    print(f"  {name:26} {where:9} {most:+4.0f} {at_rest:+4.0f}")


def _cpu_seconds(kiosk):
    threads = Path(f"/proc/{kiosk.process.pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def _megabytes(kiosk):
    status = Path(f"/proc/{kiosk.process.pid}/status").read_text()
    return int(status.split("VmRSS:")[1].split()[0]) * 1024 / 1e6


def stuck(bench):
    kiosk = bench.open(bench.story(HANDS, HAND_CARD))
    print("A tap to its page beside a stuck sensor, median and p95 in ms")
    laps = {0: [], 1000: []}
    for rate in [*laps] * ROUNDS:
        laps[rate] += kiosk.do("flooded_taps", rate, 4)
    for rate, waits in laps.items():
        wall, cpu = (
            f"{statistics.median(each) * 1e3:4.0f} {p95(each) * 1e3:4.0f}"
            for each in zip(*waits, strict=True)
        )
        print(f"  {rate:5} events a second: {wall} by the clock, {cpu} of CPU with drawing")


def main():
    parts = {part.__name__: part for part in (tap, scan, hand, reign, idle, memory, stuck)}
    print("Drawn in software under Xvfb, at {}x{} unless a row says otherwise".format(*SIZE))
    for name in sys.argv[1:] or parts:
        with Bench() as bench:
            parts[name](bench)


if __name__ == "__main__":
    main()
