"""A bus that the screen can overhear, whoever is receiving from it."""

import math
import time
from collections.abc import Callable

from hardware.bus import Bus
from hardware.events import Arrival, Delivery, TriggerEvent


class WatchedBus(Bus):
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__(clock=clock)
        self.on_arrival: Callable[[Arrival], object] = lambda _: None
        self.divert: Callable[[TriggerEvent], bool] = lambda _: False
        """Is asked first, from any thread. What it takes meets no fence, and is never received."""
        self._begun_at = -math.inf

    def publish(self, event: TriggerEvent) -> None:
        if not self.divert(event):
            super().publish(event)

    def publish_threadsafe(self, event: TriggerEvent) -> None:
        if not self.divert(event):
            super().publish_threadsafe(event)

    def begin_afresh(self) -> None:
        """Drops what has been captured so far, even if it is still being decoded."""
        self._begun_at = self.clock()

    async def receive(self) -> Arrival:
        arrival = await super().receive()
        while isinstance(arrival, Delivery) and arrival.event.captured_at < self._begun_at:
            arrival = await super().receive()
        self.on_arrival(arrival)
        return arrival
