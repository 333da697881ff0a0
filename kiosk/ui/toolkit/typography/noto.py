"""Finds the Noto font for a letter, among those that Debian installs."""

import unicodedata
from collections.abc import Iterator
from pathlib import Path

import regex

from kiosk.ui.toolkit.typography.faces import FontFace
from kiosk.ui.toolkit.typography.typeset import Font

_CJK = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Bopomofo}\u3000-\u30ff\uff00-\uffef]"
)
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_HANGUL = regex.compile(r"\p{Hangul}")
_HAN = regex.compile(r"\p{Han}")
_SCRIPTS = {
    "Arabic": regex.compile(r"\p{Arabic}|\p{Block=Arabic}"),
    "": regex.compile(r"\p{Greek}"),
}
"""By what follows `NotoSans` in a file's name. For other scripts it begins each letter's name."""

JAPANESE, KOREAN, SIMPLIFIED, TRADITIONAL = range(4)
"""The fonts in a CJK file. Each draws the same Han letters in its own way."""


def han_forms(paragraph: str, language: str) -> int:
    """Which CJK font a paragraph wants, on a screen whose own words are in `language`."""
    if paragraph.isascii() or _KANA.search(paragraph):
        return JAPANESE
    if _HANGUL.search(paragraph):
        return KOREAN
    han = "".join(_HAN.findall(paragraph))
    charsets = [("gb2312", SIMPLIFIED), ("big5", TRADITIONAL), ("shift_jis", JAPANESE)]
    if language == "ja":
        charsets.insert(0, charsets.pop())
    # Each of these charsets has two bytes for the letters of its own country, and none for others.
    return max(charsets, key=lambda charset: len(han.encode(charset[0], "ignore")))[1]


def for_script(system: Path, letter: str, font: Font, forms: int) -> Iterator[FontFace]:
    """The faces made for this letter's script, the closest to `font` first. They may not exist."""
    styles = ("Serif", "Sans") if font.family == "serif" else ("Sans", "Serif")
    weight = "Bold" if font.bold else "Regular"
    if _CJK.match(letter):
        for style in styles:
            yield FontFace(system / f"opentype/noto/Noto{style}CJK-{weight}.ttc", forms)
        return
    named = unicodedata.name(letter, "?").split()[0].title()
    script = next((name for name, letters in _SCRIPTS.items() if letters.match(letter)), named)
    slanted = "BoldItalic" if font.bold else "Italic"
    cuts = [slanted] * font.italic + [weight, "Regular"]
    for style in styles:
        name = f"{style}{script}".replace("SerifArabic", "NaskhArabic")
        for cut in cuts:
            yield FontFace(system / f"truetype/noto/Noto{name}-{cut}.ttf")


def for_anything(system: Path, forms: int) -> Iterator[FontFace]:
    """Faces with many signs and rare letters."""
    for name in ("Sans", "SansSymbols", "SansSymbols2", "SansMath"):
        yield FontFace(system / f"truetype/noto/Noto{name}-Regular.ttf")
    yield FontFace(system / "opentype/noto/NotoSansCJK-Regular.ttc", forms)
