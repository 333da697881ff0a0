import re
from datetime import timedelta
from itertools import pairwise

import gpxpy
import pytest

from hardware.gps import Fix
from kiosk.field.tracks import Track, Waypoint, filling, to_gpx
from tests.rigs.devices.gps import MILL, north_of
from tests.rigs.tracks import NOON, believed, closest, gpx, point, read, said, trk


def along(*pairs):
    """Each is metres north of the mill, and the second."""
    return [point(north_of(MILL, metres), second) for metres, second in pairs]


def steady(first, last, every=1):
    return along(*((second, second) for second in range(first, last + 1, every)))


def longest_gap(track):
    return max(after.at - before.at for before, after in pairwise(track.fixes))


PLAIN = gpx(trk([], [point(north_of(MILL, at), at, "<hdop>1.5</hdop>") for at in (0, 10, 20)]))
DRESSED = {
    "bom": PLAIN.encode("utf-8-sig"),
    "utf-16": PLAIN.encode("utf-16"),
    "utf-16 unmarked": PLAIN.encode("utf-16-be"),
    "utf-32": PLAIN.encode("utf-32"),
    "mislabelled": PLAIN.encode("cp1250"),
    "declared": PLAIN.replace("UTF-8", "windows-1250").encode("cp1250"),
    "declared wider than it is": PLAIN.replace("UTF-8", "utf-16"),
    "unknown encoding": PLAIN.replace("UTF-8", "ANSI"),
    "ampersand": PLAIN.replace("<trk>", '<trk><name>Park & Ride&nbsp;</name><link href="?a&b=1"/>'),
    "no character": PLAIN.replace("<trk>", "<trk><name>&#xFFFF;&#xD83D;\a\uffff</name>"),
    "less than": PLAIN.replace("<trk>", "<trk><name>I <3 it, 1 < 2</name>"),
    "blank lines": "\r\n \n" + PLAIN,
    "1.0": PLAIN.replace("1.1", "1.0").replace("1/1", "1/0"),
    "prefixed": re.sub(r"<(/?)(?=\w)", r"<\1g:", PLAIN),
    "odd values": PLAIN.replace("<hdop>", "<ele>high</ele><fix>yes</fix><hdop>"),
    "decimal commas": PLAIN.replace("-41.", "-41,"),
    "another zone": PLAIN.replace("T12", "T14").replace("+00:00", "+02:00"),
    "no zone": PLAIN.replace("+00:00", ""),
    "extension": PLAIN.replace(
        "<time>", "<extensions><x:time>2001-01-01</x:time><x:wpt/></extensions><time>"
    ),
    "metres for hdop": PLAIN.replace("Ž", "OsmAnd 4").replace(">1.5<", ">28.5<"),
}


@pytest.mark.parametrize("how", DRESSED)
def test_however_it_is_written_it_is_the_same_walk(tmp_path, how):
    track = read(tmp_path, DRESSED[how])
    assert track == read(tmp_path, PLAIN)
    assert track.began == NOON - timedelta(seconds=1)
    assert [(fix.at, fix.acc) for fix in track.fixes] == [(at, 28.5) for at in range(23)]


@pytest.mark.parametrize(
    "flaw", ["a<br>b", "a<br><br>b", "<jo@example.org>", "a</b>", "a</br>" * 9]
)
def test_a_stray_tag_in_a_description_loses_no_point(tmp_path, flaw):
    for before in ("<trkseg>", "<hdop>"):
        track = read(tmp_path, PLAIN.replace(before, f"<desc>{flaw}</desc>{before}", 1))
        assert [fix.lat for fix in track.fixes] == [fix.lat for fix in read(tmp_path, PLAIN).fixes]
        assert said(track, "broken at line")


def test_a_file_cut_anywhere_gives_its_whole_points(tmp_path):
    for end in range(PLAIN.rindex("<trkpt"), PLAIN.rindex("</trkpt>"), 5):
        track = read(tmp_path, PLAIN[:end].encode() + b"\0" * 99)
        assert (len(track.fixes), said(track, "cut off")) == (13, True)
    assert said(read(tmp_path, PLAIN + "Sent from my phone"), "What follows")


@pytest.mark.parametrize("start", [MILL, (64.1, -21.9), (-16.8, 179.9999)])
@pytest.mark.parametrize(("tag", "remark"), [("rtept", "route"), ("wpt", "waypoints")])
def test_points_without_times_are_walked(tmp_path, start, tag, remark):
    places = [start, north_of(start, 0, east=130), north_of(start, 130, east=130)]
    points = "".join(point(place, tag=tag) for place in places)
    track = read(tmp_path, gpx(f"<rte>{points}</rte>" if tag == "rtept" else points))
    assert [fix.at for fix in track.fixes] == list(range(203))
    assert len(believed(track)) == 202
    assert max(closest(track, each) for each in [*places, north_of(start, 0, east=65)]) < 0.1
    assert (track.began, said(track, remark), said(track, "1.3 metres")) == (None, True, True)


