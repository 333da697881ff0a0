"""White shapes to tint: the progress ring, and the art of the starter theme."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from kivy.graphics import Color, Rectangle
from numpy.typing import NDArray

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.shapes import Rect
from kiosk.ui.toolkit.style.theme import Colour


def tint(texture: Any, colour: Colour, rect: Rect) -> None:
    Color(*colour)
    Rectangle(texture=texture, pos=rect[:2], size=rect[2:])


def cropped(texture: Any, width: float, height: float, zoom: float = 1) -> Any:
    """As much of the middle as fills this size."""
    zoom *= max(width / texture.width, height / texture.height)
    across, up = max(1, width / zoom), max(1, height / zoom)
    return texture.get_region((texture.width - across) / 2, (texture.height - up) / 2, across, up)


@lru_cache(maxsize=32)
def arc(side: int, share: float) -> Any:
    """Makes the mask of a share of a ring, clockwise from the top."""
    radius, turn = _polar(side)
    band = np.clip((0.115 - np.abs(radius - 0.86)) * side / 2 + 0.5, 0, 1)
    return shapes.mask(band * (np.clip((share - turn) * side * 3, 0, 1) if share < 1 else 1))


@cache
def rays() -> Any:
    radius, turn = _polar(256)
    spokes = np.clip(np.sin(turn * 28 * np.pi) * radius * 10 + 0.5, 0, 1)
    return shapes.mask(np.clip(1 - radius / 1.5, 0, 1) ** 2 * (0.55 + 0.45 * spokes))


@cache
def glow() -> Any:
    return shapes.mask(np.clip(1 - _polar(128)[0], 0, 1) ** 2)


@cache
def vignette() -> Any:
    return shapes.mask(np.clip(_polar(128)[0] - 0.55, 0, 1) ** 1.5)


@cache
def tendrils() -> Any:
    """Three ragged rings that reach in from the edges."""
    radius, turn = _polar(512)
    alpha = np.zeros_like(radius)
    for ring in range(3):
        angle = 2 * np.pi * turn + 2.1 * ring + 0.5 * radius
        reach = 0.2 * np.abs(np.sin(angle * (6 + ring))) + 0.06 * np.sin(angle * 5)
        alpha += np.clip((radius - 0.5 - 0.19 * ring - reach) * 160, 0, 1) * (0.09 + 0.04 * ring)
    return shapes.mask(alpha)


@cache
def ridge(number: int) -> Any:
    """A line of hills, solid below."""
    along = np.linspace(0, 1, 1024) + number * 1.7
    waves = sum(np.sin(along * pace + pace) * 1.1 / pace for pace in (6, 13, 29))
    return shapes.mask(np.clip((0.66 + waves) * 192 - np.arange(192)[:, None], 0, 1))


def _polar(side: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each pixel's distance from the middle, 1 at a side, and its share of a turn from the top."""
    along = (np.arange(side, dtype=np.float32) + 0.5) * 2 / side - 1
    x, y = along[None, :], along[:, None]
    return np.hypot(x, y), np.arctan2(x, y) / (2 * np.pi) % 1
