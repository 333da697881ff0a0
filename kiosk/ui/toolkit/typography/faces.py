"""Font files as Pillow opens them: which letters they have, and text shaped in them."""

import math
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont


@dataclass(frozen=True)
class FontFace:
    path: Path
    index: int = 0
    """Which font it is, in a file that holds several."""


@lru_cache(maxsize=16384)
def has_letter(face: FontFace, letter: str) -> bool:
    """Whether a font has a letter, found by comparing it with one that no font has."""
    font = _opened(face, 12, ImageFont.Layout.BASIC)
    return bytes(font.getmask(letter)) != bytes(font.getmask("\U0010fffd"))


class Shaper:
    """Sets text of one size and direction with HarfBuzz, which joins and mirrors its letters."""

    def __init__(self, face: FontFace, size: int, *, rtl: bool) -> None:
        self._font = _opened(face, size, None)
        can_turn = self._font.layout_engine == ImageFont.Layout.RAQM
        self._direction = ("rtl" if rtl else "ltr") if can_turn else None
        self.ascent, self.descent = self._font.getmetrics()
        self.margin = math.ceil(size / 4)
        """Room at both ends for strokes that overhang."""

    def width(self, text: str) -> int:
        return math.ceil(self._font.getlength(text, direction=self._direction))

    def extent(self, text: str) -> tuple[int, int]:
        return self.width(text) + 2 * self.margin, self.ascent + self.descent

    def draw(self, text: str) -> Image.Image:
        """Draws the text in white on a clear image."""
        ink = Image.new("L", self.extent(text))
        origin = self.margin, self.ascent
        ImageDraw.Draw(ink).text(origin, text, 255, self._font, "ls", direction=self._direction)
        white = Image.new("L", ink.size, 255)
        return Image.merge("RGBA", (white, white, white, ink))


@lru_cache(maxsize=12)
def _opened(face: FontFace, size: int, layout: ImageFont.Layout | None) -> ImageFont.FreeTypeFont:
    """Opens a font. Few are kept: each size of a CJK font takes 2 MB, and opens quickly."""
    return ImageFont.truetype(face.path, size, face.index, layout_engine=layout)
