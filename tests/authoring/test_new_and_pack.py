import json
import os
import zipfile
from pathlib import Path

import pytest
from typer.testing import CliRunner

from kiosk.authoring.new import templates
from kiosk.cli import app
from kiosk.engine import Reading
from kiosk.engine.commands import Choose, Pick, TypeCode
from kiosk.package import PackageError, open_package
from kiosk.package.story import load_story
from kiosk.rea.labels import labels_of
from tests.rigs.visitor import NOON


@pytest.fixture(autouse=True)
def _at_a_desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def wayside(*arguments):
    return CliRunner().invoke(app, arguments)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def packed(name):
    with zipfile.ZipFile(name) as archive:
        return set(archive.namelist()), json.loads(archive.read("manifest.json"))


@pytest.mark.parametrize("template", templates())
def test_a_new_story_is_faultless_and_can_be_packed_and_finished(template):
    assert wayside("new", "old-mill", "--template", template).exit_code == 0
    assert wayside("check", "--strict", "old-mill").output == "No problems found.\n"
    assert wayside("pack", "old-mill").exit_code == 0
    story = load_story(Path("old-mill.reast"))
    assert story.package.title == "Old mill"
    reading = Reading.start(story.program, 1, NOON)
    [label] = labels_of(story.program)
    assert reading.apply(TypeCode(label.code)).result == "ok"
    for _ in range(60):
        if (view := reading.view).waiting != "end":
            reading.apply(Pick(view.hand.cards[:1]) if view.hand else Choose(len(view.choices) - 1))
    assert (reading.view.waiting, reading.diagnostics) == ("end", [])


def test_new_gives_each_story_its_own_id_and_overwrites_nothing():
    write({"taken/notes.txt": "Mine.", "file": "Mine too."})
    for arguments in (["taken"], ["file"], ["file/inside"], ["fresh", "-t", "../templates"]):
        result = wayside("new", *arguments)
        assert (result.exit_code, result.output.count("\n")) == (2, 1)
    assert sorted(map(str, Path().rglob("*"))) == ["file", "taken", "taken/notes.txt"]
    wayside("new", "a/mill")
    wayside("new", "b/mill")
    assert open_package(Path("a/mill")).id != open_package(Path("b/mill")).id


def test_an_archive_is_reproducible_and_without_junk():
    write(
        {"mill/mill.rea": '{play deck="finds"}', "mill/deck/finds/deck.rea": "{define deck finds}"}
    )
    write({"mill/deck/finds/comb.rea": "{define card comb begin}A comb.{end card}"})
    assert wayside("pack", "mill", "-o", "mill/out.reast").exit_code == 0
    first = Path("mill/out.reast").read_bytes()
    write({f"mill/{x}": "junk" for x in (".git/HEAD", "mill.rea~", "#mill.rea#", "mill.rea.BAK")})
    os.utime("mill/mill.rea", (0, 0))
    wayside("pack", "mill", "-o", "mill/out.reast")
    assert Path("mill/out.reast").read_bytes() == first
    names, manifest = packed("mill/out.reast")
    assert set(manifest["integrity"]) == names - {"manifest.json"}
    story = load_story(Path("mill/out.reast"))
    assert (story.package.id, list(story.program.cards)) == ("mill", ["comb"])


def test_the_hashes_catch_a_change_and_packing_again_renews_them():
    write({"mill/manifest.json": '{"version": 1.10, "genre": "tale"}', "mill/story/a.rea": "Old."})
    wayside("pack", "mill/manifest.json")
    with zipfile.ZipFile("mill.reast") as archive:
        archive.extractall("copy")
    write({"copy/story/a.rea": "New."})
    with pytest.raises(PackageError, match="integrity"):
        open_package(Path("copy"))
    assert wayside("pack", "copy").exit_code == 0
    package = open_package(Path("copy.reast"))
    assert (package.title, package.version, package.parts[0].text) == ("Mill", "1.10", "New.")
    assert packed("copy.reast")[1]["genre"] == "tale"


def test_a_lone_file_brings_the_art_that_it_names():
    art = ["art/Old Mill.png", "b.jpg", "hats/red.png", "hats/blue.png", "wall.png", "café.ogg"]
    write(dict.fromkeys([*art, "private.png", "other.rea"], "x"))
    write({"theme.json": '{"backdrop": "wall.png"}'})
    write({"mill.rea": """
        {set story.hat = "red"}
        [!A mill < art/old mill.png] [?A song < café.ogg]
        {define item b image=b.jpg}{define item hat image="hats/{story.hat}.png"}
    """})  # fmt: skip
    assert wayside("pack", "mill.rea").exit_code == 0
    names = {name.lower() for name in packed("mill.reast")[0]}
    assert names == {*map(str.lower, art), "theme.json", "mill.rea", "manifest.json"}


def test_a_refusal_leaves_the_last_archive_as_it_was():
    write({"mill.rea": "Fine."})
    wayside("pack", "mill.rea")
    before = Path("mill.reast").read_bytes()
    for arguments in (
        ["mill.reast"],
        ["gone"],
        ["mill.rea", "-o", "mill.rea"],
        ["mill.rea", "-o", "no/a.reast"],
    ):
        result = wayside("pack", *arguments)
        assert (result.exit_code, result.output.count("\n")) == (2, 1)
    write({"mill.rea": "-> nowhere"})
    result = wayside("pack", "mill.rea")
    assert (result.exit_code, result.output[:11]) == (1, "mill.rea:1 ")
    assert Path("mill.reast").read_bytes() == before
    assert sorted(map(str, Path().iterdir())) == ["mill.rea", "mill.reast"]


def test_an_archive_kept_in_the_story_is_not_packed_into_the_next():
    write({"mill/mill.rea": "Flour."})
    for _ in range(2):
        assert wayside("pack", "mill", "-o", "mill/mill.zip").exit_code == 0
    assert packed("mill/mill.zip")[0] == {"mill.rea", "manifest.json"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["pack", "x" * 300], "file name too long"),
        (["pack", "mill.rea", "-o", "out/mill.reast"], "there is no folder out"),
        (["bindings", "prefix", "--data", "x" * 300], "file name too long"),
        (
            ["bindings", "import", "mill.rea", "--data", "data", "--story", "x" * 300],
            "There is no story",
        ),
    ],
)
def test_a_path_that_cannot_be_used_is_refused_in_one_line(arguments, cause):
    write({"mill.rea": "Flour."})
    result = wayside(*arguments)
    assert (result.exit_code, result.output.count("\n"), cause in result.output) == (2, 1, True)


def test_labels_names_the_tags_that_it_does_not_print():
    write({"mill.rea": '{define card sack trigger=nfc, match="^sack$" begin} Flour. {end card}'})
    assert "Tags are not printed: sack." in wayside("labels", "mill.rea").output


def test_check_misses_a_meters_icon_and_a_characters_blink():
    wayside("new", "pond", "--template", "swipe")
    for name in ("water.png", "duck-blink.png"):
        Path("pond/assets", name).unlink()
    output = wayside("check", "pond").output
    assert output.count("link/missing-media") == 2
    assert "`assets/water.png`" in output
    assert "`assets/duck-blink.png`" in output
