"""Opens a reader with nfcpy, and explains why it could not. Every call blocks."""

import errno
import logging
from pathlib import Path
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
_PORT_BUSY = (
    "Another program is using {device}. Stop any other Wayside, "
    "and check that [nfc] and [gps] do not name the same port."
)
_LOST = "The NFC reader has stopped answering. Check its cable."


class NfcReader:
    """An NFC reader. `known_ports` gathers those where a PN532 answered, to open them at once."""

    def __init__(self, device: str | None, known_ports: set[object]) -> None:
        self._device, self._known_ports = device, known_ports
        self._frontend: Any = None
        self._port: Any = None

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
                if path := _serial_path(device):
                    self._open_pn532(path)
                    return
                if self._frontend.open(device):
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
        try:
            if self._frontend:
                self._frontend.close()
        finally:
            if self._port:  # nfcpy leaves it open if the chip does not answer.
                self._port.close()

    def _open_pn532(self, path: str) -> None:
        from hardware.nfc.pn532 import Pn532Port

        self._port = Pn532Port(path)
        # Each plugging-in makes a new file, and the same name may then be another device's.
        file = Path(path).stat()
        identity = file.st_ino, file.st_ctime_ns
        if identity not in self._known_ports:
            self._port.check_is_silent()
        self._frontend.device = self._port.connect()
        self._known_ports.add(identity)


def _serial_path(device: str) -> str | None:
    if device.startswith("tty:"):
        return f"/dev/tty{device.split(':')[1]}"
    return device if device.startswith("/") else None


def _explain(error: OSError, device: str) -> DeviceError:
    if error.errno in (errno.EACCES, errno.EPERM):
        return DeviceError(_DENIED.format(device=device))
    if error.errno in (errno.EBUSY, errno.EAGAIN):
        return DeviceError((_PORT_BUSY if _serial_path(device) else _BUSY).format(device=device))
    return DeviceMissingError(_NO_ANSWER.format(device=device))
