import json
from contextlib import closing
from datetime import UTC, datetime

import pytest
from typer.testing import CliRunner

from kiosk.cli import app
from kiosk.engine import Reading
from kiosk.engine.bindings import Binding, Place
from kiosk.engine.commands import Locate
from kiosk.engine.overrides import Override
from kiosk.engine.values.geometry import Point
from kiosk.package.story import load_story
from kiosk.site.bindings import BindingStore
from kiosk.site.overrides import (
    OverrideError,
    OverrideStore,
    PlaceChange,
    read_overrides,
    toml_file,
)
from kiosk.site.overrides.descriptions import rea_line, where_written
from kiosk.storage.store import Store

TRAIL = """\
{define card bench begin}A bench.{end card}
{zone mill, circle(@(48.1, 17.1), 25)}
{zone wood, area(@(48.14, 17.10), @(48.15, 17.10), @(48.15, 17.11))}
{zone lane, path(@(-16.5, 179.9995), @(-16.5, -179.9995))}
{zone ring, circle(@(48.2, 17.2), 90) - (circle(@(48.2, 17.2), 9) + circle(@(48.2, 17.2005), 9))}
{waypoint bridge, circle(@(48.3, 17.3), 30), hint="Find the bridge.", escape=1800 begin}
  The planks creak.
{end waypoint}
"""
HERE = Point(48.301, 17.3)
HEAD = 'kind = "wayside-places"\nformat = 1\n'
MILL = f'{HEAD}[[place]]\nname = "mill"\n'


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "data/wayside.db")) as store:
        yield store


@pytest.fixture
def book(store):
    return OverrideStore(store)


@pytest.fixture
def story(tmp_path):
    def load(text=TRAIL, name="trail"):
        (tmp_path / f"{name}.rea").write_text(text)
        return load_story(tmp_path / f"{name}.rea")

    return load


@pytest.fixture
def wayside(tmp_path, monkeypatch, story):
    monkeypatch.chdir(tmp_path)
    story()
    (tmp_path / "site.toml").write_text('story = "trail.rea"')

    def run(*arguments, data="data"):
        options = "--data", data, "--settings", "site.toml"
        return CliRunner().invoke(app, [*arguments, *options], catch_exceptions=False)

    return run


def places(book, story):
    return {place.name: place for place in book.places(story)}


def change(book, story, name, **fields):
    book.put(story, {name: PlaceChange.of(places(book, story)[name], Override(**fields))})
    return places(book, story)[name]


def test_a_moved_waypoint_is_where_the_directions_lead(book, story):
    change(book, trail := story(), "bridge", centre=HERE)
    now = datetime(2026, 1, 1, tzinfo=UTC)
    reading = Reading.start(trail.program, 1, now, overrides=book.of(trail))
    reading.apply(Locate(48.3, 17.3, 5))
    assert round(reading.trail().goal.metres) == 81
    reading.apply(Locate(48.301, 17.3, 5))
    assert reading.trail().goal is None
    assert book.of(story(name="another")) == {}


@pytest.mark.parametrize("name", ["mill", "wood", "lane", "ring", "bridge"])
@pytest.mark.parametrize(
    "fields", [{"centre": HERE}, {"radius": 40}, {"centre": HERE, "radius": 7.5}]
)
def test_pasting_its_line_makes_the_story_catch_up(book, story, name, fields):
    place = change(book, trail := story(), name, **fields)
    assert place.fate is None
    old = next(line for line in TRAIL.splitlines() if f" {name}, " in line)
    updated = story(TRAIL.replace(old, rea_line(trail, place)))
    assert not [
        diagnostic for diagnostic in updated.program.diagnostics if diagnostic.severity == "error"
    ]
    assert places(book, updated)[name].fate == "caught up"


def test_a_command_on_several_lines_is_given_whole(book, story):
    trail = story(
        'Hi.\n{zone mill\n  area="circle(@(1, 2), 30)"}\n{zone pond, circle(@(1, 2),\n 9)}'
    )
    mill, pond = (change(book, trail, name, radius=40) for name in ("mill", "pond"))
    assert rea_line(trail, mill) == '{zone mill area="circle(@(1, 2), 40)"}'
    assert rea_line(trail, pond) == "{zone pond, circle(@(1, 2), 40)}"
    assert where_written(trail, pond) == "For trail.rea, lines 4 to 5"


def test_changes_outlive_an_update_which_says_what_became_of_them(book, story):
    for name in ("mill", "wood", "bridge"):
        change(book, story(), name, centre=HERE)
    updated = story(TRAIL.replace("@(48.1, 17.1)", "@(48.2, 17.1)").replace("wood", "forest"))
    fates = {name: place.fate for name, place in places(book, updated).items() if place.change}
    assert fates == {"mill": "moved", "bridge": None, "wood": "gone"}
    assert book.of(updated)["mill"] == Override(HERE)
    assert change(book, updated, "mill", centre=HERE).fate is None


