import hashlib
import io
import json
import shutil
import zipfile
from pathlib import Path

import pytest
from typer.testing import CliRunner

from kiosk.cli import app
from kiosk.examples import examples
from kiosk.fleet.push.archive import packed
from kiosk.package.contents import Contents
from kiosk.package.story import load_story
from kiosk.site.stories.copying import StoryCopy, fingerprint
from kiosk.site.stories.last_good import LastGoodStory
from tests.rigs.live_library import Unit
from tests.rigs.photos import is_located, photo

TEXT = """{set story.hat = "red"}
{define item hat image="hats/{story.hat}.jpg"}
[!The mill < Art/Mill.jpg] Ask for staff.toml or private.jpg at the desk.
"""
USED = ["art/mill.jpg", "hats/red.jpg", "hats/blue.jpg", "assets/wall.jpg"]
PRIVATE = ["staff.toml", "hall.wayside", "walks/monday.walk", "private.jpg", "hats/prices.csv"]


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


@pytest.fixture
def folder(tmp_path):
    files = {"mill.rea": TEXT, "theme.json": '{"backdrop": {"realityKey": "wall"}}'}
    files |= dict.fromkeys(USED, photo()) | dict.fromkeys(PRIVATE, "SECRET")
    return write(tmp_path / "mill", files)


@pytest.fixture(params=["folder", "lone file", "archive from elsewhere"])
def source(request, folder):
    if request.param != "archive from elsewhere":
        return folder if request.param == "folder" else folder / "mill.rea"
    hashes = {n: hashlib.sha256((folder / n).read_bytes()).hexdigest() for n in USED + PRIVATE}
    manifest = f'{{"version": 1.10, "integrity": {json.dumps(hashes)}}}'
    write(folder, {"manifest.json": manifest, ".env": "SECRET"})
    return Path(shutil.make_archive(folder, "zip", folder.parent, folder.name))


def files_in(name, content):
    """Even in an archive in an archive."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return [(name, content)]
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return [file for n in archive.namelist() for file in files_in(n, archive.read(n))]


def assert_clean(place):
    paths = [path for path in (place, *place.rglob("*")) if path.is_file()]
    files = [file for path in paths for file in files_in(path.name, path.read_bytes())]
    assert [name for name, content in files if b"SECRET" in content] == []
    photos = [content for name, content in files if name.endswith(".jpg")]
    assert list(map(is_located, photos)) == [False] * len(USED)


def assert_whole(story):
    assert all(map(story.package.asset, [*USED, "theme.json"]))


def assert_lists(said, source):
    assert "GPS position out of the copy of art/mill.jpg" in said
    assert source.suffix == ".rea" or all(name in said for name in PRIVATE)


def test_an_install_takes_what_the_story_uses_and_lists_the_rest(source, tmp_path):
    unit = Unit(tmp_path / "hall")
    assert_lists(unit.does("install", source), source)
    assert_clean(unit.data / "stories")
    with unit.started() as live_library:
        assert_whole(story := live_library.library.editions[0].story)
    assert story.package.version == load_story(source).package.version
    assert is_located((tmp_path / "mill/art/mill.jpg").read_bytes())


def test_so_does_a_backup(source, tmp_path):
    hall = Unit(tmp_path / "hall", source)
    assert hall.shows
    assert_lists(hall.does("backup", tmp_path / "a.wayside"), source)
    assert_clean(tmp_path / "a.wayside")
    (spare := Unit(tmp_path / "spare")).does("restore", tmp_path / "a.wayside")
    with spare.started() as live_library:
        assert_whole(live_library.library.editions[0].story)


def test_so_does_a_push(source):
    with packed(source, None, frozenset()) as parcel:
        assert_lists(" ".join(parcel.left_out), source)
        assert_clean(parcel.path)


def test_so_does_the_last_good_copy(source, tmp_path):
    (keeper := LastGoodStory(tmp_path / "data")).keep(source)
    assert_clean(tmp_path / "data")
    assert_whole(keeper.open(tmp_path / "gone")[1])


@pytest.mark.parametrize("name", ["", "mill.rea"])
def test_so_does_pack(folder, name, tmp_path):
    said = CliRunner().invoke(app, ["pack", str(folder / name), "-o", str(tmp_path / "a.reast")])
    assert_lists(said.output, folder / name)
    assert_clean(tmp_path / "a.reast")
    assert_whole(load_story(tmp_path / "a.reast"))


def test_a_story_that_was_installed_with_all_its_folder_backs_up_without(folder, tmp_path):
    (unit := Unit(tmp_path / "hall")).does("install", folder)
    shutil.copytree(folder, next(unit.data.glob("stories/*/mill")), dirs_exist_ok=True)
    assert_lists(unit.does("backup", tmp_path / "a.wayside"), folder)
    assert_clean(tmp_path / "a.wayside")


@pytest.mark.parametrize("name", ["", "mill.rea"])
def test_a_name_that_is_all_placeholder_brings_what_the_story_could_spell(tmp_path, name):
    text = '{set story.a = "owl.png"}{set story.a = "birds/" + story.b}'
    pictures = dict.fromkeys(["owl.png", "birds/small/wren.png", "me.png", "home/me.png"], "x")
    write(tmp_path, pictures | {"mill.rea": text + '{define item a image="{story.a}"}'})
    taken = {file.path for file in Contents(tmp_path / name).files}
    assert taken == {"mill.rea", "owl.png", "birds/small/wren.png"}


def test_a_story_whose_only_folder_is_left_alone_is_not_unwrapped(tmp_path):
    files = {"story/a.rea": "[!A < story/a.png]", "story/b.rea": "B.", "story/a.png": "x"}
    mill = write(tmp_path / "mill", files | {"walks/monday.walk": "x"})
    package = load_story(StoryCopy(mill).save_in(tmp_path / "copy")).package
    assert (len(package.parts), package.asset("story/a.png")) == (2, b"x")


def test_a_new_picture_for_a_placeholder_counts_as_a_change(folder):
    before = fingerprint(folder / "mill.rea")
    write(folder, {"notes.txt": "x"})
    assert fingerprint(folder / "mill.rea") == before
    write(folder, {"hats/green.jpg": "x"})
    assert fingerprint(folder / "mill.rea") != before


@pytest.mark.parametrize("example", examples(), ids=lambda path: path.name)
def test_the_examples_leave_only_their_sources(example):
    left = [Path(path) for path in Contents(example).left]
    assert [p for p in left if "art" not in p.parts and p.suffix not in (".md", ".gpx")] == []
