"""From one visitor to the next, on the real window."""

import json
import signal

from tests.rigs.screen.window import PATIENCE, Kiosk
from tests.rigs.sound import Speaker, tone

SMALL = (800, 480)
TIMED = """\
{define card moth name="The moth", trigger=scan, match="^MOTH" begin}
  A moth spells {event.value}
{end card}
{timer duration=500 begin}
  The candle is lit.
  * [Wait]
{end timer}
The candle is out.
* [Leave]
"""


def install(folder, name, text, **manifest):
    (folder / name).mkdir(parents=True)
    (folder / name / "story.rea").write_text(text)
    (folder / name / "manifest.json").write_text(json.dumps({"rea": "1.0", **manifest}))


def test_an_abandoned_visit_is_warned_and_then_cleared_for_the_next(tmp_path):
    (story := tmp_path / "candle.rea").write_text(TIMED)
    settings = '[visit]\nidle_after = 100\nlanguages = ["en", "de"]'
    options = {"size": SMALL, "settings": settings, "begin": False}
    with Kiosk(tmp_path, story, **options) as kiosk:
        usual = kiosk.see("Touch to begin", kind="Text").size
        kiosk.skip(1000)
        assert not kiosk.things(kind="StillThere"), "there is nothing to clear yet"
        kiosk.type("MOTH ONE")
        kiosk.see("A moth spells MOTH ONE")
        kiosk.tap("Back to the story")
        kiosk.see("The candle is lit.")

        kiosk.skip(100)
        kiosk.see("Are you still there?")
        kiosk.tap_at(*kiosk.see("Wait", tappable=True).point(0.95))
        assert not kiosk.things(kind="StillThere")
        kiosk.see("The candle is lit.")

        kiosk.menu("Access")
        kiosk.tap("", spoken="Quieter")
        assert kiosk.texts(kind="Level") == ["3/5"]
        kiosk.tap("150%")
        kiosk.tap("", spoken="Close")
        kiosk.menu("English")
        kiosk.tap("Deutsch")
        kiosk.see("The candle is lit.")
        assert not kiosk.things(spoken="Menu")

        kiosk.skip(100)
        kiosk.see(kind="StillThere")
        kiosk.skip(20)
        assert kiosk.things(kind="StillThere")
        kiosk.skip(10)
        assert kiosk.see("Touch to begin", kind="Text").size == usual
        kiosk.tap("Access")
        assert kiosk.texts(kind="Level") == ["4/5"]
        kept = b"".join(file.read_bytes() for file in tmp_path.glob("data/wayside.db*"))
        assert b"MOTH ONE" not in kept
        assert b"text_scale" not in kept


def test_no_reset_comes_during_a_recording(tmp_path):
    install(tmp_path, "talk", '{audio src="talk.wav"}\n{caption "A talk"}\n\n* [On]', id="talk")
    (tmp_path / "talk/talk.wav").write_bytes(tone(300, 200, rate=8000))
    (sockets := tmp_path / "p").mkdir()
    speaker = Speaker(sockets)
    options = {"settings": "visit.idle_after = 100", "environment": speaker.environment}
    with Kiosk(tmp_path, tmp_path / "talk", size=SMALL, begin=False, **options) as kiosk:
        speaker.plug()
        kiosk.callback(speaker.unplug)
        kiosk.tap("Talk", anywhere=True)
        kiosk.see("A talk", within="NowPlaying")
        kiosk.skip(1000)
        assert not kiosk.things(kind="StillThere")
        kiosk.tap("Stop", within="NowPlaying")
        kiosk.skip(100)
        kiosk.see(kind="StillThere")


def test_two_keys_choose_a_translation_which_a_handheld_resumes_and_finishes(tmp_path):
    shelf = tmp_path / "stories"
    install(shelf, "bridge", "A bridge.", id="bridge", title="The Bridge")
    text = '{{define card key name="Key" begin}}\n{{end card}}\n{}\n* [{}]\n- {}\n* [Fin]'
    install(shelf, "mill", text.format("A mill.", "In", "Flour."), id="mill", title="The Mill")
    german = text.format("Eine Mühle.", "Hinein", "Mehl.")
    install(shelf, "mill-de", german, id="mill", title="Die Mühle", language="de")
    settings = "[gpio]\nnext = 5\n[visit]\nhandheld = true\nidle_after = 1"
    settings += '\nlanguages = ["en", "de", "es"]'
    options = {"settings": settings, "environment": {"RIG_GPIO": str(tmp_path)}}
    with Kiosk(tmp_path, shelf, size=SMALL, **options) as kiosk:
        assert kiosk.texts(kind="StoryCover") == ["The Bridge", "The Mill"]
        # The button does nothing until its adapter has started.
        kiosk.wait(lambda _: kiosk.report("pin 5") and kiosk.things(kind="Ring"), "the ring")
        kiosk.select("English")
        kiosk.select("Español")
        kiosk.select("The Mill")
        kiosk.see("A mill.")
        kiosk.select("Menú")
        kiosk.select("Español")
        kiosk.select("Deutsch")
        kiosk.see(kind="Dialog")
        kiosk.key("next", "select")
        kiosk.see("Eine Mühle.")
        kiosk.select("Hinein")
        kiosk.see("Mehl.")
        kiosk.skip(10_000)
        assert not kiosk.things(kind="StillThere")

        kiosk.process.send_signal(signal.SIGKILL)
        kiosk.process.wait(PATIENCE)
        kiosk.start()
        kiosk.see("Mehl.")
        assert not kiosk.things(spoken="Menu"), "the interface is still in German"
        kiosk.select("Fin")
        kiosk.see(kind="CollectionProgress")
        kiosk.key("next", "next", "next", "select")
        kiosk.see("Choose a story")
        assert kiosk.texts(kind="StoryCover") == ["The Bridge", "The Mill"]


def test_a_keyboard_plays_a_story_beside_a_scanner(tmp_path):
    (story := tmp_path / "gate.rea").write_text(
        '{define card moth trigger=scan, match="^MOTH" begin}\n  A moth.\n{end card}\n'
        "A gate.\n* [Left]\n* [Right]\n  Who goes there?\n"
        "- {input name=story.who}\nHello, {story.who}."
    )
    with Kiosk(tmp_path, story, size=SMALL, begin=False) as kiosk:

        def press(key, then, **wanted):
            kiosk.xdotool("key", key)
            kiosk.see(then, **wanted)

        press("space", "A gate.")
        press("Down", "Left", kind="Ring")
        press("Down", "Right", kind="Ring")
        press("Up", "Left", kind="Ring")
        press("Right", "Right", kind="Ring")
        press("Return", "Who goes there?")
        press("space", "", kind="KeyboardSheet")
        kiosk.type("Ada King")
        kiosk.see("Hello, Ada King.")
        assert kiosk.ring() == "The End"
        press("Return", "Begin again")
        kiosk.select("Begin again")
        kiosk.see("A gate.")
        kiosk.type("MOTH 1")
        kiosk.see("A moth.")


def test_the_shelf_s_intro_begins_its_story_in_its_translation(tmp_path):
    for name in ("Mill", "Wood"):
        install(tmp_path / "stories", name, "Words.\n", title=name, language="en", intro="Hi.")
        (folder := tmp_path / "stories" / name / "translations").mkdir()
        (folder / "cy.po").write_text('msgid "Words."\nmsgstr "Geiriau."\n')
    with Kiosk(tmp_path, tmp_path / "stories", size=SMALL, preferences={"language": "cy"}) as kiosk:
        kiosk.tap("Hi.", anywhere=True)
        kiosk.see("Geiriau.")
