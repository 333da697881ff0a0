import asyncio
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from pydantic import ValidationError

import hardware
from hardware.bus import Bus
from hardware.events import Control
from hardware.gpio import GpioAdapter, GpioOptions, output
from hardware.health import State
from tests.rigs.devices.gpio import PI_5, header_pins
from tests.rigs.devices.supervised import Clock, drain, on_loop, supervised, until
from tests.rigs.site import FENCE, running_site

STORY = "{define card red trigger=button, match=red, repeatable begin}Red.{end card}" + FENCE
RED = {"pin": 5, "value": "red"}
BUZZER, LED, PIR = 22, 27, 17


@pytest.fixture
def pins(monkeypatch, tmp_path):
    monkeypatch.setattr("hardware.gpio.adapter.CHECK_SECONDS", 0.005)
    return header_pins(monkeypatch, tmp_path)


def gpio(**options):
    return GpioAdapter(GpioOptions(**options))


async def working(supervisor):
    await until(lambda: supervisor.health["gpio"].state is State.WORKING)


async def arrivals(bus):
    await asyncio.sleep(0)
    return await drain(bus)


@on_loop
async def test_a_button_wakes_a_card_and_only_keys_pass_the_fence(tmp_path, pins):
    async with running_site(tmp_path, STORY, gpio(buttons=[RED], next=6)) as site:
        await site.health(State.WORKING)
        pins.press(5)
        await site.says("Red.")
        await site.choose("Sleep")
        pins.press(5)
        pins.press(6)
        await site.answers("fenced")
        await until(lambda: site.controls == ["next"])
        assert site.said.count("Red.") == 1


@on_loop
async def test_pins_that_stop_answering_come_back_and_fire_once(tmp_path, pins):
    async with running_site(tmp_path, STORY, gpio(buttons=[RED], next=6)) as site:
        await site.health(State.WORKING)
        pins.answers = False
        await site.health(State.FAILED)
        pins.answers = True
        await site.health(State.WORKING)
        pins.press(5)
        pins.press(6)
        await until(lambda: site.controls)
        assert site.said == ["Red."]


@on_loop
async def test_each_press_counts_once_however_it_bounces(pins):
    bus = Bus()
    adapter = gpio(buttons=[RED, {"pin": 4, "kind": "lever"}], next=6, select=13, talk=19)
    async with supervised(bus, adapter) as supervisor:
        await working(supervisor)
        pins.set(5, (0, 3), (1, 500))  # A spark on a long wire.
        pins.press(5, ms=30)
        pins.press(5, ms=5000)
        pins.set(4, (0, 100), (1, 2), (0, 100), (1, 100))  # A thumb that wobbles.
        for pin in (6, 6, 13, 19):
            pins.press(pin)
        assert [
            item.name if isinstance(item, Control) else (item.event.kind, item.event.value)
            for item in await arrivals(bus)
        ] == [("button", "red"), ("button", "red"), ("lever", ""), "next", "next", "select", "talk"]


@on_loop
async def test_a_button_that_is_stuck_fires_nothing_and_is_reported(tmp_path, pins):
    clock = Clock()
    pins.set(5, (0, 1000))
    async with running_site(tmp_path, STORY, gpio(buttons=[RED]), clock=clock) as site:
        assert (await site.health(State.WORKING)).advice == ""
        clock.now = 31
        await site.health(State.WORKING, "GPIO 5 is held down")
        assert site.said == []
        pins.set(5, (1, 1000))
        await until(lambda: not site.supervisor.health["gpio"].advice)


@on_loop
async def test_presence_is_ignored_for_a_minute_and_repeats_while_it_lasts(pins):
    clock = Clock()
    bus = Bus(clock=clock)
    async with supervised(bus, gpio(presence=PIR)) as supervisor:
        await working(supervisor)
        clock.now = 59
        pins.set(PIR, (1, 2000), (0, 2000), (1, 2000))
        assert await arrivals(bus) == []
        assert "warming up" in supervisor.health["gpio"].advice
        clock.now = 61
        assert [await bus.receive() for _ in range(3)] == [Control("presence", "gpio")] * 3
        supervisor.want(frozenset())
        await until(lambda: supervisor.health["gpio"].state is State.IDLE)
        pins.set(PIR, (0, 2000))
        await arrivals(bus)
        supervisor.want(frozenset({"controls"}))
        await working(supervisor)
        pins.set(PIR, (1, 2000), (0, 2000))
        assert Control("presence", "gpio") in await arrivals(bus)


@on_loop
async def test_what_will_not_open_is_explained(tmp_path, pins, monkeypatch):
    pins.opens, pins.taken = False, {8}
    async with running_site(tmp_path, STORY, gpio(next=6, select=8, led=LED)) as site:
        await site.health(State.FAILED, "group gpio")
        pins.opens = True
        await site.health(State.FAILED, "GPIO 8 is in use")
        with monkeypatch.context() as patch:
            patch.setitem(sys.modules, "RPi.GPIO", None)
            await site.health(State.MISSING, "python3-rpi-lgpio")
        assert pins.driven[LED] == []
        pins.taken.clear()
        await site.health(State.WORKING)
    assert pins.modes == {}


