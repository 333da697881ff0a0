"""A receiver on a serial port, with no gpsd in between."""

import errno
import termios
from collections.abc import AsyncGenerator
from typing import Any

from hardware.adapter import Link
from hardware.gps.filter import Fix
from hardware.gps.nmea import NmeaReader
from hardware.health import DeviceError, DeviceHungError, DeviceMissingError

READ_SECONDS = 0.25
SILENCE_SECONDS = 10.0

_BUSY = "Another program is using {path}. Stop it, or if it is gpsd, remove `serial` under [gps]."
_CANNOT_OPEN: dict[int | None, str] = {
    errno.EACCES: "Wayside may not use {path}. Add its user to the group dialout.",
    errno.EBUSY: _BUSY,
    errno.EAGAIN: _BUSY,
}


async def serial_fixes(link: Link, path: str, baud: int) -> AsyncGenerator[Fix | None, None]:
    """Each fix, and None for any other sign of life."""
    port = ReceiverPort(path, baud)
    link.on_exit(port.close)
    reader = await link.call(port.open)
    understood_at, garbled = link.bus.clock(), False
    while link.bus.clock() - understood_at < SILENCE_SECONDS:
        data = await link.call(port.read)
        sentences = reader.sentences
        fixes = reader.feed(data)
        if reader.sentences == sentences:
            garbled = garbled or bool(data.strip())
            continue
        understood_at, garbled = link.bus.clock(), False
        if reader.satellites is not None:
            link.show("Satellites", f"{reader.satellites} in use")
        yield None
        for fix in fixes:
            yield fix
    if garbled:
        raise DeviceError(
            f"What comes from {path} is not NMEA at {baud} baud. "
            "Set `baud` under [gps] to the receiver's speed, often 9600 or 4800."
        )
    raise DeviceHungError(
        f"Nothing comes from {path}. Check the receiver's power, and that its TX goes to RX."
    )


class ReceiverPort:
    """A serial port that is only read, and is locked meanwhile. Every call blocks."""

    def __init__(self, path: str, baud: int) -> None:
        self._path = path
        self._baud = baud
        self._serial: Any = None

    def open(self) -> NmeaReader:
        try:
            import serial

            reader = NmeaReader()
        except Exception as error:
            raise DeviceMissingError(
                "The serial GPS libraries are missing. Install Wayside's `gps` extra."
            ) from error
        try:
            self._serial = serial.Serial(
                self._path, self._baud, timeout=READ_SECONDS, exclusive=True
            )
            _keep_lines_up(self._serial.fileno())
        except (OSError, termios.error) as error:
            if advice := _CANNOT_OPEN.get(getattr(error, "errno", None)):
                raise DeviceError(advice.format(path=self._path)) from error
            raise self._missing() from error
        return reader

    def read(self) -> bytes:
        try:
            # Waiting for a line, not a byte, spares the loop a thousand wakings a second.
            return bytes(self._serial.read_until(size=512))
        except OSError as error:
            raise self._missing() from error

    def close(self) -> None:
        if self._serial is not None:
            self._serial.close()

    def _missing(self) -> DeviceMissingError:
        return DeviceMissingError(
            f"There is no GPS receiver at {self._path}. Check its cable, and `serial` under [gps]."
        )


def _keep_lines_up(port: int) -> None:
    """Keep DTR up on closing, or each opening would restart an Arduino on the port."""
    modes = termios.tcgetattr(port)
    modes[2] &= ~termios.HUPCL
    termios.tcsetattr(port, termios.TCSANOW, modes)
