"""Finds a receiver on a USB serial cable by listening. Nothing is ever written.

gpsd is given no such cable, since it writes probes to whatever is on it, and that may be a PN532.
"""

import time
from functools import partial
from pathlib import Path

from hardware.adapter import Link
from hardware.gps.serial_port import ReceiverPort
from hardware.health import DeviceError

DEVICES = Path("/dev")
BAUDS = 9600, 4800, 38400, 115200, 57600, 19200
"""The most usual first."""
LISTEN_SECONDS = 1.3
"""A receiver speaks every second, with or without a fix."""


async def find_receiver(link: Link) -> tuple[str, int] | None:
    """Find a receiver's port and its speed."""
    for path in map(str, sorted(DEVICES.glob("ttyUSB*"))):
        for baud in BAUDS:
            sentences, heard = await link.call(partial(_listen, path, baud))
            if sentences:
                return path, baud
            if not heard:  # At a wrong speed, a receiver still makes noise.
                break
    return None


def _listen(path: str, baud: int) -> tuple[int, int]:
    """How many sentences came, and how many bytes. A port that is in use gives none."""
    port, heard = ReceiverPort(path, baud), 0
    try:
        reader, deadline = port.open(), time.monotonic() + LISTEN_SECONDS
        while not reader.sentences and time.monotonic() < deadline:
            reader.feed(data := port.read())
            heard += len(data)
        return reader.sentences, heard
    except DeviceError:
        return 0, 0
    finally:
        port.close()
