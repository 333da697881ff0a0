"""A bus that the screen can overhear, whoever is receiving from it."""

import time
from collections.abc import Callable

from hardware.bus import Bus
from hardware.events import Arrival


class WatchedBus(Bus):
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__(clock=clock)
        self.on_arrival: Callable[[Arrival], object] = lambda _: None

    async def receive(self) -> Arrival:
        arrival = await super().receive()
        self.on_arrival(arrival)
        return arrival
