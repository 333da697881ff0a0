"""The page that looks for sensors, and switches on those that it finds."""

from collections.abc import Iterable

from hardware.health import State
from kiosk.health.status import device_status
from kiosk.site.settings import changes
from kiosk.ui.staff.base.page import Page
from kiosk.ui.staff.base.sensors import WALK_SECONDS
from kiosk.ui.staff.base.widgets import RowContent, Widgets
from kiosk.ui.staff.settings.rows import save_all
from kiosk.ui.toolkit.widgets.box import Box

_FINDABLE = "camera", "nfc", "motion", "gps"
"""These need no settings, so trying them shows whether they are there."""


class SensorSearchPage(Page):
    """Runs every findable device while it is open. Nothing is saved until staff agree."""

    title = "Sensors"
    idle_seconds = WALK_SECONDS

    def shown(self) -> None:
        devices = self.staff.devices
        switches = {f"{name}.enabled": True for name in _FINDABLE}
        devices.fit(changes.unsaved(self.staff.kiosk.settings, switches))
        devices.want_for_staff(devices.kinds)

    def hidden(self) -> None:
        self.staff.devices.fit(self.staff.kiosk.settings)

    def watch(self) -> object:
        return self.staff.devices.health

    def build(self, w: Widgets) -> Iterable[Box]:
        yield w.note("Plug in any that are missing. This page keeps looking.")
        yield from w.tiles([self._describe(name) for name in _FINDABLE])
        yield w.note("A barcode scanner needs no setting. Health has the microphone and buttons.")

    def actions(self, w: Widgets) -> Iterable[Box]:
        yield w.button("Use what was found", self._save, icon="tick", main=True)

    def _state(self, name: str) -> State:
        health = self.staff.devices.health.get(name)
        return health.state if health else State.MISSING

    def _describe(self, name: str) -> RowContent:
        item = device_status(name, self.staff.devices, frozenset())
        match self._state(name):
            case State.WORKING:
                return RowContent(item.title, "Found", status="good")
            case State.IDLE | State.STARTING:
                return RowContent(item.title, "Looking…", status="waiting")
            case State.MISSING:
                return RowContent(item.title, "Not found", status="off")
        return RowContent(item.title, item.state, status="warning")

    def _save(self) -> None:
        found = [name for name in _FINDABLE if self._state(name) is State.WORKING]
        save_all(self.staff, {f"{name}.enabled": True for name in found}, self.done)
