"""Every device and how it is doing, with the disk, the database and the sound."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from hardware.registry import plugin_names
from kiosk.health.status import (
    HealthItem,
    clock_status,
    database_status,
    device_status,
    disk_status,
    in_order,
    recogniser_status,
    server_status,
    software_status,
    sound_status,
)
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.staff.health.device import DevicePage, kinds_used
from kiosk.ui.staff.settings.clock import ClockPage
from kiosk.ui.staff.settings.loudspeaker import LoudspeakerPage
from kiosk.ui.staff.settings.models import ModelsPage
from kiosk.ui.staff.settings.rows import ChangesPage, VisitSettingsPage
from kiosk.ui.staff.settings.screen import ScreenPage
from kiosk.ui.staff.settings.sensor_search import SensorSearchPage
from kiosk.ui.toolkit.widgets.box import Action, Box
from kiosk.version import version

STARTING_SECONDS = 3
"""How long the list waits for the devices, so that those with a fault can come first."""

Part = tuple[HealthItem, Action | None]


class HealthPage(Page):
    """Lists the kiosk's parts, sorted only once so that no row moves from under a finger."""

    title = "Health"

    def __init__(self, staff: Staff) -> None:
        super().__init__(staff)
        self._names: list[str] = []
        self._used: frozenset[str] = frozenset()
        self._own: list[Part] = []
        self._order: list[str] = []
        self._version = ""

    def shown(self) -> None:
        self.staff.devices.want_for_staff(self.staff.devices.kinds)
        if not self._order:
            self.staff.run("Checking…", self._check())
        else:
            self.staff.run("", self._read)

    def watch(self) -> object:
        return self.staff.devices.health, sound_status(self.staff.kiosk.loudspeaker)

    def build(self, w: Widgets) -> Iterable[Box]:
        if not self._order:
            return
        staff = self.staff
        parts = sorted(self._parts(), key=lambda part: self._rank_of(part[0].title))
        yield _summary(w, self._worst_first())
        yield from (_row(w, item, action) for item, action in parts if item.verdict != "off")
        # With no server there is nothing to switch on.
        if off := [(item, action) for item, action in parts if item.verdict == "off" and action]:
            yield w.heading("Switched off")
            yield from (w.row(item.title, "", action, status="off") for item, action in off)
        search = partial(staff.open, SensorSearchPage(staff))
        yield w.row("Look for sensors", "Switch on any that have been plugged in", search)
        yield w.heading("Settings")
        screen = partial(staff.open, ScreenPage(staff))
        yield w.row("Screen", "Which way is up, its size, and sleep", screen)
        visit = partial(staff.open, VisitSettingsPage(staff))
        yield w.row("Visit settings", "Idle time, handheld, and “I am here”", visit)
        models = partial(staff.open, ModelsPage(staff))
        yield w.row("Models", "For recognising things and speech, and reading aloud", models)
        if changes := staff.kiosk.settings.changes:
            changed = partial(staff.open, ChangesPage(staff))
            yield w.row(f"Changed here: {len(changes)}", "Over the settings file", changed)
        yield w.note(f"Wayside {self._version}")

    def _rank_of(self, title: str) -> int:
        """A part's rank in the list. One that has come since it was sorted goes last."""
        return [*self._order, title].index(title)

    def _parts(self) -> list[Part]:
        staff = self.staff
        devices: list[Part] = [
            (device_status(name, staff.devices, self._used), partial(DevicePage.open, staff, name))
            for name in self._names
        ]
        if "recogniser" in staff.devices.health or "vision" in self._used - staff.devices.kinds:
            devices.append((recogniser_status(staff.devices), None))
        sound = sound_status(staff.kiosk.loudspeaker), partial(staff.open, LoudspeakerPage(staff))
        fault = staff.kiosk.faults.latest
        software = software_status(fault), self._ask_to_clear if fault else None
        return [*devices, (server_status(staff.devices), None), sound, *self._own, software]

    def _ask_to_clear(self) -> None:
        def clear() -> None:
            self.staff.kiosk.faults.clear()
            self.staff.refresh()

        self.staff.confirm("Clear the faults?", "Note the words down first.", "Clear", clear)

    def _worst_first(self) -> list[HealthItem]:
        items = (item for item, _ in self._parts())
        return sorted(items, key=lambda each: (each.verdict != "bad", each.verdict != "warning"))

    async def _check(self) -> None:
        await asyncio.to_thread(self._read)
        with suppress(TimeoutError):
            async with asyncio.timeout(STARTING_SECONDS):
                while any(item.verdict == "waiting" for item, _ in self._parts()):
                    await asyncio.sleep(0.1)
        self._order = [item.title for item in self._worst_first()]

    def _read(self) -> None:
        kiosk = self.staff.kiosk
        self._used = kinds_used(self.staff)
        self._own = [
            (clock_status(kiosk.wall_clock, kiosk.settings), self._open_clock),
            (disk_status(kiosk.folder), None),
            (database_status(kiosk.store), None),
        ]
        self._version = version()
        self._names = in_order(plugin_names())

    def _open_clock(self) -> None:
        self.staff.open(ClockPage(self.staff))


def _summary(w: Widgets, items: list[HealthItem]) -> Box:
    troubled = [item for item in items if item.verdict in ("bad", "warning")]
    if troubled:
        titles = ", ".join(item.title for item in troubled)
        return w.banner(f"Needs a look: {titles}.", troubled[0].verdict)
    if any(item.verdict == "waiting" for item in items):
        return w.banner("Waiting for the devices to answer.", "waiting")
    return w.banner("Everything that is switched on is working.", "good")


def _row(w: Widgets, item: HealthItem, action: Action | None) -> Box:
    return w.row(item.title, item.advice, action, status=item.verdict, value=item.state)
