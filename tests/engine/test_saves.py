import json

import pytest

from kiosk.engine import Reading, SaveError
from kiosk.engine.commands import Choose
from kiosk.engine.view import paragraphs
from kiosk.rea.program import About
from tests.rigs.visitor import Visitor, compiled, restored

STORY = """
{define card owl trigger=scan begin}
  Who?
  {triggers off}
  * [Me] {triggers on}
{end card}
The gate.
* [Enter]
[#hall]
The hal.
* [Look] -> hall
* [Knock] Knocked {visit_count("hall")}.
+ [Go]
"""


@pytest.fixture
def in_hall():
    return Visitor(STORY).choose("Enter").choose("Look")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The gate.", "The *great* gate.\n{set story.x = 1}\n* [New]\n- More.\n"),
        ("The hal.", "The hall,\n\nat {story.x} last."),
        ("{define card owl", "{define card new}\n{define card owl"),
    ],
)
def test_a_save_outlives_edits(in_hall, old, new):
    reading = restored(compiled(STORY.replace(old, new)), in_hall.reading)
    assert reading.view.choices == ("Knock", "Go")
    assert paragraphs(reading.apply(Choose(0)).blocks) == ["Knocked 2."]


def test_a_reworded_choice_is_offered_in_its_new_words(in_hall):
    view = restored(compiled(STORY.replace("[Knock]", "[Rap]")), in_hall.reading).view
    assert (paragraphs(view.blocks), view.choices) == (["The hal."], ("Rap", "Go"))


def test_a_renamed_file_keeps_its_saves(in_hall):
    assert restored(compiled({"other.rea": STORY}), in_hall.reading).view.choices == ("Knock", "Go")


def test_a_lost_place_resumes_at_its_section(in_hall):
    reading = restored(compiled(STORY.partition("* [Look]")[0]), in_hall.reading)
    assert (paragraphs(reading.view.blocks), reading.view.waiting) == (["The hal."], "end")
    assert [diagnostic.code for diagnostic in reading.diagnostics] == ["flow/save-position-lost"]


def test_a_lost_card_returns_to_the_story_and_opens_its_fence(in_hall):
    in_hall.scan("x")
    view = restored(compiled(STORY.replace("card owl", "card bat")), in_hall.reading).view
    assert (view.choices, view.fenced, view.interrupted) == (("Knock", "Go"), False, False)


def test_a_position_is_never_saved():
    visitor = Visitor(STORY).stand_at(51.98765, 4.56789).choose(0)
    assert "51.98" not in json.dumps(visitor.reading.save())


@pytest.mark.parametrize(
    ("story", "about", "message"),
    [
        ("Quite another.\n+ [Go]", About(), "another story"),
        (STORY, About(id="two", version="1.0"), "another story"),
        (STORY, About(id="one", version="2.0"), "version '1.4'"),
    ],
)
def test_the_save_of_another_story_is_refused(story, about, message):
    visitor = Visitor(STORY, about=About(id="one", version="1.4"))
    with pytest.raises(SaveError, match=message):
        restored(compiled(story, about=about), visitor.reading)


def test_a_newer_format_is_refused_by_name(in_hall):
    with pytest.raises(SaveError, match="format 99"):
        Reading.restore(in_hall.program, in_hall.reading.save() | {"format": 99})


def places_in(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from places_in(value)


@pytest.mark.parametrize("junk", [None, "x", -1, [], {}, [[]], 1e400])
def test_damage_anywhere_is_refused_or_harmless(in_hall, junk):
    in_hall.scan("x")
    save = in_hall.reading.save() | {"undo": []}
    refusals = 0
    for holder, key in list(places_in(save)):
        kept, holder[key] = holder[key], junk
        try:
            reading = Reading.restore(in_hall.program, save)
        except SaveError:
            refusals += 1
        else:
            assert reading.apply(Choose(0)).waiting in ("choice", "end")
            assert reading.save()["format"] == 1
        holder[key] = kept
    assert refusals > 5
