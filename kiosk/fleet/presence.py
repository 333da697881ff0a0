"""What each kiosk says of itself. When it said so is the server's to tell."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from nats.js.errors import KeyNotFoundError, NotFoundError
from pydantic import BaseModel

from hardware.health import State
from kiosk.fleet import names
from kiosk.fleet.connection import Connection
from kiosk.station.devices import Devices
from kiosk.station.stock import Stock
from kiosk.station.vitals import SCANNER, SERVER, Vital, device_vital, in_order

BEAT_SECONDS = 15.0
MISSING_SECONDS = 3 * BEAT_SECONDS

_CLOCK = "=clock"
"""A key that no kiosk can have for its name."""

Outcome = Literal["waiting", "taking", "taken", "by hand", "failed"]


class Stamped(NamedTuple):
    key: str
    value: bytes
    at: float
    """When it was written, by the server's clock."""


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
    await (await gallery.bucket(names.KIOSKS)).purge(name)


async def server_time(gallery: Connection) -> float:
    """The server tells the time only by stamping a message."""
    await (await gallery.bucket(names.KIOSKS)).put(_CLOCK, b"")
    return (await _stamped(gallery, names.KIOSKS, _CLOCK)).at


async def snapshot(gallery: Connection, bucket: names.Bucket) -> list[Stamped]:
    """Every key with a value, oldest first. A watcher can miss its end while kiosks write."""
    await gallery.bucket(bucket)
    about = await gallery.jetstream.stream_info(f"KV_{bucket.name}", ">")
    found = []
    for subject in about.state.subjects or ():
        with suppress(NotFoundError):  # It has just expired.
            found.append(await _stamped(gallery, bucket, subject.split(".", 2)[2]))
    return sorted((each for each in found if each.value), key=lambda each: each.at)


async def _stamped(gallery: Connection, bucket: names.Bucket, key: str) -> Stamped:
    message = await gallery.jetstream.get_last_msg(f"KV_{bucket.name}", f"$KV.{bucket.name}.{key}")
    return Stamped(key, message.data or b"", message.time.timestamp() if message.time else 0)


def _presence(value: bytes) -> Presence:
    try:
        return Presence.model_validate_json(value)
    except ValueError:
        return Presence(notes=("What it says cannot be read. It may have a newer Wayside.",))
