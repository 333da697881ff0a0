import json
import random
import sys
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest
from typer.testing import CliRunner

from hardware.bus import Bus
from hardware.events import Measurement
from hardware.gps import Fix, FixFilter
from kiosk.cli import app
from kiosk.engine.bindings import Binding, Bindings, Place
from kiosk.engine.commands import Choose, Input
from kiosk.engine.overrides import Override
from kiosk.engine.values.geometry import Point, Shape
from kiosk.field.recording.file import Heading, Recording
from kiosk.field.recording.walk import Walk
from kiosk.field.replay.hit_rates import hit_rates
from kiosk.field.replay.run import replay
from kiosk.field.replay.track_index import TrackIndex
from kiosk.field.tracks import Track
from kiosk.package.story import load_story
from kiosk.site.overrides import OverrideStore, PlaceChange
from kiosk.storage.store import Store
from kiosk.visit.visit import Visit
from tests.rigs.devices.gps import MILL, epoch, north_of
from tests.rigs.visits import handle

NORTH = Track(tuple(Fix(second, *north_of(MILL, second * 2), acc=5) for second in range(200)))


def circle(north, east=0, radius=20):
    return "circle(@({:.6f}, {:.6f}), {})".format(*north_of(MILL, north, east), radius)


def zone(name, *where, **size):
    return f"{{zone {name} area={circle(*where, **size)}}}\n"


def waypoint(name, *where, also=""):
    return f"{{waypoint {name} area={circle(*where)}{also} begin}}\nHere.\n{{end waypoint}}\n"


def card(place, body="Words."):
    head = f'{{define card at_{place} trigger=location, match="^{place}$" begin}}'
    return f"{head}\n{body}\n{{end card}}\n"


@pytest.fixture
def story(tmp_path):
    def load(source):
        (tmp_path / "trail.rea").write_text(source)
        return load_story(tmp_path / "trail.rea")

    return load


def misses(outcome):
    return {place.name: place.miss for place in outcome.places}


def cards(outcome):
    return [card for _, card in outcome.cards]


def texts(remarks):
    return [remark.text for remark in remarks]


def test_each_place_is_listed_with_why_it_missed(story):
    source = zone("hit", 100) + zone("near", 200, 30) + zone("far", 200, 900)
    source += "{zone lost area=story.nowhere}\n" + waypoint("late", 300) + waypoint("early", 50)
    outcome = replay(story(source + waypoint("after", 350)), NORTH)
    assert misses(outcome) == {
        "hit": None,
        "near": "near miss",
        "far": "never near",
        "lost": "no area",
        "late": None,
        "early": "not open",
        "after": "not open",
    }
    hit, near, _, lost, _, early, after = outcome.places
    assert [entry.at for entry in hit.entries] == [pytest.approx(40, abs=1)]
    assert (hit.closest_m, near.closest_m, lost.closest_m) == (0, pytest.approx(10, abs=0.2), None)
    assert "before the story opened it" in early.why
    assert "still waiting for early" in after.why


@pytest.mark.parametrize(
    ("source", "miss"),
    [
        (zone("it", 100) + "{triggers off}\n" + waypoint("on", 300) + "{triggers on}", "fenced"),
        (zone("a", 40) + zone("it", 100) + card("a", waypoint("on", 300)), "busy"),
        (waypoint("it", 100, also=" when story.ready"), "condition"),
    ],
)
def test_a_place_that_was_held_up_says_by_what(story, source, miss):
    assert misses(replay(story(source), NORTH))["it"] == miss


def test_a_wild_fix_enters_nothing_and_a_silence_is_a_gap(story):
    fixes = [*NORTH.fixes[:50], Fix(50, *north_of(MILL, 100, 500)), *NORTH.fixes[51:90]]
    outcome = replay(story(zone("it", 100, 500)), Track((*fixes, *NORTH.fixes[150:])))
    assert misses(outcome) == {"it": "fix refused"}
    assert [(gap.at, gap.seconds) for gap in outcome.gaps] == [(89, 62)]


