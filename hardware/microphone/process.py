"""The kiosk's end of the child process that listens."""

import asyncio
import contextlib
import json
from asyncio.subprocess import Process
from collections.abc import AsyncIterator
from typing import Any

from hardware.microphone.options import MicrophoneOptions
from hardware.subprocesses import end_child, start_child

_PROGRAM = "hardware.microphone.child"
_MAX_REPLY_BYTES = 1024 * 1024


class ListenerProcess:
    """Sends the child its requests, and reads its replies."""

    def __init__(self, child: Process) -> None:
        assert child.stdin
        assert child.stdout
        self._requests = child.stdin
        self._replies = child.stdout

    def send(self, *request: object) -> None:
        self._requests.write(json.dumps(request).encode() + b"\n")

    def close(self) -> None:
        self._requests.close()

    async def receive(self, seconds: float) -> list[Any] | None:
        """The next message, or None if the child has died."""
        async with asyncio.timeout(seconds):
            line = await self._replies.readline()
        return list(json.loads(line)) if line.endswith(b"\n") else None


@contextlib.asynccontextmanager
async def listener_process(options: MicrophoneOptions) -> AsyncIterator[ListenerProcess]:
    """Run a fresh listener, which sees new devices: PortAudio lists them only once."""
    child = await start_child(_PROGRAM, options.model_dump_json(), longest_reply=_MAX_REPLY_BYTES)
    process = ListenerProcess(child)
    try:
        yield process
    finally:
        process.close()
        await end_child(child)
