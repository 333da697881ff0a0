"""Sets a paragraph in any mixture of scripts: its fonts, its lines, and the order along each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import regex

from kiosk.ui.toolkit.typography import bidi, noto
from kiosk.ui.toolkit.typography.fonts import Fonts
from kiosk.ui.toolkit.typography.typeset import Font, Line, Run, printable, typeset

_CONTROLS = regex.compile(r"\p{Bidi_Control}")
_JOINS_NEXT = regex.compile(r"(?r)\p{Joining_Type=D}\p{M}*\Z")
_JOINS_LAST = regex.compile(r"[\p{Joining_Type=D}\p{Joining_Type=R}]")
_JOINER = "\u200d"


@dataclass(frozen=True)
class Stretch:
    """The part of a piece that is in one font file and runs one way."""

    piece: int
    text: str
    font: Font
    level: int


class Paragraph:
    """Text broken into `lines` of runs, left to right. A run's `piece` is one of `stretches`."""

    def __init__(
        self,
        fonts: Fonts,
        pieces: Sequence[tuple[str, Font]],
        width: float,
        *,
        most_lines: int | None = None,
        language: str = "",
    ) -> None:
        self._fonts = fonts
        texts = _joined_up([printable(text) for text, _ in pieces])
        self.rtl = bidi.is_rtl("".join(texts))
        self.stretches = list(self._split(texts, [font for _, font in pieces], language))
        lines = typeset([(each.text, each.font) for each in self.stretches], width, fonts.measure)
        self.shortened = bool(most_lines and len(lines) > most_lines)
        if most_lines and self.shortened:
            lines = [*lines[: most_lines - 1], self._cut_short(lines[most_lines - 1], width)]
        self.lines = [self._ordered(line) if len(line.runs) > 1 else line for line in lines]

    def _split(self, texts: list[str], fonts: list[Font], language: str) -> Iterator[Stretch]:
        whole = "".join(texts)
        forms, levels = noto.han_forms(whole, language), bidi.levels(whole)
        start = 0
        for piece, (text, font) in enumerate(zip(texts, fonts, strict=True)):
            for level, same in groupby(levels[start : start + len(text)]):
                end = start + len(list(same))
                shown = _CONTROLS.sub("", whole[start:end])
                turned = font if font.rtl == level % 2 else replace(font, rtl=not font.rtl)
                for stretch in self._fonts.cover(shown, turned, forms):
                    yield Stretch(piece, *stretch, level)
                start = end

    def _cut_short(self, line: Line, width: float) -> Line:
        if not line.runs:
            return line
        runs = list(line.runs)
        last = self.stretches[runs[-1].piece]
        font = replace(last.font, spare=None, rtl=False)
        dots = Run(len(self.stretches), "…", 0, self._fonts.measure("…", font))
        self.stretches.append(Stretch(last.piece, dots.text, font, int(self.rtl)))
        while runs and runs[-1].x + runs[-1].width + dots.width > width:
            run = runs.pop()
            if text := run.text[:-1].rstrip():
                needed = self._fonts.measure(text, self.stretches[run.piece].font)
                runs.append(replace(run, text=text, width=needed))
        return Line((*runs, dots), sum(run.width for run in runs) + dots.width)

    def _ordered(self, line: Line) -> Line:
        runs, x = [], 0.0
        for index in bidi.left_to_right([self.stretches[run.piece].level for run in line.runs]):
            runs.append(replace(line.runs[index], x=x))
            x += runs[-1].width
        return Line(tuple(runs), line.width)


def _joined_up(texts: list[str]) -> list[str]:
    """Keeps Arabic letters joined where a style or a link begins inside a word."""
    for after in range(1, len(texts)):
        if _JOINS_LAST.match(texts[after]) and _JOINS_NEXT.match(texts[after - 1]):
            texts[after - 1] += _JOINER
            texts[after] = _JOINER + texts[after]
    return texts
