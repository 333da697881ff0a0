"""How each part of a kiosk is doing, and what to do about it, in words for staff."""

import os
import shutil
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from hardware.health import Health, State
from hardware.vision.model import installation_advice
from kiosk.rea.input_kinds import INPUT_KINDS
from kiosk.site.faults import Fault
from kiosk.site.settings import Settings
from kiosk.site.stories.copying import SPARE_BYTES
from kiosk.site.wall_clock import WallClock
from kiosk.sound import Loudspeaker
from kiosk.storage.store import Store
from kiosk.text import counted
from kiosk.visit.devices import Devices

Verdict = Literal["good", "warning", "bad", "waiting", "off"]

SCANNER = "scanner"
"""It is a keyboard to us, so it has no adapter, and no table in the settings."""
SERVER = "server"
"""The fleet's server is the device that props' triggers come from."""
LOW_BYTES = 5 * SPARE_BYTES

_OWN = {
    "camera": "Camera",
    "recogniser": "Recognising things",
    "nfc": "Tag reader",
    "motion": "Motion sensor",
    "gps": "GPS",
    "microphone": "Microphone",
    "gpio": "Buttons and lights",
    SERVER: "Server",
    SCANNER: "Barcode scanner",
}
"""The title of each of Wayside's own devices."""
_MAIN_KINDS = {kind.adapter: kind.name for kind in reversed(INPUT_KINDS.values()) if kind.adapter}
"""By device, the kind for which a story would miss it: the first that it supplies."""
_STATES: dict[State, tuple[Verdict, str]] = {
    State.IDLE: ("waiting", "Starting"),
    State.STARTING: ("waiting", "Starting"),
    State.WORKING: ("good", "Working"),
    State.MISSING: ("bad", "Not found"),
    State.HUNG: ("bad", "Not answering"),
    State.FAILED: ("bad", "Not working"),
}


@dataclass(frozen=True)
class HealthItem:
    title: str
    verdict: Verdict
    state: str
    advice: str = ""


def in_order(plugins: list[str]) -> list[str]:
    """Every device that could be switched on, Wayside's own first."""
    own = [name for name in _OWN if name in plugins or name == SCANNER]
    return [*own, *(name for name in plugins if name not in _OWN)]


def device_status(name: str, devices: Devices, used: frozenset[str]) -> HealthItem:
    """How a wanted device is doing. `used` are the kinds that the story uses."""
    title, kind = _OWN.get(name, name.replace("_", " ").capitalize()), _MAIN_KINDS.get(name)
    health: Health | None = devices.health.get(name)
    if name == SCANNER and devices.settings.scanner:
        return HealthItem(title, "good", "Switched on", "Only a scan can show that it works.")
    if health is None and kind in used - devices.kinds:
        advice = "The story uses it. Switch it on if fitted."
        return HealthItem(title, "warning", "Switched off", advice)
    if health is None:
        return HealthItem(title, "off", "Switched off")
    if health.state is State.IDLE and not devices.kinds_of(name):
        return HealthItem(title, "warning", "Unused", "Its settings give it nothing to do.")
    verdict, state = _STATES[health.state]
    has_note = verdict == "good" and health.advice
    return HealthItem(title, "warning" if has_note else verdict, state, health.advice)


def recogniser_status(devices: Devices) -> HealthItem:
    """It has no switch of its own: it runs wherever there is a camera and its model."""
    status = device_status("recogniser", devices, frozenset())
    if devices.recogniser and devices.camera:
        return status
    advice = installation_advice() or "It needs the camera."
    return HealthItem(status.title, "warning", "Not ready", advice)


def server_status(devices: Devices) -> HealthItem:
    status, fleet = device_status(SERVER, devices, frozenset()), devices.settings.fleet
    if status.verdict != "good":
        return status
    return HealthItem(
        status.title, "good", "Connected", f"This is “{fleet.name}”, on {fleet.server}."
    )


def lacking(kinds: set[str], devices: Devices) -> list[str]:
    """What keeps each of these kinds from being sensed."""
    names = {kind: name for name, kind in _MAIN_KINDS.items()}
    lines = []
    for kind in sorted(kinds - devices.available):
        adapter = devices.adapter_for(kind)
        if name := adapter.name if adapter else names.get(kind):
            status = device_status(name, devices, frozenset())
            lines.append(f"{status.title}: {status.state.lower()}.")
    return lines


def disk_status(data: Path) -> HealthItem:
    """Whether the data folder can be written to, and has room. It blocks."""
    try:
        free = shutil.disk_usage(data).free
    except OSError as error:
        return HealthItem("Disk", "bad", "Not found", f"{data} cannot be read: {error.strerror}.")
    if not os.access(data, os.W_OK):
        advice = f"Nothing can be saved in {data}. Restart. If that fails, replace the SD card."
        return HealthItem("Disk", "bad", "Read-only", advice)
    room = f"{free / 1e9:.1f} GB free" if free >= 1e9 else f"{free / 1e6:.0f} MB free"
    if free < LOW_BYTES:
        advice = "An update may not fit. Make a backup, and restore it on a larger SD card."
        return HealthItem("Disk", "bad" if free < SPARE_BYTES else "warning", room, advice)
    return HealthItem("Disk", "good", room)


def clock_status(clock: WallClock, settings: Settings) -> HealthItem:
    """The date and time, with a warning if the opening hours cannot trust them. It blocks."""
    now = f"{datetime.now():%d %b %Y, %H:%M}".lstrip("0")
    verdict: Verdict = "good"
    advice = ""
    if (doubt := clock.doubt(settings)) and settings.hours.are_set:
        verdict, advice = "warning", f"{doubt} The opening hours are not in use."
    elif doubt:
        advice = "Visits are counted by this date. Tap to set it."
    return HealthItem("Date and time", verdict, now, advice)


def database_status(store: Store) -> HealthItem:
    """The result of a quick check of the database. It blocks."""
    if store.rows("PRAGMA quick_check") != [("ok",)]:
        advice = (
            "Restart the kiosk, which goes back to the last good copy. Then check the bindings."
        )
        return HealthItem("Database", "bad", "Damaged", advice)
    if store.trouble:
        advice = f"{store.trouble.rstrip('.')}. Check the disk, and make a backup."
        return HealthItem("Database", "warning", "Had trouble", advice)
    return HealthItem("Database", "good", "Working")


def software_status(fault: Fault | None) -> HealthItem:
    if not fault:
        return HealthItem("Software", "good", "No faults")
    advice = (
        f"{fault.what}, on {fault.day.day} {fault.day:%b %Y}. Tell whoever looks after the kiosk: "
        f"“{fault.origin}”. Tap to clear it."
    )
    return HealthItem("Software", "warning", counted(fault.count, "fault"), advice)


def sound_status(loudspeaker: Loudspeaker) -> HealthItem:
    chosen, outputs = loudspeaker.chosen(), loudspeaker.outputs()
    if not outputs:
        advice = f"Stories play in silence. Plug in {f'“{chosen}”' if chosen else 'a loudspeaker'}."
        return HealthItem("Sound", "warning", "Not found", advice)
    name = outputs[0].name
    if chosen and not loudspeaker.is_chosen(outputs[0]):
        advice = f"“{chosen}” is missing. Until it is back, sound plays through “{name}”."
        return HealthItem("Sound", "warning", "Missing", advice)
    if name in loudspeaker.faults:
        advice = f"“{name}” did not take the last sound. Check its cable and power, and try it."
        return HealthItem("Sound", "warning", "Not working", advice)
    return HealthItem("Sound", "good", "Found", f"It plays through “{name}”.")
