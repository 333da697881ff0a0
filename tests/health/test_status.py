import shutil
from contextlib import closing
from types import SimpleNamespace

import pytest

from hardware.bus import Bus
from kiosk.health.status import database_status, device_status, disk_status, lacking
from kiosk.site.settings import parse_settings
from kiosk.storage.store import Store
from kiosk.visit.devices import Devices


def test_a_device_that_is_off_is_a_worry_only_if_the_story_uses_it():
    devices = Devices(parse_settings("scanner = true\n[camera]\nenabled = false\n[gpio]"), Bus())
    used = frozenset({"nfc", "scan"})
    verdicts = {"nfc": "warning", "gps": "off", "camera": "off", "gpio": "warning"}
    assert {name: device_status(name, devices, used).verdict for name in verdicts} == verdicts
    assert lacking({"nfc", "scan"}, devices) == ["Tag reader: switched off."]


@pytest.mark.parametrize(
    ("free", "verdict", "state"),
    [(8.26e9, "good", "8.3 GB free"), (3e8, "warning", "300 MB free"), (2e7, "bad", "20 MB free")],
)
def test_the_room_on_the_disk(tmp_path, monkeypatch, free, verdict, state):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free))
    vital = disk_status(tmp_path)
    assert (vital.verdict, vital.state) == (verdict, state)


def test_a_database_that_was_damaged_says_so(tmp_path):
    (tmp_path / "wayside.db").write_bytes(b"not a database" * 100)
    with closing(Store(tmp_path / "wayside.db")) as store:
        assert "wayside.damaged-1" in database_status(store).advice
