"""The real model in its child process, behind the camera rig and `wayside recognise`."""

import io
import json
from dataclasses import dataclass

import pytest
from PIL import Image, ImageFilter
from typer.testing import CliRunner

from hardware.bus import Bus
from hardware.camera import CameraAdapter
from hardware.events import Fenced
from hardware.models import MODELS_VARIABLE
from hardware.vision import adapter
from hardware.vision.model import model_file
from hardware.vision.process import RecogniserProcess
from hardware.vision.scene import has_changed, is_sharp
from kiosk.cli import app
from kiosk.site.settings.load import parse_settings
from kiosk.visit.devices import Devices
from tests.rigs.devices.camera import CameraRig, qr
from tests.rigs.devices.plugins import declare_adapter
from tests.rigs.devices.supervised import Clock, on_loop, supervised, until, values
from tests.rigs.devices.vision import EXAMPLE, card, held_up, with_model

OWN_ADAPTER = """
class Adapter:
    name, kinds = "vision", frozenset({"vision"})
    def __init__(self, options): pass
    async def run(self, link): pass
"""


@pytest.fixture
def model(monkeypatch):
    monkeypatch.setenv(MODELS_VARIABLE, with_model()[MODELS_VARIABLE])


def jpeg(picture):
    picture.convert("RGB").save(content := io.BytesIO(), "JPEG")
    return content.getvalue()


@dataclass
class Pictures:
    pictures: list
    cache: object = None

    def __iter__(self):
        return iter(self.pictures)


def recognise(*arguments):
    return CliRunner().invoke(app, ["recognise", *map(str, arguments)])


@pytest.mark.usefixtures("model")
def test_the_command_names_the_examples_things_and_no_stranger(tmp_path):
    names = ["hamper", "helmet", "humbugs", "ship", "tuba", "snow-globe"]
    for name in names:
        held_up(card(name), name).save(tmp_path / f"{name}.jpg")
    (tmp_path / "notes.jpg").write_text("not a picture")
    files = [tmp_path / f"{name}.jpg" for name in ["notes", *names]]
    done = recognise(EXAMPLE / "things", *files, "--json")
    assert [json.loads(line) for line in done.stdout.splitlines()] == [
        {"file": str(file), "thing": thing}
        for file, thing in zip(files[1:], [*names[:4], None, None], strict=True)
    ]
    assert done.exit_code == 2
    assert "notes.jpg: it is not an image" in done.stderr


def test_the_command_says_what_it_lacks(tmp_path, monkeypatch):
    monkeypatch.setenv(MODELS_VARIABLE, str(tmp_path))
    assert "has no things" in recognise(tmp_path, "a.jpg").stderr
    assert "wayside models get vision" in recognise(EXAMPLE / "things", "a.jpg").stderr


@pytest.mark.usefixtures("model")
@on_loop
async def test_a_showing_fires_once_and_a_still_scene_is_not_looked_at(tmp_path, monkeypatch):
    looks, look = [], RecogniserProcess.look

    async def counted(self, picture):
        looks.append(seen := await look(self, picture))
        return seen

    monkeypatch.setattr(RecogniserProcess, "look", counted)
    monkeypatch.setattr(adapter, "REST_SECONDS", 0)
    clock = Clock()
    bus, camera = Bus(clock=clock), CameraAdapter()
    recogniser = adapter.RecogniserAdapter(camera)
    recogniser.things = Pictures([("hamper", jpeg(card("hamper"))), ("torn", b"")], tmp_path)

    async def wait(seconds=0):
        clock.now += seconds
        frames = rig.frames
        await until(lambda: rig.frames > frames + 3)

    async def show(scene, new_looks=1):
        rig.scene, before = scene, len(looks)
        await until(lambda: len(looks) >= before + new_looks)
        await wait()
        assert len(looks) == before + new_looks
        return await values(bus)

    with CameraRig() as rig:
        async with supervised(bus, camera, recogniser) as supervisor:
            await until(lambda: looks)
            assert "“torn” cannot be used" in supervisor.health["recogniser"].advice
            assert await show(held_up(card("hamper"), 1)) == ["hamper"]
            assert await show(held_up(card("hamper"), 2)) == []

            # A moment's blur is no absence, but a room that stays out of focus is.
            blurred = held_up(card("ship"), 1).filter(ImageFilter.GaussianBlur(6))
            for seconds, events in (2, []), (4, ["hamper"]):
                await show(blurred, new_looks=0)
                await wait(seconds)
                assert await show(held_up(card("hamper"), 2)) == events

            assert await show(qr("CODE")) == ["CODE"]
            recogniser._process._child.kill()
            lost_at = len(looks)
            await wait(2)
            await until(lambda: len(looks) > lost_at)
            assert await show(held_up(card("hamper"), 3)) == ["hamper"]

            await show(None)
            bus.set_fence(True)
            await wait(2)
            assert [type(each) for each in await show(held_up(card("hamper"), 1))] == [Fenced]
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.usefixtures("model")
@on_loop
async def test_teaching_finds_a_twin_a_plain_thing_and_a_learnt_wall():
    wall, room = jpeg(Image.new("RGB", (640, 480), "grey")), card("scene-gallery")
    ball = Image.radial_gradient("L").point(lambda level: 255 * (level < 150)).convert("RGB")

    def views(picture, **how):
        return [jpeg(held_up(picture, seed, **how)) for seed in (1, 2)]

    async with RecogniserProcess(model_file()) as process:
        await process.learn("hamper", jpeg(card("hamper")))
        assert await process.assess("twin", views(card("hamper")), wall) == (["hamper"], 0, 0)
        assert (await process.assess("ball", views(ball), wall)).is_plain
        small = views(card("tuba"), height=0.15, wall=room)
        assert (await process.assess("tuba", small, jpeg(room.resize((640, 480))))).is_background


def test_blur_is_not_sharp_and_exposure_is_no_change():
    grey = held_up(card("hamper"), 1).convert("L")
    assert is_sharp(grey)
    assert not is_sharp(grey.filter(ImageFilter.BoxBlur((5, 0))))
    assert not has_changed(grey, grey.point(lambda level: level + 20))
    assert has_changed(grey, held_up(card("ship"), 1).convert("L"))


def test_the_recogniser_comes_with_its_model_and_gives_way_to_a_sites_own(tmp_path, monkeypatch):
    monkeypatch.setenv(MODELS_VARIABLE, str(tmp_path))
    devices = Devices(parse_settings(""), Bus())
    assert devices.adapter_for("vision") is None
    model_file().parent.mkdir()
    model_file().touch()
    devices.look_for(Pictures([]))
    assert devices.adapter_for("vision").name == "recogniser"

    declare_adapter(tmp_path, "vision", OWN_ADAPTER)
    monkeypatch.syspath_prepend(tmp_path)
    devices.fit(parse_settings("[vision]"))
    assert [each.name for each in devices.adapters if "vision" in each.kinds] == ["vision"]
