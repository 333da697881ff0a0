import asyncio
import contextlib
import os
import socket
import time

import pytest

from kiosk.health.watchdog import feed_watchdog
from tests.rigs.devices.supervised import on_loop


@pytest.fixture(params=["path", "abstract"])
def systemd(request, tmp_path, monkeypatch):
    """A socket that listens as systemd does, and the environment that leads to it."""
    monkeypatch.chdir(tmp_path)
    address = "notify" if request.param == "path" else f"@wayside-test-{os.getpid()}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(address.replace("@", "\0"))
        listener.setblocking(False)
        yield listener, {"NOTIFY_SOCKET": address, "WATCHDOG_USEC": "20000"}


def waiting(listener):
    messages = []
    with contextlib.suppress(BlockingIOError):
        while True:
            messages.append(listener.recv(99))
    return messages


@on_loop
async def test_a_frozen_loop_stops_feeding_it(systemd):
    listener, environment = systemd
    receive = asyncio.get_running_loop().sock_recv
    feeding = asyncio.create_task(feed_watchdog(environment))
    assert [await receive(listener, 99) for _ in range(3)] == [b"READY=1", *[b"WATCHDOG=1"] * 2]
    waiting(listener)
    time.sleep(0.1)  # Five deadlines.
    assert waiting(listener) == []
    assert await receive(listener, 99) == b"WATCHDOG=1"
    feeding.cancel()


@on_loop
async def test_a_watchdog_on_another_process_is_not_fed(systemd):
    listener, environment = systemd
    await feed_watchdog(environment | {"WATCHDOG_PID": str(os.getpid() + 1)})
    assert waiting(listener) == [b"READY=1"]


@on_loop
async def test_with_nobody_listening_the_kiosk_goes_on(tmp_path, caplog):
    await feed_watchdog({})
    assert not caplog.text
    await feed_watchdog({"NOTIFY_SOCKET": str(tmp_path / "gone")})
    assert "READY=1" in caplog.text
