import asyncio
import contextlib
import time

import gpxpy

from kiosk.field.recording.entries import Located, Resumed
from kiosk.field.recording.file import read_recording
from kiosk.field.replay.run import replay
from kiosk.package.story import load_story
from kiosk.site.pin import Pin
from kiosk.storage.store import Store
from tests.rigs.devices.gps import MILL, Receiver, north_of
from tests.rigs.screen.staff import StaffKiosk

WALKS = "kiosk.ui.staff.walks:WalksPage"
WEIR = north_of(MILL, 80)
STORY = f"""
{{define card mill trigger=location, match="^mill$" begin}}The wheel turns.{{end card}}
{{define card weir trigger=location, match="^weir$" begin}}The weir roars.{{end card}}
{{define card gate trigger=scan, match="^GATE$" begin}}The gate creaks.{{end card}}
{{define card heron begin}}A heron.{{end card}}
{{define card otter begin}}An otter.{{end card}}
{{zone mill, circle(@{MILL}, 20)}}
{{zone weir, circle(@{WEIR}, 20)}}
The lane.
[#lane]
+ [Look about] {{play ["heron", "otter"][random(0, 1)]}} -> lane
"""


def stand(receiver, place):
    for _ in range(3):
        asyncio.run(receiver.report(place))


def walk_to(kiosk, receiver, place, words):
    """The receiver reports until the kiosk has opened it, and has believed it."""
    kiosk.wait(
        lambda report: any(words in t["text"] for t in report["things"]) or stand(receiver, place),
        words,
    )


def test_a_walk_outlives_a_power_cut_and_replays_to_the_same_cards(tmp_path):
    (story := tmp_path / "lane.rea").write_text(STORY)
    (stick := tmp_path / "sticks" / "stick").mkdir(parents=True)
    with contextlib.closing(Store(tmp_path / "data" / "wayside.db")) as store:
        Pin(store, time.monotonic).set("2580")
    receiver = Receiver(tmp_path)
    receiver.plug()
    settings = (
        f'[visit]\nidle_after = 60\n[screen]\nsleep_after = 60\n[gps]\nserial = "{receiver.path}"'
    )
    environment = {"WAYSIDE_STICKS": str(stick.parent)}
    with StaffKiosk(
        tmp_path, story, page=None, size=(800, 480), settings=settings, environment=environment
    ) as kiosk:
        kiosk.callback(receiver.unplug)
        kiosk.staff(WALKS)
        kiosk.tap("Record a walk")
        kiosk.tap("Start", within="Message")
        kiosk.tap("Look about")
        walk_to(kiosk, receiver, MILL, "The wheel turns.")
        kiosk.tap("Note", kind="PushButton")
        kiosk.tap("Tap to add words", anywhere=True)
        kiosk.see(kind="KeyboardSheet")
        keys = {key.text.lower(): key.point() for key in kiosk.things(within="KeyboardSheet")}
        for key in (*"mud", "done"):
            kiosk.tap_at(*keys[key])
        kiosk.tap("Back to the story")
        kiosk.skip(600)
        kiosk.see("Recording a walk")
        assert not kiosk.things(kind="StillThere") + kiosk.things(kind="Dark")
        kiosk.publish("scan", "GATE")
        kiosk.see("The gate creaks.")
        [under_way] = (tmp_path / "data" / "walks").iterdir()
        kiosk.wait(lambda _: "gate" in read_recording(under_way).cards, "the scan on disk")

        kiosk.process.kill()
        kiosk.process.wait()
        kiosk.start()
        kiosk.see("Restarted. It stops in")
        assert not kiosk.things("Places", within="RecordingStrip")
        kiosk.tap("Carry on")
        kiosk.see("Enter the PIN")
        kiosk.enter_pin("2580")
        kiosk.tap("Places", within="RecordingStrip")
        kiosk.see("Recording a walk")
        kiosk.see("Leave", within="StaffFrame")
        assert not kiosk.things("Back", within="StaffFrame")
        kiosk.leave()
        kiosk.tap("Back to the story")
        kiosk.tap("Look about")
        walk_to(kiosk, receiver, WEIR, "The weir roars.")
        kiosk.tap("Stop")
        kiosk.tap("Stop recording")
        kiosk.tap("Done")
        kiosk.see(kind="Attract")
        assert not kiosk.things("Recording a walk")

        kiosk.staff(WALKS)
        kiosk.tap("Walk 1")
        for way in ("Save the recording", "Save as GPX", "Save the report"):
            kiosk.tap(way)
            kiosk.tap("OK")
        assert not kiosk.faults()
        kiosk.tap("Delete the walk")
        kiosk.tap("Delete", within="Message")
        kiosk.see("Record a walk")
        assert not list(under_way.parent.iterdir())

    recording = read_recording(next(stick.glob("*.walk")))
    first, *_, last, _ = recording.cards
    assert recording.cards == [first, "mill", "gate", last, "weir"]
    assert {first, last} <= {"heron", "otter"}
    assert [played.card for played in replay(load_story(story), recording).cards] == recording.cards
    assert sum(isinstance(each, Resumed) for each in recording.entries) == 3
    fixes = [each.fix for each in recording.entries if isinstance(each, Located)]
    assert all(fix.acc for fix in fixes[1:])
    gpx = gpxpy.parse(next(stick.glob("*.gpx")).read_text())
    assert (gpx.get_track_points_no(), gpx.waypoints[0].name) == (len(fixes), "Note 1: mud")
    assert "Note 1: mud" in next(stick.glob("*.html")).read_text()
    with contextlib.closing(Store(tmp_path / "data" / "wayside.db")) as store:
        assert not store.rows("SELECT * FROM journal") + store.rows("SELECT * FROM visits")