def test_they_follow_a_renamed_story_and_go_into_a_backup(book, story, wayside):
    change(book, story(), "mill", radius=40)
    story(TRAIL.replace("path(", "area(@(-16.6, 180), "), name="trail-2")
    assert wayside("install", "trail-2.rea").exit_code == 0
    assert wayside("backup", "all.wayside").exit_code == 0
    assert wayside("restore", "--yes", "all.wayside", data="spare").exit_code == 0
    assert "For trail-2.rea, line 2" in wayside("places", "list", data="spare").stdout


def test_export_import_and_clear(store, book, story, wayside, tmp_path):
    trail, oak = story(), 'Old "oak" 🌳'
    assert wayside("places", "list").stdout == "No place is changed in Trail.\n"
    BindingStore(store).add(trail, Binding("location", oak, "bench", Place(48.4, 17.4, 25)))
    change(book, trail, "bridge", centre=HERE, radius=40)
    change(book, trail, oak, radius=50)
    line = (
        '{waypoint bridge, circle(@(48.301, 17.3), 40), hint="Find the bridge.", escape=1800 begin}'
    )
    listed = wayside("places", "list").stdout.splitlines()
    assert f"  {line}" in listed
    assert "bridge: Moved 111 m. Radius 40 m, not 30 m." in listed
    assert "  {zone old_oak, circle(@(48.4, 17.4), 50)}" in listed

    assert wayside("places", "export", "out.toml").stdout == "2 changes written to out.toml.\n"
    assert line in (tmp_path / "out.toml").read_text()
    assert read_overrides(tmp_path / "out.toml", trail) == book.of(trail)
    imported = wayside("places", "import", "out.toml", data="spare").stdout
    assert "There is no place" in imported
    assert imported.endswith("2 changes imported.\n")
    assert json.loads(wayside("places", "list", "--json", data="spare").stdout)[0]["rea"] == line

    for refused in (), ("bridge", "nowhere"), ("bridge", "--all"):
        assert wayside("places", "clear", *refused).exit_code == 2
    assert wayside("places", "clear", "bridge").stdout == "1 change cleared.\n"
    assert list(book.of(trail)) == [oak]
    (tmp_path / "mill.toml").write_text(f"{MILL}radius =\xa09", encoding="utf-16")
    wayside("places", "import", "mill.toml", "--replace")
    assert book.of(trail) == {"mill": Override(radius=9)}
    wayside("places", "clear", "--all")
    assert book.of(trail) == {}
    (tmp_path / "mill.toml").write_text(MILL.replace("mill", "Mill") + "radius = 9")
    assert 'Did you mean "mill"?' in wayside("places", "import", "mill.toml").stdout


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<gpx/>", "not a file of places"),
        (HEAD.replace("1", "2"), "newer Wayside"),
        (f"{MILL}radius = 4,5", "line 5"),
        (f'{MILL}radius = "40"', "must be a number"),
        (f"{MILL}radius = nan", "from 5 to 5000"),
        (f"{MILL}raduis = 40", "“raduis” is not one of"),
        (f"{MILL}latitude = 48.1", "a longitude"),
        (f"{MILL}latitude = 148.1\nlongitude = 17", "from -90 to 90"),
        (MILL, "or a radius"),
        (f'{MILL}radius = 9\n[[place]]\nname = "mill"', "twice"),
        (f"{HEAD}[[place]]\nradius = 9", "needs a name"),
        (f"{HEAD}[mill]\nradius = 9", "[[place]]"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, story, text, cause):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(OverrideError) as refusal:
        toml_file.read(tmp_path / "bad.toml", story())
    assert cause in str(refusal.value)


@pytest.mark.parametrize("has_map", [True, False])
def test_a_place_far_away_is_warned_of(story, wayside, tmp_path, has_map):
    drawn = '{map town bounds="@(48.31, 17.09), @(48.09, 17.31)" begin}\n{end map}\n'
    story(drawn * has_map + TRAIL)

    def imported(latitude, longitude):
        (tmp_path / "in.toml").write_text(f"{MILL}latitude = {latitude}\nlongitude = {longitude}")
        return wayside("places", "import", "in.toml").stdout

    assert imported(48.101, 17.1) == "1 change imported.\n"
    assert "Did you mean 48.101, 17.1?" in imported(17.1, 48.101)
    assert ("far outside the map" if has_map else "far from") in imported(48.1, -17.1)
    assert "swapped" not in imported(48.1, -17.1)