@pytest.mark.parametrize(
    "seconds",
    [
        *[(0, step, 2 * step) for step in (0, 1, 2, 10, 60, 900, -60)],
        (0, None, 200),
        (None, 50, None),
        (0, 0, 100),
        (0, 100, 50),
        (0, 100, 105),
        (0, 5, 3000),
        (-(10**9), 0, 100),
        (0, 10**9, 200),
        (0, -(10**9), 200),
    ],
)
def test_each_point_of_a_hand_made_track_is_reached_whatever_its_time(tmp_path, seconds):
    track = read(tmp_path, gpx(trk(along(*zip((0, 100, 200), seconds, strict=True)))))
    assert max(closest(track, north_of(MILL, metres)) for metres in (0, 100, 200)) < 0.1
    assert all(before.at < after.at < 3600 for before, after in pairwise(track.fixes))


def test_one_point_is_a_place_to_stand(tmp_path):
    track = read(tmp_path, gpx(point((0, 0), tag="wpt"), point(MILL, tag="wpt")))
    assert closest(track, MILL) == 0
    assert said(track, "no position: 1")


def test_a_thinned_track_is_filled_in_even_where_the_walker_rested(tmp_path):
    track = read(tmp_path, gpx(trk(steady(0, 80, 10) + along((90, 400), (100, 410)))))
    assert (longest_gap(track), said(track, "one a second: 400.")) == (1, True)


@pytest.mark.parametrize("every", [1, 10])
def test_a_loss_of_fix_or_a_break_is_not_filled_in(tmp_path, every):
    before, after = steady(0, 60, every), steady(260, 320, every)
    for parts, remark in [
        ([trk(before + after)], "loss of fix"),
        ([trk(before, after)], "2 parts"),
        ([trk(after), trk(before)], "order of their times"),
    ]:
        track = read(tmp_path, gpx(*parts))
        assert closest(track, north_of(MILL, 160)) == pytest.approx(100, abs=0.1)
        assert (longest_gap(track), said(track, remark)) == (198, True)


@pytest.mark.parametrize("every", [1, 10, None])
def test_a_wild_point_is_neither_walked_to_nor_believed(tmp_path, every):
    places = [north_of(MILL, step * (every or 5)) for step in range(20)]
    places[9] = wild = north_of(places[9], 0, east=400)
    points = [point(place, every and step * every) for step, place in enumerate(places)]
    track = read(tmp_path, gpx(trk(points)))
    assert closest(track, wild) > 399
    assert said(track, "Jumps")


def test_a_wild_first_fix_of_a_real_track_gets_no_witness(tmp_path):
    track = read(tmp_path, gpx(trk(along((-70, 0)) + steady(1, 20))))
    assert closest(track, north_of(MILL, -70)) > 70


def test_a_clock_that_is_set_back_keeps_the_pace(tmp_path):
    later = along(*((second, second - 3600) for second in range(11, 21)))
    track = read(tmp_path, gpx(trk(steady(0, 10) + later)))
    assert [fix.at for fix in track.fixes] == list(range(23))
    assert said(track, "out of order: 1")


def test_what_is_made_up_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(filling, "MOST_FILLED", 100)
    track = read(tmp_path, gpx(trk(along((0, None), (5200, None), (3_000_000, None)))))
    assert len(track.fixes) < 110
    assert said(track, "every 40 seconds")
    assert closest(track, north_of(MILL, 3_000_000)) < 1


def test_what_is_written_is_gpx_that_reads_back(tmp_path):
    fixes = [Fix(500 + at, -16.8, 180, acc=7.6, alt=3) for at in (0, 1, 2, 60, 61)]
    note = Waypoint("Mud & <nettles>\a", 1e-7, 2, NOON)
    text = to_gpx(Track((*fixes, Fix(600, 0, 0)), NOON), "Ľudo's walk", [note])
    parsed = gpxpy.parse(text)
    assert (parsed.version, parsed.tracks[0].name) == ("1.1", "Ľudo's walk")
    assert [len(each.points) for each in parsed.tracks[0].segments] == [3, 2]
    (written,) = parsed.waypoints
    assert (written.name.strip(), written.time) == ("Mud & <nettles>", NOON)
    track = read(tmp_path, text)
    assert track.fixes[1].values == pytest.approx({"lat": -16.8, "lng": -180, "acc": 7.6, "alt": 3})
    assert track.began + timedelta(seconds=track.fixes[-2].at) == NOON + timedelta(seconds=61)
    assert not gpxpy.parse(to_gpx(Track(()), "Nothing")).get_points_no()


@pytest.mark.parametrize("glue", ["", "\n", "\ufeff", "<!-- <gpx> -->"])
@pytest.mark.parametrize("cut", [None, -9])
def test_joined_files_are_both_read(tmp_path, glue, cut):
    first, second = gpx(trk(steady(0, 10))), gpx(trk(steady(11, 20)))
    track = read(tmp_path, first[:cut] + (glue if cut is None else "") + second)
    assert max(closest(track, north_of(MILL, metres)) for metres in (0, 20)) < 0.1
    assert not said(track, "left out")


def test_a_harmless_flaw_does_not_hide_what_is_left_out(tmp_path):
    assert said(read(tmp_path, DRESSED["ampersand"] + "".join(steady(30, 40))), "What follows")
