import io
import struct
import zipfile
from datetime import UTC, datetime, timedelta

import pytest

from kiosk.field.tracks import TrackError
from tests.rigs.devices.gps import MILL, epoch, north_of
from tests.rigs.tracks import NOON, closest, gpx, point, read, said, trk

SECONDS = 0, 10, 20
STEPS = [(NOON + timedelta(seconds=at), *north_of(MILL, at)) for at in SECONDS]
GPX = gpx(trk([point(north_of(MILL, at), at) for at in SECONDS]))


def kml(*geometries):
    marks = "".join(f"<Placemark><name>A & B</name>{each}</Placemark>" for each in geometries)
    return f'<kml xmlns="http://www.opengis.net/kml/2.2"><Document>{marks}</Document></kml>'


def tcx(kind, group):
    laps = "".join(
        f"<{group}><Calories/><Track><Trackpoint><Time>{time.isoformat()}</Time><Position>"
        f"<LatitudeDegrees>{lat}</LatitudeDegrees><LongitudeDegrees>{lng}</LongitudeDegrees>"
        f"</Position></Trackpoint></Track></{group}>"
        for time, lat, lng in STEPS
    )
    root = "TrainingCenterDatabase"
    return f'   <?xml version="1.0"?><{root}><{kind}>{laps}</{kind}></{root}>'


def fit():
    # Message 20 is a record. Its fields 253, 0 and 1 are the time, the latitude and the longitude.
    body = struct.pack("<3BH10B", 0x40, 0, 0, 20, 3, 253, 4, 0x86, 0, 4, 0x85, 1, 4, 0x85)
    for time, *place in STEPS:
        seconds = int((time - datetime(1989, 12, 31, tzinfo=UTC)).total_seconds())
        body += struct.pack("<BIii", 0, seconds, *(round(each / 180 * 2**31) for each in place))
    return struct.pack("<BBHI4s", 12, 16, 2100, len(body), b".FIT") + body + b"\0\0"


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


TIMES = "".join(f"<when>{time.isoformat()}</when>" for time, *_ in STEPS)
PLACES = "".join(f"<gx:coord>{lng} {lat} 0</gx:coord>" for _, lat, lng in STEPS)
PINS = [f"<Point><coordinates>{lng},{lat}</coordinates></Point>" for _, lat, lng in STEPS]
KML = kml(PINS[1], f"<gx:Track>{TIMES}{PLACES}</gx:Track>")
FILES = {
    "KML": KML,
    "KMZ": zipped({"files/more.kml": kml(), "doc.kml": KML}),
    "TCX activity": tcx("Activity", "Lap"),
    "TCX course": tcx("Course", "Part"),
    "FIT": fit(),
    "zipped FIT": zipped({"1_ACTIVITY.fit": fit(), "__MACOSX/._1_ACTIVITY.fit": ""}),
    "zipped under another name": zipped({"track.xml": GPX, "about.xml": "<about/>"}),
    "zipped KMZ": zipped({"walk.kmz": zipped({"doc.kml": KML})}),
}


@pytest.mark.parametrize("kind", FILES)
def test_it_is_the_same_walk_as_in_gpx(tmp_path, kind):
    track, expected = read(tmp_path, FILES[kind]), read(tmp_path, GPX)
    assert (track.began, track.remarks) == (expected.began, expected.remarks)
    for fix, same in zip(track.fixes, expected.fixes, strict=True):
        assert (fix.at, fix.lat, fix.lng) == pytest.approx((same.at, same.lat, same.lng), abs=1e-6)


def test_a_drawn_line_is_walked_or_else_the_pins_but_never_an_outline(tmp_path):
    places = "\n".join(f"{lng}, {lat} ,0" for _, lat, lng in STEPS)
    outline = "<Polygon><LinearRing><coordinates>1,2 3,4 5,6</coordinates></LinearRing></Polygon>"
    line = f"<LineString><coordinates>{places}</coordinates></LineString>"
    for geometries, remark in ([line, PINS[0]], "route is walked"), (PINS, "waypoints"):
        track = read(tmp_path, kml(*geometries, outline))
        assert closest(track, north_of(MILL, 20)) < 0.1
        assert (len(track.fixes), said(track, remark)) == (19, True)


def test_a_fit_file_that_is_cut_off_gives_its_whole_points(tmp_path):
    track = read(tmp_path, fit()[:-6])
    assert (len(track.fixes), said(track, "cut off")) == (13, True)


def test_no_track_is_picked_from_several(tmp_path):
    with pytest.raises(TrackError, match="2 tracks"):
        read(tmp_path, zipped({"a.gpx": GPX, "b.gpx": GPX}))


def test_a_zipped_log_is_read(tmp_path):
    log = b"".join(line for second in SECONDS for line in epoch(second, MILL))
    assert read(tmp_path, zipped({"log.nmea": log, "read me.txt": "Hello."})) == read(tmp_path, log)


def test_a_fit_file_that_was_never_closed_is_read(tmp_path):
    assert read(tmp_path, fit()[:4] + bytes(4) + fit()[8:-2]).fixes == read(tmp_path, fit()).fixes


def test_a_kml_file_cut_in_its_last_point_gives_the_others(tmp_path):
    places = " ".join(f"{lng},{lat},0" for _, lat, lng in STEPS)
    for text in KML, kml(f"<LineString><coordinates>{places}</coordinates></LineString>"):
        last = text.rindex(str(STEPS[2][1]))
        for end in range(last, last + 9):
            track = read(tmp_path, text[:end])
            assert said(track, "cut off")
            assert track.fixes[-1].lat == pytest.approx(STEPS[1][1], abs=1e-7)
