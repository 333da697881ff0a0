"""The decoder in a process of its own, where a crash or a hang costs only one frame."""

import asyncio
import json
from asyncio.subprocess import Process
from pathlib import Path
from typing import Any, Self

from PIL import Image

from hardware.camera.images import ImageError
from hardware.subprocesses import end_child, start_child

START_SECONDS = 30.0
FRAME_SECONDS = 5.0
FILE_SECONDS = 60.0
_PROGRAM = "hardware.camera.decoder_child"
_MAX_REPLY_BYTES = 16 * 1024 * 1024


class DecoderError(Exception):
    """The decoder crashed or hung. The next request starts a new one."""


class DecoderProcess:
    """A decoder in a child process that starts at the first request. Use it with `async with`."""

    def __init__(self, frame_seconds: float = FRAME_SECONDS) -> None:
        self._frame_seconds = frame_seconds
        self._child: Process | None = None
        self._turn = asyncio.Lock()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stop()

    async def read_frame(self, grey: Image.Image, *, second_try: bool = True) -> list[str]:
        """The text of each code in an image of mode `L`."""
        request = {"size": grey.size, "second_try": second_try}
        reply = await self._ask(request, grey.tobytes(), self._frame_seconds)
        return list(reply["values"])

    async def read_file(self, path: str | Path) -> list[str]:
        """The text of each code in an image file. Raises only `ImageError`."""
        try:
            reply = await self._ask({"path": str(Path(path).absolute())}, b"", FILE_SECONDS)
        except DecoderError as error:
            raise ImageError(str(error)) from error
        if "error" in reply:
            raise ImageError(reply["error"])
        return list(reply["values"])

    async def _ask(self, request: dict[str, Any], pixels: bytes, seconds: float) -> dict[str, Any]:
        message = json.dumps(request).encode() + b"\n" + pixels
        async with self._turn:
            try:
                if self._child is None or self._child.returncode is not None:
                    self._child = await start_child(_PROGRAM, longest_reply=_MAX_REPLY_BYTES)
                    await _exchange(self._child, b"", START_SECONDS)
                return await _exchange(self._child, message, seconds)
            except (OSError, ValueError) as error:
                await self._stop()
                fate = "hung" if isinstance(error, TimeoutError) else "crashed"
                raise DecoderError(f"the decoder {fate}") from error
            except asyncio.CancelledError:
                # Its reply would be taken for the answer to the next request.
                await self._stop()
                raise

    async def _stop(self) -> None:
        child, self._child = self._child, None
        if child:
            await end_child(child)


async def _exchange(child: Process, message: bytes, seconds: float) -> dict[str, Any]:
    assert child.stdin
    assert child.stdout
    async with asyncio.timeout(seconds):
        child.stdin.write(message)
        await child.stdin.drain()
        return dict(json.loads(await child.stdout.readline()))
