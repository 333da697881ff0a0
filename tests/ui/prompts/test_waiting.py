"""The screen while the story waits for the world."""

import asyncio

import pytest

from tests.rigs.devices.microphone import MODEL, Microphone
from tests.rigs.screen.window import Kiosk

SMALL = (800, 480)

TRAIL = """\
{scan target="GATE" begin}
  Find the gate.
{end scan}
{vibrate 200}
{nfc target="POST" begin}
  Find the post.
{end nfc}
{waypoint mill, circle(@(48.14, 17.10), 30), hint="Follow the stream." begin}
  The wheel turns.
{end waypoint}

* [Go in]

- {timer duration=3000 begin}
  The fuse burns.
  * [Cut it]
    It is out.
{end timer}

It is quiet.
"""

SPEECH = """\
{define card door name="Door", trigger=listen, match="안녕하세요" begin}
  The door opens.
{end card}
Greet the door.

* [Leave]

- {triggers off}
It is shut.

* [Return]
"""


def write(tmp_path, text):
    (path := tmp_path / "story.rea").write_text(text)
    return path


def test_a_trail_says_what_it_awaits_and_moves_with_no_touch(tmp_path):
    story, settings = write(tmp_path, TRAIL), "screen.sleep_after = 600"
    with Kiosk(tmp_path, story, "--simulate", size=SMALL, settings=settings) as kiosk:
        kiosk.see("Show a code")
        kiosk.tap("SIMULATOR", anywhere=True)
        kiosk.type("GATE")
        kiosk.see("Tap a tag")
        assert kiosk.report()["pulses"] == 1
        kiosk.tap("nfc")
        kiosk.type("POST")
        kiosk.see("Walk on")
        kiosk.tap("location")
        with kiosk.answered_with("That did nothing… yet"):
            kiosk.type("91, 17.10")
        kiosk.type("48.14, 17.10")
        kiosk.see("The wheel turns.")
        kiosk.tap("next")
        assert kiosk.ring() == "Go in"
        kiosk.tap("select")
        kiosk.see("Cut it")

        kiosk.tap("Menu")
        kiosk.skip(1200)
        kiosk.see("29:", within="TimeLeft")
        kiosk.see(kind="Menu")
        assert not kiosk.things(kind="Dark")
        kiosk.skip(1800)
        kiosk.see("It is quiet.")
        assert not kiosk.things(kind="TimeLeft")
        assert kiosk.report()["pulses"] == 1


def test_the_simulator_repeats_a_position_and_finds_new_labels(tmp_path):
    story = write(
        tmp_path,
        "{waypoint a, circle(@(1, 2), 30) begin}\n  Here.\n{end waypoint}\n\n* [On]\n\n"
        "- {waypoint b, circle(@(1, 2), 30) begin}\n  Still here.\n{end waypoint}\n",
    )
    (labels := tmp_path / "trail" / "labels").mkdir(parents=True)
    story.rename(labels.parent / story.name)
    with Kiosk(tmp_path, labels.parent, "--simulate", size=SMALL) as kiosk:
        (labels / "stile.png").touch()
        kiosk.tap("SIMULATOR", anywhere=True)
        kiosk.see("stile")
        kiosk.tap("location")
        kiosk.type("1, 2")
        kiosk.see("On", kind="Option")
        kiosk.skip(100)
        kiosk.tap("On")
        kiosk.see("Still here.")


@pytest.fixture
def microphone(tmp_path_factory):
    microphone = Microphone(tmp_path_factory.mktemp("pulse"))
    microphone.plug()
    yield microphone
    microphone.unplug()


def with_microphone(tmp_path, microphone, *, push_to_talk, size=SMALL):
    settings = f"""
        screen.sleep_after = 600
        [microphone]
        model = "{MODEL}"
        device = "pulse"
        push_to_talk = {str(push_to_talk).lower()}
        longest_seconds = 60
    """
    story, environment = write(tmp_path, SPEECH), microphone.environment
    return Kiosk(tmp_path, story, size=size, settings=settings, environment=environment)


def test_speak_opens_the_microphone_under_a_sign(tmp_path, microphone):
    with with_microphone(tmp_path, microphone, push_to_talk=True) as kiosk:
        assert not kiosk.things(kind="Listening")
        # The button does nothing until the model has loaded.
        kiosk.wait(lambda _: kiosk.tap("Speak") or kiosk.things(kind="Listening"), "the sign")
        kiosk.key("talk")
        kiosk.wait(lambda _: not kiosk.things(kind="Listening"), "the sign to go")
        kiosk.key("talk")
        kiosk.see(kind="Listening")
        asyncio.run(microphone.say("안녕하세요"))
        kiosk.see("The door opens.")
        kiosk.tap("Back to the story")
        kiosk.tap("Leave")
        kiosk.see("It is shut.")
        assert not kiosk.things("Speak")


def test_an_open_microphone_shows_over_sheets_and_the_dark(tmp_path, microphone):
    with with_microphone(tmp_path, microphone, push_to_talk=False) as kiosk:
        sign = kiosk.see(kind="Listening")
        lit = kiosk.screenshot().getpixel(sign.point(down=0.1))
        assert lit[0] > 2 * lit[1]
        assert not kiosk.things("Speak")
        kiosk.tap("Menu")
        kiosk.skip(600)
        kiosk.see(kind="Dark")
        assert kiosk.screenshot().getpixel(sign.point(down=0.1)) == lit
