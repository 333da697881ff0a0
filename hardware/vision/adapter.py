"""The adapter that publishes the things shown to the camera. No visitor's frame is stored."""

import asyncio
import io
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

from PIL import Image

from hardware.adapter import Link
from hardware.camera.frame import CameraFrame
from hardware.health import DeviceError
from hardware.images import ImageError
from hardware.requests import ChildError
from hardware.vision.model import PICTURE_SIDE, model_file
from hardware.vision.process import Assessment, LookResult, RecogniserProcess
from hardware.vision.scene import has_changed, is_sharp

REST_SECONDS = 0.3
"""Between looks, so that a busy room does not take a whole core."""
UNSURE_SECONDS = 3.0
"""A thing that is turned or waved about is not always known. After so long, it has gone."""
READ_SECONDS = 30.0
_FAILS = "The recogniser has stopped. If it does so again, install the vision model again."


class FrameSource(Protocol):
    """A camera that shares its frames."""

    async def next_frame(self) -> tuple[CameraFrame, float]: ...


class ThingPictures(Protocol):
    """The things to look for. Two that are equal have the same pictures."""

    @property
    def cache(self) -> Path | None:
        """A folder for what is worked out from the pictures."""

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        """Each picture, with its thing's name. It blocks."""


class _Scene(NamedTuple):
    """The frame that was last looked at, and what was in it."""

    grey: Image.Image
    result: LookResult


class RecogniserAdapter:
    """Publishes `vision` once for each showing. `things` may be replaced while it runs."""

    name = "recogniser"
    kinds = frozenset({"vision"})

    def __init__(self, camera: FrameSource) -> None:
        self.camera = camera
        self.things: ThingPictures | None = None
        self.on_looking: Callable[[bool], None] = lambda _: None
        self._process: RecogniserProcess | None = None
        """The child, once it has learnt all the things."""
        self._scene: _Scene | None = None
        self._sure_at: float | None = None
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

    async def assess(self, thing: str, pictures: list[bytes], background: bytes) -> Assessment:
        """Says what is wrong with a thing that is being taught. Raises `DeviceError`."""
        if not self._process:
            raise DeviceError("The recogniser is not ready. Try again in a moment.")
        try:
            return await self._process.assess(thing, pictures, background)
        except ChildError as error:
            raise DeviceError(_FAILS) from error

    async def run(self, link: Link) -> None:
        cache = self.things.cache if self.things else None
        try:
            async with RecogniserProcess(model_file(), cache) as process:
                while True:
                    things, self._process = self.things, None
                    has_things = await _learn(link, process, things) > 0
                    self._process = process
                    self.on_looking(has_things)
                    self._scene = self._sure_at = None
                    while self.things == things and not process.has_forgotten:
                        frame, captured_at = await self.camera.next_frame()
                        if has_things:
                            await self._watch(link, process, frame, captured_at)
        except ChildError as error:
            raise DeviceError(_FAILS) from error
        finally:
            self._process = self._scene = None
            self.on_looking(False)

    async def _watch(
        self, link: Link, process: RecogniserProcess, frame: CameraFrame, captured_at: float
    ) -> None:
        """Reports what is in one frame. The model runs only if that is new and sharp."""
        scene, grey = self._scene, frame.grey
        if scene and not await link.call(lambda: has_changed(scene.grey, grey)):
            self._report(link, scene.result, captured_at)
        elif await link.call(lambda: is_sharp(grey)):
            result = await process.look(await link.call(lambda: _encoded(frame, "BMP")))
            self._scene = _Scene(grey, result)
            self._report(link, result, captured_at)
            await asyncio.sleep(REST_SECONDS)
        else:
            self._scene = None
            self._report(link, LookResult(None, likeliest=self._in_view), captured_at)

    def _report(self, link: Link, result: LookResult, captured_at: float) -> None:
        if result.thing or self._sure_at is None:
            self._sure_at = captured_at
        if result.thing:
            event = link.event("vision", result.thing, captured_at)
            link.bus.sight(event, unbroken=result.thing == self._in_view)
            self._in_view = result.thing
        elif result.likeliest != self._in_view or captured_at - self._sure_at > UNSURE_SECONDS:
            self._in_view = None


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


def _encoded(frame: CameraFrame, file_format: str) -> bytes:
    picture = frame.colour()
    picture.thumbnail((PICTURE_SIDE, PICTURE_SIDE))
    picture.save(content := io.BytesIO(), file_format, quality=80)
    return content.getvalue()
