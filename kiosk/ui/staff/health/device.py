"""One device: its state, its live readings, its switch and its settings."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from hardware.events import Arrival
from hardware.options import DeviceOptions
from hardware.registry import PluginError, load_plugin
from kiosk.health.status import SCANNER, device_status
from kiosk.site.settings.form import form_of
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.sensors import listen_button
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.staff.health.readings import LiveReadings
from kiosk.ui.staff.settings.rows import save, setting_row, with_undo
from kiosk.ui.toolkit.widgets.box import Box


def kinds_used(staff: Staff) -> frozenset[str]:
    """By the story in hand and its bindings. Blocks."""
    program = staff.story.program
    return program.input_kinds.union(staff.kiosk.bindings.of(staff.story).within(program).cards)


class DevicePage(Page):
    @classmethod
    def open(cls, staff: Staff, name: str) -> None:
        staff.run("Opening…", partial(cls, staff, name), staff.open)

    def __init__(self, staff: Staff, name: str) -> None:
        """Blocks, since an adapter that is switched off has not been imported."""
        super().__init__(staff)
        self._name, self._used = name, kinds_used(staff)
        self._switch = name if name == SCANNER else f"{name}.enabled"
        self._readings = LiveReadings(staff, name)
        self._options = DeviceOptions
        # Switching it on shows why it cannot be loaded.
        with suppress(PluginError):
            self._options = load_plugin(name).options
        self.title = device_status(name, staff.devices, self._used).title

    def shown(self) -> None:
        self.staff.devices.want_for_staff(self.staff.devices.kinds_of(self._name))

    def hear(self, arrival: Arrival) -> None:
        self._readings.hear(arrival)

    def watch(self) -> object:
        return self.staff.devices.health.get(self._name), self._readings.names()

    def build(self, w: Widgets) -> Iterable[Box]:
        # A change of its settings may have given it other kinds.
        self.shown()
        vital = device_status(self._name, self.staff.devices, self._used)
        yield w.banner(f"{vital.state}. {vital.advice}".strip(), vital.verdict)
        yield from self._readings.build(w)
        if self._switch in self.staff.kiosk.settings.changes:
            words = f"Switched {'on' if self._is_on else 'off'}"
            yield with_undo(w, self.staff, self._switch, lambda w: w.row(words, "Changed here"))
        table = self.staff.kiosk.settings.document.get(self._name)
        if form := form_of(self._options, table if isinstance(table, dict) else {}):
            yield w.heading("Settings")
            yield from (setting_row(w, self.staff, self._name, each) for each in form)

    def actions(self, w: Widgets) -> Iterable[Box]:
        if "listen" in self.staff.devices.kinds_of(self._name):
            yield from listen_button(w, self.staff.devices)
        flip = partial(save, self.staff, self._switch, not self._is_on)
        yield w.button("Switch off" if self._is_on else "Switch on", flip, main=not self._is_on)

    @property
    def _is_on(self) -> bool:
        settings = self.staff.kiosk.settings
        return settings.scanner if self._name == SCANNER else self._name in settings.switched_on