@pytest.mark.parametrize(
    ("obstacle", "done"),
    [
        ("* [Go]\n* [Stay]\n-\n", ["chose “Go”"]),
        ("* [“Hello,” you say]\n-\n", ["chose “Hello,” you say"]),
        ("[#hub]\n+ [Look]\n  -> hub\n+ [Go]\n-\n", ["chose “Look”", "chose “Go”"]),
        ('{scan target="GATE-1" begin}\nScan it.\n{end scan}\n', ["scanned “GATE-1”"]),
        ('{listen pattern="^open$" begin}\nIt opens.\n{end listen}\n', ["said “open”"]),
        (
            '[#ask]\n{input name=story.word}\n{if story.word != "owl" begin}\n-> ask\n{end if}\n',
            ["answered “walker”", "answered “owl”"],
        ),
        (
            '{define deck d}\n{define card a deck="d" begin}\nA.\n{end card}\n'
            '{play deck="d", face="up"}\n',
            ["picked a"],
        ),
    ],
)
def test_the_walker_gets_past_what_stops_the_trail(story, obstacle, done):
    outcome = replay(story(obstacle + waypoint("it", 100)), NORTH)
    assert misses(outcome) == {"it": None}
    assert texts(outcome.choices) == [f"The walker {words}." for words in done]


def test_the_walker_does_not_give_up_a_wait_but_leaves_each_woken_card(story):
    maze = "[#{0}]\n+ [Again]\n  -> {0}\n+ [Leave]\n".format
    source = zone("a", 50) + zone("b", 150) + card("a", maze("x")) + card("b", maze("y"))
    source += f"{{wait when context.location matches {circle(300)} begin}}\n* [Give up]\n"
    outcome = replay(story(source + "  -> out\n{end wait}\n" + zone("c", 380) + "[#out]"), NORTH)
    assert misses(outcome) == dict.fromkeys("abc")
    assert texts(outcome.choices) == ["The walker chose “Again”.", "The walker chose “Leave”."] * 2


def test_the_walker_does_not_go_round_a_hub_for_ever(story):
    hub = "[#hub]\n+ [Look]\n  -> hub\n+ [Listen]\n  -> hub\n[#beyond]\n"
    assert len(replay(story(zone("a", 100) + hub), NORTH).choices) == 1
    assert len(replay(story(zone("a", 100) + hub + zone("b", 200)), NORTH).choices) < 100


def test_the_walker_does_not_finish_while_a_zone_is_still_to_come(story):
    source = zone("a", 300) + card("a") + "* [Begin]\n-\n* [Finish]\n-\n{triggers off}\n"
    outcome = replay(story(source), NORTH)
    assert [remark.at for remark in outcome.choices] == [0, outcome.places[0].entries[0].at]


def test_the_walker_takes_a_last_choice_since_zones_outlive_the_story(story):
    source = zone("a", 300)
    source += '{on enter zone="a" when story.ready begin}\n{play card="c"}\n{end on}\n'
    source += "{define card c begin}\nC.\n{end card}\n* [Set off]\n  {set story.ready = true}\n"
    assert cards(replay(story(source), NORTH)) == ["c"]


def test_the_walker_goes_on_after_a_zone_that_the_story_says_nothing_of(story):
    outcome = replay(story(zone("a", 300) + "* [Finish]\n-\n{triggers off}\n"), NORTH)
    assert [remark.at for remark in outcome.choices] == [outcome.places[0].entries[0].at]


def test_a_waypoint_is_measured_where_it_was_awaited(story):
    unused = "{if story.wet begin}\n" + waypoint("it", 100, 500) + "{end if}\n"
    [place] = replay(story(unused + waypoint("it", 100)), NORTH).places
    assert (len(place.entries), place.closest_m) == (1, 0)


LOOP = Track(
    NORTH.fixes
    + tuple(Fix(200 + s, *north_of(MILL, 400 - s * 2, s / 10), acc=5) for s in range(200))
)
"""Back to 20 m east of where it began."""


@pytest.mark.parametrize("east", [-10, -25])
def test_a_miss_cites_the_pass_when_the_place_was_open(story, east):
    _, last = replay(story(waypoint("top", 400) + waypoint("last", 20, east)), LOOP).places
    assert last.miss == "near miss"
    assert f"passed {-east - 1} m outside it at 6:2" in last.why


def test_a_pass_before_a_waypoint_opens_is_not_the_one_that_is_meant(story):
    trail = story(waypoint("top", 400) + waypoint("last", 20))
    _, last = hit_rates(trail, LOOP, 10).places
    assert (last.wrong, last.right) == (0, last.fires)
    assert last.suggested_radius > 20


