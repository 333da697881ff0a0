"""A story that has started before is not tried again, and any other story is."""

import asyncio
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from kiosk.authoring.translation import update_translation
from kiosk.engine import Reading
from kiosk.examples import examples
from kiosk.package import story as story_module
from kiosk.package.story import open_story
from kiosk.site.stories import start_record
from kiosk.site.stories.last_good import LastGoodStory
from kiosk.site.stories.library import start_story
from kiosk.site.stories.start_record import StartRecord
from tests.rigs.live_library import Unit, story

START = """\
import pathlib, sys
from kiosk.site.stories.library import StartRecord, start_story
for path in map(pathlib.Path, sys.argv[2:]):
    start_story(path, StartRecord(pathlib.Path(sys.argv[1], path.name)))
"""


@pytest.fixture
def compiled(monkeypatch):
    """The version and the language of each story that is compiled."""
    noted, compile_ = [], story_module._compile

    def note(package, translator):
        noted.append(f"{package.version} {package.language}")
        return compile_(package, translator)

    monkeypatch.setattr(story_module, "_compile", note)
    return noted


@pytest.fixture
def mill(tmp_path):
    update_translation(path := story(tmp_path, 1), "cy")
    return path


def rewrite_unseen(file, old, new):
    """Changes a file as a failing card would, with the same size and time."""
    before = file.stat()
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new.ljust(len(old))))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_an_installed_story_is_on_offer_before_it_is_compiled(mill, tmp_path, compiled):
    (unit := Unit(tmp_path)).does("install", mill)
    compiled.clear()
    with unit.started() as live_library:
        assert (live_library.library.languages, compiled) == (["en", "cy"], [])
        live_library.library.editions[0].compile()
    assert compiled == ["1 en", "1 cy"]


def test_a_story_that_a_running_kiosk_switches_to_is_compiled_first(mill, tmp_path, compiled):
    with (unit := Unit(tmp_path)).started() as live_library:
        unit.does("install", mill)
        compiled.clear()
        asyncio.run(live_library.refresh())
    assert compiled == ["1 en", "1 cy"]


def test_a_record_goes_with_its_copy(tmp_path):
    unit = Unit(tmp_path)
    for version in range(4):
        unit.does("install", story(tmp_path, version))
    records, copies = (
        {each.name for each in unit.data.glob(f"{name}/*")} for name in ("started", "stories")
    )
    assert (records, len(records)) == (copies, 2)


def test_the_record_holds_in_another_process(mill, tmp_path, compiled):
    paths = mill, *examples()
    subprocess.run([sys.executable, "-c", START, tmp_path / "records", *paths], check=True)
    compiled.clear()
    for path in paths:
        start_story(path, StartRecord(tmp_path / "records" / path.name))
    assert not compiled


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("story/main.rea", "Outside", "Offside"),
        ("manifest.json", '"Mill"', '"Hill"'),
        ("translations/cy.po", "Leave", "Leaf"),
        ("worlds/paper-zoo/cards.json", "Paper", "Piper"),
    ],
)
def test_any_change_to_its_text_has_it_tried_again(mill, tmp_path, compiled, name, old, new):
    doors = next(each for each in examples() if each.name == "three-doors")
    path = shutil.copytree(doors, tmp_path / "doors") if name.startswith("worlds") else mill
    start_story(path, StartRecord(tmp_path / "record"))
    rewrite_unseen(path / name, old, new)
    compiled.clear()
    start_story(path, StartRecord(tmp_path / "record"))
    assert compiled


def test_a_story_that_other_code_cannot_start_is_never_offered(mill, tmp_path, monkeypatch):
    assert (keeper := LastGoodStory(tmp_path / "data")).open(mill)
    monkeypatch.setattr(start_record, "_code", lambda: "an upgrade")
    monkeypatch.setattr(Reading, "start", lambda *_, **__: 1 / 0)
    assert [keeper.open(mill), keeper.open(mill)] == [None, None]


def test_a_record_that_cannot_be_written_stops_nothing(mill, tmp_path):
    (tmp_path / "file").touch()
    assert start_story(mill, StartRecord(tmp_path / "file/record")).package.title == "Mill"


def test_threads_that_ask_at_once_get_one_program(compiled):
    opened = open_story(examples()[0])
    with ThreadPoolExecutor(4) as pool:
        programs = list(pool.map(lambda _: opened.program, range(4)))
    assert (len(set(map(id, programs))), len(compiled)) == (1, 1)
