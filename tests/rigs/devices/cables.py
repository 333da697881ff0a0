"""Devices on serial cables, made of pseudo-terminals. Each is understood only at its own speed."""

import contextlib
import os
import pty
import select
import termios
import threading
import tty

from tests.rigs.devices.gps import MILL, epoch

_ACK = bytes.fromhex("0000ff00ff00")
_BAUDS = 9600, 19200, 38400, 57600, 115200, 230400, 460800, 921600


class Cable(contextlib.AbstractContextManager):
    """With nothing on it. `path` links to its port, and `received` is all that was written."""

    def __init__(self, path, baud=115200):
        self.path, self.baud = path, baud
        self.received = b""
        self._ours, self._theirs = pty.openpty()
        tty.setraw(self._theirs)
        os.set_blocking(self._ours, False)
        path.symlink_to(os.ttyname(self._theirs))
        self._is_plugged = True
        self._thread = threading.Thread(target=self._serve)
        self._thread.start()

    def __exit__(self, *_):
        self._is_plugged = False
        self._thread.join()
        self.path.unlink()
        os.close(self._ours)
        os.close(self._theirs)

    @property
    def modes(self):
        return termios.tcgetattr(self._theirs)

    @property
    def is_in_step(self):
        return self.modes[4] == getattr(termios, f"B{self.baud}")

    def hear(self, data):
        pass

    def speak(self):
        pass

    def send(self, data):
        with contextlib.suppress(BlockingIOError):
            os.write(self._ours, data if self.is_in_step else b"\xf8" * len(data))

    def _serve(self):
        while self._is_plugged:
            if select.select([self._ours], [], [], 0.02)[0]:
                self.received += (data := os.read(self._ours, 4096))
                self.hear(data)
            else:
                self.speak()


class CabledReceiver(Cable):
    second = 12 * 3600

    def speak(self):
        self.second += 1
        self.send(b"".join(epoch(self.second, MILL)))


class Pn532(Cable):
    """As much of the chip as nfcpy's driver uses. `tag` is an `Ntag` that lies on it."""

    tag = None
    _unread = b""
    _next_baud = None

    def hear(self, data):
        # A pseudo-terminal takes no time to send, so the host may have changed speed since.
        if self._next_baud and data.startswith(_ACK):
            self.baud, self._next_baud, data = self._next_baud, None, data[len(_ACK) :]
        self._unread = self._unread + data if self.is_in_step else b""
        while (command := self._next_frame()) is not None:
            if command:
                answer = bytes([0xD5, command[1] + 1]) + self._answer(command[1], command[2:])
                self.send(_ACK + _framed(answer))

    def _next_frame(self):
        _, _, rest = self._unread.partition(b"\x00\xff")
        if rest.startswith(b"\x00\xff"):
            self._unread = rest[2:]
            return b""
        is_long = rest.startswith(b"\xff\xff")
        start, length = (5, int.from_bytes(rest[2:4])) if is_long else (2, int.from_bytes(rest[:1]))
        if len(rest) < start + length + 2:
            return None
        self._unread = rest[start + length + 2 :]
        return rest[start : start + length]

    def _answer(self, code, data):
        match code:
            case 0x00:  # Diagnose
                return data
            case 0x02:  # GetFirmwareVersion
                return bytes.fromhex("32010607")
            case 0x06:  # ReadRegister. 0x26 in the FIFO says that no tag answered.
                return b"\x26" * (len(data) // 2)
            case 0x10:  # SetSerialBaudRate, which holds from the host's next ACK
                self._next_baud = _BAUDS[data[0]]
            case 0x16:  # PowerDown
                return b"\x00"
            case 0x42:  # InCommunicateThru
                answer = self.tag and self.tag.answer(data)
                return b"\x00" + _with_crc(answer) if answer else b"\x01"
            case 0x4A:  # InListPassiveTarget
                return b"\x01\x01\x00\x44\x00\x07" + self.tag.uid if self.tag else b"\x00"
        return b""


def _framed(data):
    size = len(data).to_bytes(2)
    length = b"\xff\xff" + size if size[0] else size[1:]
    return b"\x00\x00\xff%b%c%b%c\x00" % (length, -sum(size) % 256, data, -sum(data) % 256)


def _with_crc(answer):
    from nfc.clf.device import Device

    return bytes(Device.add_crc_a(bytearray(answer))) if len(answer) > 1 else answer
