import re
from pathlib import Path

import pytest

from hardware.registry import load_plugin, plugin_names
from kiosk.site.settings import SettingsError, find_settings, load_settings, parse_settings
from kiosk.site.settings.model import ScreenSettings

MANUAL = Path(__file__).parents[2] / "docs/settings.md"
TEXT = '# Café\nstory = "múzeum.rea"\n[screen]\nsize = "720x1280"\nrotation = 90\n'


def test_a_table_turns_a_device_on_and_the_camera_is_on_anyway():
    assert list(load_settings(None).devices) == ["camera"]
    assert list(parse_settings("[nfc]\n[gps]\nenabled = false").devices) == ["camera", "nfc"]
    assert not parse_settings("[camera]\nenabled = false").devices


def test_the_manuals_example_builds_every_built_in_device():
    settings = parse_settings(re.search(r"```toml\n(.*?)```", MANUAL.read_text(), re.S)[1])
    names = [build().name for build in settings.devices.values()]
    assert names == ["camera", "gpio", "gps", "microphone", "motion", "nfc"]


def test_every_setting_says_what_is_allowed():
    for options in (ScreenSettings, *(load_plugin(name).options for name in plugin_names())):
        assert all(field.description for field in options.model_fields.values())


@pytest.mark.parametrize(
    "raw",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        f"\ufeff{TEXT}".encode("utf-16-be"),
        TEXT.replace("\n", "\r").encode(),
    ],
)
def test_it_is_read_as_people_save_it(tmp_path, raw):
    (tmp_path / "site.toml").write_bytes(raw)
    settings = load_settings(tmp_path / "site.toml")
    assert settings.story == tmp_path / "múzeum.rea"
    assert (settings.screen.size, settings.screen.rotation) == ((720, 1280), 90)


@pytest.mark.parametrize(
    ("raw", "message"),
    [
        ("[camra]", "camra is not a setting. Did you mean camera? Allowed: story, data, "),
        ("[NFC]", "Did you mean nfc?"),
        ("[camera]\nlens_postion = 5", "camera.lens_postion is not a setting. Did you mean lens_p"),
        ("[nfc]\nenable = false", "Did you mean enabled?"),
        ('[screen]\nstory = "a.rea"', "screen.story belongs at the top of the file"),
        ("[nfc]\nenabled = 7", "nfc.enabled cannot be 7. Allowed: true or false."),
        ("nfc = true", "nfc cannot be true. Allowed: one table, headed [nfc]."),
        ("[screen]\nrotation = 45", "screen.rotation cannot be 45. Allowed: 0, 90, 180 or 270"),
        ('[screen]\nnfc_at = "abov"', 'screen.nfc_at cannot be "abov". Did you mean "above"?'),
        ('[screen]\nsize = "big"', 'screen.size cannot be "big". Allowed: a size like "720x1280"'),
        ("[screen]\nsleep_after = inf", "screen.sleep_after cannot be Infinity. Allowed: a number"),
        ("[screen]\nsleep_after = true", "screen.sleep_after cannot be true. Allowed: a number"),
        ("[camera]\nsize = [640]", "camera.size cannot be [640]. Allowed: [width, height]"),
        ("[[gpio.buttons]]\npin = 5\n[[gpio.buttons]]", "gpio.buttons[2].pin is missing. Allowed"),
        ("[[gpio.buttons]]\npn = 5", "gpio.buttons[1].pn is not a setting. Did you mean pin?"),
        ('story = ""', 'story cannot be "". Allowed: the path of'),
        ("\nstory = “a.rea”", "line 2 cannot be read: story = “a.rea” — Use straight quotes"),
        ("[screen]\nfullscreen = True", "in small letters"),
        ("story = a.rea", 'text in "quotes"'),
        ("[nfc]\n[nfc]", "only once"),
        ('story = "a.rea', "line 1 cannot be read"),
        (TEXT.encode("cp1252"), "Save it as UTF-8"),
        (TEXT.encode("utf-16-le"), "Save it as UTF-8"),
    ],
)
def test_a_mistake_is_one_line_with_the_file_the_key_and_what_is_allowed(tmp_path, raw, message):
    (tmp_path / "site.toml").write_bytes(raw if isinstance(raw, bytes) else raw.encode())
    with pytest.raises(SettingsError) as caught:
        load_settings(tmp_path / "site.toml")
    (line,) = str(caught.value).splitlines()
    assert line.startswith(f"{tmp_path}/site.toml: ")
    assert message in line


def test_the_users_own_file_is_found(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    (tmp_path / "wayside").mkdir()
    (tmp_path / "wayside/settings.toml").touch()
    assert find_settings() == tmp_path / "wayside/settings.toml"


def test_a_visits_settings_are_checked_and_its_voices_found_beside_the_file(tmp_path):
    visit = parse_settings('[visit]\nvoices = "piper"', tmp_path / "site.toml").visit
    assert visit.voices == tmp_path / "piper"
    for mistake in ("visit.idle_after = -1", 'visit.language = "German"', "screen.width_mm = 7"):
        with pytest.raises(SettingsError, match=f"{mistake.split()[0]} cannot be .* Allowed: "):
            parse_settings(mistake)
