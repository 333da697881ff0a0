"""One picture from the camera. Codes need only its brightness, so its colour is made on demand."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from PIL import Image

FORMATS = ("YUV420", "YUYV", "MJPEG")
"""In order of preference."""


@dataclass(frozen=True, eq=False)
class CameraFrame:
    """picamera2's array, in one of `FORMATS`. Its rows may be padded beyond the width."""

    array: Any
    format: str
    size: tuple[int, int]

    @cached_property
    def grey(self) -> Image.Image:
        width, height = self.size
        if self.format == "MJPEG":
            return Image.fromarray(self.array).convert("L")
        is_planar = self.format == "YUV420"
        return Image.fromarray(
            self.array[:height, :width] if is_planar else self.array[:, :width, 0]
        )

    def colour(self) -> Image.Image:
        array, (width, height) = self.array, self.size
        if self.format == "MJPEG":
            return Image.fromarray(array).convert("RGB")
        if self.format == "YUV420":
            planes = array[height:].reshape(2, height // 2, -1)[:, :, : width // 2]
        else:
            planes = array[:, 0:width:2, 1], array[:, 1:width:2, 1]
        blue, red = (Image.fromarray(plane).resize(self.grey.size) for plane in planes)
        return Image.merge("YCbCr", (self.grey, blue, red)).convert("RGB")
