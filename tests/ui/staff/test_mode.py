"""Staff mode as a whole, on the real window."""

import json
from contextlib import closing

from kiosk.site.pin import CHOOSING_SECONDS, Pin
from kiosk.storage.store import Store
from tests.rigs.devices.nfc import Ntag, radio_field
from tests.rigs.screen.staff import StaffKiosk

STORY = """\
{define card moth name="The moth", repeatable=true begin}
  %s
  * [Let it go]
{end card}
{define card owl name="The owl", trigger=scan, match="^OWL" begin}
  An owl asks who.
{end card}

You are in the hall.

* [Go down]

- {timer duration=100 begin}
  {scan target="GATE" begin}
    The cellar is dark.
  {end scan}
{end timer}

You are out again.

* [Go home]
"""
WIDE = 800, 480
FINGER = 62
"""Twelve millimetres of a panel that is 155 wide."""


class Nothing:
    """On the reader, it counts how often it is called for."""

    calls = 0

    def answer(self, _):
        self.calls += 1


def write_story(folder, version, moth, name="hall"):
    (folder / "story").mkdir(parents=True)
    manifest = {"id": name, "title": name.title(), "version": version, "parts": ["story/hall.rea"]}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    (folder / "story" / "hall.rea").write_text(STORY % moth)
    return folder


def is_sound(kiosk):
    sizes = [size for _, size in kiosk.report("measure")["targets"]]
    return not kiosk.faults() and min(sizes) >= FINGER


def test_staff_bind_a_tag_and_it_outlives_an_update_and_a_rollback(tmp_path, monkeypatch):
    story = write_story(tmp_path / "hall", "1.0.0", "A grey moth wakes.")
    write_story(tmp_path / "sticks" / "stick" / "new-hall", "1.1.0", "A golden moth wakes.")
    environment = {"RIG_NFC": "1", "WAYSIDE_STICKS": str(tmp_path / "sticks")}

    def come_in(door):
        kiosk.gesture()
        kiosk.see("Enter the PIN")
        kiosk.enter_pin("2580")
        kiosk.tap(door)

    def tag_wakes(words):
        field.tag = nothing = Nothing()
        kiosk.wait(lambda _: nothing.calls > 3, "the reader to find nothing")
        kiosk.skip(2)
        field.tag = Ntag()
        kiosk.see(words)
        field.tag = None
        kiosk.tap("Let it go")

    def next_visitor():
        kiosk.skip(1000)
        kiosk.skip(30)
        kiosk.see("Touch to begin")

    with radio_field(monkeypatch) as field:
        settings = f"""
            story = "{story}"
            visit.idle_after = 1000
            screen.width_mm = 155
            camera.enabled = false
            nfc.device = "{field.device}"
        """
        with StaffKiosk(
            tmp_path, page=None, size=WIDE, settings=settings, environment=environment
        ) as kiosk:
            kiosk.skip(CHOOSING_SECONDS)
            kiosk.gesture()
            kiosk.see("Switch it off and on again")
            kiosk.leave()
            with closing(Store(tmp_path / "data" / "wayside.db")) as store:
                Pin(store).set("2580")

            come_in("Bind a card")
            kiosk.tap("The moth")
            kiosk.tap("Tap a tag")
            field.tag = Ntag()
            kiosk.see("Will wake")
            field.tag = None
            kiosk.tap("Bind", kind="PushButton")
            kiosk.see("Bind another")
            kiosk.leave()
            kiosk.see("Touch to begin")
            tag_wakes("A grey moth wakes.")

            come_in("Update the story")
            kiosk.tap("Install from a USB stick")
            kiosk.tap("new-hall")
            kiosk.tap("Install", kind="PushButton")
            kiosk.see("The next visitor gets Hall 1.1.0")
            kiosk.leave()
            tag_wakes("A grey moth wakes.")
            next_visitor()
            tag_wakes("A golden moth wakes.")
            next_visitor()

            come_in("Update the story")
            kiosk.tap("Go back to")
            kiosk.see("The next visitor gets Hall 1.0.0")
            kiosk.leave()
            tag_wakes("A grey moth wakes.")


def test_the_way_in_the_pause_and_the_way_out(tmp_path):
    stories = [write_story(tmp_path / name, "1.0.0", "A moth.", name) for name in ("hall", "mill")]
    settings = "screen.width_mm = 155\ncamera.enabled = false\nscanner = true"
    with StaffKiosk(tmp_path, *stories, page=None, size=WIDE, settings=settings) as kiosk:
        # A swipe with no hold, and a hold with no swipe, are not the gesture.
        kiosk.drag((20, 20), (780, 20))
        kiosk.press(20, 20)
        kiosk.skip(2)
        kiosk.release(20, 20)
        kiosk.publish("scan", "STRAY")
        assert kiosk.things(kind="Shelf")

        # A first PIN, from a desk's keyboard. Left idle, the mode closes.
        kiosk.xdotool("key", "F2")
        kiosk.see("first 5 minutes")
        assert is_sound(kiosk)
        for digits, answer in (("1234", "too easy"), ("2580", "again"), ("2580", "Story in hand")):
            kiosk.type(digits)
            kiosk.see(answer)
        assert is_sound(kiosk)
        kiosk.tap("Change the PIN")
        for digits in ("9713", "9731", "9713", "9713"):
            kiosk.see(kind="PinField")
            kiosk.type(digits)
        kiosk.see("The PIN is changed")
        kiosk.tap("OK")
        kiosk.tap("Story in hand")
        kiosk.tap("Mill")
        kiosk.see("Staff · Mill")
        kiosk.tap("Why did nothing happen?")
        kiosk.see("STRAY")
        kiosk.skip(200)
        kiosk.see(kind="Shelf")

        # Mid-story, nothing gets through, and the story's clock stands still.
        kiosk.tap("Hall")
        kiosk.tap("Go down")
        kiosk.see("The cellar is dark.")
        kiosk.gesture()
        kiosk.see("Enter the PIN")
        kiosk.publish("scan", "GATE")
        for answer in ("not the PIN", "not the PIN", "Too many wrong tries"):
            kiosk.enter_pin("7")
            kiosk.see(answer)
        kiosk.skip(200)
        kiosk.see("The cellar is dark.")
        assert not kiosk.things("You are out again.")

        # What is bound meanwhile holds in the same visit.
        kiosk.staff("kiosk.ui.staff.bindings.card:BindPage")
        kiosk.tap("The moth")
        kiosk.tap("Show a code")
        kiosk.publish("scan", "WING")
        kiosk.tap("Bind", kind="PushButton")
        kiosk.see("Bind another")
        kiosk.publish("scan", "GATE")
        kiosk.resize(480, 470)
        kiosk.see("Bind another")
        assert not kiosk.faults()
        kiosk.leave()
        kiosk.see("The cellar is dark.")
        kiosk.publish("scan", "GATE")
        kiosk.see("You are out again.")
        kiosk.publish("scan", "WING")
        kiosk.see("A moth.")

        # A job that hangs outlasts the idle time, but not for ever, however often it is touched.
        kiosk.report("staff tests.rigs.screen.stuck_page:StuckPage")
        kiosk.see("Reading the stick")
        kiosk.skip(200)
        kiosk.tap("Reading the stick", anywhere=True)
        kiosk.skip(500)
        kiosk.see("A moth.")
