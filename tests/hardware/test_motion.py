import asyncio
import contextlib
import math
import sys
from itertools import pairwise
from types import SimpleNamespace

import pytest
from smbus2 import smbus2

from hardware.bus import Bus
from hardware.events import Delivery, Measurement
from hardware.health import State
from hardware.motion import MotionAdapter, MotionOptions
from tests.rigs.devices.motion import DEVICE, Adxl345, Ds3231, I2c, Lis3dh, Mpu6050, shake, still
from tests.rigs.devices.supervised import on_loop, supervised, until
from tests.rigs.site import FENCE, running_site

STORY = "{define card rattle trigger=shake, repeatable begin}It rattles.{end card}" + FENCE


@pytest.fixture
def i2c(monkeypatch):
    return I2c(monkeypatch)


def adapter(i2c, **options):
    return MotionAdapter(MotionOptions(**{"device": DEVICE} | options), sleep=i2c.sleep)


def site_with(folder, i2c, **options):
    return running_site(folder, STORY, adapter(i2c, **options), clock=i2c.clock)


@contextlib.asynccontextmanager
async def arrivals(i2c, **options):
    bus, arrived = Bus(clock=i2c.clock), []

    async def collect():
        async for arrival in bus:
            arrived.append(arrival)

    collecting = asyncio.create_task(collect())
    async with supervised(bus, adapter(i2c, **options)):
        yield arrived
    collecting.cancel()


def measured(arrived, kind):
    return [item for item in arrived if isinstance(item, Measurement) and item.kind == kind]


@on_loop
async def test_a_shake_wakes_a_card_unless_it_is_fenced(tmp_path, i2c):
    i2c.chips[0x68] = Mpu6050()
    async with site_with(tmp_path, i2c) as site:
        await i2c.moves(shake())
        await site.says("It rattles.")
        await site.choose("Sleep")
        await i2c.moves(shake())
        await site.answers("fenced")
        await site.choose("Wake")
        assert site.said.count("It rattles.") == 1


@on_loop
async def test_a_sensor_that_is_absent_or_unplugged_comes_back(tmp_path, i2c):
    async with site_with(tmp_path, i2c) as site:
        for _ in range(2):
            await site.health(State.MISSING, "four wires")
            i2c.chips[0x53] = Adxl345()
            await site.health(State.WORKING)
            await i2c.moves(shake())
            await site.says("It rattles.")
            i2c.chips.clear()


@pytest.mark.parametrize(
    ("address", "chip"),
    [
        (0x68, Mpu6050()),
        (0x69, Mpu6050()),
        *((0x68, Mpu6050(clone)) for clone in (0x70, 0x71, 0x72, 0x73, 0x74, 0x98)),
        (0x53, Adxl345()),
        (0x1D, Adxl345()),
        (0x18, Lis3dh()),
        (0x19, Lis3dh()),
    ],
)
@on_loop
async def test_each_chip_is_found_woken_and_scaled(i2c, address, chip):
    i2c.chips[address] = chip
    async with arrivals(i2c) as arrived:
        await i2c.moves(shake(4.8, up=(0.6, -0.48, 0.64)))
    events = [item.event for item in arrived if isinstance(item, Delivery)]
    assert [(event.kind, event.details) for event in events] == [("shake", {"intensity": 4})]
    last = measured(arrived, "acceleration")[-1]
    assert last.values == pytest.approx({"x": 5.88, "y": -4.71, "z": 6.28}, abs=0.35)


@pytest.mark.parametrize("stray_answer", [0x00, 0x68, 0x70])
@on_loop
async def test_a_clock_at_the_same_address_is_never_written_to(tmp_path, i2c, stray_answer):
    clock = i2c.chips[0x68] = Ds3231(stray_answer)
    async with site_with(tmp_path, i2c) as site:
        await site.health(State.MISSING, "AD0")
        i2c.chips[0x69] = Mpu6050()
        await site.health(State.WORKING)
    assert clock.writes == []


