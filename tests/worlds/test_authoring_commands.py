import json
import shutil

import pytest
from PIL import Image, ImageEnhance, ImageFilter, ImageOps
from typer.testing import CliRunner

from kiosk.cli import app
from kiosk.package.worlds import open_worlds


def run(*words):
    return CliRunner().invoke(app, ["world", *map(str, words)])


def codes(path):
    return [record["code"] for record in json.loads(run("check", path, "--json").stdout)]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made") / "moor"
    assert run("new", folder).exit_code == 0
    return folder


@pytest.fixture
def moor(made, tmp_path):
    return shutil.copytree(made, tmp_path / "worlds" / "moor")


def test_a_new_world_is_clean_and_can_be_won(made):
    assert run("check", made, "--strict").exit_code == 0
    figures = json.loads(run("sim", made, "--world", "moor", "--games", 20, "--json").stdout)
    assert figures["games"] == 20
    assert figures["wins"] >= 5
    assert {"mean_turns", "seconds"} < set(figures)


def test_new_leaves_what_is_there_and_wants_a_kebab_case_id(moor):
    (moor / "cards.json").write_text("mine")
    assert run("new", moor).exit_code == 2
    assert (moor / "cards.json").read_text() == "mine"
    assert "salt-marsh" in run("new", moor.parent / "Salt Marsh").stderr
    assert list(moor.parent.iterdir()) == [moor]


def test_one_world_comes_with_the_shared_files_and_no_other_world(moor, tmp_path):
    (moor.parent / "fen").mkdir()
    (moor.parent / "fen" / "cards.json").write_bytes(b"%PDF-1.7")
    (tmp_path / "starterDecks").mkdir()
    deck = {"starterDeck": [{"templateId": "moor-long-pole", "count": 9}]}
    (tmp_path / "starterDecks" / "starter.json").write_text(json.dumps(deck), "utf-16")
    for path, broken in ((moor / "cards.json", ()), (moor.parent, ("fen",)), (tmp_path, ("fen",))):
        worlds = open_worlds(path)
        assert (worlds.playable["moor"].starter[0].count, worlds.broken) == (9, broken)

    checked = run("check", tmp_path)
    assert checked.exit_code == 1
    assert "worlds/fen/cards.json:1:1 error world/W3 This file is a PDF" in checked.stdout
    assert "fen has errors" in run("sim", tmp_path, "--world", "fen").stderr
    assert "has: fen, moor." in run("sim", tmp_path).stderr
    assert run("check", tmp_path / "starterDecks").exit_code == 2


def test_assets_are_found_by_name_and_only_warn(moor, tmp_path):
    insets = moor / "assets" / "insets"
    (insets / "moor-inset-prowler.png").unlink()
    (insets / "moor-inset-long-pole.png").write_text("no picture")
    assert codes(moor) == ["world/W2", "world/W2"]
    (tmp_path / "assets").mkdir()
    Image.new("RGB", (30, 20)).save(tmp_path / "assets" / "Moor-Inset-Prowler.JPG")
    assert codes(moor) == ["world/W2a", "world/W2"]
    worlds = open_worlds(moor)
    assert worlds.find(worlds.asset_path("moor", "moor-inset-prowler")).folder == "assets"
    assert (run("check", moor).exit_code, run("check", moor, "--strict").exit_code) == (0, 1)


def test_a_trigger_that_no_device_gives_is_noticed(moor):
    cards = json.loads((moor / "cards.json").read_text())
    cards["boonTriggers"] = [{"id": "pole", "trigger": "scann", "template": "moor-long-pole"}]
    (moor / "cards.json").write_text(json.dumps(cards))
    [record] = json.loads(run("check", moor, "--json").stdout)
    assert (record["path"], record["hint"]) == ("$.boonTriggers[0].trigger", 'Did you mean "scan"?')


def test_insets_are_finished_exactly_and_their_sources_kept(tmp_path):
    source = Image.merge("RGB", [Image.effect_mandelbrot((90, 60), (-2, -1, 1, 1), 30)] * 3)
    source.save(tmp_path / "a.png")
    Image.new("RGBA", (20, 40), "#ff000080").save(tmp_path / "b.webp")
    (tmp_path / "c.jpg").write_text("no picture")
    for name in ("a.tiff", "d.tiff", "e.psd"):
        source.save(tmp_path / name, "TIFF")
    before = (tmp_path / "a.png").read_bytes()

    assert "never overwritten" in run("insets", tmp_path, "-o", tmp_path).stderr
    result = run("insets", tmp_path)

    assert (result.exit_code, "c.jpg" in result.stderr) == (1, True)
    assert ("e.psd" in result.stderr, ".tiff" in result.stderr) == (True, False)
    assert (tmp_path / "finished" / "d.png").exists()
    assert (tmp_path / "a.png").read_bytes() == before
    wanted = ImageOps.fit(source, (600, 600), Image.Resampling.LANCZOS)
    wanted = ImageEnhance.Brightness(ImageEnhance.Contrast(wanted).enhance(1.12)).enhance(0.99)
    wanted = wanted.filter(ImageFilter.UnsharpMask(1.1, 80, 4))
    with Image.open(tmp_path / "finished" / "a.png") as inset:
        assert inset.tobytes() == wanted.tobytes()
    with Image.open(tmp_path / "finished" / "contact-sheet.png") as sheet:
        assert sheet.size == (200, 200)
