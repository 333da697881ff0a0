"""Sets plain text of any script in a PDF, made to fit its box."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import regex
from fpdf import FPDF

from kiosk.authoring.labels.layout import Rect

SYSTEM_FONTS = Path("/usr/share/fonts")

MM_PER_POINT = 25.4 / 72
_LEADING = 1.18
_LONGEST = 240
"""More than any box holds."""
_WIDE = regex.compile(r"[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}\u3000-\u30ff\uff00-\uffef]")
_UNSEEN = regex.compile(r"(?![\u200c\u200d])[\p{C}\p{Variation_Selector}]")


class FittedText(NamedTuple):
    lines: list[str]
    points: float
    top: float
    leading: float


class PdfText:
    """Writes text in Roboto, which comes with Kivy, and other scripts in the system's Noto."""

    def __init__(self, pdf: FPDF) -> None:
        self.lacking: set[str] = set()
        """Letters that were left out, because no font has them."""
        self._pdf = pdf
        self._spares: list[str] = []
        self._can_set = cache(self._find_font)
        pdf.add_font("own", "", _bundled("Roboto-Regular.ttf"))
        pdf.add_font("own", "B", _bundled("Roboto-Bold.ttf"))
        pdf.alias_nb_pages("")  # Or "{nb}" in a name would become the number of pages.

    def set(self, text: str, box: Rect, size: float, *, bold: bool = False) -> None:
        """Writes text, centred in a box."""
        fitted, (left, _, width, _) = self.fit(text, box, size, bold=bold), box
        for row, line in enumerate(fitted.lines):
            self._pdf.set_xy(left, fitted.top + row * fitted.leading)
            self._pdf.cell(width, fitted.leading, line, align="C")

    def fit(self, text: str, box: Rect, size: float, *, bold: bool = False) -> FittedText:
        """Chooses the font and the lines for a box: text shrinks, wraps, and then is cut."""
        pdf, (_, top, width, height) = self._pdf, box
        text = self._settable(text)
        pdf.set_text_shaping(not text.isascii())
        for share in (1, 0.8, 0.62, 0.5):
            pdf.set_font("own", "B" if bold else "", max(size * share, min(size, 6)))
            leading = pdf.font_size_pt * MM_PER_POINT * _LEADING
            lines, room = list(self._lines(text, width)), max(1, int(height / leading))
            if len(lines) <= room:
                break
        else:
            lines[room - 1 :] = [lines[room - 1][:-2].rstrip() + "…"]
        return FittedText(
            lines, pdf.font_size_pt, top + (height - len(lines) * leading) / 2, leading
        )

    def _lines(self, text: str, width: float) -> Iterator[str]:
        measure, line = self._pdf.get_string_width, ""
        if text and measure(text) <= width:
            yield text
            return
        for word in re.findall(r" ?[^ ]+", text):
            for piece in [word] if measure(word) <= width else regex.findall(r"\X", word):
                if line and measure(line + piece) > width:
                    yield line
                    line = ""
                line = (line + piece).lstrip()
        if line:
            yield line

    def _settable(self, text: str) -> str:
        plain = _UNSEEN.sub("", unicodedata.normalize("NFC", " ".join(text.split())))[:_LONGEST]
        self.lacking.update(letter for letter in plain if not self._can_set(letter))
        return " ".join("".join(filter(self._can_set, plain)).split())

    def _find_font(self, letter: str) -> bool:
        if self._has("own", letter):
            return True
        for path in filter(Path.is_file, _spares_for(letter)):
            family = path.stem.lower()
            if family not in self._spares:
                self._pdf.add_font(family, "", path)
                self._spares.append(family)
                self._pdf.set_fallback_fonts(self._spares, exact_match=False)
            if self._has(family, letter):
                return True
        return False

    def _has(self, family: str, letter: str) -> bool:
        return ord(letter) in getattr(self._pdf.fonts[family], "cmap", ())


def _spares_for(letter: str) -> Iterator[Path]:
    if _WIDE.match(letter):
        yield SYSTEM_FONTS / "opentype/noto/NotoSansCJK-Regular.ttc"
    script = unicodedata.name(letter, "?").split()[0].title()
    yield SYSTEM_FONTS / f"truetype/noto/NotoSans{script}-Regular.ttf"
    yield _bundled("DejaVuSans.ttf")
    yield SYSTEM_FONTS / "truetype/noto/NotoSansSymbols2-Regular.ttf"


def _bundled(name: str) -> Path:
    # Importing Kivy would read the command line and start its log.
    kivy = find_spec("kivy")
    return Path((kivy and kivy.origin) or "").parent / "data/fonts" / name
