import errno
import os

import pytest

from kiosk.storage import usb


@pytest.fixture
def stick(tmp_path, monkeypatch):
    monkeypatch.setenv(usb.STICKS_VARIABLE, str(tmp_path))
    (tmp_path / "STICK").mkdir()
    return tmp_path / "STICK"


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """Two read-only sticks. A stand-in for systemctl marks one that can be written to."""
    for name in ("media/wayside/sda1", "media/wayside/sdb1"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "systemctl").write_text(
        f"""#!/bin/sh
        cd "{tmp_path}"
        stick=${{3#wayside-stick-writable@}}; stick=${{stick%.service}}
        echo "$2 $stick" >>calls
        case $2 in
        start) [ ! -e busy ] && {{ [ -e "$stick.locked" ] || touch "$stick.writable"; }} ;;
        stop) [ -e stuck ] || rm -f "$stick.writable" ;;
        esac
        """
    )
    (tmp_path / "systemctl").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(usb, "_MOUNTED_IN", (tmp_path / "media",))
    monkeypatch.setattr(usb, "_READ_ONLY_IN", tmp_path / "media/wayside")
    monkeypatch.setattr(os.path, "ismount", os.path.exists)
    monkeypatch.setattr(os, "access", lambda path, _: (tmp_path / f"{path.name}.writable").exists())
    return tmp_path


def calls(installed):
    return (installed / "calls").read_text().splitlines()


def test_a_kiosks_stick_is_writable_only_while_saving_and_again_for_the_next_file(installed):
    for name in ("a.csv", "a-2.csv"):
        assert usb.save("a.csv", b"1") == installed / "media/wayside/sda1" / name
    assert calls(installed) == ["start sda1", "stop sda1"] * 2


def test_a_locked_stick_is_passed_over_and_then_told(installed):
    (installed / "sda1.locked").touch()
    assert usb.save("a.csv", b"1").parent.name == "sdb1"
    (installed / "sdb1.locked").touch()
    with pytest.raises(usb.StickError, match="Unlock it"):
        usb.save("a.csv", b"1")


def test_a_failed_save_leaves_the_stick_read_only(installed):
    with pytest.raises(usb.StickError, match="is full"), usb.saving("a.csv"):
        raise OSError(errno.ENOSPC, "No space left on device")
    assert calls(installed) == ["start sda1", "stop sda1"]


@pytest.mark.parametrize(("fault", "words"), [("busy", "not ready"), ("stuck", "did not finish")])
def test_staff_are_not_told_to_pull_out_a_stick_that_the_system_failed_on(installed, fault, words):
    (installed / fault).touch()
    with pytest.raises(usb.StickError, match=words):
        usb.save("a.csv", b"1")


def test_a_desktops_stick_needs_no_unit(installed, monkeypatch):
    monkeypatch.setattr(usb, "_READ_ONLY_IN", installed / "elsewhere")
    (installed / "wayside.writable").touch()
    assert usb.save("a.csv", b"1").read_bytes() == b"1"
    assert not (installed / "calls").exists()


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
