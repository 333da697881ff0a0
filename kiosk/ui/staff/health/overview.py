"""Every device and how it is doing, with the disk, the database and the sound."""

from collections.abc import Iterable
from functools import partial

from hardware.registry import plugin_names
from kiosk.station.sound.trial import SENTENCE, try_sound
from kiosk.station.vitals import (
    Vital,
    database_vital,
    device_vital,
    disk_vital,
    in_order,
    server_vital,
    sound_vital,
)
from kiosk.ui.box import Action, Box
from kiosk.ui.staff.health.device import DevicePage, kinds_used
from kiosk.ui.staff.health.settings import ChangesPage, VisitSettingsPage
from kiosk.ui.staff.page import Page, Staff
from kiosk.ui.staff.widgets import Widgets


class HealthPage(Page):
    title = "Health"

    def __init__(self, staff: Staff) -> None:
        super().__init__(staff)
        self._names: list[str] = []
        self._used: frozenset[str] = frozenset()
        self._own: list[tuple[Vital, Action | None]] = []

    def shown(self) -> None:
        self.staff.devices.want_for_staff(self.staff.devices.kinds)
        if not self._names:
            self.staff.run("Checking…", self._check)

    def watch(self) -> object:
        return self.staff.devices.health

    def build(self, w: Widgets) -> Iterable[Box]:
        if not self._names:
            return
        staff = self.staff
        parts = [
            (device_vital(name, staff.devices, self._used), partial(DevicePage.open, staff, name))
            for name in self._names
        ]
        server = server_vital(staff.devices), None
        on = [part for part in [*parts, server, *self._own] if part[0].verdict != "off"]
        on.sort(key=lambda part: (part[0].verdict != "bad", part[0].verdict != "warning"))
        yield _summary(w, [vital for vital, _ in on])
        yield from (_row(w, *part) for part in on)
        if off := [part for part in parts if part[0].verdict == "off"]:
            yield w.heading("Switched off")
            yield from (w.row(vital.title, "", action, status="off") for vital, action in off)
        yield w.heading("Settings")
        visit = partial(staff.open, VisitSettingsPage(staff))
        yield w.row("Visit settings", "Idle time, handheld, and “I am here”", visit)
        if changes := staff.unit.settings.changes:
            changed = partial(staff.open, ChangesPage(staff))
            yield w.row(f"Changed here: {len(changes)}", "Over the settings file", changed)

    def _check(self) -> None:
        unit = self.staff.unit
        self._used = kinds_used(self.staff)
        self._own = [
            (sound_vital(), self._try_sound),
            (disk_vital(unit.data), None),
            (database_vital(unit.store), None),
        ]
        self._names = in_order(plugin_names())

    def _try_sound(self) -> None:
        self.staff.run("Playing…", try_sound(self.staff.unit.settings.visit.voices), self._tried)

    def _tried(self, complaints: list[str]) -> None:
        if complaints:
            self.staff.tell("The sound has a fault", *complaints, status="bad")
        else:
            self.staff.tell(
                "The sound was played",
                f"It was a chime, and then “{SENTENCE}”",
                "If you heard nothing, check the speaker's cable, power and volume.",
            )


def _summary(w: Widgets, vitals: list[Vital]) -> Box:
    troubled = [vital for vital in vitals if vital.verdict in ("bad", "warning")]
    if troubled:
        titles = ", ".join(vital.title for vital in troubled)
        return w.banner(f"Needs a look: {titles}.", troubled[0].verdict)
    if any(vital.verdict == "waiting" for vital in vitals):
        return w.banner("Waiting for the devices to answer.", "waiting")
    return w.banner("Everything that is switched on is working.", "good")


def _row(w: Widgets, vital: Vital, action: Action | None) -> Box:
    return w.row(vital.title, vital.advice, action, status=vital.verdict, value=vital.state)
