import re
from datetime import timedelta

import pytest

from tests.rigs.devices.gps import MILL, epoch, north_of, sentence
from tests.rigs.tracks import NOON, believed, read, said

EPOCHS = [epoch(43200 + second, north_of(MILL, second)) for second in range(4)]
LOG = b"".join(line for each in EPOCHS for line in each)
DRESSED = {
    "bare CR": LOG.replace(b"\n", b""),
    "no last line end": LOG.strip(),
    "utf-16": LOG.decode().encode("utf-16"),
    "comments": b"# <gpx> was: " + epoch(5, (1, 1))[0] + LOG,
    "logger's prefix": re.sub(rb"(\$.*)\r", rb"NMEA,\1,1748779200000", LOG),
    "bracketed prefix": LOG.replace(b"$", b"<12:00:00> $"),
    "binary between": LOG.replace(b"$", b"\xb5b\x01$\0\xff#$"),
    "other sentences": LOG + sentence("PGRMC,A,1") + sentence("GNGLL,,,,,120009,V"),
}


def times(track):
    return [fix.at for fix in track.fixes]


@pytest.mark.parametrize("how", DRESSED)
def test_however_it_is_logged_it_is_the_same_walk(tmp_path, how):
    track = read(tmp_path, DRESSED[how])
    assert track == read(tmp_path, LOG)
    assert (times(track), track.began, track.remarks) == ([0, 1, 2, 3], NOON, ())


@pytest.mark.parametrize(("which", "began"), [(0, NOON), (1, None)])
def test_one_type_of_sentence_will_do(tmp_path, which, began):
    track = read(tmp_path, b"".join(each[which] for each in EPOCHS))
    assert (times(track), track.began) == ([0, 1, 2, 3], began)


def test_gll_will_do_and_zda_dates_it(tmp_path):
    lines = [f"GLGLL,5030.0,N,00315.0,W,12000{at},{status}" for at, status in enumerate("AVA")]
    track = read(tmp_path, b"".join(map(sentence, [*lines, "GPZDA,120002,01,06,2025,00,00"])))
    assert [(fix.at, fix.lat, fix.lng) for fix in track.fixes] == [
        (at, 50.5, -3.25) for at in (0, 2)
    ]
    assert (track.began, said(track, "no fix: 1")) == (NOON, True)


@pytest.mark.parametrize("rmc", [False, True])
def test_gns_will_do_though_its_height_is_flawed(tmp_path, rmc):
    lines = []
    for at, mode in enumerate(["AN", "NN", "NA"]):
        lines += [f"GNRMC,12000{at},A,5030.0,N,00315.0,W,,,010625,,"] * rmc
        lines += [f"GNGNS,12000{at},5030.0,N,00315.0,W,{mode},09,0.5,high,,,"]
    track = read(tmp_path, b"".join(map(sentence, lines)))
    assert [(fix.at, fix.lat, fix.acc) for fix in track.fixes] == [(0, 50.5, 9.5), (2, 50.5, 9.5)]


def test_dates_carry_it_through_midnight_and_a_long_pause(tmp_path):
    moments = [("235959", "311224"), ("000000", "010125"), ("200000", "010125")]
    lines = [f"GPRMC,{time},A,5030.0,N,00315.0,W,,,{date},," for time, date in moments]
    track = read(tmp_path, b"".join(map(sentence, lines)))
    assert times(track) == [0, 1, 1 + timedelta(hours=20).seconds]
    assert track.began.isoformat() == "2024-12-31T23:59:59+00:00"


def test_damage_and_joined_logs_are_told_of(tmp_path):
    track = read(tmp_path, LOG + LOG[:40] + LOG + LOG[:30])
    assert times(track) == [0, 1, 2, 3, 5, 6, 7, 8]
    assert said(track, "cut off: 2")
    assert said(track, "out of order: 1")


def test_a_log_without_any_checksum_is_taken_on_trust(tmp_path):
    track = read(tmp_path, re.sub(rb"\*..", b"", LOG))
    assert (len(believed(track)), said(track, "no checksums")) == (3, True)


def test_void_fixes_are_no_fixes(tmp_path):
    for log in (b"".join(epoch(1, MILL, void=True)), sentence("GPRMC,,V,,,,,,,,,")):
        track = read(tmp_path, log)
        assert (track.fixes, track.remarks) == ((), ("The receiver never had a fix.",))


@pytest.mark.parametrize("sentences", [1, 2])
def test_a_thinned_log_is_filled_in_but_not_where_it_was_void(tmp_path, sentences):
    epochs = (epoch(at, north_of(MILL, at), void=at == 30) for at in range(0, 60, 10))
    track = read(tmp_path, b"".join(line for each in epochs for line in each[:sentences]))
    assert [fix.at for fix in believed(track)] == [*range(1, 23), *range(41, 53)]
