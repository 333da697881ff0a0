"""The kiosk's end of the child process that listens."""

import asyncio
import contextlib
import json
import os
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import AsyncIterator
from typing import Any

from hardware.microphone.options import MicrophoneOptions


class ListenerProcess:
    def __init__(self, child: Process) -> None:
        assert child.stdin
        assert child.stdout
        self._orders = child.stdin
        self._replies = child.stdout

    def send(self, *order: object) -> None:
        self._orders.write(json.dumps(order).encode() + b"\n")

    def close(self) -> None:
        self._orders.close()

    async def receive(self, seconds: float) -> list[Any] | None:
        """The next message, or None if the child has died."""
        async with asyncio.timeout(seconds):
            line = await self._replies.readline()
        return list(json.loads(line)) if line.endswith(b"\n") else None


@contextlib.asynccontextmanager
async def listener_process(options: MicrophoneOptions) -> AsyncIterator[ListenerProcess]:
    """A fresh process also gets a fresh list of devices, which PortAudio reads only once."""
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "hardware.microphone.child", options.model_dump_json()),
        stdin=PIPE,
        stdout=PIPE,
        stderr=DEVNULL,  # ALSA chatters there, and Vosk may print words.
        env=os.environ | {"PYTHONPATH": os.pathsep.join(path or os.curdir for path in sys.path)},
        limit=1024 * 1024,
        start_new_session=True,  # Ctrl-C is for the parent.
    )
    process = ListenerProcess(child)
    try:
        yield process
    finally:
        process.close()
        with contextlib.suppress(ProcessLookupError):
            child.kill()
        await child.wait()
