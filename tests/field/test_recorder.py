import asyncio
import re
import shutil
from dataclasses import fields
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from hardware.bus import Bus
from hardware.events import Fenced
from hardware.gps import Fix
from kiosk.engine import commands
from kiosk.engine.commands import Advance, Choose, Locate
from kiosk.engine.protocol import Save
from kiosk.field.recording import recorder as recorder_module
from kiosk.field.recording.entries import Dropped, Fired, Given, Located, Restarted
from kiosk.field.recording.file import entry_from, entry_line, is_recording, read_recording
from kiosk.field.recording.recorder import Recorder
from kiosk.field.replay.run import replay
from kiosk.field.tracks import TrackError
from kiosk.package.story import load_story
from kiosk.site.settings import parse_settings
from kiosk.visit.devices import Devices
from kiosk.visit.visit import Visit
from kiosk.worlds.actions import Play
from tests.rigs.devices.gps import MILL, north_of
from tests.rigs.visits import handle

FORMAT_1 = Path(__file__).with_name("format-1")
MINUTE, HOUR = 60, 3600


class Handheld:
    def __init__(self, folder):
        self.folder, self.now, self.stops = folder, 0, []
        self.switch_on()
        asyncio.run(self.recorder.start(load_story(FORMAT_1 / "lane.rea")))

    def switch_on(self):
        self.devices = Devices(parse_settings(""), Bus())
        self.recorder = Recorder(self.folder, self.devices, lambda: self.now, self._wall_clock)
        self.recorder.stops.subscribe(self.stops.append)
        return asyncio.run(self.recorder.carry_on())

    def wait(self, seconds=0):
        self.now += seconds
        asyncio.run(self.recorder.flush())
        return self.recorder.walk

    def stand_at(self, metres):
        for _ in range(2):
            self.now += 1
            self.devices.fixes.publish(Fix(self.now, *north_of(MILL, metres), 5))

    @property
    def kept(self):
        return read_recording(self.recorder.folder.finished()[0].path)

    def _wall_clock(self):
        return datetime(2026, 6, 1, 9, tzinfo=UTC) + timedelta(seconds=self.now)


@pytest.fixture
def handheld(tmp_path):
    return Handheld(tmp_path)


class TestTheFile:
    def test_format_1_opens(self):
        recording = read_recording(FORMAT_1 / "lane.walk")
        assert recording.cards == ["otter", "mill", "gate", "otter", "weir"]
        assert [note.title for note in recording.notes] == ["Note 1: mud"]
        assert recording.track.remarks == ("The kiosk restarted once during the walk.",)
        times = [fix.at for fix in recording.track.fixes]
        assert times == sorted(times)
        outcome = replay(load_story(FORMAT_1 / "lane.rea"), recording)
        assert [played.card for played in outcome.cards] == recording.cards

    def test_cut_at_any_byte_it_gives_every_whole_line(self, handheld, tmp_path):
        handheld.stand_at(0)
        handheld.recorder.walk.give_words(handheld.recorder.walk.drop_note(), "Žaba")
        path = handheld.wait().path
        content, whole = path.read_bytes(), read_recording(path).entries
        for length in range(len(content)):
            path.write_bytes(content[:length])
            if length < content.index(b"\n"):
                with pytest.raises(TrackError, match=r"cut short|not a recorded walk"):
                    read_recording(path)
            else:
                lines = content[: length + 1].count(b"\n") - 1
                assert read_recording(path).entries == whole[:lines]

    def test_every_command_but_time_and_the_groups_can_be_written(self):
        samples = {"str": "é", "float": 1.5}
        unusual = {"choice": 0, "link": "on", "cards": ("a",), "kinds": frozenset("a")}
        unusual["values"] = {"tilt.x": 1.0}
        unusual |= {"action": Play(1, returned=(2, 3)), "won": True}
        for kind in {*commands.Command.__subclasses__()} - {Advance, Save, commands.GroupCommand}:
            given = {
                each.name: unusual.get(each.name, samples.get(getattr(each.type, "__name__", "")))
                for each in fields(kind)
                if each.name not in ("at", "behind_fence", "details")
            }
            entry = Given(2.0, kind(**given, at=7))
            assert entry_from(entry_line(entry)) == entry

    @pytest.mark.parametrize("moment", [b"9999-12-31T23:59:59-23:00", b"0001-01-01T00:00:00+14:00"])
    def test_a_date_at_either_end_of_the_calendar_is_damage(self, tmp_path, moment):
        def dated(key):
            whole = (FORMAT_1 / "lane.walk").read_bytes()
            (path := tmp_path / "lane.walk").write_bytes(
                re.sub(rb'(?<="%s":")[^"]+' % key, moment, whole)
            )
            return read_recording(path)

        with pytest.raises(TrackError, match="damaged"):
            dated(b"began")
        assert len(dated(b"now").entries) < len(dated(b"nothing").entries)

    def test_other_files_are_refused_by_name(self, tmp_path):
        newer = (FORMAT_1 / "lane.walk").read_bytes().replace(b'"format":1', b'"format":2', 1)
        (path := tmp_path / "newer").write_bytes(newer)
        assert (is_recording(path), is_recording(FORMAT_1 / "lane.rea")) == (True, False)
        with pytest.raises(TrackError, match="newer Wayside"):
            read_recording(path)


