"""Opens a reader with nfcpy, and explains why it could not. Every call blocks."""

import errno
import logging
import os
import re
from typing import Any

from hardware.health import DeviceError, DeviceMissingError
from hardware.nfc.tags import Tag, read_tag
from hardware.nfc.writing import write_tag

USB_READERS = ("usb:054c:06c1", "usb:054c:06c3", "usb:072f:2200")
"""Two models of the RC-S380, and the ACR122U."""

_PORT = r"(S|ACM|AMA|USB)\d+"
DEVICE_PATTERN = (
    rf"^(usb(:[0-9a-fA-F]{{4}}){{2}}|tty:{_PORT}:pn532|/.+|udp:127\.0\.0\.1:\d{{1,5}})$"
)
"""Always one device. Given less, nfcpy hides why USB failed, or writes to every serial port."""

_NO_LIBRARY = (
    "The NFC library cannot be loaded. "
    "Run `sudo apt install libusb-1.0-0`, and install Wayside with its `nfc` extra."
)
_NO_USB_READER = (
    "No NFC reader is plugged in. Check its USB cable. "
    "For a PN532, set `device` under [nfc] to its serial port."
)
_NO_ANSWER = (
    "No NFC reader answers at {device}. Check that it is plugged in. A PN532 must be switched "
    "to HSU, with TX and RX crossed and the serial console off."
)
_DENIED = (
    "There is no permission to use the NFC reader at {device}. Run the installer again: "
    "a USB reader needs its udev rule and the group plugdev, and a serial one the group dialout."
)
_BUSY = (
    "The NFC reader at {device} is busy. Stop pcscd and any other Wayside, "
    "blacklist the drivers pn533_usb, pn533 and port100, and plug it in again."
)
_LOST = "The NFC reader has stopped answering. Check its cable."


class Reader:
    def __init__(self, device: str | None) -> None:
        self._device = device
        self._frontend: Any = None

    def open(self) -> None:
        try:
            import nfc
        except Exception as error:
            raise DeviceMissingError(_NO_LIBRARY) from error
        # It logs an error for each absent reader, and its debug lines hold what tags say.
        logging.getLogger("nfc").setLevel(logging.CRITICAL)
        self._frontend = nfc.ContactlessFrontend()
        faults = []
        for device in [self._device] if self._device else USB_READERS:
            try:
                if (path := _nfcpy_path(device)) and self._frontend.open(path):
                    return
            except OSError as error:
                faults.append(_explain(error, device))
        advice = _NO_ANSWER.format(device=self._device) if self._device else _NO_USB_READER
        raise faults[0] if faults else DeviceMissingError(advice)

    def look(self, known: Tag | None) -> Tag | None:
        try:
            return read_tag(self._frontend, known)
        except OSError as error:
            raise DeviceMissingError(_LOST) from error

    def write(self, uid: str, text: str, *, as_uri: bool, overwrite: bool) -> None:
        try:
            write_tag(self._frontend, uid, text, as_uri=as_uri, overwrite=overwrite)
        except OSError as error:
            raise DeviceMissingError(_LOST) from error

    def close(self) -> None:
        if self._frontend:
            self._frontend.close()


def _nfcpy_path(device: str) -> str | None:
    """nfcpy takes no file names, so a link such as /dev/serial0 is followed to its port."""
    if not device.startswith("/"):
        return device
    port = re.fullmatch(f"/dev/tty({_PORT})", os.path.realpath(device))
    return f"tty:{port[1]}:pn532" if port else None


def _explain(error: OSError, device: str) -> DeviceError:
    if error.errno in (errno.EACCES, errno.EPERM):
        return DeviceError(_DENIED.format(device=device))
    if error.errno == errno.EBUSY:
        return DeviceError(_BUSY.format(device=device))
    return DeviceMissingError(_NO_ANSWER.format(device=device))
