"""Goes past each limit, under a memory cap. Run it with `python -m tests.soak.limits [TIMES]`.

Each case is tried just past its limit, and then so many TIMES past it. It must be refused in words
that name the limit. The caps are the system's own, on the child process that makes the attempt.
"""

import json
import resource
import struct
import sys
import tempfile
import time
import zipfile
import zlib
from functools import partial
from pathlib import Path

from kiosk.cli.play.player import Player
from kiosk.engine import Reading
from kiosk.engine.commands import Answer, Choose, Input
from kiosk.engine.view import paragraphs
from kiosk.package import PackageError
from kiosk.package.story import load_story
from tests.rigs.forks import in_a_fork
from tests.rigs.visitor import NOON
from tests.rigs.world_folders import NOTHING, write_world

MB = 2**20
MEMORY = 128 * MB
"""Above what the process has mapped when the attempt begins."""
CPU_SECONDS = 60
"""Only so that a hang ends."""


def story_in(folder, text="Words.\n"):
    (folder / "story").mkdir()
    (folder / "story/main.rea").write_text(text)
    return folder


def sparse(path, size):
    path.parent.mkdir(exist_ok=True)
    with path.open("ab") as file:
        file.truncate(size)
    return path


def archive_of(folder, files, claimed=None):
    """`claimed` is the size that its list gives for each of `files`."""
    with zipfile.ZipFile(path := folder / "story.reast", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("story/main.rea", "Words.\n")
        for name, content in files:
            archive.writestr(name, content, None if content else zipfile.ZIP_STORED)
            if claimed:
                archive.getinfo(name).file_size = claimed
    return path


def large_folder(folder, times):
    sparse(story_in(folder) / "assets/film.mp4", 2048 * MB * times + 1)
    return partial(loading, folder)


def large_archive(folder, times):
    films = [(f"assets/{n}.mp4", b"film") for n in range(2 * times + 1)]
    return partial(loading, archive_of(folder, films, claimed=1024 * MB))


def crowded_folder(folder, times):
    (story_in(folder) / "assets").mkdir()
    for number in range(20_000 * times):
        (folder / f"assets/{number}.txt").touch()
    return partial(loading, folder)


def crowded_archive(folder, times):
    files = ((f"assets/{number}.txt", b"") for number in range(20_000 * times))
    return partial(loading, archive_of(folder, files))


def endless_list(folder, times):
    """An archive whose list alone would not fit in memory. No such files are in it."""
    whole = (path := archive_of(folder, [])).read_bytes()
    start, end = whole.index(b"PK\1\2"), whole.index(b"PK\5\6")
    entries = whole[start:end] * 100_000 * times
    ending = struct.pack("<4s4H2LH", b"PK\5\6", 0, 0, 0xFFFF, 0xFFFF, len(entries), start, 0)
    path.write_bytes(whole[:start] + entries + ending)
    return partial(loading, path)


def long_story(folder, times):
    (folder / "long.rea").write_text("Words.\n" * 9999)
    return partial(loading, sparse(folder / "long.rea", 20 * MB * times + 1))


def long_story_in_an_archive(folder, times):
    return partial(loading, archive_of(folder, [("story/z.rea", b"a" * (20 * MB * times + 1))]))


def large_picture(folder, times):
    header = b"IHDR" + struct.pack(">IIBBBBB", 10_000 * times, 5001, 8, 2, 0, 0, 0)
    png = b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header))
    return partial(loading, archive_of(folder, [("assets/wall.png", png)]))


def deep_blocks(folder, times):
    depth = 100 * times + 1
    text = "{if true begin}\n" * depth + "Deep.\n" + "{end if}\n" * depth
    return partial(loading, story_in(folder, text))


def deep_choices(folder, times):
    text = "".join(f"{'* ' * depth}[On]\n" for depth in range(1, 100 * times + 2))
    return partial(loading, story_in(folder, text))


def deep_brackets(folder, times):
    depth = 100 * times + 1
    return partial(loading, story_in(folder, f"{{set story.n = {'(' * depth}1{')' * depth}}}"))