@on_loop
async def test_the_led_is_lit_while_the_pins_work_and_blinks(pins):
    adapter = gpio(led=LED)
    adapter.blink()
    async with supervised(Bus(), adapter) as supervisor:
        await working(supervisor)
        adapter.vibrate([10])
        adapter.blink()
        await until(lambda: len(pins.driven[LED]) == 4)
    adapter.blink()
    assert pins.driven == {LED: [0, 1, 0, 1, 0]}


@pytest.mark.parametrize(("active_low", "levels"), [(False, [0, 1] * 2), (True, [1, 0] * 2)])
@on_loop
async def test_a_pattern_plays_to_its_end_even_if_the_loop_freezes(pins, active_low, levels):
    adapter = gpio(buzzer=BUZZER, buzzer_active_low=active_low)
    async with supervised(Bus(), adapter) as supervisor:
        await working(supervisor)
        adapter.vibrate([5, 5, 0, 5, 5])
        deadline = time.monotonic() + 30
        while len(pins.driven[BUZZER]) < 5 and time.monotonic() < deadline:
            time.sleep(0.002)
        assert pins.driven[BUZZER] == [*levels, levels[0]]


@pytest.mark.parametrize("ending", ["unwanted", "replaced", "too long"])
@on_loop
async def test_the_buzzer_is_never_left_on(pins, monkeypatch, ending):
    monkeypatch.setattr(output, "LONGEST_PATTERN_MS", 10 if ending == "too long" else 10**6)
    adapter = gpio(buzzer=BUZZER)
    async with supervised(Bus(), adapter) as supervisor:
        await working(supervisor)
        adapter.vibrate([10**12, -1, 10**6])
        await until(lambda: 1 in pins.driven[BUZZER])
        if ending == "unwanted":
            supervisor.want(frozenset())
        if ending == "replaced":
            adapter.vibrate([])
        await until(lambda: pins.driven[BUZZER] == [0, 1, 0])
    await until(lambda: "buzzer" not in [thread.name for thread in threading.enumerate()])


@on_loop
async def test_a_buzzer_whose_pin_fails_while_on_is_off_when_it_returns(tmp_path, pins):
    adapter = gpio(buzzer=BUZZER)
    async with running_site(tmp_path, STORY, adapter) as site:
        await site.health(State.WORKING)
        adapter.vibrate([5000])
        await until(lambda: 1 in pins.driven[BUZZER])
        pins.answers = False
        adapter.vibrate([1])
        await site.health(State.FAILED)
        await until(lambda: pins.driven[BUZZER] == [0, 1, 0])


def test_what_is_wired_decides_when_it_runs():
    assert gpio().kinds == set()
    assert gpio(buttons=[RED, {"pin": 4, "kind": "lever"}]).kinds == {"button", "lever"}
    assert gpio(talk=4).kinds == gpio(presence=4).kinds == gpio(led=4).kinds == {"controls"}
    assert gpio(buzzer=4).kinds == {"vibration"}


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"led": 5, "buttons": [RED]}, "GPIO 5 is named twice, for `led` and for button 1"),
        ({"buttons": [RED, RED]}, "for button 1 and for button 2"),
        ({"next": 6, "select": 6}, "for `next` and for `select`"),
        ({"buzzer": 40}, "buzzer"),
        ({"bounce_ms": 200}, "bounce_ms"),
        ({"buttons": [{"pin": 4, "kind": "Big Red"}]}, "kind"),
    ],
)
def test_mistakes_in_the_settings_are_named(options, complaint):
    with pytest.raises(ValidationError, match=complaint):
        GpioOptions(**options)


FIRST_IMPORT = """
import os, sys
from hardware.gpio.header import _load_library
from hardware.health import DeviceError

assert "lgpio" not in sys.modules
os.chdir(sys.argv[1])
if sys.argv[2] == "unwritable":
    os.mkdir(".lgd-nfy0")  # Permissions would not stop root.
try:
    _load_library()
    print("Loaded in", os.getcwd(), os.listdir())
except DeviceError as error:
    print(error)
"""


@pytest.mark.parametrize(
    ("case", "revision", "said"),
    [
        ("writable", PI_5, "Loaded in {folder} []"),
        ("unwritable", PI_5, "Loaded in {folder} ['.lgd-nfy0']"),
        ("writable", "0", "They need a Raspberry Pi"),
    ],
)
def test_the_library_leaves_no_pipe_and_explains_a_failed_import(tmp_path, case, revision, said):
    result = subprocess.run(
        [sys.executable, "-c", FIRST_IMPORT, tmp_path, case],
        env=os.environ
        | {"RPI_LGPIO_REVISION": revision, "PYTHONPATH": str(Path(hardware.__file__).parents[1])},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert said.format(folder=tmp_path) in result.stdout, result.stderr
    assert not any(path.is_fifo() for path in tmp_path.iterdir())
