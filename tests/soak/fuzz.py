"""Feeds damaged files to our parsers. Run it with `python -m tests.soak.fuzz [CASES] [SEED]`.

Each target gets so many cases. Anything but the target's own error, in one line, is a fault, and
so is a hang. What is accepted is then used, since a parser may also let too much through.
"""

import contextlib
import io
import json
import logging
import random
import shutil
import signal
import sys
import tempfile
import traceback
import zipfile
from collections import Counter
from pathlib import Path

from kiosk.authoring.check import check_story
from kiosk.authoring.worlds.check import check_triggers, check_worlds
from kiosk.engine import Reading
from kiosk.examples import examples
from kiosk.field.export import as_gpx, as_report
from kiosk.field.recording.file import read_recording
from kiosk.field.tracks import TrackError, read_track, to_gpx
from kiosk.package import PackageError
from kiosk.package.story import load_story
from kiosk.package.worlds import open_worlds
from kiosk.worlds.game import Game
from kiosk.worlds.policy import random_action
from kiosk.worlds.rng import Rng
from tests.rigs.devices.gps import MILL, epoch, north_of, sentence
from tests.rigs.mutation import damaged, damaged_json, damaged_lines
from tests.rigs.random_commands import any_command
from tests.rigs.tracks import believed, gpx, point, trk
from tests.rigs.visitor import NOON

HANG_SECONDS = 20
"""Of CPU time, so that a busy machine makes no false alarm."""
TESTS = Path(__file__).parents[1]
EXAMPLES = {path.name: path for path in examples()}


class Hang(BaseException):
    """No `except Exception` can swallow it."""


def play(story, chance):
    check_story(story, None)
    reading = Reading.start(story.program, 1, NOON)
    for _ in range(8):
        if command := any_command(reading, chance):
            reading.apply(command)
    Reading.restore(story.program, json.loads(json.dumps(reading.save(), allow_nan=False)))


def rea(folder, chance):
    files = sorted(file for path in examples() for file in path.rglob("*.rea"))
    files += sorted(TESTS.glob("*/format-*/*.rea"))
    text = b"\n".join(file.read_bytes() for file in chance.sample(files, 2))
    (path := folder / "story.rea").write_bytes(damaged(text, chance))
    play(load_story(path), chance)


def package(folder, chance):
    """The damage is to the archive's bytes, to a file in it, or to a file's name."""
    source = EXAMPLES["do-not-disturb-the-whale"]
    names = "manifest.json", "theme.json", "deck/lobby/deck.rea", "assets/meter-whale.webp"
    files = {name: (source / name).read_bytes() for name in names}
    files |= {f"story/{part.name}": b"Words.\n" for part in sorted(source.glob("story/*"))}
    name, where = chance.choice(sorted(files)), chance.choice(("bytes", "json", "file", "name"))
    if where == "json":
        name = chance.choice(names[:2])
        files[name] = damaged_json(files[name], chance)
    elif where == "file":
        files[name] = damaged(files[name], chance)
    elif where == "name":
        files[damaged(name.encode(), chance).decode(errors="replace")[:999] or "x"] = files[name]
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    content = damaged(buffer.getvalue(), chance) if where == "bytes" else buffer.getvalue()
    (path := folder / "story.reast").write_bytes(content)
    play(load_story(path), chance)


def world(folder, chance):
    source = chance.choice(sorted(EXAMPLES["three-doors"].glob("worlds/*")))
    copy = shutil.copytree(source, folder / "worlds" / source.name)
    file = chance.choice([*sorted(copy.glob("*.json")), *[copy / "cards.json"] * 4])
    file.write_bytes(chance.choice((damaged, *[damaged_json] * 3))(file.read_bytes(), chance))
    worlds = open_worlds(folder)
    check_worlds(worlds)
    check_triggers(worlds)
    for each in worlds.playable.values():
        game, dice = Game.start(each, 1), Rng(chance.getrandbits(64))
        for _ in range(30):
            if not game.over:
                game.apply(random_action(game, dice))
        Game.restore(each, json.loads(json.dumps(game.save()))).view()


def track(folder, chance):
    places = [north_of(MILL, 3 * second) for second in range(8)]
    extras = "<ele>12.5</ele><hdop>1.2</hdop><speed>1.1</speed>"
    if chance.random() < 0.5:
        timed = chance.random() < 0.7
        points = [point(at, n if timed else None, extras) for n, at in enumerate(places)]
        content = damaged(gpx(trk(points[:5], points[5:])).encode(), chance)
    else:
        lines = (line for n, at in enumerate(places) for line in epoch(n, at))
        content = damaged(b"".join(lines), chance)
        if chance.random() < 0.7:
            content = b"".join(map(_with_a_true_checksum, content.splitlines(keepends=True)))
    (path := folder / "walk").write_bytes(content)
    believed(read := read_track(path))
    to_gpx(read, "Walk")


def _with_a_true_checksum(line):
    """Or else nearly all damage would stop at the door."""
    body = line[1:].partition(b"*")[0]
    return sentence(body.decode()) if body and body.isascii() else line


def recording(folder, chance):
    source = TESTS / "field/format-1"
    harm = chance.choice((damaged, damaged_lines, damaged_lines))
    (path := folder / "lane.walk").write_bytes(harm((source / "lane.walk").read_bytes(), chance))
    as_gpx(walk := read_recording(path))
    as_report(walk, load_story(source / "lane.rea"))


TARGETS = {
    rea: PackageError,
    package: PackageError,
    world: PackageError,
    track: TrackError,
    recording: TrackError,
}


@contextlib.contextmanager
def patience():
    def give_up(*_):
        raise Hang(f"Still at work after {HANG_SECONDS} s")

    before = signal.signal(signal.SIGPROF, give_up)
    signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


def attempt(target, folder, seed):
    """Returns `read` or `refused`, or raises the fault. The same seed gives the same file."""
    try:
        with patience():
            target(folder, random.Random(seed))
    except TARGETS[target] as error:
        if len(str(error).splitlines()) != 1:
            raise
        return "refused"
    return "read"


def fuzz(target, seeds):
    """Counts the outcomes, and gives the first of each kind of fault, whose files are kept."""
    counts, faults = Counter(), {}
    for seed in seeds:
        with tempfile.TemporaryDirectory() as folder:
            try:
                counts[attempt(target, Path(folder), seed)] += 1
            except (Exception, Hang) as fault:
                counts["faults"] += 1
                place = traceback.extract_tb(fault.__traceback__)[-1]
                if (kind := (type(fault), place.filename, place.lineno)) not in faults:
                    kept = tempfile.mkdtemp(prefix=f"fuzz-{target.__name__}-{seed}-")
                    shutil.copytree(folder, kept, dirs_exist_ok=True)
                    faults[kind] = f"{kept}\n{traceback.format_exc(-6)}"
    return counts, list(faults.values())


def main(cases=1000, first=None):
    logging.disable(logging.WARNING)
    first = random.randrange(10**6) if first is None else first
    print(f"Seeds from {first}\n{'':10}{'read':>8}{'refused':>8}{'faults':>8}")
    found = []
    for target in TARGETS:
        counts, faults = fuzz(target, range(first, first + cases))
        row = "".join(f"{counts[name]:8}" for name in ("read", "refused", "faults"))
        print(f"{target.__name__:10}{row}", flush=True)
        found += faults
    sys.exit("\n".join(found) or 0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