def deep_calls(folder, times):
    body = "{if n > 0 begin}{return down(n - 1)}{end if}{return 0}"
    text = f"{{function down(n) begin}}{body}{{end function}}\n{{down({100 * times + 1})}}\n"
    return partial(surviving, story_in(folder, f"* [Go]\n-\n{text}\nStill here.\n"))


def deep_effects(folder, times):
    path = write_world(folder, "marsh") / "cards.json"
    cards = json.loads(path.read_text())
    cards["cardTemplates"]["marsh Ditch"]["onDraw"] = "HERE"
    depth = 100 * times + 1
    effect = '{"kind": "Sequence", "steps": [' * depth + json.dumps(NOTHING) + "]}" * depth
    path.write_text(json.dumps(cards).replace('"HERE"', effect))
    return partial(loading, folder)


def long_scan(folder, times):
    story_in(folder, "{define card any trigger=scan begin}Seen.{end card}\n* [Wait]\n")
    return partial(refusing, folder, Input("scan", "x" * (8192 * times + 1)))


def long_answer(folder, times):
    story_in(folder, "{input name=story.name}\n")
    return partial(refusing, folder, Answer("é" * (4096 * times + 1)))


def long_command(folder, times):
    (commands := folder / "commands").write_text('{"input": "scan", "value": "')
    return partial(serving, story_in(folder), sparse(commands, 20 * MB * times))


def long_step(folder, times):
    loop = f"{{while story.n < {500_000 * times} begin}}{{set story.n = story.n + 1}}{{end while}}"
    text = f"{{set story.n = 0}}\n* [Go]\n-\n{loop}\nStill here.\n"
    return partial(surviving, story_in(folder, text))


def loading(path):
    try:
        return " ".join(diagnostic.message for diagnostic in load_story(path).diagnostics)
    except PackageError as error:
        return str(error)


def refusing(path, command):
    view = Reading.start(load_story(path).program, 1, NOON).apply(command)
    assert view.result == "refused"
    return view.reason


def serving(path, commands):
    """As `wayside play --json` does."""
    views = commands.with_name("views")
    with commands.open() as sys.stdin, views.open("w") as sys.stdout:
        Player(Reading.start(load_story(path).program, 1, NOON)).serve_json()
    return json.loads(views.read_text().splitlines()[-1])["reason"]


def surviving(path):
    """The reading recovers, and the author gets a record."""
    reading = Reading.start(load_story(path).program, 1, NOON)
    assert paragraphs(reading.apply(Choose("Go")).blocks)[-1].endswith("Still here.")
    return " ".join(f"{diagnostic.message} {diagnostic.hint}" for diagnostic in reading.diagnostics)


CASES = {
    large_folder: "2 GB",
    large_archive: "2 GB",
    crowded_folder: "20,000 files",
    crowded_archive: "20,000 files",
    endless_list: "20,000 files",
    long_story: "20 MB",
    long_story_in_an_archive: "20 MB",
    large_picture: "50 megapixels",
    deep_blocks: "100 deep",
    deep_choices: "100 deep",
    deep_brackets: "100 deep",
    deep_calls: "100 deep",
    deep_effects: "limit of 100",
    long_scan: "8 KB",
    long_answer: "8 KB",
    long_command: "8 KB",
    long_step: "a million instructions",
}


def capped(attempt):
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (mapped + MEMORY,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)
    began = time.process_time()
    return attempt()[:1000], time.process_time() - began


def exceed(case, folder, times=1):
    """The CPU seconds that the refusal took. Raises `AssertionError` if there was none."""
    words, seconds = in_a_fork(partial(capped, case(folder, times)))
    assert CASES[case] in words, f"{case.__name__} does not name {CASES[case]}: {words!r}"
    return seconds


def main(far=10):
    print(f"CPU seconds to refuse, within {MEMORY // MB} MB more memory")
    print(f"{'':50}{'just past':>10}{f'{far} times':>10}")
    faults = []
    for case, limit in CASES.items():
        row = f"{case.__name__.replace('_', ' '):26}{limit:24}"
        for times in (1, far):
            with tempfile.TemporaryDirectory() as folder:
                try:
                    row += f"{exceed(case, Path(folder), times):10.3f}"
                except AssertionError as fault:
                    row += f"{'fault':>10}"
                    faults.append(str(fault))
        print(row, flush=True)
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