def test_overrides_move_and_widen_every_kind_of_place(story):
    trail = story(
        zone("z", 100, 40) + "{define card c begin}\nC.\n{end card}\n" + waypoint("w", 0, 900)
    )
    bindings = Bindings([Binding("location", "b", "c", Place(*north_of(MILL, 300, 40), 20))])
    assert all(misses(replay(trail, NORTH, bindings=bindings)).values())
    wide, moved = Override(radius=45), Override(Point(*north_of(MILL, 200)))
    outcome = replay(trail, NORTH, bindings=bindings, overrides={"z": wide, "w": moved, "b": wide})
    assert (misses(outcome), cards(outcome)) == (dict.fromkeys("zwb"), ["c"])


def test_the_least_distance_is_that_of_trying_every_fix():
    chance = random.Random(1)
    course = TrackIndex([replace(f, lng=f.lng + chance.gauss(0, 5e-5)) for f in NORTH.fixes])
    for kind in ["area", "path", "circle"] * 10:
        north, east = chance.uniform(0, 400), chance.uniform(-80, 80)
        by = [(north + chance.uniform(-40, 40), east + chance.uniform(-40, 40)) for _ in range(3)]
        points = tuple(Point(*north_of(MILL, *each)) for each in by)
        area = Shape(kind, points[:1], 25) if kind == "circle" else Shape(kind, points)
        every = [area.outside_by(Point(fix.lat, fix.lng)) for fix in course.fixes]
        approach = course.approach(area)
        assert approach.metres == pytest.approx(max(0, min(every)), abs=1e-6)
        assert approach.inside == [number for number, metres in enumerate(every) if metres <= 0]


def record(story, script, save=None):
    """Walks `NORTH`, and at each second in the script gives its command or its overrides."""
    now, fix_filter = 0, FixFilter()
    bus, walk = Bus(clock=lambda: now), Walk(Path(), lambda: now, lambda: None)
    visit = Visit(story, save, bus, observers=[walk.observe], on_command=walk.hear_command)
    walk.begin_visit(visit, visit.reading.kinds, save)
    for fix in NORTH.fixes:
        now = fix.at
        walk.hear_fix(fix)
        if fix_filter.admit(fix):
            handle(visit, Measurement("location", fix.values))
        if isinstance(script.get(now), dict):
            walk.pause()
            visit.override(script[now])
            walk.resume(visit)
        elif now in script:
            handle(visit, replace(script[now], at=visit.view.step))
    walk.drop_note()
    heading = Heading(datetime(2026, 6, 1, tzinfo=UTC), story.package.id, "")
    return Recording(heading, tuple(walk.unwritten))


def forks(first=20, second=20, extra=-900):
    fork = '* [Left]\n  {{play card="{0}_left"}}\n* [Right]\n  {{play card="{0}_right"}}'.format
    source = zone("a", 100, 10, radius=first) + zone("b", 300, radius=second)
    source += zone("x", 200, extra) + "{define card code trigger=scan begin}\nA.\n{end card}\n"
    for name in "abx":
        source += card(name, fork(name))
        for side in ("left", "right"):
            source += f"{{define card {name}_{side} begin}}\nSo.\n{{end card}}\n"
    return source


SCRIPT = {45: Choose(1), 80: Input("scan", "1"), 143: Choose(1)}
ON_THE_DAY = ["at_a", "a_right", "code", "at_b", "b_right"]


@pytest.mark.parametrize("tuned", [{}, {"first": 40}, {"first": 11, "second": 5}])
def test_a_recording_gives_the_same_cards_though_a_radius_is_tuned(story, tuned):
    recording = record(story(forks()), SCRIPT)
    outcome = replay(story(forks(**tuned)), recording)
    assert cards(outcome) == recording.cards == ON_THE_DAY
    assert (outcome.departures, outcome.choices, texts(outcome.notes)) == ((), (), ["Note 1"])


def test_a_card_that_is_new_takes_no_recorded_tap(story):
    recording = record(story(forks()), SCRIPT)
    outcome = replay(story(forks(extra=0)), recording)
    assert cards(outcome) == [*ON_THE_DAY[:3], "at_x", "x_left", *ON_THE_DAY[3:]]
    assert texts(outcome.departures)[0] == "at_x plays here now, but did not on the day."


