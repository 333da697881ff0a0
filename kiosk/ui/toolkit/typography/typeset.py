"""Breaks styled text into lines.

Kivy's markup is not used: nothing that a story or a stranger's code says can be taken for a tag,
and no piece of text is ever wider than its line, so no texture outgrows the GPU.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

import regex

from kiosk.ui.toolkit.typography.faces import FontFace

_UNPRINTABLE = regex.compile(r"(?!\n)[\p{Cc}\p{Cs}\ufeff\ufffe\uffff]")
_PILED_MARKS = regex.compile(r"([\p{M}\p{Cf}]{4})[\p{M}\p{Cf}]+")
_WIDE = r"[\p{lb=ID}\p{lb=CJ}\u3000-\u30ff\uff00-\uff60]"
_NEVER_LAST = r"[\p{lb=OP}\p{lb=PR}\p{lb=GL}\p{lb=WJ}\p{Pi}\u200d]"
_NEVER_FIRST = (
    r"[\p{lb=CL}\p{lb=CP}\p{lb=EX}\p{lb=IS}\p{lb=NS}\p{lb=CJ}\p{lb=IN}\p{lb=PO}\p{lb=BA}"
    r"\p{lb=CM}\p{lb=EM}\p{lb=GL}\p{lb=WJ}\p{Pf}\u200d†-]"
)
_BREAKS = regex.compile(
    r"(?=\n)|(?<=\n)|(?<! )(?= )|(?<= )(?! )|(?<=[-\u200b])(?!-)"
    # Chinese and Japanese have no spaces, and break wherever their punctuation allows.
    rf"|(?:(?<={_WIDE})|(?={_WIDE}))(?<!{_NEVER_LAST}| )(?!{_NEVER_FIRST}| )"
)
_LETTERS = regex.compile(r"\X")


@dataclass(frozen=True)
class Font:
    size: int
    family: Literal["serif", "sans", "mono"] = "serif"
    bold: bool = False
    italic: bool = False
    spare: FontFace | None = None
    """What stands in for the family, for letters that it lacks."""
    rtl: bool = False


Measure = Callable[[str, Font], float]


@dataclass(frozen=True)
class Run:
    """The part of one piece that is on one line."""

    piece: int
    text: str
    x: float
    width: float


@dataclass(frozen=True)
class Line:
    runs: tuple[Run, ...]
    width: float


_Word = list[tuple[int, str]]
"""What must stay together: its parts, each with the index of its piece."""


def printable(text: str) -> str:
    """Text without what a font cannot draw, or would pile up without end."""
    return _PILED_MARKS.sub(r"\1", _UNPRINTABLE.sub("", text.replace("\t", "    ")))


def typeset(pieces: Sequence[tuple[str, Font]], width: float, measure: Measure) -> list[Line]:
    """Fill lines of this width. A word that is longer than a line is cut between letters."""
    fonts = [font for _, font in pieces]

    def extent(word: _Word) -> float:
        return sum(measure(text, fonts[piece]) for piece, text in word)

    def parts(word: _Word) -> list[tuple[_Word, float]]:
        if sum(len(text) for _, text in word) <= width and (whole := extent(word)) <= width:
            return [(word, whole)]
        return [(letter, extent(letter)) for letter in _letters(word)]

    rows: list[_Word] = [[]]
    used = 0.0
    for word in _words(pieces):
        if word[0][1] == "\n":
            rows.append([])
            used = 0.0
            continue
        for part, needed in parts(word):
            if used + needed > width and rows[-1]:
                if part[0][1].startswith(" "):
                    used = width
                    continue
                rows.append([])
                used = 0.0
            rows[-1] += part
            used += needed
    return [_line(row, fonts, measure) for row in rows]


def _words(pieces: Sequence[tuple[str, Font]]) -> Iterator[_Word]:
    texts = [printable(text) for text, _ in pieces]
    whole = "".join(texts)
    breaks = {found.start() for found in _BREAKS.finditer(whole)}
    word: _Word = []
    start = 0
    for piece, text in enumerate(texts):
        stop = start + len(text)
        for end in range(start + 1, stop + 1):
            if end in breaks or end == stop:
                word.append((piece, whole[start:end]))
                start = end
            if end in breaks:
                yield word
                word = []
    if word:
        yield word


def _letters(word: _Word) -> list[_Word]:
    return [[(piece, letter)] for piece, text in word for letter in _LETTERS.findall(text)]


def _line(row: _Word, fonts: Sequence[Font], measure: Measure) -> Line:
    while row and row[-1][1].startswith(" "):
        row.pop()
    runs: list[Run] = []
    x = 0.0
    for piece, parts in groupby(row, key=lambda part: part[0]):
        text = "".join(text for _, text in parts)
        runs.append(Run(piece, text, x, measure(text, fonts[piece])))
        x += runs[-1].width
    return Line(tuple(runs), x)
