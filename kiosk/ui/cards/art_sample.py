"""A rough copy of a card's art and layers, to tell where words need a plate behind them."""

import math

import numpy as np
from PIL import Image, ImageOps

from kiosk.ui.toolkit.style.theme import READABLE, Colour, contrast

SIZE = 100, 140
SPECKS = 3
"""This percentage of what is behind some words may be bright."""

Area = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the card."""


class ArtSample:
    """Where no picture covers it, it counts as white."""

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
