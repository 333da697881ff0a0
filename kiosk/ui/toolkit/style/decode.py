"""Turns a story's image file into pixels. It is slow, so it runs off the event loop."""

import io
from dataclasses import dataclass

from PIL import Image

from kiosk.package.pictures import open_picture

SKETCH = 96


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
    return Pixels(image.size, image.transpose(Image.Transpose.FLIP_TOP_BOTTOM).tobytes())
