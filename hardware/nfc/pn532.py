"""A PN532 on a serial port, kept at the speed that it starts with. Every call blocks.

nfcpy's own opening raises the chip's speed and lowers it only on closing, so after a kill the chip
would answer no more. It also writes to the port without asking who else is there.
"""

import contextlib
import errno
import logging
import termios
import time
from typing import Any

import serial
from nfc.clf import pn532, transport

from hardware.health import DeviceError

BAUD = 115200
RAISED_BAUDS = 921600, 460800, 230400
"""Where nfcpy may have left it."""
LISTEN_SECONDS = 1.2
"""A GPS receiver speaks every second, and a PN532 only when it is spoken to."""
UNASKED_BYTES = 32
LOCK_SECONDS = 3.0
"""The GPS adapter may be listening there for a receiver."""
FIRST_ANSWER_MS = 1500
"""A Pi's USB can hold back the first bytes for a second."""
ANSWER_MS = 250

_WAKE = bytes(10)
_GET_VERSION = bytes.fromhex("0000ff02fed4022a00")
_VERSION = bytes.fromhex("0000ff06fad50332")
_OTHER_DEVICE = (
    "What is at {path} is no PN532, and may be a GPS receiver. "
    "Set `device` under [nfc] to the reader's own port."
)

log = logging.getLogger("nfc.clf.pn532")


class Pn532Port(transport.TTY):  # type: ignore[misc]
    """nfcpy's serial transport, locked against other users of the port."""

    def open(self, port: str, baudrate: int = BAUD) -> None:
        deadline = time.monotonic() + LOCK_SECONDS
        while True:
            try:
                self.tty = serial.Serial(port, baudrate, exclusive=True)
                return
            except OSError as error:
                if error.errno != errno.EAGAIN or time.monotonic() > deadline:
                    raise
            time.sleep(0.05)

    def close(self) -> None:
        """Close the port without nfcpy's flush, which fails on one that is unplugged."""
        self.tty.close()

    def write(self, frame: bytes) -> None:
        try:
            super().write(frame)
        except termios.error as error:  # It is unplugged, which nfcpy expects to be an OSError.
            raise OSError(*error.args) from error

    def check_is_silent(self) -> None:
        self.tty.timeout = LISTEN_SECONDS
        if len(self.tty.read(UNASKED_BYTES)) == UNASKED_BYTES:
            raise DeviceError(_OTHER_DEVICE.format(path=self.port))

    def connect(self) -> Any:
        """Gives nfcpy's driver for the chip, or raises `OSError`."""
        if not any(map(self._answers_at, (BAUD, *RAISED_BAUDS))):
            raise OSError(errno.ENODEV, "No PN532 answers")
        chipset = pn532.Chipset(self, logger=log)
        chipset.sam_configuration("normal")
        if self.tty.baudrate != BAUD:
            chipset.set_serial_baudrate(BAUD)
            self.tty.flush()
            self.tty.baudrate = BAUD
        return pn532.Device(chipset, logger=log)

    def _answers_at(self, baud: int) -> bool:
        # nfcpy's reading of a garbled frame raises IndexError, and a speed may be refused.
        with contextlib.suppress(OSError, IndexError, ValueError):
            self.tty.baudrate = baud
            self.write(_WAKE + _GET_VERSION)
            if self.read(FIRST_ANSWER_MS if baud == BAUD else ANSWER_MS) == pn532.Chipset.ACK:
                return bool(self.read(ANSWER_MS).startswith(_VERSION))
        return False
