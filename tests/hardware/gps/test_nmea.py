import pytest

from hardware.gps import NmeaReader
from tests.rigs.devices.gps import MILL, epoch, sentence


def read(*lines):
    return NmeaReader().feed(b"".join(lines))


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize(("talker", "place"), [("GN", MILL), ("GP", (50.5, -3.25))])
def test_an_epoch_is_one_fix_however_it_is_cut(order, talker, place):
    data = b"".join(order(epoch(7, place, hdop=2, talker=talker))) * 2
    reader = NmeaReader()
    (fix,) = [fix for byte in data for fix in reader.feed(bytes([byte]))]
    expected = {"lat": place[0], "lng": place[1], "acc": 38, "alt": 12.5, "heading": 90}
    assert (fix.at, fix.values) == (7, pytest.approx(expected | {"speed": 1.028888}))


@pytest.mark.parametrize("which", [0, 1])
def test_either_sentence_alone_will_do(which):
    assert [fix.at for fix in read(*(epoch(at, MILL)[which] for at in range(3)))] == [0, 1]


def test_void_epochs_are_silence_even_with_coordinates():
    half_void = epoch(2, MILL, void=True)[0], epoch(2, MILL)[1]
    no_place = sentence("GPRMC,000003,A,,,,,,,010625,,"), sentence("GPRMC,,V,,,,,,,,,")
    assert not read(
        *epoch(0, None), *epoch(1, MILL, void=True), *half_void, *no_place, *epoch(4, None)
    )


def test_damage_costs_only_the_damaged_lines():
    rmc, gga = epoch(1, MILL)
    damaged = [
        rmc[:40] + b"\r\n",
        gga.replace(b"4117", b"4217"),
        sentence("GPGGA,000001,41,S,x,E,1,08,many,,,,,,"),
        sentence("GPRMC,never,A"),
        sentence("PUBX"),
        sentence("GPXYZ,1"),
        bytes(range(256)) * 9,
        rmc[:30],
    ]
    assert [fix.at for fix in read(*damaged, *epoch(2, MILL))] == [2]


def test_time_counts_on_through_midnight():
    assert [fix.at for fix in read(*epoch(86399, MILL), *epoch(86400, MILL))] == [86399, 86400]
