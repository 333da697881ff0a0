"""Finds, wakes and reads an accelerometer with smbus2. Every call blocks."""

import struct
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hardware.health import DeviceError, DeviceMissingError
from hardware.motion.shake import Vector

if TYPE_CHECKING:
    from smbus2 import SMBus


@dataclass(frozen=True)
class ChipModel:
    addresses: tuple[int, ...]
    id_register: int
    ids: tuple[int, ...]
    set_up: tuple[tuple[int, int], ...]
    """Registers and their values, for ±8 g and at least 100 samples a second."""
    data_register: int
    layout: str
    counts_per_g: int


MPU_6050 = ChipModel(
    addresses=(0x68, 0x69),
    id_register=0x75,
    ids=(0x68, 0x70, 0x71, 0x72, 0x73, 0x74, 0x98),  # Other chips are sold under its name.
    set_up=((0x6B, 0x00), (0x1C, 0x10)),
    data_register=0x3B,
    layout=">3h",
    counts_per_g=4096,
)
ADXL345 = ChipModel(
    addresses=(0x53, 0x1D),
    id_register=0x00,
    ids=(0xE5,),
    set_up=((0x31, 0x0A), (0x2C, 0x0A), (0x2D, 0x08)),
    data_register=0x32,
    layout="<3h",
    counts_per_g=256,
)
LIS3DH = ChipModel(
    addresses=(0x18, 0x19),
    id_register=0x0F,
    ids=(0x33,),
    set_up=((0x20, 0x57), (0x23, 0xA8)),
    data_register=0x28 | 0x80,  # The top bit asks for one register after another.
    layout="<3h",
    counts_per_g=4096,
)
CHIP_AT = {address: chip for chip in (MPU_6050, ADXL345, LIS3DH) for address in chip.addresses}

_CLOCK_ADDRESS = 0x68
_CLOCK_REGISTERS = 19

_NO_LIBRARY = "The I2C library is not installed. Install Wayside with its `motion` extra."
_NO_BUS = "There is no I2C bus at {device}. Run `sudo raspi-config nonint do_i2c 0`, and reboot."
_DENIED = "There is no permission to use {device}. Add the kiosk's user to the group i2c."
_NO_CHIP = (
    "No MPU-6050, ADXL345 or LIS3DH answers on {device}. Check its four wires. "
    "If a clock module is fitted too, join an MPU-6050's AD0 to 3.3 V."
)
_LOST = "The motion sensor has stopped answering. Check its four wires."


class Accelerometer:
    def __init__(self, device: str, address: int | None) -> None:
        self._device = device
        self._addresses = [address] if address else list(CHIP_AT)
        self._bus: SMBus | None = None
        self._address = 0

    def open(self) -> None:
        bus = self._open_bus()
        found = next((address for address in self._addresses if _has_chip(bus, address)), None)
        if found is None:
            raise DeviceMissingError(_NO_CHIP.format(device=self._device))
        self._address = found
        try:
            for register, value in CHIP_AT[found].set_up:
                bus.write_byte_data(found, register, value)
        except OSError as error:
            raise DeviceMissingError(_LOST) from error

    def read(self) -> Vector:
        """Read the acceleration in g, with gravity."""
        assert self._bus
        chip = CHIP_AT[self._address]
        try:
            data = self._bus.read_i2c_block_data(self._address, chip.data_register, 6)
        except OSError as error:
            raise DeviceMissingError(_LOST) from error
        x, y, z = (count / chip.counts_per_g for count in struct.unpack(chip.layout, bytes(data)))
        return x, y, z

    def close(self) -> None:
        if self._bus:
            self._bus.close()

    def _open_bus(self) -> "SMBus":
        try:
            from smbus2 import SMBus
        except Exception as error:
            raise DeviceMissingError(_NO_LIBRARY) from error
        self._bus = SMBus()
        try:
            self._bus.open(self._device)
        except PermissionError as error:
            raise DeviceError(_DENIED.format(device=self._device)) from error
        except OSError as error:
            raise DeviceMissingError(_NO_BUS.format(device=self._device)) from error
        return self._bus


def _has_chip(bus: "SMBus", address: int) -> bool:
    chip = CHIP_AT[address]
    try:
        return bus.read_byte_data(address, chip.id_register) in chip.ids and not (
            address == _CLOCK_ADDRESS and _is_clock(bus)
        )
    except OSError:  # Nothing is there, or a kernel driver has the address.
        return False


def _is_clock(bus: "SMBus") -> bool:
    """Whether the chip is a DS3231 clock, which has no ID but whose registers wrap around."""
    registers = bus.read_i2c_block_data(_CLOCK_ADDRESS, 0x00, 32)
    date, date_again = registers[3:7], registers[_CLOCK_REGISTERS:][3:7]
    return any(date) and date == date_again
