"""Tells systemd that the kiosk is up, and that its event loop still turns."""

import asyncio
import logging
import os
import socket
from collections.abc import Mapping

FEEDS_PER_DEADLINE = 4

log = logging.getLogger(__name__)


async def feed_watchdog(environment: Mapping[str, str]) -> None:
    """Feeds systemd's watchdog, if there is one, from the loop, so that a freeze starves it."""
    address = environment.get("NOTIFY_SOCKET")
    if not address:
        return
    _notify(address, b"READY=1")
    while seconds := _deadline(environment):
        _notify(address, b"WATCHDOG=1")
        await asyncio.sleep(seconds / FEEDS_PER_DEADLINE)


def _deadline(environment: Mapping[str, str]) -> float:
    microseconds = environment.get("WATCHDOG_USEC", "")
    is_ours = environment.get("WATCHDOG_PID") in (None, str(os.getpid()))
    return int(microseconds) / 1e6 if is_ours and microseconds.isdecimal() else 0


def _notify(address: str, message: bytes) -> None:
    try:
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.setblocking(False)
            channel.sendto(message, f"\0{address[1:]}" if address.startswith("@") else address)
    except OSError as error:
        log.warning("systemd cannot be told %s: %s", message.decode(), error)
