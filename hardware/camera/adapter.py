"""The adapter that publishes the codes held up to the camera. It stores no frame."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Annotated

from PIL import Image
from pydantic import Field

from hardware.adapter import Link
from hardware.camera.change_filter import ChangeFilter
from hardware.camera.decoder_process import DecoderProcess
from hardware.camera.frame import CameraFrame
from hardware.camera.picamera import CAPTURE_SECONDS, Picamera
from hardware.health import DeviceError
from hardware.options import DeviceOptions
from hardware.requests import ChildError

OPEN_SECONDS = 30.0
"""Importing picamera2 from a cold SD card is part of it."""
MAX_DECODER_FAILURES = 3

_Side = Annotated[int, Field(ge=160, le=2048)]

_DECODER_FAILS = (
    "The code reader keeps failing. Take away whatever is in front of the camera. "
    "If `wayside decode` fails on any picture too, reinstall Wayside."
)


class CameraOptions(DeviceOptions):
    """The `[camera]` table."""

    lens_position: float | None = Field(
        default=None,
        title="Fixed focus",
        strict=True,
        ge=0,
        le=32,
        description="0 to 32 dioptres (5 is 20 cm), or leave it out to autofocus",
    )
    size: tuple[_Side, _Side] = Field(
        default=(640, 480),
        title="Picture size",
        description="[width, height], each from 160 to 2048 pixels",
    )
    frames_per_second: float = Field(
        default=10, strict=True, ge=1, le=200, description="a number from 1 to 200"
    )


class CameraAdapter:
    """Publishes `scan`, and shares its frames with the viewfinder and the recogniser."""

    Options = CameraOptions
    name = "camera"
    kinds = frozenset({"scan"})

    def __init__(self, options: CameraOptions | None = None) -> None:
        self._options = options or CameraOptions()
        # It outlasts a run, so that a code left lying there does not fire at each restart.
        self._in_view: list[str] = []
        self._viewer: Callable[[Image.Image], None] | None = None
        self._waiting: set[asyncio.Future[tuple[CameraFrame, float]]] = set()

    def show_next(self, viewer: Callable[[Image.Image], None]) -> None:
        """Hand one grey frame, the next, to whoever asked last. Unasked, none leaves here."""
        self._viewer = viewer

    async def next_frame(self) -> tuple[CameraFrame, float]:
        """Wait for the next frame and its time. The camera never waits for whoever asks."""
        future: asyncio.Future[tuple[CameraFrame, float]] = asyncio.Future()
        self._waiting.add(future)
        future.add_done_callback(self._waiting.discard)
        return await future

    async def run(self, link: Link) -> None:
        options = self._options
        camera = Picamera(options.size, options.lens_position, options.frames_per_second)
        link.on_exit(camera.close)
        await link.call(camera.open, OPEN_SECONDS)
        async with DecoderProcess() as decoder:
            await self._watch(link, camera, ChangeFilter(decoder))

    async def _watch(self, link: Link, camera: Picamera, changes: ChangeFilter) -> None:
        loop = asyncio.get_running_loop()
        capture = partial(_timed_frame, camera, link.bus.clock)
        failures = 0
        while True:
            next_frame_at = loop.time() + 1 / self._options.frames_per_second
            frame, grey, captured_at = await link.call(capture, 2 * CAPTURE_SECONDS)
            for future in self._waiting:
                if not future.done():
                    future.set_result((frame, captured_at))
            if self._viewer:
                # On its own turn of the loop, so that its faults are not the camera's.
                loop.call_soon(self._viewer, grey)
                self._viewer = None
            try:
                codes = await changes.codes_in(grey)
            except ChildError as error:
                failures += 1
                if failures == MAX_DECODER_FAILURES:
                    raise DeviceError(_DECODER_FAILS) from error
                continue
            failures = 0
            link.working()
            for code in codes:
                event = link.event("scan", code, captured_at)
                link.bus.sight(event, unbroken=code in self._in_view)
            self._in_view = codes
            await asyncio.sleep(next_frame_at - loop.time())


def _timed_frame(
    camera: Picamera, clock: Callable[[], float]
) -> tuple[CameraFrame, Image.Image, float]:
    """Take a frame and its time on the camera's thread, where a busy loop cannot delay it."""
    frame = camera.capture()
    return frame, frame.grey, clock()
