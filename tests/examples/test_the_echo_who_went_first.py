"""The trail story: from a chair, on foot with no fix, and along its simulated walk."""

import json
import runpy
from datetime import UTC, datetime

import pytest
from typer.testing import CliRunner

from kiosk.cli import app
from kiosk.engine import Reading
from kiosk.engine.commands import Advance, Choose, Follow, PlayFromBag
from kiosk.engine.view import paragraphs
from kiosk.examples import examples
from kiosk.package.story import load_story

FOLDER = next(folder for folder in examples() if folder.name == "the-echo-who-went-first")
WALK = FOLDER / "walks" / "simulated-walk.gpx"
BEST_ENDING = "The Echo Who Went First"
QUIETLY = ("Crouch", "Put an ear", "Look up")


@pytest.fixture(scope="module")
def story():
    return load_story(FOLDER)


def start(story, *kinds):
    now = datetime(2026, 5, 16, 10, tzinfo=UTC)
    return Reading.start(story.program, 0, now, kinds=frozenset(kinds))


def play(reading, *liked, while_waiting=None):
    """To the end, by choices that start with these words or else the first. Gives its title."""
    for _ in range(40):
        view = reading.view
        if view.waiting == "end":
            assert not reading.diagnostics
            return next(block.text for block in view.page if block.kind == "heading")
        if view.waiting == "world":
            assert while_waiting, "It waits for a place"
            command = while_waiting
        else:
            command = Choose(next((c for c in view.choices if c.startswith(liked)), 0))
        assert reading.apply(command).result == "ok"
    raise AssertionError("It does not end")


def wayside(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.output


def test_it_has_no_warning_no_dead_end_and_nothing_out_of_reach():
    wayside("check", "--strict", FOLDER)
    assert wayside("explore", FOLDER, "--visits", 40).count(": none.") == 3


@pytest.mark.parametrize(
    ("liked", "ending"),
    [
        ((), "The Loudest Cave in the Sea"),
        (("The softest",), "The Cave That Says Hush"),
        (("Nothing",), BEST_ENDING),
        ((*QUIETLY, "Keep straight", "Nothing"), BEST_ENDING),
        (("Crouch", "Keep straight", "Nothing"), "The Loudest Cave in the Sea"),
    ],
)
def test_with_no_receiver_it_never_waits_and_choices_decide_the_ending(story, liked, ending):
    assert play(start(story), *liked) == ending


@pytest.mark.parametrize("way_on", [Follow(0), Advance(15 * 60)])
def test_a_walker_with_no_fix_misses_no_sound(story, way_on):
    reading = start(story, "gps")
    assert play(reading, "Nothing", while_waiting=way_on) == BEST_ENDING
    assert list(reading.view.bag) == ["stomp", "hush", "baa", "gap", "bong", "wave"]


def test_a_sound_played_from_the_bag_stays_there_and_counts_once(story):
    reading = start(story)
    for choice in (0, 0, 0, "Crouch down and listen"):
        reading.apply(Choose(choice))
    view = reading.apply(PlayFromBag("trickle"))
    assert paragraphs(view.blocks)[0].startswith("“Plip,” says the bucket.")
    assert list(view.bag) == ["echo", "trickle"]
    assert play(reading, "Keep straight", "Nothing") != BEST_ENDING


def test_the_walk_is_what_its_script_makes():
    script = runpy.run_path(FOLDER / "art" / "simulate_walk.py")
    assert WALK.read_text(encoding="utf-8").splitlines() == script["gpx"]().splitlines()


def test_the_walk_fires_every_place_once():
    outcome = json.loads(wayside("walk", FOLDER, WALK, "--json"))
    places = ["bridge", "wood", "fold", "well", "tower", "shingle", "cave", "jetty"]
    assert {each["name"]: each["entered"] for each in outcome["places"]} == dict.fromkeys(places, 1)
    cards = [each["card"] for each in outcome["cards"]]
    assert cards == ["stomp", "hush", "baa", "gap", "bong", "wave"]


def test_a_sound_from_the_bag_leaves_the_reader_in_the_wood(story):
    reading = start(story)
    while reading.view.choices != ("Tiptoe out of the wood",):
        reading.apply(Choose(0))
    assert reading.apply(PlayFromBag("hush")).choices == ("Tiptoe out of the wood",)
