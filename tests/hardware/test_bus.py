import asyncio
import threading
import tracemalloc

import pytest

from hardware.bus import MAX_FENCE_CHANGES, Bus
from hardware.events import Delivery, Fenced, TriggerEvent
from tests.rigs.devices.supervised import Clock, drain, on_loop, values


def scan(value, at=0.0):
    return TriggerEvent("scan", value, "camera", at)


def bus_fenced_between(closed_at, opened_at, except_kinds=frozenset()):
    clock = Clock()
    bus = Bus(clock=clock)
    clock.now = closed_at
    bus.set_fence(True, except_kinds)
    clock.now = opened_at
    bus.set_fence(False)
    return bus


def test_a_value_stays_out_of_logs():
    assert "secret" not in repr(Delivery(scan("secret")))


@on_loop
async def test_each_act_is_delivered_in_order_to_a_waiting_receiver():
    bus = Bus()
    cancelled = asyncio.create_task(bus.receive())
    waiting = asyncio.create_task(anext(aiter(bus)))
    await asyncio.sleep(0)
    for value in "aab":
        bus.publish(scan(value))
    cancelled.cancel()
    assert await waiting == Delivery(scan("a"), behind_fence=False)
    assert await values(bus) == ["a", "b"]


@on_loop
async def test_another_thread_wakes_the_receiver():
    bus = Bus()
    waiting = asyncio.create_task(bus.receive())
    await asyncio.sleep(0)
    threading.Thread(target=bus.publish_threadsafe, args=[scan("a")]).start()
    assert await waiting == Delivery(scan("a"))


@pytest.mark.parametrize(
    ("seen_at", "fired_at"),
    [
        ([tenth / 10 for tenth in range(600)], [0]),
        ([0, 0.5, 1.7, 2.2], [0]),
        ([0, 0.1, 2.1, 2.2], [0, 2.1]),
    ],
)
@on_loop
async def test_a_showing_fires_once(seen_at, fired_at):
    bus = Bus()
    for moment in seen_at:
        bus.sight(scan("a", moment))
    assert [item.event.captured_at for item in await drain(bus)] == fired_at


@on_loop
async def test_time_in_which_the_sensor_was_not_looking_is_no_absence():
    bus = Bus()
    bus.sight(scan("a", 0))
    bus.sight(scan("a", 60), unbroken=True)
    assert await values(bus) == ["a"]


@on_loop
async def test_two_codes_in_view_are_each_tracked():
    bus = Bus()
    for second, in_view in enumerate(["ab", "ab", "a", "a", "ab"]):
        for value in in_view:
            bus.sight(scan(value, second))
    assert await values(bus) == ["a", "b", "b"]


@on_loop
async def test_the_fence_judges_by_the_time_of_capture():
    bus = bus_fenced_between(10, 20)
    for value, moment in [("before", 9), ("secret", 15), ("secret", 16), ("after", 21)]:
        bus.publish(scan(value, moment))
    assert await values(bus) == ["before", Fenced("scan"), "after"]
    assert bus.dropped.fenced == 2


@on_loop
async def test_a_code_first_seen_behind_the_fence_must_be_shown_again():
    bus = bus_fenced_between(10, 20)
    for moment in range(15, 25):
        bus.sight(scan("a", moment))
    assert await values(bus) == [Fenced("scan")]
    bus.sight(scan("a", 30))
    assert await values(bus) == ["a"]


@on_loop
async def test_an_awaited_kind_passes_the_fence_marked():
    bus = bus_fenced_between(10, 20, frozenset({"scan"}))
    bus.publish(scan("a", 15))
    bus.publish(TriggerEvent("shake", captured_at=15))
    assert await drain(bus) == [Delivery(scan("a", 15), behind_fence=True), Fenced("shake")]


@on_loop
async def test_only_real_changes_use_up_the_memory_of_the_fence():
    bus = bus_fenced_between(10, 20)
    for _ in range(MAX_FENCE_CHANGES):
        bus.set_fence(False)
    bus.publish(scan("remembered", 5))
    for change in range(MAX_FENCE_CHANGES):
        bus.set_fence(change % 2 == 0)
    bus.publish(scan("too old to know", 5))
    assert await values(bus) == ["remembered", Fenced("scan")]


@pytest.mark.parametrize("report", ["publish", "publish_threadsafe", "sight"])
@on_loop
async def test_a_stuck_sensor_neither_grows_memory_nor_crowds_out_another(report):
    bus = Bus(capacity=8)
    bus.publish(scan("first"))
    await bus.receive()
    bus.sight(scan("in view"))
    tracemalloc.start()
    for number in range(3000):
        getattr(bus, report)(TriggerEvent("nfc", f"{number:500}", "stuck", 0))
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    bus.sight(scan("in view"))
    bus.publish(scan("later"))
    newest = [f"{number:500}" for number in range(2994, 3000)]
    assert await values(bus) == ["in view", *newest, "later"]
    assert bus.dropped.overflow == 2994
    assert held < 300_000


@on_loop
async def test_a_huge_value_is_cut_but_stays_over_the_limit():
    bus = Bus()
    bus.publish(scan("a" * 8192))
    bus.publish(scan("a" * 1_000_000))
    assert [len(value) for value in await values(bus)] == [8192, 8193]
