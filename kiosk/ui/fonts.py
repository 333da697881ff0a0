"""Which font files there are, and Kivy's measuring and drawing of plain text in them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

from kivy import kivy_data_dir
from kivy.core.text import Label
from PIL import ImageFont

from kiosk.ui.typeset import Font

SYSTEM_FONTS = Path("/usr/share/fonts/truetype")

Family = Mapping[tuple[bool, bool], Path]
"""A file for each (bold, italic)."""


def _family(folder: Path, name: str, *cuts: str) -> Family:
    styles = ((False, False), (True, False), (False, True), (True, True))
    return {style: folder / f"{name}-{cut}.ttf" for style, cut in zip(styles, cuts, strict=True)}


class Fonts:
    """Charis for the story where it is installed, and the fonts that Kivy bundles otherwise."""

    def __init__(self, system: Path = SYSTEM_FONTS) -> None:
        bundled = Path(kivy_data_dir) / "fonts"
        cuts = ("Regular", "Bold", "Italic", "BoldItalic")
        sans = _family(bundled, "Roboto", *cuts)
        serif = _family(system / "charis", "CharisSIL", *cuts)
        self._families = {
            "sans": sans,
            "serif": serif if all(path.is_file() for path in serif.values()) else sans,
            "mono": _family(bundled, "RobotoMono", *["Regular"] * 4),
            "symbols": dict.fromkeys(sans, bundled / "DejaVuSans.ttf"),
        }
        self._ruler = lru_cache(maxsize=64)(self._label)
        self.width = lru_cache(maxsize=2048)(self._width)

    def cover(self, text: str, font: Font) -> list[tuple[str, Font]]:
        """The text in stretches, with a wider-ranging font for what this one lacks."""
        if text.isascii():
            return [(text, font)]
        spare = replace(font, family="symbols")
        path = self._path(font)
        stretches = groupby(text, key=lambda letter: _has_glyph(path, letter))
        return [("".join(letters), font if has else spare) for has, letters in stretches]

    def ascent(self, font: Font) -> float:
        return float(self._ruler(font).get_ascent())

    def texture(self, text: str, font: Font) -> Any:
        """One line in white. Kivy makes its pixels only when it is first drawn."""
        label = self._label(font, text)
        label.refresh()
        return label.texture

    def _width(self, text: str, font: Font) -> float:
        return float(self._ruler(font).get_extents(text)[0])

    def _path(self, font: Font) -> Path:
        return self._families[font.family][font.bold, font.italic]

    def _label(self, font: Font, text: str = "") -> Any:
        # This is Kivy's core label, which knows nothing of markup.
        return Label(text=text, font_name=str(self._path(font)), font_size=font.size)


@lru_cache(maxsize=4096)
def _has_glyph(path: Path, letter: str) -> bool:
    """Kivy cannot say, so the letter is drawn and compared with one that no font has."""
    if letter.isascii() or not letter.isprintable():
        return True
    face = _face(path)
    return bytes(face.getmask(letter)) != bytes(face.getmask("\U0010fffd"))


@cache
def _face(path: Path) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, 12, layout_engine=ImageFont.Layout.BASIC)
