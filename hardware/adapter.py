"""The adapter protocol, and the `Link` that an adapter is given. This is a whole adapter:

class Doorbell:
    name = "doorbell"
    kinds = frozenset({"ring"})

    async def run(self, link: Link) -> None:
        bell = Bell()
        link.on_exit(bell.close)
        if not await link.call(bell.open):
            raise DeviceMissingError("No doorbell was found. Check its cable.")
        link.working()
        while True:
            if await link.call(lambda: bell.wait(seconds=1)):
                link.bus.publish(link.event("ring"))
"""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from typing import Protocol, TypeVar

from hardware.bus import Bus
from hardware.events import TriggerEvent
from hardware.readings import Gauge
from hardware.worker import Worker

T = TypeVar("T")

CALL_SECONDS = 5.0
CLOSE_SECONDS = 2.0

log = logging.getLogger(__name__)


class Adapter(Protocol):
    @property
    def name(self) -> str:
        """What staff call the device, in lower case. It is the source of its events."""

    @property
    def kinds(self) -> frozenset[str]:
        """The kinds of event that it publishes."""

    async def run(self, link: "Link") -> None:
        """Open the device and publish until cancelled.

        On any trouble just raise, a `DeviceError` if there is advice to give. The supervisor
        reports it and calls again later.
        """


class Link:
    """One run of an adapter: its way to the bus, to the supervisor, and off the loop."""

    def __init__(
        self, name: str, bus: Bus, worker: Worker, on_working: Callable[[str], None]
    ) -> None:
        self.bus = bus
        self.readings: dict[str, str | Gauge] = {}
        self._name = name
        self._worker = worker
        self._on_working = on_working
        self._cleanups: list[Callable[[], object]] = []

    def event(self, kind: str, value: str = "", captured_at: float | None = None) -> TriggerEvent:
        """An event from this device, captured now unless told otherwise."""
        moment = self.bus.clock() if captured_at is None else captured_at
        return TriggerEvent(kind, value, self._name, moment)

    def working(self, note: str = "") -> None:
        """Say that the device has answered. Saying it again costs nothing.

        `note` is for staff, such as "No fix yet". It stands until the next call.
        """
        self._on_working(note)

    def show(self, name: str, reading: str | Gauge) -> None:
        """Give staff a live reading, such as "Satellites". It stands until the run ends."""
        self.readings[name] = reading

    async def call(self, function: Callable[[], T], timeout: float = CALL_SECONDS) -> T:
        """Make a blocking call on this run's own thread, or raise `TimeoutError`."""
        async with asyncio.timeout(timeout):
            return await asyncio.wrap_future(self._worker.submit(function))

    def on_exit(self, cleanup: Callable[[], object]) -> None:
        """Have a blocking call made when the run ends, however it ends. The last goes first.

        It follows any call still under way, so register it before opening the device.
        """
        self._cleanups.append(cleanup)

    async def close(self) -> None:
        """Clean up after the run, for the supervisor. A stuck call delays that until it returns."""
        self._worker.submit(self._clean_up)
        # Giving up on a call withdraws it, so wait for one that does not matter.
        after_clean_up = self._worker.submit(lambda: None)
        self._worker.retire()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(CLOSE_SECONDS):
                await asyncio.wrap_future(after_clean_up)

    def _clean_up(self) -> None:
        for cleanup in reversed(self._cleanups):
            try:
                cleanup()
            except Exception:  # An unplugged device seldom closes cleanly.
                log.debug("%s did not close cleanly", self._name, exc_info=True)
