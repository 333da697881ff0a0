import json
import math
import re
from base64 import b64decode
from dataclasses import replace
from html import unescape
from io import BytesIO
from itertools import combinations

import pytest
import shapely
from PIL import Image

from hardware.gps import Fix
from kiosk.engine.values.geometry import Point, Shape, offset
from kiosk.engine.view import MapExtent
from kiosk.field.outcome import FixGap, PlaceFiring, PlaceOutcome, WalkNote, WalkOutcome
from kiosk.field.replay.hit_rates import HitRates, PlaceRate
from kiosk.field.replay.run import replay
from kiosk.field.report import to_geojson, to_html
from kiosk.field.report.labels import LabelBox
from kiosk.field.tracks import Track
from kiosk.package.story import load_story
from tests.rigs.browser import open_page

HOMES = [Point(48.1, 17.1), Point(78.2, -15.6), Point(-16.8, 179.9985)]
HOME = HOMES[0]
MARKUP = '</title><script>alert("x")</script>'


def fix_at(at, spot, home=HOME):
    point = offset(home, spot)
    return Fix(at, point.latitude, point.longitude, 5)


def circle(spot, radius, home=HOME):
    return Shape("circle", (offset(home, spot),), radius)


def eastward(home=HOME):
    """300 m, through one place and 20 m short of another."""
    fixes = tuple(fix_at(at, 3 * at, home) for at in range(101))
    hit = PlaceOutcome("gate", "zone", circle(90, 30, home), (PlaceFiring(20, fixes[20]),), 0)
    miss = PlaceOutcome(
        "old_mill",
        "zone",
        circle(180 + 45j, 25, home),
        (),
        20,
        fixes[60],
        "near miss",
        "Not quite.",
    )
    return WalkOutcome((hit, miss), fixes, fixes, seconds=100)


@pytest.fixture
def story(tmp_path):
    (tmp_path / "trail.rea").write_text("Walk.")
    return load_story(tmp_path / "trail.rea")


def maps_in(page):
    return re.findall(r'<svg class="map".*?</svg>', page.decode(), re.DOTALL)


def corners_of(drawing, kind):
    data = re.search(f'class="{kind}" d="M([^"Mz]*)', drawing)[1]
    numbers = list(map(float, data.replace("l", " ").split()))
    steps = [complex(*pair) for pair in zip(numbers[::2], numbers[1::2], strict=True)]
    return [sum(steps[: count + 1]) for count in range(len(steps))]


def pixels_to_the_metre(drawing):
    length, metres = re.search(r'v6h([\d.]+)v-6"/><text[^>]*>(\d+) m<', drawing).groups()
    return float(length) / int(metres)


def features(outcome, kind, rates=None):
    every = json.loads(to_geojson(outcome, rates))["features"]
    return [feature for feature in every if feature["properties"]["kind"] == kind]


@pytest.mark.parametrize("home", HOMES)
def test_maps_are_to_scale_with_north_up(story, home):
    whole, near = maps_in(to_html(story, eastward(home)))
    scale = pixels_to_the_metre(whole)
    start, *_, end = corners_of(whole, "track")
    assert (end - start) / scale == pytest.approx(300, abs=1)
    for corner in corners_of(whole, "area missed"):
        assert abs((corner - start) / scale - (180 - 45j)) == pytest.approx(25, abs=0.5)
    fix, edge = corners_of(near, "gap")
    assert (edge - fix) / pixels_to_the_metre(near) == pytest.approx(-20j, abs=1)
    assert abs(edge - fix) > 30
    assert ">20 m</text>" in near


def test_a_replayed_walk_in_a_browser(tmp_path):
    def at(spot):
        point = offset(HOME, spot)
        return f"@({point.latitude}, {point.longitude})"

    Image.new("RGB", (2000, 500), "#00ff00").save(tmp_path / "map.png")
    (tmp_path / "trail.rea").write_text(
        f'{{map all image="map.png", bounds="{at(-20 + 70j)}, {at(320 - 40j)}" begin}}{{end map}}\n'
        f"{{zone gate, circle({at(90)}, 30)}}\n{{zone mill, circle({at(180 + 45j)}, 25)}}\nWalk."
    )
    story = load_story(tmp_path / "trail.rea")
    outcome = replay(story, Track(eastward().fixes))
    notes = (WalkNote(9, MARKUP, outcome.believed[9]),)
    rates = HitRates(200, 5, (PlaceRate("mill", 0.125, 0, 0, 0.125, 25, 55),))
    (page := tmp_path / "walk.html").write_bytes(
        to_html(story, replace(outcome, notes=notes), rates)
    )
    opened = open_page(page, (1000, 800))
    assert not opened.console
    assert "<h1>1 of 2 places fired</h1>" in opened.dom
    assert "<script" not in opened.dom
    for words in (MARKUP, outcome.places[1].why, "12%", "Try 55 m"):
        assert words in unescape(opened.dom)
    red, green, _ = max(opened.picture.crop((200, 450, 800, 650)).getcolors(120_000))[1]
    assert green > 240 > 100 > red
    embedded = b64decode(re.search(r"webp;base64,([^\"]*)", opened.dom)[1])
    assert Image.open(BytesIO(embedded)).size == (1600, 400)


