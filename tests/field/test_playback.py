import asyncio

import pytest
from typer.testing import CliRunner

from hardware.bus import Bus
from hardware.gps import Fix
from kiosk.cli import app
from kiosk.field.playback import Playback
from kiosk.field.tracks import Track
from kiosk.site.settings import parse_settings
from kiosk.visit.devices import Devices
from tests.rigs.devices.gps import MILL, north_of
from tests.rigs.devices.supervised import on_loop, supervised
from tests.rigs.screen.window import Kiosk
from tests.rigs.tracks import gpx, point

WEIR = north_of(MILL, 130)
STORY = f"""\
{{waypoint mill, circle(@{MILL}, 5) begin}}
  The wheel turns.
{{end waypoint}}
{{waypoint weir, circle(@{north_of(MILL, 65)}, 2) begin}}
  The water roars.
{{end waypoint}}

* [Rest]
"""


@on_loop
async def test_each_visit_hears_every_believed_fix_in_its_time():
    now, raw = [0.0], []

    async def sleep(seconds):
        now[0] += seconds
        await asyncio.sleep(0)

    bus = Bus(clock=lambda: now[0])
    fixes = [Fix(at, *north_of(MILL, at), alt=at) for at in (0, 1, 2, 3, 4, 5000, 5001)]
    fixes[3] = Fix(3, *WEIR)
    playback = Playback(Track(tuple(fixes)), speed=10, sleep=sleep)
    devices = Devices(playback.in_place_of_receiver(parse_settings("")), bus)
    devices.fixes.subscribe(raw.append)
    devices.fit(parse_settings("[gps]\nport = 1"))
    assert devices.adapter_for("location") is playback

    playback.begin_visit(bus, resumed=False)
    async with supervised(bus, playback):
        heard = [await bus.receive() for _ in range(5)]
        assert [each.values["alt"] for each in heard] == [1, 2, 4, 5001, 5001]
        assert [each.captured_at for each in heard] == pytest.approx([0.1, 0.2, 0.4, 6.5, 7.5], 0.1)
        assert raw[:7] == fixes
        while not bus.pending:
            await asyncio.sleep(0)
        playback.begin_visit(bus, resumed=False)
        assert [(await bus.receive()).values["alt"] for _ in range(3)] == [1, 1, 2]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--track gone.gpx", "gone.gpx does not exist."),
        ("--speed 2", "needs --track"),
        ("--track gone.gpx --speed 0", "above 0"),
    ],
)
def test_a_mistake_is_named_before_a_window_opens(flags, cause):
    result = CliRunner().invoke(app, ["run", *flags.split()])
    assert (result.exit_code, cause in result.output) == (2, True)


def test_a_route_walks_the_real_screen(tmp_path):
    story, route = tmp_path / "story.rea", tmp_path / "route.gpx"
    story.write_text(STORY)
    route.write_text(gpx("<rte>", *(point(each, tag="rtept") for each in (MILL, WEIR)), "</rte>"))
    with Kiosk(tmp_path, story, "--track", route, "--speed", "100", size=(800, 480)) as kiosk:
        kiosk.see("The water roars.")
        assert "the route is walked" in kiosk.log
