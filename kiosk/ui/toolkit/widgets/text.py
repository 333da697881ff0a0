"""The one widget that draws text."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from kivy.graphics import Color, Rectangle

from kiosk.engine.view import Align
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.metrics import Metrics
from kiosk.ui.toolkit.style.shapes import Rect
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import Colour, faded
from kiosk.ui.toolkit.typography.paragraph import Paragraph
from kiosk.ui.toolkit.typography.typeset import Font, Run
from kiosk.ui.toolkit.widgets.box import Action, FocusTarget, Tappable

MOST_CHARACTERS = 20_000
"""Of one text. A name or a choice can be worked out by a loop that ran away."""
_SHARE_OF_SLACK = {"left": 0.0, "center": 0.5, "right": 1.0}
_SCALED_SIZES = 4, 6, 8, 11, 16, 22, 28, 35, 42, 56, 80, 112
_paragraph = lru_cache(maxsize=48)(Paragraph)
"""The bar's words are on every page, and a page is tried at several sizes."""


@dataclass(frozen=True)
class Piece:
    """Plain text in one style."""

    text: str
    font: Font
    colour: Colour
    underline: bool = False
    strike: bool = False
    raised: bool = False
    action: Action | None = None


@dataclass(frozen=True)
class Target:
    """Words that can be tapped, and where they are."""

    text: str
    rect: Rect
    action: Action

    def distance(self, x: float, y: float) -> float:
        left, bottom, width, height = self.rect
        return max(left - x, x - left - width, bottom - y, y - bottom - height, 0)

    def takes(self, x: float, y: float, metrics: Metrics) -> bool:
        """Whether a touch hits the words, which count as no smaller than a whole control."""
        left, bottom, width, height = self.rect
        off_centre = max(abs(x - left - width / 2), abs(y - bottom - height / 2))
        return off_centre <= metrics.touch / 2 or self.distance(x, y) <= metrics.slop


class Text(Tappable):
    """A paragraph, `width` wide, or with `snug` only as wide as its longest line.

    With a `scale`, lines are broken as usual and then drawn that much larger or smaller, so
    the same text makes the same picture at every size. One that runs from right to left is aligned
    right instead of left, unless it is `forced_left`.
    """

    def __init__(
        self,
        style: Style,
        pieces: Sequence[Piece],
        width: float,
        *,
        align: Align = "left",
        leading: float = 1.3,
        snug: bool = False,
        most_lines: int | None = None,
        scale: float = 1,
        forced_left: bool = False,
    ) -> None:
        pieces = list(_within_bounds(pieces))
        if translate := style.staff_words:
            # A scanned value, or a line of a story, is set in mono.
            pieces = [
                each if each.font.family == "mono" else replace(each, text=translate(each.text))
                for each in pieces
            ]
        self._style, self._pieces, self._scale = style, pieces, scale
        paragraph = _paragraph(
            style.fonts,
            tuple((piece.text, piece.font) for piece in pieces),
            width,
            most_lines=most_lines,
            language=style.translations.info().get("language", ""),
        )
        lines = paragraph.lines
        if paragraph.rtl and align == "left" and not forced_left:
            align = "right"
        if snug:
            width = max(line.width for line in lines)
        size = max((piece.font.size for piece in pieces), default=0)
        pitch = round(size * leading)
        super().__init__(width * scale, len(lines) * pitch * scale, None)
        self.text = "".join(piece.text for piece in pieces)
        self.rtl, self.shortened = paragraph.rtl, paragraph.shortened
        self.unscaled_height = len(lines) * pitch
        self.targets: list[Target] = []
        with self.canvas:
            for number, line in enumerate(lines):
                left = round((width - line.width) * _SHARE_OF_SLACK[align])
                bottom = (len(lines) - number - 1) * pitch
                for run in line.runs:
                    stretch = paragraph.stretches[run.piece]
                    piece, baseline = pieces[stretch.piece], bottom + round(pitch / 2 - size * 0.32)
                    self._draw(run, piece, stretch.font, left + run.x, baseline)
                    if piece.action:
                        rect = self._scaled(left + run.x, bottom, run.width, pitch)
                        self.targets.append(Target(run.text, rect, piece.action))

    def focus_targets(self) -> list[FocusTarget]:
        rects: dict[Action, list[Rect]] = {}
        for target in self.targets:
            rects.setdefault(target.action, []).append(target.rect)
        radius = self._style.metrics.px(4)
        return [
            FocusTarget(action, _joined(found), radius, self._words_of(action))
            for action, found in rects.items()
        ]

    def on_touch_down(self, touch: Any) -> bool:
        if not self.targets:
            return False
        point = self.to_local(*touch.pos)
        nearest = min(self.targets, key=lambda target: target.distance(*point))
        self.action = nearest.action if nearest.takes(*point, self._style.metrics) else None
        return super().on_touch_down(touch)

    def _words_of(self, action: Action) -> str:
        return "".join(
            each.text for each in self._pieces if each.action == action and not each.raised
        )

    def _draw(self, run: Run, piece: Piece, font: Font, x: float, baseline: float) -> None:
        size = font.size
        if piece.raised:
            baseline += round(size * 0.45)
        if run.width and run.text.strip():
            if self._scale != 1:
                font = replace(font, size=_size_to_shrink(size * self._scale))
            printed = self._style.fonts.print(run.text, font)
            texture, ratio = printed.texture, size / font.size
            bottom = baseline + (printed.ascent - texture.height) * ratio
            margin = printed.margin * ratio
            rect = self._scaled(x - margin, bottom, run.width + 2 * margin, texture.height * ratio)
            Color(*piece.colour)
            Rectangle(texture=texture, pos=rect[:2], size=rect[2:])
        weight = max(1, round(size / 20))
        if piece.underline:
            rect = self._scaled(x, baseline - round(size * 0.2), run.width, weight)
            shapes.fill(faded(piece.colour, 0.7), rect)
        if piece.strike:
            rect = self._scaled(x, baseline + round(size * 0.24), run.width, weight)
            shapes.fill(piece.colour, rect)

    def _scaled(self, x: float, y: float, width: float, height: float) -> Rect:
        return x * self._scale, y * self._scale, width * self._scale, height * self._scale