def test_a_long_walk_with_many_places_stays_small_and_no_labels_collide(story):
    def spot(at):
        return at / 4 + 600j * math.sin(at / 500)

    fixes = tuple(fix_at(at, spot(at)) for at in range(14_400))
    places = [
        PlaceOutcome(
            f"stop_{at}", "zone", circle(spot(at) + 40, 20), (), 20, fixes[at], "near miss"
        )
        if at % 720 == 0
        else PlaceOutcome(f"stop_{at}", "zone", circle(spot(at), 20), (PlaceFiring(at, fixes[at]),))
        for at in range(0, 14_400, 72)
    ]
    page = to_html(story, WalkOutcome(tuple(places), fixes, fixes))
    whole, *close_ups = maps_in(page)
    plates = re.findall(r'<rect x="(.*?)" y="(.*?)" width="(.*?)" height="(.*?)"', whole)
    boxes = [LabelBox(x, y, x + w, y + h) for x, y, w, h in (map(float, each) for each in plates)]
    assert len(page) < 350_000
    assert len(close_ups) == whole.count('class="label missed"') == 20
    assert not any(one.meets(other) for one, other in combinations(boxes, 2))


def test_a_far_place_or_a_wild_fix_does_not_shrink_the_walk(story):
    near = eastward()
    far = PlaceOutcome("far", "zone", circle(9e5, 30), (), 9e5, near.fixes[-1], "never near")
    wild = fix_at(5, 5e4j), Fix(6, 0, 0), Fix(7, math.nan, 999)
    outcome = replace(near, places=(*near.places, far), refused=wild)
    page = to_html(story, outcome)
    assert maps_in(page)[0] == maps_in(to_html(story, near))[0]
    assert b"1 place not on this map" in page
    assert [bool(each["geometry"]) for each in features(outcome, "refused")] == [True, False, False]


def test_a_standing_receiver_no_fix_and_nothing_at_all(story):
    standing = (fix_at(0, 0),) * 5
    assert pixels_to_the_metre(maps_in(to_html(story, WalkOutcome((), standing, standing)))[0]) < 15
    places = PlaceOutcome("gate", "zone", circle(0, 30)), PlaceOutcome("lost", "zone", None)
    broken = (MapExtent("gone.png", HOME, offset(HOME, 99 - 99j)),)
    blind = to_html(story, WalkOutcome(places, gaps=(FixGap(0, 60, None, None),), maps=broken))
    assert b"0 of 2 places fired" in blind
    assert b"no fix to believe" in blind
    assert len(maps_in(blind)) == 1
    assert not maps_in(to_html(story, WalkOutcome(())))
    assert not features(WalkOutcome(()), "track")


def test_hours_of_standing_still_stay_small(story):
    fixes = tuple(fix_at(at, 12 * 1j ** (at * at / 7.3)) for at in range(4000))
    place = PlaceOutcome("gate", "zone", circle(50, 20), (), 18, fixes[0], "near miss")
    assert len(maps_in(to_html(story, WalkOutcome((place,), fixes, fixes)))[1]) < 8000


def test_the_track_is_broken_where_there_was_no_fix(story):
    fixes = eastward().fixes
    gap = FixGap(30, 40, fixes[30], fixes[70])
    outcome = WalkOutcome((), fixes, fixes[:31] + fixes[70:], gaps=(gap,))
    assert [len(each["geometry"]["coordinates"]) for each in features(outcome, "track")] == [31, 31]
    assert features(outcome, "no fix")[0]["properties"]["seconds"] == 40
    assert "No fix for 40 s" in maps_in(to_html(story, outcome))[0]


@pytest.mark.parametrize("home", HOMES)
def test_geojson_areas_agree_with_the_engine(home):
    def points(*spots):
        return tuple(offset(home, spot) for spot in spots)

    field = Shape("area", points(0, 100j, 300 + 100j, 300))
    lane = Shape("buffer", (Shape("path", points(0, 200 + 90j, 300)),), 15)
    bow = Shape("area", points(0, 300 + 100j, 300, 100j))
    pond = circle(150 + 50j, 30, home)
    for area in (pond, lane, bow, Shape("-", (field, pond)), Shape("+", (lane, pond))):
        (feature,) = features(WalkOutcome((PlaceOutcome("it", "zone", area),)), "place")
        drawn = shapely.geometry.shape(feature["geometry"])
        assert drawn.is_valid
        for part in shapely.get_parts(drawn):
            assert -180 <= part.bounds[0] < part.bounds[2] <= min(180, part.bounds[0] + 1)
            assert part.exterior.is_ccw
            assert not any(hole.is_ccw for hole in part.interiors)
        for point in points(
            *(x + y * 1j for x in range(-20, 330, 23) for y in range(-20, 120, 19))
        ):
            if abs(outside := area.outside_by(point)) > 0.5:
                assert shapely.contains_xy(drawn, point.longitude, point.latitude) == (outside < 0)


def test_geojson_cuts_a_track_at_the_date_line_and_gives_rates():
    outcome = eastward(HOMES[2])
    west, east = features(outcome, "track")[0]["geometry"]["coordinates"]
    assert (west[0], west[-1][0], east[0][0]) == ([179.9985, -16.8], 180, -180)
    rates = HitRates(200, 5, (PlaceRate("old_mill", 0.1, 0, 0, 0.1, 25, 55),))
    mill = features(outcome, "place", rates)[1]["properties"]
    assert (mill["closest_m"], mill["fires"], mill["suggested_radius"]) == (20, 0.1, 55)


def test_a_circle_round_the_pole_covers_it():
    area = Shape("circle", (Point(-89.999, 40),), 500)
    (feature,) = features(WalkOutcome((PlaceOutcome("pole", "zone", area),)), "place")
    drawn = shapely.geometry.shape(feature["geometry"])
    assert all(shapely.contains_xy(drawn, [-170, 0, 170], -89.998))
    assert not shapely.contains_xy(drawn, 0, -89.99)
