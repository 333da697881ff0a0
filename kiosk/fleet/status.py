"""What each kiosk says of itself. When it said so is the server's to tell."""

from dataclasses import dataclass, replace
from typing import Literal

from nats.js.errors import KeyNotFoundError
from pydantic import BaseModel

from hardware.health import State
from kiosk.fleet import names
from kiosk.fleet.connection import Connection, server_time, snapshot
from kiosk.health.status import SCANNER, SERVER, HealthItem, device_status, in_order
from kiosk.site.installs.live_library import LiveLibrary
from kiosk.visit.devices import Devices

BEAT_SECONDS = 15.0
MISSING_SECONDS = 3 * BEAT_SECONDS

Outcome = Literal["waiting", "taking", "taken", "by hand", "failed"]


class PushProgress(BaseModel, frozen=True):
    """How far a kiosk has got with the last push that it heard of."""

    push: str | None = None
    outcome: Outcome = "waiting"
    why: str = ""
    notes: tuple[str, ...] = ()


class ShownStory(BaseModel, frozen=True):
    id: str
    title: str
    version: str
    language: str


class KioskStatus(BaseModel, frozen=True):
    format: Literal[1] = 1
    run: str = ""
    """Made up at each start, which shows when two kiosks have one name."""
    wayside: str = ""
    stories: tuple[ShownStory, ...] = ()
    sensors: tuple[HealthItem, ...] = ()
    progress: PushProgress = PushProgress()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Sighting:
    """A kiosk's last status, and when the server got it."""

    name: str
    status: KioskStatus
    at: float
    seconds_ago: float

    @property
    def is_online(self) -> bool:
        return self.seconds_ago < MISSING_SECONDS

    def progress_with(self, wanted: str) -> PushProgress:
        progress = self.status.progress
        return progress if progress.push in (wanted, None) else PushProgress()


def sensors_of(devices: Devices, live_library: LiveLibrary) -> list[HealthItem]:
    """Lists the health of the sensors that are switched on, or that a story would use."""
    known = in_order(["camera", "nfc", "motion", "gps", "microphone", *devices.health, SCANNER])
    health, sensors = devices.health, []
    for name in known:
        item = device_status(name, devices, live_library.library.input_kinds)
        # A device runs only while something wants it.
        if item.verdict == "waiting" and health[name].state is State.IDLE:
            item = replace(item, state="Not in use")
        if item.verdict != "off" and name != SERVER:
            sensors.append(item)
    return sensors


async def announce(connection: Connection, status: KioskStatus) -> None:
    kiosks = await connection.bucket(names.KIOSKS)
    await kiosks.put(connection.settings.name, status.model_dump_json().encode())


async def last_run(connection: Connection) -> str | None:
    """Reads the `run` of whoever last sent a status under this kiosk's name."""
    try:
        entry = await (await connection.bucket(names.KIOSKS)).get(connection.settings.name)
    except KeyNotFoundError:
        return None
    return _parse_status(entry.value or b"").run


async def sightings(connection: Connection) -> list[Sighting]:
    entries, now = await snapshot(connection, names.KIOSKS), await server_time(connection)
    return [
        Sighting(name, _parse_status(value), at, max(0, now - at))
        for name, value, at in sorted(entries)
    ]


async def forget(connection: Connection, name: str) -> None:
    await (await connection.bucket(names.KIOSKS)).delete(name)


def _parse_status(value: bytes) -> KioskStatus:
    try:
        return KioskStatus.model_validate_json(value)
    except ValueError:
        return KioskStatus(notes=("What it says cannot be read. It may have a newer Wayside.",))
