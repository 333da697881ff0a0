"""What each kiosk says of itself. When it said so is the server's to tell."""

from dataclasses import dataclass
from typing import Literal

from nats.js.kv import KeyValue
from pydantic import BaseModel

from kiosk.fleet import names
from kiosk.fleet.connection import ANSWER_SECONDS, Connection
from kiosk.station.devices import Devices
from kiosk.station.stock import Stock
from kiosk.station.vitals import SCANNER, Vital, device_vital, in_order

BEAT_SECONDS = 15.0
MISSING_SECONDS = 3 * BEAT_SECONDS

_CLOCK = "=clock"
"""A key that no kiosk can have for its name."""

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
    vitals = (device_vital(name, devices, stock.library.input_kinds) for name in known)
    return [vital for vital in vitals if vital.verdict != "off"]


async def announce(gallery: Connection, presence: Presence) -> None:
    kiosks = await gallery.bucket(names.KIOSKS)
    await kiosks.put(gallery.settings.name, presence.model_dump_json().encode())


async def sightings(gallery: Connection) -> list[Sighting]:
    entries = await snapshot(gallery, names.KIOSKS)
    now, found = await server_time(gallery), []
    for entry in sorted(entries, key=lambda entry: entry.key):
        if entry.key != _CLOCK:
            at = entry.created.timestamp()  # type: ignore[union-attr]
            found.append(Sighting(entry.key, _presence(entry.value or b""), at, max(0, now - at)))
    return found


async def forget(gallery: Connection, name: str) -> None:
    await (await gallery.bucket(names.KIOSKS)).purge(name)


async def server_time(gallery: Connection) -> float:
    """The server tells the time only by stamping a message."""
    await (await gallery.bucket(names.KIOSKS)).put(_CLOCK, b"")
    bucket = names.KIOSKS.name
    message = await gallery.jetstream.get_last_msg(f"KV_{bucket}", f"$KV.{bucket}.{_CLOCK}")
    assert message.time
    return message.time.timestamp()


async def snapshot(gallery: Connection, bucket: names.Bucket) -> list[KeyValue.Entry]:
    """Every key as it stands. Raises `OUTAGE`."""
    watcher = await (await gallery.bucket(bucket)).watchall(ignore_deletes=True)
    entries = {}
    try:
        while entry := await watcher.updates(ANSWER_SECONDS):  # type: ignore[no-untyped-call]
            entries[entry.key] = entry
    finally:
        await watcher.stop()  # type: ignore[no-untyped-call]
    return list(entries.values())


def _presence(value: bytes) -> Presence:
    try:
        return Presence.model_validate_json(value)
    except ValueError:
        return Presence(notes=("What it says cannot be read. It may have a newer Wayside.",))
