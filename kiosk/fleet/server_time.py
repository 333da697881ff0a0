"""Values with the times at which the server took them, since no kiosk's clock can be trusted."""

from contextlib import suppress
from typing import NamedTuple

from nats.js.errors import NotFoundError

from kiosk.fleet import names
from kiosk.fleet.connection import Connection


class Stamped(NamedTuple):
    key: str
    value: bytes
    at: float
    """When it was written, by the server's clock."""


async def stamped(gallery: Connection, bucket: names.Bucket, key: str) -> Stamped:
    """A bucket's own `get` leaves out the time. Raises `NotFoundError`."""
    message = await gallery.jetstream.get_last_msg(bucket.stream, bucket.subject(key))
    return Stamped(key, message.data or b"", message.time.timestamp() if message.time else 0)


async def server_time(gallery: Connection) -> float:
    """The server tells the time only by stamping a message."""
    await (await gallery.bucket(names.KIOSKS)).put(names.CLOCK, b"")
    return (await stamped(gallery, names.KIOSKS, names.CLOCK)).at


async def snapshot(gallery: Connection, bucket: names.Bucket) -> list[Stamped]:
    """Every key with a value, oldest first. A watcher can miss its end while kiosks write."""
    await gallery.bucket(bucket)
    about = await gallery.jetstream.stream_info(bucket.stream, ">")
    found = []
    for subject in about.state.subjects or ():
        with suppress(NotFoundError):  # It has just expired.
            found.append(await stamped(gallery, bucket, subject.split(".", 2)[2]))
    kept = (each for each in found if each.value and each.key != names.CLOCK)
    return sorted(kept, key=lambda each: each.at)
