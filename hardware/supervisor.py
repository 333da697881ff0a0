"""Runs each device while the story can use it, and keeps its troubles away from the story."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from functools import partial

from hardware.adapter import Adapter, Link
from hardware.bus import Bus
from hardware.health import DeviceError, Health, State
from hardware.readings import Readings
from hardware.worker import Worker

FIRST_RETRY_SECONDS = 0.5
LONGEST_RETRY_SECONDS = 15.0
STEADY_SECONDS = 30.0
"""A device that has worked this long starts its back-off afresh."""
MAX_STUCK_THREADS = 3
"""A stuck thread cannot be ended, so with this many a device waits for one to come back."""

Sleep = Callable[[float], Awaitable[object]]

log = logging.getLogger(__name__)


class Supervisor:
    """Starts, watches and restarts adapters. None runs until `want` asks for one of its kinds."""

    def __init__(self, bus: Bus, adapters: Iterable[Adapter], sleep: Sleep = asyncio.sleep) -> None:
        self._bus, self._sleep = bus, sleep
        self._listeners: list[Callable[[], None]] = []
        self._devices: dict[str, _Device] = {}
        self._unsupervised: asyncio.Queue[_Device] = asyncio.Queue()
        self._wanted: frozenset[str] = frozenset()
        self.fit(adapters)

    @property
    def health(self) -> dict[str, Health]:
        return {name: device.health for name, device in self._devices.items() if device.adapter}

    def readings(self, name: str) -> Readings:
        device = self._devices.get(name)
        return dict(device.link.readings) if device and device.link else {}

    def fit(self, adapters: Iterable[Adapter]) -> None:
        """Name every adapter anew. One that is replaced closes before its successor opens."""
        adapters = list(adapters)
        named = {adapter.name: adapter for adapter in adapters}
        if len(named) < len(adapters):
            raise ValueError("Each adapter needs a name of its own")
        for name in named:
            if name not in self._devices:
                self._devices[name] = _Device(self._bus, self._sleep, self._changed)
                self._unsupervised.put_nowait(self._devices[name])
        for name, device in self._devices.items():
            device.adapter = named.get(name)
        self.want(self._wanted)
        self._changed()

    def subscribe(self, listener: Callable[[], None]) -> None:
        """Have a listener called whenever `health` changes."""
        self._listeners.append(listener)

    def want(self, kinds: frozenset[str]) -> None:
        """Name every kind of event that the story can use now."""
        self._wanted = kinds
        for device in self._devices.values():
            device.want(kinds)

    async def run(self) -> None:
        """Supervise until cancelled, and then close the devices."""
        self._unsupervised = asyncio.Queue()
        async with asyncio.TaskGroup() as group:
            for device in self._devices.values():
                group.create_task(device.supervise())
            while True:
                group.create_task((await self._unsupervised.get()).supervise())

    def _changed(self) -> None:
        for listener in self._listeners:
            listener()


class _Device:
    def __init__(self, bus: Bus, sleep: Sleep, on_change: Callable[[], None]) -> None:
        self.adapter: Adapter | None = None
        self.link: Link | None = None
        self.health = Health(State.IDLE)
        self._bus = bus
        self._sleep = sleep
        self._on_change = on_change
        self._wanted: Adapter | None = None
        self._want_changed = asyncio.Event()
        self._workers: list[Worker] = []
        self._working_since: float | None = None
        self._last_logged: Health | None = None

    def want(self, kinds: frozenset[str]) -> None:
        self._wanted = self.adapter if self.adapter and self.adapter.kinds & kinds else None
        self._want_changed.set()

    async def supervise(self) -> None:
        while True:
            while (adapter := self._wanted) is None:
                await self._until_other_than(None)
            self._become(Health(State.STARTING))
            try:
                async with asyncio.TaskGroup() as group:
                    running = group.create_task(self._keep_running(adapter))
                    await self._until_other_than(adapter)
                    running.cancel()
            finally:
                self._become(Health(State.IDLE))

    async def _until_other_than(self, adapter: Adapter | None) -> None:
        while self._wanted is adapter:
            self._want_changed.clear()
            await self._want_changed.wait()

    async def _keep_running(self, adapter: Adapter) -> None:
        delay = FIRST_RETRY_SECONDS
        while True:
            self._working_since = None
            await self._run_once(adapter)
            if self._worked_steadily():
                delay = FIRST_RETRY_SECONDS
            await self._sleep(delay)
            delay = min(delay * 2, LONGEST_RETRY_SECONDS)

    async def _run_once(self, adapter: Adapter) -> None:
        name = adapter.name
        self._workers = [worker for worker in self._workers if worker.alive]
        if len(self._workers) >= MAX_STUCK_THREADS:
            self._report(name, Health(State.HUNG, f"The {name} is stuck. Restart the kiosk."))
            return
        worker = Worker(name)
        self._workers.append(worker)
        self.link = link = Link(name, self._bus, worker, partial(self._note_working, name))
        try:
            await adapter.run(link)
            raise RuntimeError("The adapter returned, but should run until it is cancelled")
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            # Only a cancellation of this task is an order to stop, whatever it has turned into.
            if (task := asyncio.current_task()) and task.cancelling():
                raise asyncio.CancelledError from error
            self._report(name, _diagnose(name, error), error)
        finally:
            self.link = None
            await link.close()

    def _note_working(self, name: str, note: str) -> None:
        if self._working_since is None:
            self._working_since = self._bus.clock()
        self._report(name, Health(State.WORKING, note))

    def _worked_steadily(self) -> bool:
        since = self._working_since
        return since is not None and self._bus.clock() - since >= STEADY_SECONDS

    def _become(self, health: Health) -> None:
        if health != self.health:
            self.health = health
            self._on_change()

    def _report(self, name: str, health: Health, error: BaseException | None = None) -> None:
        self._become(health)
        if health == self._last_logged:
            return
        self._last_logged = health
        if health == Health(State.WORKING):
            log.info("%s working", name)
        else:
            trace = None if isinstance(error, DeviceError | TimeoutError) else error
            log.warning("%s %s: %s", name, health.state, health.advice, exc_info=trace)


def _diagnose(name: str, error: BaseException) -> Health:
    if isinstance(error, DeviceError):
        return Health(error.state, str(error))
    if isinstance(error, TimeoutError):
        return Health(State.HUNG, f"The {name} does not answer. Check its cable and its power.")
    return Health(
        State.FAILED,
        f"The {name} stopped with an error ({type(error).__name__}). "
        "Check its cable. The log has the details.",
    )
