import contextlib
import sys

import pytest
from PIL import Image

from hardware import requests
from hardware.bus import Bus
from hardware.camera.adapter import CameraAdapter
from hardware.camera.picamera import Picamera
from hardware.events import Delivery, Fenced, TriggerEvent
from hardware.health import DeviceError, DeviceMissingError, State
from tests.rigs.devices.camera import (
    MODULE_2,
    MODULE_3,
    PI_CONTROLS,
    WALL,
    AfMode,
    CameraRig,
    qr,
    side_by_side,
)
from tests.rigs.devices.supervised import Clock, on_loop, supervised, until, values


def quick_camera():
    return CameraAdapter(CameraAdapter.Options(size=(480, 240), frames_per_second=200))


async def next_frames(rig):
    """Wait until a frame that was begun after this call has been dealt with."""
    enough = rig.frames + 3
    await until(lambda: rig.frames >= enough)


async def reaches(supervisor, state):
    await until(lambda: supervisor.health["camera"].state is state)
    return supervisor.health["camera"].advice


def opened(lens_position=None, size=(640, 480), frames_per_second=10):
    camera = Picamera(size, lens_position, frames_per_second)
    camera.open()
    return contextlib.closing(camera)


@pytest.mark.parametrize(
    "model",
    [
        {},
        {"only_size": (800, 600)},
        {"formats": ["YUYV"], "controls": (), "only_size": (352, 288)},
        {"formats": ["MJPEG"], "controls": ()},
        {"formats": ["MJPEG"], "controls": (), "strict": True},
        {"formats": ["NV12", "YUYV"], "controls": ()},
    ],
)
def test_a_frame_is_the_picture_without_padding_or_colour(model):
    with CameraRig(noise=0, **model), opened() as camera:
        grey = camera.capture().grey
    assert (grey.mode, grey.size) == ("L", model.get("only_size", (640, 480)))
    assert grey.getextrema() == (WALL, WALL)


@pytest.mark.parametrize("pixel_format", ["YUV420", "YUYV", "MJPEG"])
def test_a_frame_has_its_colours_when_asked(pixel_format):
    colours = (200, 40, 30), (20, 60, 190)
    scene = side_by_side(*(Image.new("RGB", (320, 480), colour) for colour in colours))
    with CameraRig(scene, noise=0, formats=[pixel_format]), opened() as camera:
        picture = camera.capture().colour()
    for x, colour in zip((10, 630), colours, strict=True):
        assert picture.getpixel((x, 470)) == pytest.approx(colour, abs=5)


@pytest.mark.parametrize(
    ("model", "lens_position", "controls"),
    [
        ({}, None, {"AfMode": AfMode.Continuous}),
        ({}, 5.0, {"AfMode": AfMode.Manual, "LensPosition": 5.0}),
        ({"controls": PI_CONTROLS}, 5.0, {}),
    ],
)
def test_focus(model, lens_position, controls):
    with CameraRig(**model) as rig, opened(lens_position):
        assert rig.controls_set == controls | {"FrameDurationLimits": (33333, 83333)}


@pytest.mark.parametrize(
    ("sensor", "size", "mode"),
    [
        (MODULE_2, (640, 480), (1640, 1232)),
        (MODULE_2, (1920, 1080), (3280, 2464)),
        (MODULE_3, (640, 480), (2304, 1296)),
        (MODULE_3, (1920, 1080), (2304, 1296)),
        (MODULE_3, (2048, 2048), (4608, 2592)),
    ],
)
def test_the_sensor_is_in_its_smallest_mode_with_the_whole_view(sensor, size, mode):
    with CameraRig(sensor=sensor) as rig, opened(size=size):
        assert rig.sensor_mode == (mode, 10)


def test_the_sensor_runs_faster_only_if_more_frames_are_looked_at():
    with CameraRig() as rig, opened(frames_per_second=50):
        assert rig.controls_set["FrameDurationLimits"] == (20000, 83333)


def test_a_torn_frame_is_skipped_and_its_buffer_is_given_back():
    with CameraRig(formats=["MJPEG"]) as rig, opened() as camera:
        for _ in range(5):
            rig.torn_frames = 2
            assert camera.capture().size == (640, 480)


def test_a_missing_library_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "picamera2", None)
    with pytest.raises(DeviceMissingError, match="python3-picamera2"):
        opened()


def test_a_busy_or_unusable_camera_says_so():
    with CameraRig(formats=["NV12"]) as rig:
        rig.busy = True
        with pytest.raises(DeviceError, match="other program"):
            opened()
        rig.busy = False
        with pytest.raises(DeviceError, match="none of YUV420"):
            opened()


@on_loop
async def test_each_showing_fires_once_and_not_behind_the_fence(tmp_path):
    clock = Clock()
    bus = Bus(clock=clock)
    qr("café").save(tmp_path / "scene.png")

    async def show(scene, after):
        clock.now += after
        rig.scene = scene
        await next_frames(rig)
        return await values(bus)

    with CameraRig(tmp_path / "scene.png") as rig:
        async with supervised(bus, quick_camera()):
            assert await bus.receive() == Delivery(TriggerEvent("scan", "café", "camera", 0))
            assert await show(qr("café"), after=60) == []
            assert await show(None, after=0) == []
            assert await show(qr("café"), after=0.5) == []
            assert await show(side_by_side(qr("café"), qr("b")), after=0) == ["b"]
            assert await show(None, after=0) == []
            assert await show(qr("café"), after=3) == ["café"]
            bus.set_fence(True)
            assert await show(qr("c"), after=1) == [Fenced("scan")]
            clock.now += 1
            bus.set_fence(False)
            assert await show(qr("c"), after=1) == []
        assert not rig.is_open


@on_loop
async def test_it_comes_back_from_absence_and_a_stall_without_firing_twice():
    clock = Clock()
    bus = Bus(clock=clock)
    with CameraRig(qr("a")) as rig:
        rig.plugged = False
        async with supervised(bus, quick_camera()) as supervisor:
            assert "No camera was found" in await reaches(supervisor, State.MISSING)
            rig.plugged = True
            await reaches(supervisor, State.WORKING)
            rig.stalled = True
            assert "no pictures" in await reaches(supervisor, State.HUNG)
            clock.now += 60
            rig.stalled = False
            await reaches(supervisor, State.WORKING)
            assert await values(bus) == ["a"]
            supervisor.want(frozenset({"nfc"}))
            await reaches(supervisor, State.IDLE)
            assert not rig.is_open


@on_loop
async def test_a_viewer_gets_one_frame_for_each_asking():
    camera, frames = quick_camera(), []
    with CameraRig(noise=0) as rig:
        async with supervised(Bus(), camera):
            camera.show_next(frames.append)
            await next_frames(rig)
            await next_frames(rig)
    assert [(frame.size, frame.getextrema()) for frame in frames] == [((480, 240), (WALL, WALL))]


@pytest.mark.parametrize("crashes", [1, 3])
@on_loop
async def test_a_crashing_decoder_is_restarted_and_reported_if_it_persists(
    monkeypatch, caplog, crashes
):
    spawn, children = requests.start_child, []

    async def spawn_doomed(*program, **options):
        children.append(await spawn(*program, **options))
        if len(children) <= crashes:
            children[-1].kill()
        return children[-1]

    monkeypatch.setattr(requests, "start_child", spawn_doomed)
    bus = Bus()
    with CameraRig(qr("a")):
        async with supervised(bus, quick_camera()):
            assert (await bus.receive()).event.value == "a"
    assert ("keeps failing" in caplog.text) == (crashes == 3)
