from itertools import pairwise
from statistics import correlation, pstdev

import pytest

from hardware.gps import Fix
from kiosk.engine.overrides import Override
from kiosk.engine.values.geometry import Point, offset
from kiosk.field.replay.hit_rates import hit_rates
from kiosk.field.replay.noise import varied
from kiosk.field.tracks import Track
from kiosk.package.story import load_story

HOME = Point(-41.3, 179.9995)


def walk(*corners):
    """Through these metres east and north of home, at 1.5 m a second."""
    spots = [
        start + (end - start) * step / steps
        for start, end in pairwise(corners)
        for steps in [round(abs(end - start) / 1.5)]
        for step in range(steps)
    ]
    points = (offset(HOME, spot) for spot in spots)
    return Track(tuple(Fix(at, p.latitude, p.longitude) for at, p in enumerate(points)))


def zones(folder, **places):
    lines = [
        f"{{zone {name}, circle(@({at.latitude}, {at.longitude}), {radius})}}"
        for name, (spot, radius) in places.items()
        for at in [offset(HOME, spot)]
    ]
    (path := folder / "trail.rea").write_text("\n".join([*lines, "Walk."]))
    return load_story(path)


def test_error_drifts_and_is_the_same_for_the_same_seed():
    standing = [Fix(at, 10, 20) for at in range(4000)]
    fixes = varied(standing, seed=1)
    north = [(fix.lat - 10) * 111_195 for fix in fixes if fix]
    assert fixes == varied(standing, seed=1) != varied(standing, seed=2)
    assert None in fixes
    assert 2.5 < pstdev(north) < 10
    assert correlation(north[:-1], north[1:]) > 0.9
    assert abs(correlation(north[:-600], north[600:])) < 0.4


@pytest.fixture(scope="module")
def hairpin(tmp_path_factory):
    story = zones(
        tmp_path_factory.mktemp("hairpin"),
        sound=(60, 20),
        tight=(110 - 16j, 10),
        greedy=(40 + 55j, 60),
        lost=(80 - 400j, 20),
    )
    return story, walk(0, 160, 160 + 55j, 55j)


def test_each_fault_of_a_place_is_told_apart_and_the_suggestions_mend_them(hairpin):
    rates = hit_rates(*hairpin, runs=40)
    sound, tight, greedy, lost = rates.places
    assert (sound.right, sound.advice) == (1, "Keep 20 m")
    assert 0 < tight.fires < 0.6
    assert min(greedy.wrong, greedy.twice) > 0.5 > greedy.right
    assert (lost.fires, lost.suggested_radius) == (0, None)
    assert rates.under(0.95) == [tight, greedy, lost]
    assert 16 < tight.suggested_radius < 55 > greedy.suggested_radius
    tuned = {each.name: Override(radius=each.suggested_radius) for each in (tight, greedy)}
    again = hit_rates(*hairpin, runs=20, seed=7, overrides=tuned)
    assert [place.name for place in again.under(0.9)] == ["lost"]


def test_a_place_passed_on_the_way_out_and_back_is_meant_to_fire_twice(tmp_path):
    [gate] = hit_rates(zones(tmp_path, gate=(40, 20)), walk(0, 130, 0), runs=10).places
    assert (gate.right, gate.twice, gate.wrong) == (1, 0, 0)


def test_a_track_with_no_fix_fires_nothing(tmp_path):
    [gate] = hit_rates(zones(tmp_path, gate=(40, 20)), Track(()), runs=2).places
    assert (gate.fires, gate.suggested_radius) == (0, None)
