import asyncio

import pytest

from hardware.bus import Bus
from hardware.gps import GpsAdapter, GpsOptions, gpsd, search, serial_port
from hardware.health import State
from tests.rigs.devices.gps import MILL, Gpsd, Receiver, north_of
from tests.rigs.devices.supervised import on_loop, supervised, until
from tests.rigs.site import FENCE, running_site

AWAY = north_of(MILL, 400)
STORY = f"""
{{zone mill, circle(@{MILL}, 40)}}
{{define card mill trigger=location, match="^mill$", repeatable begin}}The wheel turns.{{end card}}
{FENCE}"""


class Serial:
    def __init__(self, folder):
        self.receiver = Receiver(folder)
        self.options = GpsOptions(serial=str(self.receiver.path))

    def plug(self):
        self.receiver.plug()

    def unplug(self):
        self.receiver.unplug()


class ThroughGpsd:
    def __init__(self, folder):
        self.receiver = Receiver(folder)
        self.gpsd = Gpsd(self.receiver)
        self.options = GpsOptions(port=self.gpsd.port)

    def plug(self):
        self.receiver.plug()
        self.gpsd.start()

    def unplug(self):
        self.gpsd.stop()
        self.receiver.unplug()


@pytest.fixture(autouse=True)
def no_cables(monkeypatch, tmp_path):
    monkeypatch.setattr(search, "DEVICES", tmp_path)


@pytest.fixture(params=[Serial, ThroughGpsd])
def source(request, tmp_path):
    source = request.param(tmp_path)
    yield source
    source.unplug()


def overhear(bus, monkeypatch):
    """The places that are put on the bus."""
    places, measure = [], bus.measure

    def note(measurement):
        places.append((round(measurement.values["lat"], 5), round(measurement.values["lng"], 5)))
        measure(measurement)

    monkeypatch.setattr(bus, "measure", note)
    return places


async def stay(receiver, place, places):
    """Until the adapter has reported it a few times."""
    receiver.place = place
    places_before = len(places)
    rounded = tuple(round(degrees, 5) for degrees in place)
    await until(lambda: places[places_before:].count(rounded) >= 3)


@on_loop
async def test_a_walk_wakes_a_card_and_a_wild_fix_does_not(tmp_path, source, monkeypatch):
    receiver, glitches = source.receiver, []
    source.plug()
    receiver.place, receiver.void = MILL, True
    async with (
        running_site(tmp_path, STORY, GpsAdapter(source.options)) as site,
        receiver.reporting(glitches=glitches),
    ):
        places = overhear(site.bus, monkeypatch)
        await site.health(State.WORKING, "No fix yet")
        receiver.void = False
        glitches.append(MILL)
        await stay(receiver, AWAY, places)
        glitches.extend([MILL, AWAY, *[None] * 8, MILL])
        await until(lambda: not glitches)
        await stay(receiver, AWAY, places)
        assert (len(set(places)), site.said) == (1, [])
        assert site.supervisor.health["gps"].advice == ""
        readings = site.supervisor.readings("gps")
        assert readings["Fix"] == "{:.5f}, {:.5f}".format(*places[-1])
        assert readings["Accuracy"].startswith("Within")
        if isinstance(source, Serial):  # gpsd tells of them only if it is sent the sky too.
            assert readings["Satellites"] == "8 in use"

        await stay(receiver, MILL, places)
        await site.says("The wheel turns.")


@on_loop
async def test_a_zone_entered_behind_the_fence_fires_when_it_opens(tmp_path, source, monkeypatch):
    source.plug()
    async with (
        running_site(tmp_path, STORY, GpsAdapter(source.options)) as site,
        source.receiver.reporting(),
    ):
        places = overhear(site.bus, monkeypatch)
        await site.choose("Sleep")
        await stay(source.receiver, MILL, places)
        await until(lambda: not site.bus.pending)
        assert "The wheel turns." not in site.said
        await site.choose("Wake")
        await until(lambda: "The wheel turns." in site.said)


@on_loop
async def test_absent_at_boot_and_unplugged_it_comes_back(tmp_path, source):
    source.receiver.place = AWAY
    async with (
        running_site(tmp_path, STORY, GpsAdapter(source.options)) as site,
        source.receiver.reporting(),
    ):
        await site.health(State.MISSING)
        source.plug()
        await site.health(State.WORKING)
        source.unplug()
        await site.health(State.MISSING)
        source.receiver.place = MILL
        source.plug()
        await site.says("The wheel turns.")


async def advice_for(options, state, meanwhile=lambda: None):
    async with supervised(Bus(), GpsAdapter(options)) as supervisor:
        while supervisor.health["gps"].state is not state:
            meanwhile()
            await asyncio.sleep(0.002)
        return supervisor.health["gps"].advice


@on_loop
async def test_a_silent_receiver_is_reported(source, monkeypatch):
    for module in (gpsd, serial_port):
        monkeypatch.setattr(module, "SILENCE_SECONDS", 0.2)
    source.plug()
    assert "power" in await advice_for(source.options, State.HUNG)


@pytest.mark.parametrize("source", [Serial], indirect=True)
@on_loop
async def test_the_wrong_speed_is_named(source, monkeypatch):
    monkeypatch.setattr(serial_port, "SILENCE_SECONDS", 0.2)
    source.plug()
    advice = await advice_for(source.options, State.FAILED, lambda: source.receiver.write(b"\xf8~"))
    assert "not NMEA at 9600 baud" in advice


@pytest.mark.parametrize("source", [ThroughGpsd], indirect=True)
@on_loop
async def test_gpsd_without_its_receiver_is_told_from_no_gpsd(tmp_path, source):
    async with running_site(tmp_path, STORY, GpsAdapter(source.options)) as site:
        await site.health(State.MISSING, "gpsd does not answer")
        source.gpsd.start()
        await site.health(State.MISSING, "gpsd has no GPS receiver")


@pytest.mark.parametrize(
    ("line", "state", "advice"),
    [
        (b'{"class":"DEVICE","path":"/dev/ttyACM0","activated":0}', State.MISSING, "no GPS"),
        (b"220 Hello", State.FAILED, "is not gpsd"),
    ],
)
@on_loop
async def test_bad_news_on_a_socket_that_stays_open(line, state, advice):
    def greet(_, writer):
        writer.write(line + b"\r\n")
        writers.append(writer)

    writers = []
    server = await asyncio.start_server(greet, "127.0.0.1", 0)
    options = GpsOptions(port=server.sockets[0].getsockname()[1])
    assert advice in await advice_for(options, state)
    for closable in (*writers, server):
        closable.close()


def test_the_satellites_in_use_are_counted_in_old_and_new_reports():
    listed = [{"used": True}, {"used": False}, {"used": True}]
    reports = [{"uSat": 7, "satellites": listed}, {"satellites": listed}, {"class": "TPV"}]
    assert list(map(gpsd.satellites_in, reports)) == [7, 2, None]
