"""Chooses a font file for every letter, and measures and draws plain text.

Kivy draws the kiosk's own fonts, because it is the quicker. It can neither fall back to another
font nor turn text round, so Pillow draws all else.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import regex
from kivy import kivy_data_dir
from kivy.core.text import Label
from kivy.graphics.texture import Texture

from kiosk.ui.toolkit.typography import noto
from kiosk.ui.toolkit.typography.faces import FontFace, Shaper, has_letter
from kiosk.ui.toolkit.typography.typeset import Font

SYSTEM_FONTS = Path("/usr/share/fonts")
SHORT = 24
"""Lines of so few letters, as on buttons and cards, come back often and make small textures."""

_OWN_SCRIPTS = regex.compile(r"(?![\u0600-\u06ff\u3000-\uffef])[\p{Latin}\p{Cyrillic}\p{Common}]")
_CLINGS = r"[ \n\p{M}\p{Cf}]"
_CLUSTERS = regex.compile(rf"(?s)(?=.){_CLINGS}*+(.)?{_CLINGS}*")
"""A letter with the spaces, marks and joiners around it, which stay in its font."""

Family = Mapping[tuple[bool, bool], Path]
"""A file for each (bold, italic)."""


@dataclass(frozen=True)
class Print:
    """One line in white. Its pixels are made only when it is first drawn."""

    texture: Any
    ascent: float
    margin: float = 0
    """How far the texture reaches beyond each end of the text."""


def _family(folder: Path, name: str, *cuts: str) -> Family:
    styles = ((False, False), (True, False), (False, True), (True, True))
    return {style: folder / f"{name}-{cut}.ttf" for style, cut in zip(styles, cuts, strict=True)}


class Fonts:
    """Charis for the story where it is installed, Kivy's fonts otherwise, and Noto to spare."""

    def __init__(self, system: Path = SYSTEM_FONTS) -> None:
        bundled = Path(kivy_data_dir) / "fonts"
        cuts = ("Regular", "Bold", "Italic", "BoldItalic")
        sans = _family(bundled, "Roboto", *cuts)
        serif = _family(system / "truetype/charis", "CharisSIL", *cuts)
        self._families = {
            "sans": sans,
            "serif": serif if all(path.is_file() for path in serif.values()) else sans,
            "mono": _family(bundled, "RobotoMono", *["Regular"] * 4),
        }
        self._system, self._symbols = system, FontFace(bundled / "DejaVuSans.ttf")
        self._installed = cache(Path.is_file)
        self._ruler = lru_cache(maxsize=64)(self._label)
        self._font_for = lru_cache(maxsize=16384)(self._choose)
        self._print_short = lru_cache(maxsize=48)(self._print)
        self.measure = lru_cache(maxsize=8192)(self._measure)

    def cover(self, text: str, font: Font, forms: int = noto.JAPANESE) -> list[tuple[str, Font]]:
        """The text in stretches, each with a font that has its letters."""
        if text.isascii():
            return [(text, font)]
        stretches: list[tuple[str, Font]] = []
        for cluster in _CLUSTERS.finditer(text):
            chosen = self._font_for(cluster[1] or " ", font, forms)
            if stretches and chosen == stretches[-1][1]:
                stretches[-1] = stretches[-1][0] + cluster[0], chosen
            else:
                stretches.append((cluster[0], chosen))
        return stretches

    def width(self, text: str, font: Font) -> float:
        """The width of one line in any scripts."""
        return sum(self.measure(*stretch) for stretch in self.cover(text, font))

    def print(self, text: str, font: Font) -> Print:
        """Draws one stretch of text as a texture."""
        return (self._print_short if len(text) <= SHORT else self._print)(text, font)

    def _print(self, text: str, font: Font) -> Print:
        if shaper := self._shaper(font):
            texture = Texture.create(
                size=shaper.extent(text),
                callback=lambda blank: blank.blit_buffer(
                    shaper.draw(text).tobytes(), colorfmt="rgba"
                ),
            )
            texture.flip_vertical()
            return Print(texture, shaper.ascent, shaper.margin)
        label = self._label(font, text)
        label.refresh()
        return Print(label.texture, self._ruler(font).get_ascent())

    def _measure(self, text: str, font: Font) -> float:
        shaper = self._shaper(font)
        return float(shaper.width(text) if shaper else self._ruler(font).get_extents(text)[0])

    def _choose(self, letter: str, font: Font, forms: int) -> Font:
        if letter.isascii() or not letter.isprintable():
            return font
        own = self._own(font)
        # Charis has a few Greek letters, for phonetics. A word must not be half in those.
        best = (
            [] if _OWN_SCRIPTS.match(letter) else noto.for_script(self._system, letter, font, forms)
        )
        for face in chain(best, (own, self._symbols), noto.for_anything(self._system, forms)):
            if self._installed(face.path) and has_letter(face, letter):
                return font if face == own else replace(font, spare=face)
        return font

    def _own(self, font: Font) -> FontFace:
        return FontFace(self._families[font.family][font.bold, font.italic])

    def _shaper(self, font: Font) -> Shaper | None:
        if font.spare or font.rtl:
            return Shaper(font.spare or self._own(font), font.size, rtl=font.rtl)
        return None

    def _label(self, font: Font, text: str = "") -> Any:
        # This is Kivy's core label, which knows nothing of markup.
        return Label(text=text, font_name=str(self._own(font).path), font_size=font.size)