def test_the_tap_for_a_card_that_is_gone_lands_on_no_other(story):
    recording = record(story(forks()), SCRIPT | {45: Choose(0)})
    outcome = replay(story(forks(first=5)), recording)
    assert cards(outcome) == ON_THE_DAY[2:]
    assert "at_a played here on the day, but not now." in texts(outcome.departures)
    assert "The tester chose “Left”, which is not on offer now." in texts(outcome.departures)


@pytest.mark.parametrize("kind", [zone, waypoint])
def test_a_place_that_was_moved_in_mid_walk_is_moved_at_the_same_moment(story, kind):
    trail = story(kind("it", 100, 500))
    here = {"it": Override(Point(*north_of(MILL, 200)))}
    recording = record(trail, {100: here})
    [place] = replay(trail, recording).places
    assert [entry.at for entry in place.entries] == [pytest.approx(100, abs=1)]
    assert place.closest_m == 0
    assert misses(replay(trail, recording, overrides={})) == {"it": "never near"}


def test_a_tuned_radius_counts_in_a_recording_that_began_in_mid_visit(story):
    before = story(forks(first=5))
    recording = record(before, {}, Visit(before, None, Bus()).save())
    assert misses(replay(story(forks()), recording))["a"] is None


def walk(tmp_path, *options, track="walk.log"):
    paths = (str(tmp_path / name) for name in ("trail.rea", track))
    return CliRunner().invoke(app, ["walk", *paths, *map(str, options)])


def write_log(tmp_path, **how):
    epochs = (epoch(second, north_of(MILL, second * 2), **how) for second in range(80))
    (tmp_path / "walk.log").write_bytes(b"".join(line for each in epochs for line in each))


def figures(result):
    return [(p["name"], p["entered"], p["closest_m"]) for p in json.loads(result.stdout)["places"]]


def test_the_command_prints_json_or_a_table_and_writes_files(story, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "kivy", None)
    story(zone("mill", 60) + zone("pond", 100, 30))
    write_log(tmp_path)
    page, geojson = tmp_path / "walk.html", tmp_path / "walk.geojson"
    result = walk(tmp_path, "--json", "--report", page, "--geojson", geojson)
    assert figures(result) == [("mill", 1, 0), ("pond", 0, pytest.approx(10, abs=0.2))]
    assert "pond" in page.read_text().lower()
    assert json.loads(geojson.read_text())["features"]
    result = walk(tmp_path, "--noise", "--runs", 3, "--min-rate", "99%")
    assert (result.exit_code, result.stderr) == (1, "Under 99%: pond\n")
    assert "passed 10 m outside" in result.stdout
    write_log(tmp_path, void=True)
    assert figures(walk(tmp_path, "--json")) == [("mill", 0, None), ("pond", 0, None)]


def test_what_cannot_be_used_gets_one_line(story, tmp_path):
    story(zone("mill", 60))
    write_log(tmp_path)
    for result in (
        walk(tmp_path, "--json", track="none.gpx"),
        walk(tmp_path, "--runs", 3),
        walk(tmp_path, "--noise", "--min-rate", "most"),
        walk(tmp_path, "--overrides", tmp_path / "none.toml"),
        walk(tmp_path, "--site", "--data", tmp_path / "none"),
        walk(tmp_path, "--geojson", tmp_path / "walk.log"),
    ):
        assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)


def test_the_command_takes_a_kiosks_overrides_or_their_export(story, tmp_path):
    trail, data, file = story(zone("pond", 100, 30)), tmp_path / "data", tmp_path / "places.toml"
    write_log(tmp_path)
    data.mkdir()
    with closing(Store(data / "wayside.db")) as store:
        OverrideStore(store).put(trail, {"pond": PlaceChange(Override(radius=40), "")})
    export = ["places", "export", file, "--story", tmp_path / "trail.rea", "--data", data]
    assert CliRunner().invoke(app, list(map(str, export))).exit_code == 0
    for options in (["--site", "--data", data], ["--overrides", file]):
        assert figures(walk(tmp_path, "--json", *options)) == [("pond", 1, 0)]
    file.write_text(file.read_text().replace('"pond"', '"Pond"'))
    assert 'Did you mean "pond"?' in walk(tmp_path, "--overrides", file).stderr
