from hardware.bus import Bus
from hardware.events import Delivery, Fenced, TriggerEvent
from hardware.scanner import KeyboardScanner
from tests.rigs.devices.supervised import Clock, drain, on_loop, values


def plug_in():
    clock = Clock()
    bus = Bus(clock=clock)
    return KeyboardScanner(bus, clock), bus, clock


@on_loop
async def test_a_typed_line_is_one_scan_timed_from_its_first_key():
    scanner, bus, clock = plug_in()
    clock.now = 5
    for key in "REAST:é 1":
        scanner.type(key)
        clock.now += 0.25
    assert [scanner.finish(), scanner.finish()] == [True, False]
    assert await drain(bus) == [Delivery(TriggerEvent("scan", "REAST:é 1", "scanner", 5))]


@on_loop
async def test_a_pause_drops_what_was_half_typed():
    scanner, bus, clock = plug_in()
    scanner.type("stray")
    clock.now += 2
    assert not scanner.finish()
    scanner.type("stray")
    clock.now += 2
    scanner.type("code")
    assert scanner.finish()
    assert await values(bus) == ["code"]


@on_loop
async def test_a_scan_begun_behind_the_fence_is_dropped():
    scanner, bus, clock = plug_in()
    bus.set_fence(True)
    scanner.type("co")
    clock.now += 0.1
    bus.set_fence(False)
    scanner.type("de")
    scanner.finish()
    assert await values(bus) == [Fenced("scan")]


@on_loop
async def test_a_stuck_key_gives_a_value_that_no_story_accepts():
    scanner, bus, _ = plug_in()
    for _ in range(20_000):
        scanner.type("x")
    scanner.finish()
    assert await values(bus) == ["x" * 8193]
