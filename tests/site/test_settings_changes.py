import json
from contextlib import closing
from enum import Enum
from pathlib import Path

import pytest
from pydantic import Field

from hardware.camera.adapter import CameraOptions
from hardware.gpio.options import Button, GpioOptions
from hardware.motion import MotionOptions
from hardware.options import DeviceOptions
from kiosk.site.settings import SettingsError, parse_settings
from kiosk.site.settings.changes import adopt, change, in_force, undo, with_changes
from kiosk.site.settings.form import form_of
from kiosk.storage.store import Store
from tests.rigs.devices.plugins import declare_adapter

FILE = "[motion]\nthreshold = 2\n[gpio]\nnext = 5\nselect = 6"


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "wayside.db")) as store:
        yield store


def restarted(store, text=FILE):
    return with_changes(parse_settings(text), store)


def test_a_change_lies_over_the_file_until_it_is_undone(store):
    settings = parse_settings(FILE)
    changes = {"motion.threshold": 3.5, "camera.enabled": False, "visit.handheld": True}
    for key, value in (changes | {"scanner": True, "gpio.next": None}).items():
        settings = change(settings, store, {key: value})
    settings = restarted(store)
    assert settings.document["motion"] == {"threshold": 3.5}
    assert settings.devices["gpio"]().kinds == {"controls"}
    assert settings.document["gpio"] == {"select": 6}
    assert (settings.switched_on, settings.scanner) == ({"motion", "gpio"}, True)
    assert settings.visit.handheld

    settings = undo(settings, store, "camera.enabled")
    settings = change(settings, store, {"motion.threshold": 2})
    settings = change(settings, store, {"visit.handheld": False})
    assert "camera" in settings.switched_on
    assert restarted(store).changes == {"scanner": True, "gpio.next": None}


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("motion.threshold", 9, "motion.threshold cannot be 9. Allowed: how hard"),
        ("gpio.talk", 5, "GPIO 5 is named twice"),
        ("gps.port", "x", 'gps.port cannot be "x"'),
        ("visit.idle_after", -1, "or 0 for never"),
        ("visit.voices", "~\ud800", "cannot be"),
        ("data", "/elsewhere", "only in the settings file"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_kept(store, key, value, words):
    with pytest.raises(SettingsError, match=words):
        change(parse_settings(FILE), store, {key: value})
    assert restarted(store).changes == {}


def test_a_device_is_set_up_while_it_is_off(store, tmp_path, monkeypatch):
    source = "from hardware.options import DeviceOptions\nclass Adapter:\n"
    source += "    class Options(DeviceOptions):\n        port: int\n        speed: int"
    declare_adapter(tmp_path, "lamp", source)
    monkeypatch.syspath_prepend(tmp_path)
    settings = change(parse_settings(""), store, {"lamp.port": 1})
    assert settings.switched_on == {"camera"}
    with pytest.raises(SettingsError, match=r"lamp\.speed is missing"):
        change(settings, store, {"lamp.enabled": True})
    with pytest.raises(SettingsError, match=r"lamp\.port cannot be"):
        change(settings, store, {"lamp.port": "x"})
    settings = change(settings, store, {"lamp.speed": 2})
    assert "lamp" in change(settings, store, {"lamp.enabled": True}).switched_on


def test_changes_that_no_longer_fit_are_set_aside_and_the_rest_hold(store):
    good = {"gpio.next": 6, "gpio.select": 5, "motion.threshold": 3}
    bad = {"motion.speed": 1, "gone.enabled": True, "visit": 3, "": [], "a.b.c": {}, "story.x": 1}
    store.set_setting("settings", {"format": 1, "changes": bad | good})
    settings = restarted(store)
    assert settings.document == {"motion": {"threshold": 3}, "gpio": {"next": 6, "select": 5}}
    assert set(settings.set_aside) == set(bad)
    assert "motion.speed is not a setting" in settings.set_aside["motion.speed"]
    assert change(settings, store, {"motion.threshold": 4}).document["motion"] == {"threshold": 4}


@pytest.mark.parametrize("stored", [[], "x", {"format": 2, "changes": {"scanner": True}}, {}])
def test_changes_that_cannot_be_read_leave_the_file_in_force(store, stored):
    store.set_setting("settings", stored)
    assert restarted(store).document == parse_settings(FILE).written


def test_a_spare_takes_on_another_units_settings_but_keeps_its_own_folders(store):
    original = parse_settings(f'data = "/a"\n{FILE}\n[screen]\nrotation = 90')
    wanted = json.loads(json.dumps(in_force(original)))
    spare = 'data = "/b"\n[nfc]\n[camera]\nenabled = false\n[gpio]\nled = 5'
    adopt(parse_settings(spare), store, wanted)
    settings = restarted(store, spare)
    assert in_force(settings) == wanted
    assert (settings.switched_on, settings.screen.rotation) == (original.switched_on, 90)
    assert settings.data == Path("/b")


class Mood(Enum):
    CALM, WILD = "calm", "wild"


class Foreign(DeviceOptions):
    mood: Mood = Mood.CALM
    words: list[str] = Field(default_factory=lambda: ["a", "b"])
    file: Path = Path("seen.txt")
    weights: dict[str, int] = Field(default={})
    gain: float = 1


def setting(model, name):
    return next(each for each in form_of(model, {}) if each.name == name)


@pytest.mark.parametrize(
    ("model", "name", "typed", "value"),
    [
        (MotionOptions, "threshold", " 2,5 ", 2.5),
        (MotionOptions, "threshold", "hard", "hard"),
        (MotionOptions, "threshold", "9" * 400, "9" * 400),
        (MotionOptions, "threshold", "", None),
        (CameraOptions, "size", "800x600", [800, 600]),
        (CameraOptions, "size", "[800, 600]", [800, 600]),
        (Button, "value", "12", "12"),
        (Foreign, "words", "tea pot, cup", ["tea pot", "cup"]),
        (Foreign, "file", '"7"', "7"),
        (Foreign, "weights", '{"a": 1}', {"a": 1}),
    ],
)
def test_what_is_typed_is_read_by_the_settings_type(model, name, typed, value):
    assert setting(model, name).read(typed) == value


@pytest.mark.parametrize("model", [CameraOptions, MotionOptions, Foreign])
def test_a_value_that_is_typed_back_as_shown_is_unchanged(model):
    table = {each.name: each.read(each.as_typed(each.value)) for each in form_of(model, {})}
    assert model.model_validate(table) == model()


def test_each_setting_gets_the_control_that_suits_it():
    address = setting(MotionOptions, "address")
    assert list(map(address.in_words, address.choices))[:2] == ["Not set", "0x68"]
    assert setting(Foreign, "mood").choices == ["calm", "wild"]
    assert setting(GpioOptions, "buttons").each is Button
    assert setting(GpioOptions, "buzzer_active_low").is_switch
    assert setting(GpioOptions, "led").is_number
    assert not setting(CameraOptions, "size").is_number


def test_the_touch_setting_of_an_older_database_or_backup_is_dropped(store):
    old = {"screen.touch": "mtdev", "screen.rotation": 90}
    store.set_setting("settings", {"format": 1, "changes": old})
    for settings in (restarted(store), adopt(parse_settings(""), store, old)):
        assert (settings.screen.rotation, settings.set_aside) == (90, {})
