"""Real nfcpy, with a tag of our own behind its UDP driver, and a USB bus in place of libusb's.

nfcpy gives a tag 5 ms to answer, which a busy machine cannot promise. So here the tag says when it
is silent, and the driver waits for that in place of the clock.
"""

import contextlib
import errno
import os
import socket
import threading
from functools import reduce
from operator import xor
from types import SimpleNamespace
from unittest.mock import create_autospec

import ndef
import nfc.clf
import nfc.clf.udp
import usb1

from hardware.nfc import adapter, reader
from tests.rigs.devices.supervised import Clock, until

UID = "04A1B2C3D4E580"
LOOK_SECONDS = 0.1

_SILENCE = b"106A 51510e"
_NAK = b"\x00"
_ACK = b"\x0a"


def message(*records):
    return b"".join(ndef.message_encoder(records))


def text(words):
    return message(ndef.TextRecord(words))


class Ntag:
    """An NTAG213. With no `octets` it has never been formatted."""

    select_answer = b"\x00"

    def __init__(self, octets=None, uid=UID):
        self.uid = bytes.fromhex(uid)
        content = b"" if octets is None else b"\xe1\x10\x12\x00\x03%c%b\xfe" % (len(octets), octets)
        self.memory = bytearray((bytes(12) + content).ljust(180, b"\x00"))
        self.silent_from_page = 256
        self.refuses_from_page = 45
        self.refusals = float("inf")
        self.has_password = False
        self.keeps_writes = True
        self.leaves_after_writes = float("inf")

    @property
    def records(self):
        return list(ndef.message_decoder(bytes(self.memory[18 : 18 + self.memory[17]])))

    def lock(self):
        self.memory[15] = 0x0F
        return self

    def answer(self, command):
        parts = [self.uid] if len(self.uid) == 4 else [b"\x88" + self.uid[:3], self.uid[3:]]
        if self.leaves_after_writes <= 0:
            return None
        match list(command):
            case [0x26]:
                return b"\x44\x00"
            case [0x93 | 0x95 as level, 0x20]:
                part = parts[level == 0x95]
                return part + bytes([reduce(xor, part)])
            case [0x93 | 0x95, 0x70, *part, _]:
                return self.select_answer if bytes(part) == parts[-1] else b"\x04"
            case [0x60]:
                return bytes.fromhex("0004040201000f03")
            case [0x30, page] if page < self.silent_from_page:
                if page >= self.refuses_from_page and self.refusals:
                    self.refusals -= 1
                    return _NAK
                return (self.memory * 2)[page * 4 :][:16]
            case [0xA2, page, *content]:
                if self.has_password or self.memory[15] or not 4 <= page < 40:
                    return _NAK
                if self.keeps_writes:
                    self.memory[page * 4 : page * 4 + 4] = content
                self.leaves_after_writes -= 1
                return _ACK
        return None


class Classic(Ntag):
    select_answer = b"\x08"

    def __init__(self, uid):
        super().__init__(uid=uid)
        self.silent_from_page = 0


class Field:
    """The reader, and what lies on it. Its `clock` moves on with each look."""

    def __init__(self):
        self.tag = None
        self.plugged_in = True
        self.clock = Clock()
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.bind(("127.0.0.1", 0))
        self.port = self._socket.getsockname()[1]
        self.device = f"udp:127.0.0.1:{self.port}"
        self._script = []

    async def passes(self, seconds):
        end = self.clock.now + seconds
        await until(lambda: self.clock.now >= end)

    async def shows(self, *tags):
        """One of these for each look, and then the last of them stays."""
        self._script = list(tags)
        await until(lambda: not self._script)
        await self.passes(3 * LOOK_SECONDS)

    def begin_look(self):
        self.clock.now += LOOK_SECONDS
        if self._script:
            self.tag = self._script.pop(0)

    @contextlib.contextmanager
    def serving(self):
        thread = threading.Thread(target=self._serve, daemon=True)
        thread.start()
        with self._socket:
            yield self
            self._socket.sendto(b"", self._socket.getsockname())
            thread.join()

    def _serve(self):
        while True:
            datagram, sender = self._socket.recvfrom(1024)
            if not datagram:
                return
            if datagram.startswith(b"106A "):
                tag = self.tag
                answer = tag and tag.answer(bytes.fromhex(datagram[5:].decode()))
                self._socket.sendto(
                    b"106A " + answer.hex().encode() if answer else _SILENCE, sender
                )


@contextlib.contextmanager
def radio_field(monkeypatch):
    field = Field()
    driver = nfc.clf.udp.Device
    send, receive, read_tag = driver._send_data, driver._recv_data, reader.read_tag

    def send_if_plugged_in(*arguments):
        if not field.plugged_in:
            raise OSError(errno.ENODEV, os.strerror(errno.ENODEV))
        send(*arguments)

    def receive_in_any_time(device, _timeout, *bit_rates):
        received = receive(device, 30, *bit_rates)
        if received[1].hex().encode() == _SILENCE[5:]:
            raise nfc.clf.TimeoutError
        return received

    def counted_look(*arguments):
        field.begin_look()
        return read_tag(*arguments)

    monkeypatch.setattr(driver, "_send_data", send_if_plugged_in)
    monkeypatch.setattr(driver, "_recv_data", receive_in_any_time)
    monkeypatch.setattr(reader, "read_tag", counted_look)
    monkeypatch.setattr(adapter, "PAUSE_SECONDS", 0.001)
    with field.serving():
        yield field


class Usb:
    """What libusb sees. A reader that opens is joined to `field`, in place of its own driver."""

    def __init__(self, monkeypatch, field):
        self._devices = []
        self._denied = set()
        context = create_autospec(usb1.USBContext, instance=True)
        context.__enter__.return_value = context
        context.getDeviceList.side_effect = lambda **_: list(self._devices)
        monkeypatch.setattr(usb1, "USBContext", lambda: context)
        files = SimpleNamespace(**vars(os) | {"access": lambda path, _: path not in self._denied})
        monkeypatch.setattr(nfc.clf.device, "os", files)
        for driver in ("rcs380", "acr122"):
            monkeypatch.setattr(
                f"nfc.clf.{driver}.init", lambda _: nfc.clf.udp.init("127.0.0.1", field.port)
            )

    def plug_in(self, vendor, product, fault=None):
        address = len(self._devices) + 2
        device = create_autospec(usb1.USBDevice, instance=True)
        device.getVendorID.return_value = vendor
        device.getProductID.return_value = product
        device.getBusNumber.return_value = 1
        device.getDeviceAddress.return_value = address
        endpoints = [
            SimpleNamespace(getAddress=lambda way=way: way, getAttributes=lambda: 2)
            for way in (0x81, 0x02)
        ]
        setting = SimpleNamespace(iterEndpoints=lambda: endpoints)
        device.iterSettings.side_effect = lambda: iter([setting])
        if fault == "busy":
            device.open.return_value.claimInterface.side_effect = usb1.USBErrorBusy
        if fault == "denied":
            self._denied.add(f"/dev/bus/usb/001/{address:03}")
        self._devices.append(device)