@on_loop
async def test_an_address_that_is_taken_or_not_named_is_left_alone(i2c):
    i2c.chips = {0x68: Mpu6050(), 0x53: Adxl345(), 0x18: Lis3dh()}
    async with arrivals(i2c, address=0x18) as arrived:
        await until(lambda: arrived)
    assert [bool(chip.writes) for chip in i2c.chips.values()] == [False, False, True]
    i2c.kernel_has.add(0x68)
    async with arrivals(i2c) as arrived:
        await until(lambda: arrived)
    assert [bool(chip.writes) for chip in i2c.chips.values()] == [False, True, True]


@on_loop
async def test_a_chip_that_falls_back_to_zeros_is_set_up_again(i2c):
    chip = i2c.chips[0x68] = Mpu6050()
    async with arrivals(i2c) as arrived:
        await until(lambda: arrived)
        chip.reset()
        await until(lambda: len(chip.writes) == 4)
        await i2c.moves(shake(axis=(0, 1, 0)))
    assert chip.writes == [(0x6B, 0x00), (0x1C, 0x10)] * 2
    assert sum(isinstance(item, Delivery) for item in arrived) == 1
    assert min(item.values["z"] for item in measured(arrived, "acceleration")) > 9.5


@on_loop
async def test_a_chip_that_stays_frozen_is_reported(tmp_path, i2c):
    chip = i2c.chips[0x18] = Lis3dh()
    async with site_with(tmp_path, i2c) as site:
        await site.health(State.WORKING)
        chip.feel = lambda _: None
        await site.health(State.HUNG, "do not change")


@pytest.mark.parametrize(
    ("up", "tilt"),
    [
        ((0, 0, 1), {"x": 0, "y": 0}),
        ((0, 1, 0), {"x": 90, "y": 0}),
        ((0, -0.5, -0.866), {"x": -150, "y": 0}),
        ((-0.5, 0, 0.866), {"x": 0, "y": 30}),
    ],
)
@on_loop
async def test_tilt_is_in_degrees(i2c, up, tilt):
    i2c.chips[0x68] = Mpu6050()
    async with arrivals(i2c) as arrived:
        await i2c.moves(lambda _: up, seconds=1)
    assert measured(arrived, "tilt")[-1].values == pytest.approx(tilt, abs=2)


@pytest.mark.parametrize(
    ("movement", "shortest", "longest"),
    [(still, 10, 11), (lambda t: (0, math.sin(t), math.cos(t)), 0.24, 0.3)],
)
@on_loop
async def test_measurements_come_as_often_as_is_of_use(i2c, movement, shortest, longest):
    i2c.chips[0x68] = Mpu6050()
    async with arrivals(i2c) as arrived:
        await i2c.moves(movement, seconds=25)
    gaps = [b.captured_at - a.captured_at for a, b in pairwise(measured(arrived, "tilt")[-3:])]
    assert shortest <= min(gaps) <= max(gaps) <= longest


@on_loop
async def test_a_bus_that_will_not_open_is_explained(tmp_path, i2c, monkeypatch):
    def deny(*_):
        raise PermissionError

    async with site_with(tmp_path, i2c, device=str(tmp_path / "i2c-1")) as site:
        await site.health(State.MISSING, "raspi-config")
        monkeypatch.setattr(smbus2, "os", SimpleNamespace(open=deny, O_RDWR=2))
        await site.health(State.FAILED, "group i2c")
        monkeypatch.setitem(sys.modules, "smbus2", None)
        await site.health(State.MISSING, "`motion` extra")


@on_loop
async def test_staff_see_the_strength_against_the_threshold(i2c):
    i2c.chips[0x68] = Mpu6050()
    async with supervised(Bus(clock=i2c.clock), adapter(i2c, threshold=1.5)) as supervisor:
        await until(lambda: supervisor.readings("motion"))
        assert supervisor.readings("motion")["Shake strength"].level < 0.2
        shaking = asyncio.create_task(i2c.moves(shake()))
        await until(lambda: supervisor.readings("motion")["Shake strength"].level > 1.5)
        assert supervisor.readings("motion")["Shake strength"].mark == 1.5
        await shaking
