"""A folder that stands in for what the kiosk reads of Linux: its clocks and its backlight.

A window's kiosk uses it when RIG_SYSTEM names the folder.
"""

import json
from pathlib import Path


class SystemFolder:
    def __init__(self, folder):
        self.folder = folder = Path(folder)
        self.synchronised = folder / "synchronized"
        self.boot_id, self.battery_clock = folder / "boot_id", folder / "since_epoch"
        self.backlight = folder / "backlight/panel/bl_power"
        self.millimetres = folder / "millimetres.json"
        self.systemctl_calls = folder / "systemctl.calls"

    @classmethod
    def make(cls, folder):
        system = cls(folder)
        system.backlight.parent.mkdir(parents=True)
        system.backlight.write_text("4")
        system.boot_id.write_text("first boot")
        system.millimetres.write_text("[]")
        (systemctl := folder / "systemctl").write_text('#!/bin/sh\necho "$@" >>"$0.calls"\n')
        systemctl.chmod(0o755)
        return system

    @property
    def is_lit(self):
        return self.backlight.read_text() == "0"

    def put_in_place(self, monkeypatch):
        from kiosk.site import wall_clock
        from kiosk.ui import monitor

        monkeypatch.setattr(wall_clock, "SYNCHRONISED", self.synchronised)
        monkeypatch.setattr(wall_clock, "BOOT_ID", self.boot_id)
        monkeypatch.setattr(wall_clock, "BATTERY_CLOCK", self.battery_clock)
        monkeypatch.setattr(monitor, "BACKLIGHTS", self.folder / "backlight")
        reported = lambda: json.loads(self.millimetres.read_text())  # noqa: E731
        monkeypatch.setattr(monitor, "reported_millimetres", reported)
        monkeypatch.setenv("PATH", str(self.folder), prepend=":")
