"""The bus, which carries every device's events to the story.

- One act is one event, however many times a sensor reports it.
- The fence judges an event by when it was captured, not by when it arrives.
- Everything here is bounded, and when room runs out, the device that takes most of it pays.
"""

import asyncio
import contextlib
import math
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from hardware.events import (
    MAX_VALUE_LENGTH,
    Arrival,
    Control,
    Delivery,
    Fenced,
    Measurement,
    TriggerEvent,
)

ABSENCE_SECONDS = 1.5
"""How long a thing must be gone before it can fire again. Hands shake and focus hunts."""
MAX_SIGHTINGS = 256
MAX_FENCE_CHANGES = 256


class _Channel(NamedTuple):
    source: str
    kind: str


class _Fence(NamedTuple):
    since: float
    closed: bool
    except_kinds: frozenset[str] = frozenset()


@dataclass
class DropCounts:
    """How many events never reached the story, by cause."""

    fenced: int = 0
    overflow: int = 0


class Bus:
    """Carries events to one receiver, in order. `clock` is the clock of `captured_at`."""

    def __init__(self, capacity: int = 32, clock: Callable[[], float] = time.monotonic) -> None:
        if capacity < 1:
            raise ValueError("A bus needs room for at least one event")
        self.clock = clock
        self.dropped = DropCounts()
        self._capacity = capacity
        self._queue: list[tuple[_Channel, Arrival]] = []
        self._fences = deque([_Fence(-math.inf, closed=False)], maxlen=MAX_FENCE_CHANGES)
        self._last_seen: dict[tuple[_Channel, str], float] = {}
        self._lock = threading.Lock()
        self._arrived = asyncio.Event()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._filters: list[Callable[[TriggerEvent], bool]] = []
        self._listeners: list[Callable[[Arrival], object]] = []
        self._discard_before = -math.inf

    def add_filter(self, takes: Callable[[TriggerEvent], bool]) -> None:
        """Ask `takes` about each event first, in any thread. What it takes is never queued."""
        self._filters.append(takes)

    def is_filtered(self, event: TriggerEvent) -> bool:
        """Offer an event to the filters, and say whether one took it."""
        return any(takes(event) for takes in self._filters)

    def subscribe(self, listener: Callable[[Arrival], object]) -> None:
        """Show `listener` each event as it is received, whoever receives it."""
        self._listeners.append(listener)

    def discard_captured(self) -> None:
        """Drop what has been captured so far, even if it is still being decoded."""
        self._discard_before = self.clock()
        with self._lock:
            self._queue = [each for each in self._queue if not isinstance(each[1], Fenced)]

    def publish(self, event: TriggerEvent) -> None:
        """Report a discrete act, from the loop. It never blocks."""
        self._admit(event)
        self._arrived.set()

    def publish_threadsafe(self, event: TriggerEvent) -> None:
        """Report a discrete act from another thread."""
        # Only the first in the queue wakes the loop, or a flood would pile up there, unbounded.
        if self._admit(event) and self._loop:
            with contextlib.suppress(RuntimeError):  # The loop has closed.
                self._loop.call_soon_threadsafe(self._arrived.set)

    def sight(self, event: TriggerEvent, *, unbroken: bool = False) -> None:
        """Report, from the loop, that a thing is there now. It fires once for each showing.

        `unbroken` says that the sensor's previous look found it too, so the time in between,
        however long, was no absence.
        """
        key = _Channel(event.source, event.kind), event.value[:MAX_VALUE_LENGTH]
        last_seen = self._last_seen.pop(key, None)
        self._last_seen[key] = event.captured_at
        if len(self._last_seen) > MAX_SIGHTINGS:
            keys = list(self._last_seen)
            del self._last_seen[keys[_oldest_of_busiest(keys)]]
        if last_seen is None or (not unbroken and event.captured_at - last_seen > ABSENCE_SECONDS):
            self.publish(event)

    def measure(self, measurement: Measurement) -> None:
        """Report, from the loop, how things are. It replaces an earlier one that still waits."""
        channel = _Channel(measurement.source, f"measured {measurement.kind}")
        with self._lock:
            self._queue = [entry for entry in self._queue if entry[0] != channel]
            self._enqueue(channel, measurement)
        self._arrived.set()

    def control(self, control: Control) -> None:
        """Report, from the loop, a key for the screen."""
        with self._lock:
            self._enqueue(_Channel(control.source, control.name), control)
        self._arrived.set()

    def set_fence(self, closed: bool, except_kinds: frozenset[str] = frozenset()) -> None:
        """Drop what is captured from now on, or stop doing so. `except_kinds` pass, marked."""
        fence = _Fence(self.clock(), closed, except_kinds if closed else frozenset())
        with self._lock:
            current = self._fences[-1]
            if (fence.closed, fence.except_kinds) != (current.closed, current.except_kinds):
                self._fences.append(fence)

    async def receive(self) -> Arrival:
        """Wait for the next event. Cancelling the wait loses nothing."""
        while not (arrival := self.take()):
            await self.wait()
        return arrival

    async def wait(self) -> None:
        """Wait until something new may have been queued, and take nothing."""
        if self._loop is not (loop := asyncio.get_running_loop()):
            self._loop = loop
            self._arrived.set()  # Until now, another thread had no loop to wake.
        await self._arrived.wait()
        self._arrived.clear()

    def take(self) -> Arrival | None:
        """The next event, if one is waiting."""
        while True:
            with self._lock:
                if not self._queue:
                    return None
                _, arrival = self._queue.pop(0)
            if isinstance(arrival, Delivery) and arrival.event.captured_at < self._discard_before:
                continue
            for listener in self._listeners:
                listener(arrival)
            return arrival

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Arrival:
        return await self.receive()

    @property
    def pending(self) -> int:
        """How many times `receive` would return without waiting."""
        return len(self._queue)

    def _admit(self, event: TriggerEvent) -> bool:
        """Queue an event or its notice, and say whether the queue was empty."""
        if self.is_filtered(event):
            return False
        channel = _Channel(event.source, event.kind)
        with self._lock:
            was_empty = not self._queue
            fence = self._fence_at(event.captured_at)
            if fence.closed and event.kind not in fence.except_kinds:
                self.dropped.fenced += 1
                if (channel, Fenced(event.kind)) not in self._queue:
                    self._enqueue(channel, Fenced(event.kind))
            else:
                event = replace(event, value=event.value[:MAX_VALUE_LENGTH])
                self._enqueue(channel, Delivery(event, behind_fence=fence.closed))
            return was_empty

    def _enqueue(self, channel: _Channel, arrival: Arrival) -> None:
        self._queue.append((channel, arrival))
        if len(self._queue) > self._capacity:
            del self._queue[_oldest_of_busiest(self._queue)]
            self.dropped.overflow += 1

    def _fence_at(self, moment: float) -> _Fence:
        for fence in reversed(self._fences):
            if fence.since <= moment:
                return fence
        # Too long ago to know, so it may have been closed.
        return _Fence(-math.inf, closed=True)


def _oldest_of_busiest(entries: Sequence[tuple[_Channel, object]]) -> int:
    channels = [channel for channel, _ in entries]
    busiest, _ = Counter(channels).most_common(1)[0]
    return channels.index(busiest)
