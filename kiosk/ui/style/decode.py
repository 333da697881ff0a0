"""Turns a story's image file into pixels. It is slow, so it runs off the event loop."""

import io
from dataclasses import dataclass

from PIL import Image, ImageOps
from PIL import WebPImagePlugin as WebPImagePlugin  # Or Pillow loads all 50 to find it.

from kiosk.package.limits import IMAGE_FORMATS, MAX_IMAGE_PIXELS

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


def _scales_as_it_is(image: Image.Image) -> bool:
    """A palette, or one colour that stands for transparent, does not survive blending."""
    return image.mode in ("RGB", "RGBA", "L") and "transparency" not in image.info


def decode(data: bytes, longest: int) -> Pixels:
    """The picture, upright and no more than `longest` on a side. Raises if it is no picture."""
    with Image.open(io.BytesIO(data), formats=IMAGE_FORMATS) as source:
        if source.width * source.height > MAX_IMAGE_PIXELS:
            raise ValueError(f"it has more than {MAX_IMAGE_PIXELS // 1_000_000} megapixels")
        source.draft("RGB", (longest, longest))
        # It is made small first, because every other step copies it.
        image = source if _scales_as_it_is(source) else source.convert("RGBA")
        image.thumbnail((longest, longest), Image.Resampling.LANCZOS)
        image = ImageOps.exif_transpose(image).convert("RGBA")
    return Pixels(image.size, image.transpose(Image.Transpose.FLIP_TOP_BOTTOM).tobytes())
