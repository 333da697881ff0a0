"""A story's pictures as textures, read and decoded off the event loop."""

import asyncio
import io
import logging
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

from PIL import Image

from kiosk.package.pictures import open_picture

SKETCH = 96
log = logging.getLogger(__name__)
SIDES = (128, 192, 288, 432, 640, 960, 1408, 2048)
"""Pictures are decoded at these sizes, which are close enough to scale between without mipmaps."""
BUDGET = 48 * 1024 * 1024
SCREENS_KEPT = 2
"""A window's budget is so many times its own pixels, up to `BUDGET`."""
Receiver = Callable[[Any], None]
_Key = tuple[str, int]


@dataclass(frozen=True)
class Pixels:
    size: tuple[int, int]
    rgba: bytes
    """From the bottom row up, as OpenGL has it."""

    def sketch(self) -> Image.Image:
        """A small copy, the right way up."""
        image = Image.frombytes("RGBA", self.size, self.rgba, "raw", "RGBA", 0, -1)
        image.thumbnail((SKETCH, SKETCH), Image.Resampling.BOX)
        return image


def decode(data: bytes, longest: int) -> Pixels:
    """The picture, upright and no more than `longest` on a side. Raises `MediaError`."""
    image = open_picture(io.BytesIO(data), longest).convert("RGBA")
    return Pixels(image.size, image.tobytes("raw", "RGBA", 0, -1))


def budget_for(width: float, height: float) -> int:
    return min(BUDGET, round(SCREENS_KEPT * 4 * width * height))


class Pictures:
    """Keeps the textures that were used last, up to a budget in bytes, and any still in use."""

    def __init__(
        self,
        read: Callable[[str], bytes | None],
        upload: Callable[[Pixels], Any],
        budget: int = BUDGET,
    ) -> None:
        self._read, self._upload = read, upload
        self.budget = budget
        self._textures: WeakValueDictionary[_Key, Any] = WeakValueDictionary()
        self._latest: OrderedDict[_Key, Any] = OrderedDict()
        self._waiting: dict[_Key, list[Receiver]] = {}
        self._aspects: dict[str, float] = {}
        self._sketches: dict[str, Image.Image] = {}
        self._broken: set[str] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        # One at a time: a large photograph takes hundreds of megabytes to decode.
        self._turn = asyncio.Lock()

    def aspect(self, name: str, fallback: str | None = None) -> float | None:
        """Height over width, once the picture, or what stands in for it, has been decoded."""
        return self._aspects.get(fallback if fallback and name in self._broken else name)

    def sketch(self, name: str | None) -> Image.Image | None:
        """A small copy to measure, once the picture has been decoded."""
        return self._sketches.get(name or "")

    def fetch(
        self, name: str, longest: float, receive: Receiver, fallback: str | None = None
    ) -> None:
        """Give `receive` a texture about this large, or None if neither picture can be shown.

        If only another size is at hand, it gets that at once and the right one later.
        """

        def receive_or_fall_back(texture: Any) -> None:
            if texture is None and fallback:
                self._fetch(fallback, longest, receive)
            else:
                receive(texture)

        self._fetch(name, longest, receive_or_fall_back)

    async def decoded(self) -> None:
        """Waits for all that has been fetched so far."""
        if self._tasks:
            await asyncio.wait(self._tasks)

    def _fetch(self, name: str, longest: float, receive: Receiver) -> None:
        key = name, next((side for side in SIDES if side >= longest), SIDES[-1])
        if name in self._broken:
            receive(None)
        elif texture := self._textures.get(key):
            receive(self._keep(key, texture))
        else:
            if others := [other for side in SIDES if (other := self._textures.get((name, side)))]:
                receive(others[-1])
            if key not in self._waiting:
                task = asyncio.create_task(self._load(key))
                self._tasks.add(task)
                task.add_done_callback(self._tasks.discard)
            self._waiting.setdefault(key, []).append(receive)

    async def _load(self, key: _Key) -> None:
        async with self._turn:
            pixels = await asyncio.to_thread(self._decode, *key)
        texture = None
        if pixels is None:
            self._broken.add(key[0])
        else:
            texture = self._keep(key, self._upload(pixels))
            self._aspects.setdefault(key[0], texture.height / texture.width)
        for receive in self._waiting.pop(key):
            receive(texture)

    def _decode(self, name: str, side: int) -> Pixels | None:
        try:
            data = self._read(name)
            if data is None:
                raise FileNotFoundError("it is not in the story")
            pixels = decode(data, side)
            if name not in self._sketches:
                self._sketches[name] = pixels.sketch()
            return pixels
        except Exception as error:  # Pillow's decoders raise all sorts.
            log.warning("Cannot show the picture %r: %s", name, error)
            return None

    def _keep(self, key: _Key, texture: Any) -> Any:
        self._textures[key] = self._latest[key] = texture
        self._latest.move_to_end(key)
        while sum(4 * kept.width * kept.height for kept in self._latest.values()) > self.budget:
            self._latest.popitem(last=False)
        return texture
