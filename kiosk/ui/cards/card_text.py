"""The words printed on the front of a card.

They are set on a card `WIDTH` wide and then scaled, so that every size is the same picture.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from PIL import Image, ImageOps

from kiosk.engine.view import Block, CardView, FaceView, Span
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.icons import draw_icon
from kiosk.ui.toolkit.style.metrics import CARD_ASPECT
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import READABLE, Colour, contrast, faded
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Box, column
from kiosk.ui.toolkit.widgets.prose import Taps, pieces
from kiosk.ui.toolkit.widgets.text import Text

SIZE = 100, 140
SPECKS = 3
"""This percentage of what is behind some words may be bright."""

Area = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the card."""


class ArtSample:
    """A small copy of a card's picture, white where nothing covers it."""

    def __init__(self, art: Image.Image | None) -> None:
        self._image = Image.new("RGB", SIZE, "white")
        if art:
            art = ImageOps.fit(art, SIZE, Image.Resampling.BILINEAR)
            self._image.paste(art, mask=art)

    def add(self, layer: Image.Image, area: Area) -> None:
        left, top, right, bottom = _in_pixels(area)
        if 0 < right - left <= 4 * SIZE[0] and 0 < bottom - top <= 4 * SIZE[1]:
            layer = layer.resize((right - left, bottom - top), Image.Resampling.BILINEAR)
            self._image.paste(layer, (left, top), layer)
        else:
            self._image.paste("white", (left, top, right, bottom))

    def shows(self, ink: Colour, area: Area, least: float = READABLE) -> bool:
        """Whether this light ink can be read here as it is."""
        behind = np.asarray(self._image.crop(_in_pixels(area))).reshape(-1, 3)
        if not behind.size:
            return False
        rank = math.ceil((len(behind) - 1) * (1 - SPECKS / 100))
        red, green, blue = np.partition(behind, rank, axis=0)[rank] / 255
        brightest = red, green, blue, 1.0
        darker = contrast(brightest, (0, 0, 0, 1)) < contrast(ink, (0, 0, 0, 1))
        return darker and contrast(ink, brightest) >= least


def _in_pixels(area: Area) -> tuple[int, int, int, int]:
    left, top, right, bottom = (round(a * b) for a, b in zip(area, SIZE * 2, strict=True))
    return left, top, right, bottom


WIDTH = 500
HEIGHT = WIDTH * CARD_ASPECT
EDGE = 30
"""Words keep this far inside the card, even at 0% and 100%."""
FOOT = HEIGHT * 0.92
"""Where the default band ends."""
PADDING = 8
EMBLEM = 140
TYPE_SIZES = (42, 35, 28, 22, 16)
"""Each is tried in turn, until the words fit."""


@dataclass(frozen=True)
class _PrintedWords:
    box: Box
    height: float
    """Before scaling."""


