import json
from contextlib import closing

import pytest
from typer.testing import CliRunner

from kiosk.cli import app
from kiosk.health import doctor as checkup
from kiosk.storage.files import marked_running
from kiosk.storage.store import Store
from tests.rigs.devices.camera import CameraRig
from tests.rigs.devices.microphone import MODEL, Microphone


@pytest.fixture
def doctor(tmp_path, monkeypatch):
    monkeypatch.setattr(checkup, "SETTLE_SECONDS", 0)

    def run(settings, *arguments, story=None):
        if story:
            (tmp_path / "mill.rea").write_text(story)
            settings = f'story = "mill.rea"\n{settings}'
        (path := tmp_path / "site.toml").write_text(f'data = "."\n{settings}')
        result = CliRunner().invoke(app, ["doctor", "--settings", str(path), *arguments])
        return result.exit_code, result.output

    return run


def test_a_working_camera(doctor):
    with CameraRig():
        assert doctor("") == (0, "camera  working\n")


def test_a_missing_device_gets_its_advice_and_the_running_kiosk_is_named(doctor, tmp_path):
    settings = f'[camera]\nenabled = false\n[gps]\nserial = "{tmp_path}/ttyGONE"'
    status, output = doctor(settings)
    assert status == 1
    assert output.startswith("gps  missing  ")
    assert "ttyGONE" in output
    assert "kiosk is running" not in output
    with marked_running(tmp_path):
        assert "kiosk is running" in doctor(settings)[1]
        report = json.loads(doctor(settings, "--json")[1])
    (gps,) = report.pop("devices")
    assert (gps["name"], gps["state"], gps["advice"] in output) == ("gps", "missing", True)
    assert report == {"ok": False, "unsupplied": [], "kiosk_running": True}


def test_what_a_story_uses_is_a_remark_and_what_it_requires_is_a_failure(doctor):
    story = "{define card tag trigger=nfc begin}A tag.{end card}\nHello."
    status, output = doctor("[camera]\nenabled = false", story=story)
    assert status == 0
    assert "The story uses nfc, and no device supplies it. The settings need [nfc]." in output
    status, output = doctor("[camera]\nenabled = false", story=f"{{require gps}}\n{story}")
    assert status == 1
    assert "requires location" in output


def test_a_barcode_scanner_counts_once_the_settings_tell_of_it(doctor):
    settings, story = "[camera]\nenabled = false", "{require camera}\nHello."
    assert doctor(settings, story=story)[0] == 1
    assert doctor(f"scanner = true\n{settings}", story=story)[0] == 0


def test_words_that_the_speech_model_lacks_are_named(doctor, tmp_path, monkeypatch, request):
    microphone = Microphone(tmp_path)
    request.addfinalizer(microphone.unplug)
    microphone.plug()
    for name, value in microphone.environment.items():
        monkeypatch.setenv(name, value)
    settings = f'[camera]\nenabled = false\n[microphone]\nmodel = "{MODEL}"\ndevice = "pulse"'
    story = "{define card door trigger=listen, match=xyzzy begin}It opens.{end card}\nHello."
    status, output = doctor(settings, story=story)
    assert (status, output.split()[:2]) == (0, ["microphone", "working"])
    assert "xyzzy" in output


def test_bad_settings_are_one_line(doctor):
    status, output = doctor("[camra]")
    assert (status, len(output.splitlines())) == (2, 1)


def test_what_staff_changed_is_used_and_listed(doctor, tmp_path):
    with closing(Store(tmp_path / "wayside.db")) as store:
        changes = {"camera.enabled": False, "visit.handheld": 7}
        store.set_setting("settings", {"format": 1, "changes": changes})
    status, output = doctor("")
    assert status == 0
    assert output.splitlines()[1:] == [
        "Changed on the screen, over the settings file:",
        "  camera.enabled = false",
        "  visit.handheld = 7  (not in use: visit.handheld cannot be 7. Allowed: true or false.)",
    ]
    listed = json.loads(doctor("", "--json")[1])["changes"]
    assert listed[0] == {"key": "camera.enabled", "value": False, "set_aside": None}
