import asyncio
import concurrent.futures
import logging
import subprocess
import sys
import threading
from dataclasses import dataclass
from typing import Any

import pytest

from hardware import adapter
from hardware.bus import Bus
from hardware.health import DeviceMissingError, Health, State
from hardware.supervisor import MAX_STUCK_THREADS, STEADY_SECONDS, Supervisor
from tests.rigs.devices.supervised import Clock, on_loop, supervised, until, values

STUCK_KIOSK = """
import asyncio, threading
from hardware import adapter
from hardware.bus import Bus
from tests.rigs.devices.supervised import supervised, until

adapter.CLOSE_SECONDS = 0
stuck = threading.Event()

class Stuck:
    name, kinds = "bell", frozenset({"ring"})

    async def run(self, link):
        await link.call(lambda: stuck.set() or threading.Event().wait(), timeout=600)

async def main():
    async with supervised(Bus(), Stuck()):
        await until(stuck.is_set)

asyncio.run(main())
"""


@dataclass
class Bell:
    """An adapter that rings once it is open."""

    open: Any = lambda: None
    name: str = "bell"
    kinds: frozenset = frozenset({"ring"})
    timeout: float = 60
    runs: int = 0
    closes: int = 0

    async def run(self, link):
        self.runs += 1
        link.on_exit(self.close)
        link.on_exit(raising(OSError("gone")))
        await link.call(self.open, self.timeout)
        link.working()
        link.bus.publish(link.event("ring", self.name))
        await asyncio.Event().wait()

    def close(self):
        self.closes += 1


def raising(error):
    def fail():
        raise error

    return fail


async def reaches(supervisor, state, name="bell"):
    await until(lambda: supervisor.health[name].state is state)


@on_loop
async def test_a_device_runs_only_while_it_is_wanted():
    bus, bell = Bus(), Bell()
    async with supervised(bus, bell) as supervisor:
        await reaches(supervisor, State.WORKING)
        supervisor.want(frozenset({"ring", "scan"}))
        await asyncio.sleep(0)
        supervisor.want(frozenset({"scan"}))
        await reaches(supervisor, State.IDLE)
        assert (bell.runs, bell.closes) == (1, 1)
        supervisor.want(frozenset({"ring"}))
        await reaches(supervisor, State.WORKING)
    assert (bell.runs, bell.closes) == (2, 2)
    assert await values(bus) == ["bell", "bell"]


@pytest.mark.parametrize(
    ("error", "state", "advice"),
    [
        (DeviceMissingError("Plug it in."), State.MISSING, "Plug it in."),
        (TimeoutError(), State.HUNG, "does not answer"),
        (OSError(121, "Remote I/O error"), State.FAILED, "OSError"),
        (SystemExit(1), State.FAILED, "SystemExit"),
        (concurrent.futures.CancelledError(), State.FAILED, "CancelledError"),
    ],
)
@on_loop
async def test_a_fault_is_logged_once_spares_the_others_and_heals(caplog, error, state, advice):
    caplog.set_level(logging.INFO, "hardware")
    bell = Bell(raising(error))
    async with supervised(Bus(), bell, Bell(name="gong")) as supervisor:
        await reaches(supervisor, State.WORKING, "gong")
        await until(lambda: bell.runs > 3)
        assert supervisor.health["bell"].state is state
        assert advice in supervisor.health["bell"].advice
        bell.open = lambda: None
        await reaches(supervisor, State.WORKING)
        assert supervisor.health == dict.fromkeys(["bell", "gong"], Health(State.WORKING))
    logged = [line.partition(":")[0] for line in caplog.messages if line.startswith("bell")]
    assert logged == [f"bell {state}", "bell working"]


@on_loop
async def test_retries_back_off_until_the_device_has_worked_for_a_while():
    clock, delays = Clock(), []

    class Flaky(Bell):
        async def run(self, link):
            link.working()
            clock.now += STEADY_SECONDS if len(delays) == 7 else 1

    async def sleep(seconds):
        delays.append(seconds)

    async with supervised(Bus(clock=clock), Flaky(), sleep=sleep):
        await until(lambda: len(delays) >= 9)
    assert delays[:9] == [0.5, 1, 2, 4, 8, 15, 15, 0.5, 1]


@on_loop
async def test_stuck_threads_are_limited_and_clean_up_when_they_return(monkeypatch):
    monkeypatch.setattr(adapter, "CLOSE_SECONDS", 0)
    released = threading.Event()
    bell = Bell(released.wait, timeout=0.05)
    async with supervised(Bus(), bell) as supervisor:
        await until(lambda: "Restart" in supervisor.health["bell"].advice)
        assert bell.runs - bell.closes == MAX_STUCK_THREADS
        released.set()
        await reaches(supervisor, State.WORKING)
        await until(lambda: bell.runs - bell.closes == 1)


def test_a_stuck_call_does_not_keep_the_process_alive(pytestconfig):
    command = [sys.executable, "-c", STUCK_KIOSK]
    ended = subprocess.run(command, capture_output=True, timeout=60, cwd=pytestconfig.rootpath)
    assert (ended.returncode, ended.stderr) == (0, b"")


def test_two_adapters_cannot_share_a_name():
    with pytest.raises(ValueError, match="name of its own"):
        Supervisor(Bus(), [Bell(), Bell()])