def test_a_fix_is_written_where_the_story_heard_it(handheld):
    walk = handheld.recorder.walk
    walk.resume(Visit(load_story(FORMAT_1 / "lane.rea"), None, Bus()))
    handheld.stand_at(0)
    for command in (Advance(1), Choose(0), Locate(*north_of(MILL, 0), 5), Locate(1, 2)):
        walk.hear_command(command)
    heard = [getattr(each, "command", Located) for each in walk.unwritten[1:]]
    assert heard == [Located, Choose(0), Located, Locate(1, 2)]


def test_the_opening_is_written_once_and_so_is_what_the_fence_drops(handheld, tmp_path):
    (story := tmp_path / "dawn.rea").write_text("{define card dawn begin}Hi.{end card}{play dawn}")
    walk = handheld.recorder.walk
    hooks = {"observers": [walk.observe], "on_command": walk.hear_command}
    visit = Visit(load_story(story), None, Bus(), **hooks)
    walk.begin_visit(visit, frozenset(), None)
    handle(visit, Fenced("scan"))
    assert read_recording(handheld.wait().path).entries[1:] == (
        Fired(0, ("dawn",)),
        Dropped(0, "scan"),
    )


class TestARestart:
    def test_it_carries_on_after_half_a_line(self, handheld):
        handheld.recorder.walk.drop_note()
        with handheld.wait(5).path.open("ab") as file:
            file.write(b'{"t":5,"is":"fi\0\0\0')
        handheld.now += HOUR
        assert handheld.switch_on()
        handheld.recorder.walk.confirm()
        assert handheld.wait(20 * MINUTE).drop_note().number == 2
        handheld.recorder.stop()
        handheld.wait()
        assert (Restarted(HOUR + 5) in handheld.kept.entries, handheld.kept.damaged) == (True, 1)
        assert not handheld.switch_on()

    def test_without_the_pin_it_stops(self, handheld):
        handheld.switch_on()
        handheld.wait(9 * MINUTE).drop_note()
        assert not handheld.wait(2 * MINUTE)
        assert "PIN" in handheld.kept.stopped.why

    def test_the_next_day_it_is_over(self, handheld):
        handheld.now += 12 * HOUR
        assert (handheld.switch_on(), handheld.wait()) == (True, None)
        assert "was off" in handheld.kept.stopped.why

    def test_one_that_cannot_be_read_is_put_away(self, handheld):
        handheld.recorder.walk.path.write_bytes(b"\0" * 99)
        assert (handheld.switch_on(), handheld.wait()) == (True, None)
        assert [kept.heading for kept in handheld.recorder.folder.finished()] == [None]


class TestItStopsByItself:
    def test_when_put_down_and_then_hears_nothing(self, handheld):
        for metres in (0, 300, 330):
            assert handheld.wait(20 * MINUTE)
            handheld.stand_at(metres)
        assert not handheld.wait(11 * MINUTE)
        handheld.stand_at(900)
        handheld.wait()
        assert ("lay still" in handheld.stops[0], len(handheld.kept.track.fixes)) == (True, 6)

    def test_after_a_day_s_work(self, handheld):
        for _ in range(24):
            handheld.wait(20 * MINUTE).drop_note()
        assert not handheld.wait(1)
        assert handheld.kept.stopped.why == "It stopped after 8 hours."

    def test_when_it_is_too_large(self, handheld, monkeypatch):
        monkeypatch.setattr(recorder_module, "LARGEST", 200)
        handheld.stand_at(0)
        assert not handheld.wait()
        assert "MB" in handheld.kept.stopped.why

    def test_before_the_disk_is_full(self, handheld, monkeypatch):
        nearly_full = shutil.disk_usage("/")._replace(free=10**7)
        monkeypatch.setattr(shutil, "disk_usage", lambda _: nearly_full)
        handheld.stand_at(0)
        assert not handheld.wait()
        assert handheld.stops == ["It stopped because the disk is full."]
        assert len(handheld.kept.track.fixes) == 2
        with pytest.raises(OSError, match="too full"):
            Handheld(handheld.folder)
