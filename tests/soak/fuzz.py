"""Feeds damaged files to our parsers. Run it with `python -m tests.soak.fuzz [CASES] [SEED]`.

Each target gets so many cases. Anything but the target's own error, with one line for each
mistake, is a fault, and so is a hang. What is accepted is then used, since a parser may also let
too much through.
"""

import contextlib
import faulthandler
import io
import json
import logging
import random
import re
import shutil
import signal
import sys
import tempfile
import traceback
import zipfile
from collections import Counter
from pathlib import Path

from kiosk.authoring.check import check_story
from kiosk.authoring.exhibit.findings import ExhibitError
from kiosk.authoring.exhibit.importing import ImportOptions, import_file
from kiosk.authoring.translation import TranslationError, update_translation
from kiosk.authoring.worlds.check import check_triggers, check_worlds
from kiosk.engine import Reading
from kiosk.examples import examples
from kiosk.field.export import as_gpx, as_report
from kiosk.field.recording.file import read_recording
from kiosk.field.tracks import TrackError, read_track, to_gpx
from kiosk.package import PackageError
from kiosk.package.errors import MediaError
from kiosk.package.folder import disk_file
from kiosk.package.story import load_story
from kiosk.package.worlds import open_worlds
from kiosk.sound.subtitles import read_subtitles, text_at
from kiosk.ui.languages import translations
from kiosk.ui.messages import message_matcher
from kiosk.worlds.game import Game
from kiosk.worlds.policy import random_action
from kiosk.worlds.rng import Rng
from tests.rigs.devices.gps import MILL, epoch, north_of, sentence
from tests.rigs.mutation import damaged, damaged_json, damaged_lines
from tests.rigs.photos import photo
from tests.rigs.random_commands import any_command
from tests.rigs.tracks import believed, gpx, point, trk
from tests.rigs.visitor import NOON
from tests.soak import samples
from tests.soak.samples import zipped

HANG_SECONDS = 20
"""Of CPU time, so that a busy machine makes no false alarm."""
STUCK_SECONDS = 40
"""A hang inside a C library cannot be interrupted, so after so long it ends the process."""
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
    content = damaged(zipped(files), chance) if where == "bytes" else zipped(files)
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


def spreadsheet(folder, chance):
    """A workbook is damaged as an archive, in its cells' XML, or in what was typed in a cell."""
    rows, form = [list(row) for row in samples.ROWS], chance.choice((".csv", ".xlsx", ".ods"))
    is_mistyped = chance.random() < 0.4
    if is_mistyped:
        row = chance.choice(rows)
        typed = damaged(str(row[at := chance.randrange(len(row))]).encode(), chance)
        row[at] = "".join(filter(str.isprintable, typed.decode(errors="replace")))
    content = samples.spreadsheet(rows, form)
    if not is_mistyped:
        harm = damaged if form == ".csv" else _damaged_archive
        content = harm(content, chance)
    _import(folder, form, content, chance)


def places(folder, chance):
    form = chance.choice((".kml", ".kmz", ".geojson", ".geojson", ".gpx"))
    harms = {".kmz": [_damaged_archive], ".geojson": [damaged, damaged_json, damaged_json]}
    content = chance.choice(harms.get(form, [damaged]))(samples.PLACES[form], chance)
    _import(folder, form, content, chance)


def _damaged_archive(content, chance):
    if chance.random() < 0.25:
        return damaged(content, chance)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    name = chance.choice([name for name in files if re.search(r"content\.|sheet1|Str|kml", name)])
    return zipped(files | {name: damaged(files[name], chance)})


def _import(folder, form, content, chance):
    """What is imported must be a story with no error in it."""
    (folder / "lamp.png").write_bytes(photo("PNG"))
    (source := folder / f"lamps{form}").write_bytes(content)
    import_file(folder / "story", source, ImportOptions())
    story = load_story(folder / "story")
    assert not (errors := [each for each in story.diagnostics if each.severity == "error"]), errors
    play(story, chance)


def translation(folder, chance):
    """The damage is to a story's own PO file, or to the kiosk's words that it brings."""
    for name, text in samples.TRANSLATED.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    file = chance.choice(sorted(folder.rglob("*.po")))
    file.write_bytes(damaged(file.read_bytes(), chance))
    story = load_story(folder)
    play(story, chance)
    play(story.in_language("cy") or story, chance)
    brought = tuple(story.package.kiosk_words.values())
    words = translations("cy", brought)
    words.gettext("Finish")
    for number in (0, 1, 2, 3, 6, 30, 10**6):
        words.ngettext(*samples.COUNTED, number).format(n=number)
    message_matcher("rules", "cy", brought).translate("Draw 2 cards. Gain 3 energy.")
    update_translation(folder, "cy")


def subtitles(folder, chance):
    (path := folder / "film.txt").write_bytes(damaged(chance.choice(samples.SUBTITLES), chance))
    text_at(read_subtitles(disk_file(path, folder, path.name)), 1.5)


TARGETS = {
    rea: PackageError,
    package: PackageError,
    world: PackageError,
    track: TrackError,
    recording: TrackError,
    spreadsheet: ExhibitError,
    places: ExhibitError,
    translation: TranslationError,
    subtitles: MediaError,
}


@contextlib.contextmanager
def patience():
    def give_up(*_):
        raise Hang(f"Still at work after {HANG_SECONDS} s")

    before = signal.signal(signal.SIGPROF, give_up)
    signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
    signal.setitimer(signal.ITIMER_VIRTUAL, STUCK_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


def attempt(target, folder, seed):
    """Returns `read` or `refused`, or raises the fault. The same seed gives the same file."""
    try:
        with patience():
            target(folder, random.Random(seed))
    except TARGETS[target] as error:
        if any(len(line.splitlines()) != 1 for line in getattr(error, "lines", [str(error)])):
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


def main(cases=400, first=None):
    logging.disable(logging.WARNING)
    faulthandler.register(signal.SIGVTALRM, chain=True)
    first = random.randrange(10**6) if first is None else first
    print(f"Seeds from {first}\n{'':12}{'read':>8}{'refused':>8}{'faults':>8}")
    found = []
    for target in TARGETS:
        counts, faults = fuzz(target, range(first, first + cases))
        row = "".join(f"{counts[name]:8}" for name in ("read", "refused", "faults"))
        print(f"{target.__name__:12}{row}", flush=True)
        found += faults
    sys.exit("\n".join(found) or 0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