def _within_bounds(pieces: Sequence[Piece]) -> Iterator[Piece]:
    room = MOST_CHARACTERS
    for piece in pieces:
        if len(piece.text) > room:
            yield replace(piece, text=f"{piece.text[:room]}…")
            return
        room -= len(piece.text)
        yield piece


def _size_to_shrink(shown: float) -> int:
    """The font size that scaled text is drawn from: up to twice what it needs, to be smooth.

    Only a few sizes are used, since each keeps a font open.
    """
    return max((size for size in _SCALED_SIZES if size <= 2 * shown), default=_SCALED_SIZES[0])


def _joined(rects: Sequence[Rect]) -> tuple[Rect, ...]:
    """One rectangle for each line."""
    lines: dict[float, Rect] = {}
    for left, bottom, width, height in rects:
        start = lines[bottom][0] if bottom in lines else left
        lines[bottom] = start, bottom, left + width - start, height
    return tuple(lines.values())


def label(
    style: Style,
    text: str,
    font: Font,
    colour: Colour,
    width: float,
    *,
    align: Align = "left",
    most_lines: int | None = None,
) -> Text:
    """Text in one style, no wider than it needs to be."""
    pieces = [Piece(text, font, colour)]
    return Text(style, pieces, width, align=align, leading=1.25, snug=True, most_lines=most_lines)


def headline(
    style: Style, text: str, font: Font, colour: Colour, width: float, *, align: Align = "left"
) -> Text:
    """A label that is set smaller sooner than break a word, though no smaller than a button's."""
    # Chinese and Japanese have no spaces, and break well between any two characters.
    words = "".join(" " if unicodedata.east_asian_width(c) in "WF" else c for c in text).split()
    longest = max(words, key=lambda word: style.fonts.width(word, font), default="")
    while font.size > style.metrics.label and style.fonts.width(longest, font) > width:
        font = replace(font, size=max(style.metrics.label, int(font.size * 0.9)))
    return label(style, text, font, colour, width, align=align)


def eyebrow(style: Style, text: str, width: float) -> Text:
    """A small heading in capitals."""
    font = Font(style.metrics.caption, "sans", bold=True)
    return label(style, text.upper(), font, style.theme.accent, width)
