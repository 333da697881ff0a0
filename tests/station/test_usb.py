import errno
import os

import pytest

from kiosk.station import usb


@pytest.fixture
def stick(tmp_path, monkeypatch):
    monkeypatch.setenv(usb.STICKS_VARIABLE, str(tmp_path))
    (tmp_path / "STICK").mkdir()
    return tmp_path / "STICK"


def test_only_what_is_mounted_is_a_stick(tmp_path, monkeypatch):
    for name in ("usb0", "wayside/sda1", "wayside/left-behind"):
        (tmp_path / name).mkdir(parents=True)
    monkeypatch.setattr(usb, "_MOUNTED_IN", (tmp_path,))
    monkeypatch.setattr(os.path, "ismount", lambda path: path.name in ("usb0", "sda1"))
    assert usb.sticks() == [tmp_path / "usb0", tmp_path / "wayside/sda1"]


def test_files_are_found_in_folders_but_not_among_a_computers_leavings(stick):
    for name in ("a.csv", "._a.csv", "May/b.csv", ".Trashes/c.csv", "$RECYCLE.BIN/d.csv"):
        (stick / name).parent.mkdir(exist_ok=True)
        (stick / name).touch()
    assert usb.find(lambda path: path.suffix == ".csv") == [stick / "a.csv", stick / "May/b.csv"]
    assert usb.find(lambda path: (path / "a.csv").exists()) == [stick]


def test_saving_overwrites_nothing_and_uses_a_name_that_a_stick_takes(stick):
    saved = [usb.save("Who? A/B.csv", content) for content in (b"1", b"2")]
    assert {path.name: path.read_bytes() for path in saved} == {
        "Who- A-B.csv": b"1",
        "Who- A-B-2.csv": b"2",
    }


def test_a_full_or_missing_stick_is_told_and_no_half_file_is_left(stick, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(usb.StickError, match="is full"):
        usb.save("a.csv", b"1")
    stick.rmdir()
    with pytest.raises(usb.StickError, match="no USB stick"):
        usb.save("a.csv", b"1")
