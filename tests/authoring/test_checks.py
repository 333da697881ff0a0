import json
import os
from pathlib import Path

import pytest
from PIL import Image
from typer.testing import CliRunner

import kiosk
from kiosk.authoring.check import check_story
from kiosk.cli import app
from kiosk.package.story import load_story
from tests.rigs.devices.microphone import MODEL
from tests.rigs.sound import movie, tone

BOUNDS = 'bounds="@(2, 1), @(1, 2)"'


@pytest.fixture
def diagnostics(tmp_path):
    (tmp_path / "assets").mkdir()
    for name in ("owl.png", "fox.jpg"):
        Image.effect_noise((64, 64), 50).save(path := tmp_path / "assets" / name)
        path.with_stem("cut").write_bytes(path.read_bytes()[:1000])
    (tmp_path / "assets/mute.mp3").touch()
    (tmp_path / "assets/owl.wma").write_bytes(tone(440, kind="WMA"))
    (tmp_path / "assets/owl.avi").write_bytes(movie([(0, 0, 0)], form="avi"))
    (tmp_path / "assets/drawing.svg").write_text('<?xml version="1.0"?>\n<svg/>')

    def check(text, opened="."):
        (tmp_path / "story.rea").write_text(text)
        return check_story(load_story(tmp_path / opened))

    return check


@pytest.mark.parametrize(
    "use",
    [
        "[!x < %s]",
        '[!x < assets/fox.jpg, fallback="%s"]',
        '[>x < assets/owl.avi, poster="%s"]',
        '{define deck d back="%s"}',
        '{define card c name="C",\n  image="%s"}',
        "{define item c begin}\n  image: %s\n{end define}",
        '{define card c begin}{layer image="%s"}{end card}',
        '{define meter m icon="%s", low=a, high=a}{define card a}',
        "{map m " + BOUNDS + ' image="%s" begin}{end map}',
        "{map m " + BOUNDS + " begin}\n[!x < %s]\n{end map}",
    ],
)
def test_missing_art_is_found_where_it_is_named(diagnostics, use):
    assert diagnostics(use % "assets/owl.png") == []
    (diagnostic,) = diagnostics(text := use % "assets/olw.png")
    assert (diagnostic.code, diagnostic.hint) == (
        "link/missing-media",
        "Did you mean `assets/owl.png`?",
    )
    assert text.split("\n")[diagnostic.line - 1][diagnostic.column - 1 :].startswith(
        "assets/olw.png"
    )


@pytest.mark.parametrize("opened", [".", "story.rea"])
def test_art_that_is_there_and_is_wrong(diagnostics, opened):
    story = """[!x < Assets/Owl.png]
        [!x < assets/cut.png]
        [!x < assets/cut.jpg]
        [?x < assets/mute.mp3]
        [!x < assets/drawing.svg]
        [!x < ./assets/fox.jpg] {define card c image="assets/{turns()}.png", icon="star"}"""
    assert [diagnostic.code for diagnostic in diagnostics(story, opened)] == [
        "link/media-case",
        *["link/unreadable-media"] * 3,
        "env/missing-image",
    ]


@pytest.mark.parametrize(
    ("use", "said"),
    [
        ("[?x < assets/owl.wma]\n[>x < assets/owl.avi]", None),
        ("[?x < assets/olw.wma]", "no file"),
        ('{video src="assets/olw.avi"}', "no file"),
        ("[?x < assets/owl.avi]", "no sound"),
        ("[>x < assets/owl.wma]", "no moving pictures"),
        ("[?x < assets/owl.png]", "another kind"),
        ("[>x < assets/fox.jpg]", "another kind"),
        ("[!x < assets/owl.avi]", "another kind"),
    ],
)
def test_sounds_and_films_are_opened(diagnostics, use, said):
    assert [said in diagnostic.message for diagnostic in diagnostics(use)] == (
        [True] if said else []
    )


def test_a_recording_that_is_too_large_to_install_is_named(diagnostics, tmp_path):
    os.truncate(tmp_path / "assets/owl.wma", 200_000_001)
    (diagnostic,) = diagnostics("[?x < assets/owl.wma]")
    assert "larger than 200 MB" in diagnostic.message


def test_site_names_the_words_that_its_speech_model_lacks(tmp_path):
    story, settings = tmp_path / "a.rea", tmp_path / "settings.toml"
    story.write_text(
        '{define card a trigger=listen, match="^사과$"}\n'
        '{define card b trigger=listen, match="^사과 (xyzzy|plugh)$"}'
    )

    def check(model):
        settings.write_text(f'[microphone]\nmodel = "{model}"')
        site = ["--settings", str(settings)]
        return json.loads(CliRunner().invoke(app, ["check", str(story), "--json", *site]).stdout)

    found = [(one["code"], one["line"], one["message"].split("`")[1]) for one in check(MODEL)]
    assert found == [("env/unknown-word", 2, "xyzzy"), ("env/unknown-word", 2, "plugh")]
    (note,) = check(tmp_path / "none")
    assert (note["code"], "no speech model" in note["hint"]) == ("env/words-unchecked", True)


def test_a_missing_cover_is_found_in_the_manifest(diagnostics, tmp_path):
    (tmp_path / "manifest.json").write_text('{"parts": ["story.rea"],\n"cover": "assets/owl.jpg"}')
    (diagnostic,) = diagnostics("Fine.")
    assert (diagnostic.file, diagnostic.line, diagnostic.severity) == (
        "manifest.json",
        2,
        "warning",
    )
    assert diagnostic.hint == "Did you mean `assets/owl.png`?"


def test_the_example_has_no_warning():
    story = load_story(Path(kiosk.__file__).parent / "examples/the-other-mitten")
    assert [diagnostic for diagnostic in check_story(story) if diagnostic.severity != "info"] == []


def test_site_lists_the_sensors_that_the_settings_lack(tmp_path):
    story, settings = tmp_path / "a.rea", tmp_path / "settings.toml"
    story.write_text("{define card a trigger=scan}\n{define card b trigger=nfc}\n{require gps}")
    settings.write_text("scanner = true")
    site = ["--site", "--settings", str(settings), "--data", str(tmp_path)]
    done = CliRunner().invoke(app, ["check", str(story), "--json", *site])
    assert [(diagnostic["code"], diagnostic["line"]) for diagnostic in json.loads(done.stdout)] == [
        ("env/sensor-unavailable", 2),
        ("env/requirement-unsatisfiable", 3),
    ]
    assert done.exit_code == 1
    assert CliRunner().invoke(app, ["check", str(story), "--strict"]).exit_code == 0
