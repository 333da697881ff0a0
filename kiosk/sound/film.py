"""A film's frames, turned and stretched as its file says that they should be shown."""

import struct
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

LONGEST_SIDE = 960


@dataclass(frozen=True)
class FilmFrame:
    size: tuple[int, int]
    rgba: bytes
    """From the top row down."""


@dataclass(frozen=True)
class Geometry:
    """How a film's stored pictures become upright ones with square pixels."""

    pixel_aspect: float
    """A stored pixel's width over its height."""
    transposed: bool = False
    across: int = 1
    """-1 if the columns are then reversed."""
    down: int = 1
    """-1 if the rows are."""

    @classmethod
    def of(cls, stream: Any, first: Any) -> Self:
        """Reads it from PyAV's stream and its first frame."""
        aspect = float(stream.sample_aspect_ratio or 1)
        matrix = first.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return cls(aspect)
        # It takes (x, y) to (ax + cy, bx + dy). An odd angle gets the nearest quarter turn.
        a, b, _, c, d = struct.unpack_from("5i", bytes(matrix))
        transposed = abs(b) > abs(a)
        across, down = (c, b) if transposed else (a, d)
        return cls(aspect, transposed, -1 if across < 0 else 1, -1 if down < 0 else 1)

    def frame(self, picture: Any) -> FilmFrame:
        """Makes an upright frame of one of PyAV's."""
        size = picture.width * self.pixel_aspect, picture.height
        zoom = min(1, LONGEST_SIDE / max(size))
        width, height = (max(1, round(side * zoom)) for side in size)
        rgba = picture.to_ndarray(width=width, height=height, format="rgba")
        pixels = rgba.view(np.uint32)[..., 0]  # Whole pixels move much faster than their bytes.
        pixels = (pixels.T if self.transposed else pixels)[:: self.down, :: self.across]
        return FilmFrame((pixels.shape[1], pixels.shape[0]), pixels.tobytes())
