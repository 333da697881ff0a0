"""A child process that answers requests about pictures, where a crash or a hang costs only one.

The child writes a line of JSON when it is ready, and one for each request. A request is a line of
JSON, followed by as many bytes as its `length` says.
"""

import asyncio
import ctypes
import json
import os
import signal
import sys
from asyncio.subprocess import Process
from collections.abc import Callable
from typing import Any, Self

from hardware.subprocesses import end_child, start_child

START_SECONDS = 30.0
_MAX_REPLY_BYTES = 16 * 1024 * 1024
_PR_SET_PDEATHSIG = 1

Message = dict[str, Any]


class ChildError(Exception):
    """The child crashed or hung. The next request starts a new one."""


class RequestProcess:
    """A child that starts at the first request. Use it with `async with`."""

    def __init__(self, name: str, module: str, *arguments: str) -> None:
        self._name, self._command = name, (module, *arguments)
        self._child: Process | None = None
        self._turn = asyncio.Lock()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stop()

    async def _ask(self, request: Message, content: bytes, seconds: float) -> Message:
        message = json.dumps(request | {"length": len(content)}).encode() + b"\n" + content
        async with self._turn:
            try:
                if self._child is None or self._child.returncode is not None:
                    self._child = await start_child(*self._command, longest_reply=_MAX_REPLY_BYTES)
                    await _exchange(self._child, b"", START_SECONDS)
                return await _exchange(self._child, message, seconds)
            except (OSError, ValueError) as error:
                await self._stop()
                fate = "hung" if isinstance(error, TimeoutError) else "crashed"
                raise ChildError(f"the {self._name} {fate}") from error
            except asyncio.CancelledError:
                # Its reply would be taken for the answer to the next request.
                await self._stop()
                raise

    async def _stop(self) -> None:
        child, self._child = self._child, None
        if child:
            await end_child(child)


def serve(answer: Callable[[Message, bytes], Message]) -> None:
    """Be the child, until the parent goes."""
    if sys.platform == "linux":
        # The end of our input tells us that the parent is dead, but not while a library hangs.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    with os.fdopen(os.dup(sys.stdout.fileno()), "w") as replies:
        # Whatever a library prints must not be taken for a reply.
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        print("{}", file=replies, flush=True)
        for request in map(json.loads, sys.stdin.buffer):
            reply = answer(request, sys.stdin.buffer.read(request["length"]))
            print(json.dumps(reply), file=replies, flush=True)


async def _exchange(child: Process, message: bytes, seconds: float) -> Message:
    assert child.stdin
    assert child.stdout
    async with asyncio.timeout(seconds):
        child.stdin.write(message)
        await child.stdin.drain()
        return dict(json.loads(await child.stdout.readline()))
