"""What each kiosk says of itself. When it said so is the server's to tell."""

from dataclasses import dataclass, replace
from typing import Literal

from nats.js.errors import KeyNotFoundError
from pydantic import BaseModel

from hardware.health import State
from kiosk.fleet import names
from kiosk.fleet.connection import Connection
from kiosk.fleet.stamps import server_time, snapshot
from kiosk.station.devices import Devices
from kiosk.station.stock import Stock
from kiosk.station.vitals import SCANNER, SERVER, Vital, device_vital, in_order

BEAT_SECONDS = 15.0
MISSING_SECONDS = 3 * BEAT_SECONDS

Outcome = Literal["waiting", "taking", "taken", "by hand", "failed"]


class Progress(BaseModel, frozen=True):
    """With the last push that the kiosk heard of."""

    push: str | None = None
    outcome: Outcome = "waiting"
    why: str = ""
    notes: tuple[str, ...] = ()


class Shown(BaseModel, frozen=True):
    id: str
    title: str
    version: str
    language: str


class Presence(BaseModel, frozen=True):
    format: Literal[1] = 1
    run: str = ""
    """Made up at each start, which shows when two kiosks have one name."""
    wayside: str = ""
    stories: tuple[Shown, ...] = ()
    sensors: tuple[Vital, ...] = ()
    progress: Progress = Progress()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Sighting:
    name: str
    presence: Presence
    at: float
    seconds_ago: float

    @property
    def is_online(self) -> bool:
        return self.seconds_ago < MISSING_SECONDS

    def progress_with(self, wanted: str) -> Progress:
        progress = self.presence.progress
        return progress if progress.push in (wanted, None) else Progress()


def sensors_of(devices: Devices, stock: Stock) -> list[Vital]:
    """Those that are switched on, or that a story would use."""
    known = in_order(["camera", "nfc", "motion", "gps", "microphone", *devices.health, SCANNER])
    health, sensors = devices.health, []
    for name in known:
        vital = device_vital(name, devices, stock.library.input_kinds)
        # A device runs only while something wants it.
        if vital.verdict == "waiting" and health[name].state is State.IDLE:
            vital = replace(vital, state="Not in use")
        if vital.verdict != "off" and name != SERVER:
            sensors.append(vital)
    return sensors


async def announce(gallery: Connection, presence: Presence) -> None:
    kiosks = await gallery.bucket(names.KIOSKS)
    await kiosks.put(gallery.settings.name, presence.model_dump_json().encode())


async def last_run(gallery: Connection) -> str | None:
    """Of whoever spoke last under this kiosk's name."""
    try:
        entry = await (await gallery.bucket(names.KIOSKS)).get(gallery.settings.name)
    except KeyNotFoundError:
        return None
    return _presence(entry.value or b"").run


async def sightings(gallery: Connection) -> list[Sighting]:
    entries, now = await snapshot(gallery, names.KIOSKS), await server_time(gallery)
    return [
        Sighting(name, _presence(value), at, max(0, now - at))
        for name, value, at in sorted(entries)
    ]


async def forget(gallery: Connection, name: str) -> None:
    await (await gallery.bucket(names.KIOSKS)).delete(name)


def _presence(value: bytes) -> Presence:
    try:
        return Presence.model_validate_json(value)
    except ValueError:
        return Presence(notes=("What it says cannot be read. It may have a newer Wayside.",))
