"""Real smbus2 on /dev/null, with chips of our own behind its `ioctl`, and movements to give them.

A movement is a function from seconds to acceleration in g, with gravity.
"""

import errno
import math
import random
import struct
import time

from smbus2 import smbus2

from tests.rigs.devices.supervised import Clock, until

DEVICE = "/dev/null"
UP = (0, 0, 1)


def still(_):
    return UP


def along(axis, push, up=UP):
    length = math.hypot(*axis)
    return lambda t: tuple(u + a / length * push(t) for u, a in zip(up, axis, strict=True))


def shake(g=2.5, hertz=4, axis=(1, 0, 0), seconds=1.5, up=UP):
    return along(axis, lambda t: g * math.sin(math.tau * hertz * t) * (0 < t < seconds), up)


def ringing(t, g, hertz, dying_seconds):
    return g * math.exp(-t / dying_seconds) * math.cos(math.tau * hertz * t) if t >= 0 else 0


class Chip:
    """Registers. It gives zeros until it is woken, and its scale follows its range register."""

    def __init__(self, identity):
        self._identity = identity
        self.writes = []
        self.reset()

    def reset(self):
        self.registers = bytearray(256)
        for register, value in self._identity.items():
            self.registers[register] = value

    def write(self, register, value):
        self.writes.append((register, value))
        self.registers[register] = value

    def read(self, register, length):
        return self.registers[register : register + length]

    def store(self, register, layout, counts_per_g, sample):
        counts = (max(-32768, min(32767, round(g * counts_per_g))) for g in sample)
        struct.pack_into(layout, self.registers, register, *counts)


class Mpu6050(Chip):
    def __init__(self, identity=0x68):
        super().__init__({0x75: identity, 0x6B: 0x40})

    def feel(self, sample):
        if not self.registers[0x6B] & 0x40:
            self.store(0x3B, ">3h", 16384 >> (self.registers[0x1C] >> 3), sample)


class Adxl345(Chip):
    def __init__(self):
        super().__init__({0x00: 0xE5})

    def feel(self, sample):
        if self.registers[0x2D] & 0x08:
            form = self.registers[0x31]
            self.store(0x32, "<3h", 256 if form & 0x08 else 256 >> (form & 3), sample)


class Lis3dh(Chip):
    def __init__(self):
        super().__init__({0x0F: 0x33})

    def feel(self, sample):
        if self.registers[0x20] >> 4:
            self.store(0x28, "<3h", 16384 >> (self.registers[0x23] >> 4 & 3), sample)

    def read(self, register, length):
        if register & 0x80:
            return super().read(register & 0x7F, length)
        return super().read(register, 1) * length


class Ds3231(Chip):
    """Its datasheet does not say what it answers past its last register."""

    def __init__(self, stray_answer):
        super().__init__(dict(enumerate(bytes.fromhex("30451201010100"))))
        self._stray_answer = stray_answer

    def feel(self, sample):
        pass

    def read(self, register, length):
        if register > 0x12:
            return bytes([self._stray_answer] * length)
        return bytes(self.registers[(register + step) % 19] for step in range(length))


class I2c:
    """Give `sleep` to the adapter and `clock` to the bus, and seconds pass in no time."""

    def __init__(self, monkeypatch):
        self.chips = {}
        self.kernel_has = set()
        self.clock = Clock()
        self._address = None
        self._movement = still, 0.0
        self._coming = []
        self._noise = random.Random(1)
        monkeypatch.setattr(smbus2, "ioctl", self._ioctl)

    async def moves(self, movement, seconds=3):
        self._coming.append(movement)
        await until(lambda: not self._coming)
        end = self.clock.now + seconds
        await until(lambda: self.clock.now > end)

    def sleep(self, seconds):
        time.sleep(0)
        self.clock.now += seconds
        if self._coming:
            self._movement = self._coming.pop(), self.clock.now
        movement, began_at = self._movement
        sample = movement(self.clock.now - began_at)
        for chip in list(self.chips.values()):
            chip.feel([g + self._noise.gauss(0, 0.005) for g in sample])

    def _ioctl(self, _fd, request, argument):
        if request == smbus2.I2C_SLAVE:
            if argument in self.kernel_has:
                raise OSError(errno.EBUSY, "Device or resource busy")
            self._address = argument
        elif request == smbus2.I2C_SMBUS:
            self._transfer(argument, argument.data.contents)
        else:
            assert request == smbus2.I2C_FUNCS

    def _transfer(self, message, data):
        if not (chip := self.chips.get(self._address)):
            raise OSError(errno.EREMOTEIO, "Remote I/O error")
        if message.read_write == smbus2.I2C_SMBUS_WRITE:
            chip.write(message.command, data.byte)
        elif message.size == smbus2.I2C_SMBUS_BYTE_DATA:
            (data.byte,) = chip.read(message.command, 1)
        else:
            length = data.block[0]
            data.block[1 : length + 1] = list(chip.read(message.command, length))
