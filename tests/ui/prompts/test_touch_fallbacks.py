"""Stories of the world in the real window: by touch alone, with a camera, and along a trail."""

import math

import pytest
from PIL import Image

from tests.rigs.devices.camera import qr
from tests.rigs.screen.window import Kiosk

SMALL = (800, 480)

HUNT = """\
{set story.shaken = false}
{on shake, intensity=3 begin}
  {set story.shaken = true}
{end on}
{define card whistle trigger=button, match=red begin}The whistle blows.{end card}

{triggers off}
{scan target="GATE-401" begin}
  Find the gate.
{end scan}
{nfc target="B2" begin}
  Find the post.
{end nfc}
{listen target="hi" begin}
  Greet the guard.
{end listen}
{triggers on}
{wait story.shaken begin}
  The box is stuck.
{end wait}
{waypoint mill, circle(@(48.14, 17.10), 30), hint="Follow the stream." begin}
  The wheel turns.
{end waypoint}
"""

GATE = '{scan target="GATE" begin}\n  Find the gate.\n{end scan}\nIt opens.\n'

WALK = """\
{map town image="assets/m.png", bounds="@(48.152, 17.100), @(48.140, 17.120)" begin}
  {pin mill at="@(48.145, 17.11)", label="The mill"}
{end map}
{waypoint mill, circle(@(48.145, 17.11), 30), hint="Follow the stream." begin}
  The wheel turns.
{end waypoint}
"""


def write(tmp_path, text):
    (tmp_path / "story" / "assets").mkdir(parents=True)
    (tmp_path / "story" / "story.rea").write_text(text)
    return tmp_path / "story"


def type_by_touch(kiosk, button, text):
    kiosk.tap(button, within="PageLayout")
    for key in [*text, "Done"]:
        kiosk.tap(key, within="KeyboardSheet", kind="PushButton")


def test_a_story_of_every_sensor_is_finished_with_none(tmp_path):
    settings = "visit.i_am_here = true\ncamera.enabled = false"
    with Kiosk(tmp_path, write(tmp_path, HUNT), size=SMALL, settings=settings) as kiosk:
        kiosk.see("Type the code on the label")
        with kiosk.answered_with("Now is not the moment"):
            type_by_touch(kiosk, "Type a code", "x")
        type_by_touch(kiosk, "Type a code", "401")
        kiosk.see("Type the code on the tag")
        kiosk.tap("Type a code")
        kiosk.see(kind="KeyboardSheet")
        kiosk.type("b2")
        type_by_touch(kiosk, "Type the words", "hi")
        kiosk.tap("Press “red”", within="PageLayout")
        kiosk.see("The whistle blows.")
        kiosk.tap("Back to the story")
        kiosk.tap("Shake", within="PageLayout")
        kiosk.see("Your position is not known")
        kiosk.tap("I am here")
        kiosk.see("The wheel turns.")
        kiosk.see("The End")


def test_the_viewfinder_mirrors_what_the_camera_sees_until_the_code_is_read(tmp_path):
    scene = Image.new("L", (640, 480), 0)
    scene.paste(255, (0, 0, 320, 240))

    def bright_corners(_):
        picture, shot = kiosk.see(kind="CameraPicture"), kiosk.screenshot().convert("L")
        corners = [(across, down) for across in (0.1, 0.9) for down in (0.1, 0.9)]
        return [corner for corner in corners if shot.getpixel(picture.point(*corner)) > 240]

    settings = 'screen.camera_at = "above"'
    with Kiosk(tmp_path, write(tmp_path, GATE), size=SMALL, settings=settings) as kiosk:
        kiosk.see("Above the screen")
        kiosk.show_camera(scene)
        assert kiosk.wait(bright_corners, "the camera's picture") == [(0.9, 0.1)]
        kiosk.show_camera(qr("GATE"))
        kiosk.see("It opens.")
        assert not kiosk.things(kind="Viewfinder")


def test_the_map_and_the_way_follow_the_reader(tmp_path):
    story = write(tmp_path, WALK)
    Image.new("RGB", (440, 400), (0, 200, 0)).save(story / "assets" / "m.png")
    with Kiosk(tmp_path, story, "--simulate") as kiosk:
        kiosk.see("Finding you")
        assert not kiosk.things("I am here")
        assert not kiosk.things(kind="Here")
        kiosk.tap("SIMULATOR", anywhere=True)
        kiosk.tap("location")
        kiosk.type("48.149, 17.105")
        kiosk.see("550 m south-east")
        kiosk.tap("SIMULATOR", anywhere=True)
        ground = kiosk.see(kind="Marks")
        kiosk.see("Next: The mill")
        assert not kiosk.things(spoken="Bag")
        for kind, place in ("Here", (0.25, 0.25)), ("Flag", (0.5, 7 / 12)):
            (mark,) = kiosk.things(kind=kind)
            assert math.dist(mark.point(), ground.point(*place)) < 3
        assert kiosk.screenshot().getpixel(ground.point(0.9, 0.1)) == (0, 200, 0)

        kiosk.select("plus")
        assert kiosk.see(kind="Marks").size[0] == pytest.approx(ground.size[0] * 1.6, abs=2)
        (x, y), before = kiosk.see(kind="Map").point(), kiosk.see(kind="Flag").point()
        kiosk.drag((x, y), (x - 60, y - 40))
        assert math.dist(kiosk.see(kind="Flag").point(), (before[0] - 60, before[1] - 40)) < 3
        kiosk.fingers("down", 0, x - 150, y, "down", 1, x + 150, y)
        kiosk.move(x, y, finger=1)
        kiosk.fingers("up", 0, x - 150, y, "up", 1, x, y)
        assert kiosk.see(kind="Marks").size == ground.size