class CardPrint(Box):
    """The faces of a card, and its name where nothing else would say what it is."""

    def __init__(
        self, style: Style, card: CardView, width: float, taps: Taps, *, art: bool
    ) -> None:
        super().__init__(width, width * CARD_ASPECT)
        self._style, self._taps = style, taps
        self._scale = width / WIDTH
        self._taken: list[tuple[float, float]] = []
        self._printed: list[tuple[Box, bool]] = []
        # Every backing is under every word, so faces that are close do not dim each other.
        self._backings = Box(*self.size)
        self.put(self._backings)
        faces = [face for face in card.faces if any(block.text.strip() for block in face.blocks)]
        name = (Block(spans=(Span(card.name, ("bold",)),)),)
        if art and card.is_photograph:
            # Its name is all that tells one small photograph from the next.
            words = self._fit(name, WIDTH - 2 * EDGE, HEIGHT / 4, (58, 50, *TYPE_SIZES))
            self._print(words, None, HEIGHT)
        elif art and card.name and not card.faces:
            faces = [FaceView(name)]
        for face in faces:
            if face.vertical is not None:
                self._print(self._set(face), face.horizontal, face.vertical / 100 * HEIGHT)
        self._print_default_band([face for face in faces if face.vertical is None])
        if not art:
            printed = {block.text.strip().casefold() for face in faces for block in face.blocks}
            self._stand_in_for_art(() if card.name.casefold() in printed else name)

    @property
    def free_height(self) -> float:
        """How much of the card is above all its words."""
        return min((top for top, _ in self._taken), default=HEIGHT) * self._scale

    def draw_backings(self, backdrop: ArtSample) -> None:
        """Darkens the art behind any words that could not be read on it."""
        theme = self._style.theme
        self._backings.canvas.clear()
        for box, is_band in self._printed:
            # The top and bottom of a line are mostly empty.
            spare = PADDING * self._scale
            top, bottom = (1 - y / self.height for y in (box.top - spare, box.y + spare))
            area = box.x / self.width, top, box.right / self.width, bottom
            if not backdrop.shows(theme.accent, area, theme.least_contrast):
                self._draw_backing(box, is_band=is_band)

    def _print_default_band(self, faces: list[FaceView]) -> None:
        """Bands share one at the foot of the card, and labels stand side by side above it."""
        foot = FOOT
        if blocks := [block for face in faces if face.horizontal is None for block in face.blocks]:
            words = self._set(FaceView(tuple(blocks)))
            self._print(words, None, foot - words.height / 2)
            foot -= words.height + 3 * PADDING
        for face in faces:
            if face.horizontal is not None:
                words = self._set(face)
                self._print(words, face.horizontal, foot - words.height / 2)

    def _stand_in_for_art(self, name: Sequence[Block]) -> None:
        """The name, and an emblem if it fits, in the largest space that the faces leave."""
        taken = sorted(self._taken)
        tops = accumulate((bottom for _, bottom in taken), max, initial=float(EDGE))
        bottoms = [*(top for top, _ in taken), HEIGHT - EDGE]
        top, bottom = max(zip(tops, bottoms, strict=True), key=lambda gap: gap[1] - gap[0])
        words = self._fit(name, WIDTH - 4 * EDGE, bottom - top, (56, *TYPE_SIZES))
        middle = (top + bottom) / 2
        if bottom - top >= words.height + EMBLEM + 3 * EDGE:
            up = HEIGHT - middle + (words.height + EDGE) / 2
            with self.canvas:
                draw_emblem(self._style, self.width / 2, up * self._scale, EMBLEM * self._scale)
            middle += (EMBLEM + EDGE) / 2
        self.put(words.box, top=(middle - words.height / 2) * self._scale)

    def _set(self, face: FaceView) -> _PrintedWords:
        width = WIDTH - 3 * EDGE if face.horizontal is None else WIDTH * 0.6
        return self._fit(face.blocks, width, HEIGHT / 2, TYPE_SIZES)

    def _fit(
        self, blocks: Sequence[Block], width: float, height: float, sizes: Sequence[int]
    ) -> _PrintedWords:
        for size in sizes:
            texts = [self._text(block, width, size) for block in blocks if block.text]
            needed = sum(text.unscaled_height for text in texts)
            if needed <= height:
                break
        return _PrintedWords(column(texts, 0, centred=True), needed)

    def _text(self, block: Block, width: float, size: int) -> Text:
        theme = self._style.theme
        font = Font(size, bold=block.kind == "heading")
        made = pieces(theme, block.spans, font, theme.ink, self._taps)
        return Text(
            self._style, made, width, align="center", leading=1.16, snug=True, scale=self._scale
        )

    def _print(self, words: _PrintedWords, horizontal: float | None, down: float) -> None:
        """Centre words on a point, as nearly as the card's edges allow."""
        scale, box = self._scale, words.box
        top = max(EDGE, min(down - words.height / 2, HEIGHT - EDGE - words.height))
        self._taken.append((top - PADDING, top + words.height + PADDING))
        left = (50 if horizontal is None else horizontal) / 100 * self.width - box.width / 2
        self.put(
            box, max(EDGE * scale, min(left, self.width - EDGE * scale - box.width)), top * scale
        )
        self._printed.append((box, horizontal is None))

    def _draw_backing(self, box: Box, *, is_band: bool) -> None:
        scale, backing = self._scale, self._style.theme.plate
        y, height = box.y - PADDING * scale, box.height + 2 * PADDING * scale
        with self._backings.canvas:
            if is_band:
                # Its ends fade, to spare a frame that is part of the art.
                end = min(box.x, self.width * 0.2)
                shapes.fade(backing, (0, y, end, height), "left")
                shapes.fill(backing, (end, y, self.width - 2 * end, height))
                shapes.fade(backing, (self.width - end, y, end, height), "right")
            else:
                width = max(box.width + 3 * PADDING * scale, min(height, self.width / 8))
                shapes.panel(backing, (box.center_x - width / 2, y, width, height), 32 * scale)


def draw_emblem(style: Style, x: float, y: float, size: float) -> None:
    """What a card shows in place of a picture, on the canvas that is open."""
    ring = x - size / 2, y - size / 2, size, size
    shapes.panel(faded(style.theme.accent, 0.6), ring, size / 2, outline=max(1, round(size / 60)))
    draw_icon("spark", style.theme.accent, x, y, size * 0.62)


def type_size(width: float) -> float:
    """The size of the words on a card this wide, at their largest."""
    return TYPE_SIZES[0] * width / WIDTH
