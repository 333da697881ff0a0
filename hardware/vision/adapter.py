"""The adapter that publishes the things shown to the camera. No visitor's frame is stored."""

import asyncio
import io
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Protocol

from PIL import Image

from hardware.adapter import Link
from hardware.camera.frame import CameraFrame
from hardware.health import DeviceError
from hardware.images import ImageError
from hardware.requests import ChildError
from hardware.vision.model import PICTURE_SIDE, model_file
from hardware.vision.process import Assessment, RecogniserProcess
from hardware.vision.scene import has_changed, is_sharp

REST_SECONDS = 0.3
"""Between looks, so that a busy room does not take a whole core."""
READ_SECONDS = 30.0
_FAILS = "The recogniser has stopped. If it does so again, get the vision model anew."


class FrameSource(Protocol):
    async def next_frame(self) -> tuple[CameraFrame, float]: ...


class ThingPictures(Protocol):
    """The things to look for. Two that are equal have the same pictures."""

    @property
    def cache(self) -> Path | None:
        """A folder for what is worked out from the pictures."""

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        """Each picture, with its thing's name. It blocks."""


class RecogniserAdapter:
    name = "recogniser"
    kinds = frozenset({"vision"})

    def __init__(self, camera: FrameSource) -> None:
        self.camera = camera
        self.things: ThingPictures | None = None
        self.on_looking: Callable[[bool], None] = lambda _: None
        self._process: RecogniserProcess | None = None
        """Set while it has learnt all the things."""
        # It outlasts a run, so that a thing left standing there does not fire at each restart.
        self._in_view: str | None = None

    @property
    def is_ready(self) -> bool:
        return self._process is not None

    async def take_picture(self, *, must_be_sharp: bool) -> bytes:
        """The next frame as a JPEG file, for staff to teach with."""
        while True:
            frame, _ = await self.camera.next_frame()
            if not must_be_sharp or await asyncio.to_thread(is_sharp, frame.grey):
                return await asyncio.to_thread(_encoded, frame, "JPEG")

    async def assess(self, thing: str, views: list[bytes], background: bytes) -> Assessment:
        """Raises `DeviceError`."""
        if not self._process:
            raise DeviceError("The recogniser is not ready. Try again in a moment.")
        try:
            return await self._process.assess(thing, views, background)
        except ChildError as error:
            raise DeviceError(_FAILS) from error

    async def run(self, link: Link) -> None:
        cache = self.things.cache if self.things else None
        try:
            async with RecogniserProcess(model_file(), cache) as process:
                while True:
                    things, self._process = self.things, None
                    count = await _learn(link, process, things)
                    self._process = process
                    self.on_looking(count > 0)
                    await self._watch(link, process, things, is_idle=not count)
        except ChildError as error:
            raise DeviceError(_FAILS) from error
        finally:
            self._process = None
            self.on_looking(False)

    async def _watch(
        self, link: Link, process: RecogniserProcess, things: ThingPictures | None, *, is_idle: bool
    ) -> None:
        """Looks at each new scene, until the things must be learnt anew."""
        last_scene: Image.Image | None = None
        while self.things == things and not process.has_forgotten:
            frame, captured_at = await self.camera.next_frame()
            was_in_view = self._in_view
            is_new = not is_idle and await link.call(partial(_is_new, frame.grey, last_scene))
            if is_new:
                last_scene = frame.grey
                seen = await process.look(await link.call(partial(_encoded, frame, "BMP")))
                # A thing that is turned in the hand is not always sure, but it has not gone.
                self._in_view = seen.thing or (
                    was_in_view if seen.likeliest == was_in_view else None
                )
            if self._in_view:
                event = link.event("vision", self._in_view, captured_at)
                link.bus.sight(event, unbroken=self._in_view == was_in_view)
            if is_new:
                await asyncio.sleep(REST_SECONDS)


async def _learn(link: Link, process: RecogniserProcess, things: ThingPictures | None) -> int:
    """Learns these things in place of any others, and counts them."""
    await process.forget()
    pictures, names, note = iter(things or ()), set(), ""
    while found := await link.call(lambda: next(pictures, None), READ_SECONDS):
        try:
            await process.learn(*found)
            names.add(found[0])
        except ImageError as error:
            note = f"A picture of “{found[0]}” cannot be used: {error}."
    link.working(note)
    return len(names)


def _is_new(grey: Image.Image, last_scene: Image.Image | None) -> bool:
    return (last_scene is None or has_changed(last_scene, grey)) and is_sharp(grey)


def _encoded(frame: CameraFrame, file_format: str) -> bytes:
    picture = frame.colour()
    picture.thumbnail((PICTURE_SIDE, PICTURE_SIDE))
    picture.save(content := io.BytesIO(), file_format, quality=80)
    return content.getvalue()
