"""Smooth shapes for the canvas that is open, stretched from small textures.

They need no multisampling or extra passes, which a Pi can ill afford.
"""

import math
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from kivy.graphics import BorderImage, Color, PopMatrix, PushMatrix, Rectangle, Rotate
from kivy.graphics.texture import Texture
from numpy.typing import NDArray

from kiosk.ui.toolkit.style.pictures import Pixels
from kiosk.ui.toolkit.style.theme import Colour

Side = Literal["top", "bottom", "left", "right"]
Rect = tuple[float, float, float, float]
"""Left, bottom, width and height."""

FINEST_BLUR = 64
"""Pixels. A wider one is stretched from it."""


def upload(pixels: Pixels) -> Any:
    texture = Texture.create(size=pixels.size)
    texture.blit_buffer(pixels.rgba, colorfmt="rgba")
    return texture


def inset(rect: Rect, by: float) -> Rect:
    x, y, width, height = rect
    return x + by, y + by, width - 2 * by, height - 2 * by


def fill(colour: Colour, rect: Rect) -> None:
    Color(*colour)
    Rectangle(pos=rect[:2], size=rect[2:])


def panel(colour: Colour, rect: Rect, radius: float, *, outline: float = 0) -> Any:
    """A rounded rectangle, or only its outline. Returns the instruction that colours it."""
    corner = max(1, int(min(max(radius, outline + 1), rect[2] / 2 - 1, rect[3] / 2 - 1)))
    return _stretch(colour, rect, _corners(corner, outline), corner + 1, corner + 1)


def disc(colour: Colour, square: Rect) -> None:
    """A true circle, which a small panel is not."""
    x, y, width, _ = square
    texture = _disc(round(width))
    corner = x + (width - texture.width) / 2, y + (width - texture.width) / 2
    Color(*colour)
    Rectangle(texture=texture, pos=corner, size=texture.size)


def shadow(colour: Colour, rect: Rect, blur: float) -> None:
    """A soft shadow, or glow, that reaches `blur` beyond the rectangle."""
    reach = max(1, int(min(blur, rect[2] / 2, rect[3] / 2)))
    texels = min(2 * reach, FINEST_BLUR)
    _stretch(colour, inset(rect, -reach), _blur(texels), texels, 2 * reach)


def fade(colour: Colour, rect: Rect, towards: Side) -> None:
    """The colour, solid along one side and gone by the opposite one."""
    Color(*colour)
    Rectangle(texture=_ramp(towards), pos=rect[:2], size=rect[2:])


def stroke(start: tuple[float, float], end: tuple[float, float], width: float) -> None:
    """A straight line with round ends, in the current colour. Kivy's own are jagged or mitred."""
    (x, y), (to_x, to_y) = start, end
    reach = width / 2 + 0.5
    PushMatrix()
    Rotate(angle=math.degrees(math.atan2(to_y - y, to_x - x)), origin=start)
    BorderImage(
        texture=_dot(round(width, 1)),
        pos=(x - reach, y - reach),
        size=(math.dist(start, end) + 2 * reach, 2 * reach),
        border=(0, 16, 0, 16),
        display_border=(0, reach, 0, reach),
    )
    PopMatrix()


def _stretch(colour: Colour, rect: Rect, texture: Any, border: int, shown: int) -> Any:
    tint = Color(*colour)
    x, y, width, height = map(round, rect)
    borders = {"border": (border,) * 4, "display_border": (shown,) * 4}
    BorderImage(texture=texture, pos=(x, y), size=(width, height), **borders)
    return tint


@lru_cache(maxsize=128)
def _corners(radius: int, outline: float) -> Any:
    depth = radius - _from_middle(radius)
    alpha = np.clip(depth + 0.5, 0, 1)
    return mask(alpha - np.clip(depth - outline + 0.5, 0, 1) if outline else alpha)


@lru_cache(maxsize=32)
def _blur(radius: int) -> Any:
    return mask(_ease(np.clip(1 - _from_middle(radius) / radius, 0, 1)))


@lru_cache(maxsize=32)
def _disc(width: int) -> Any:
    return mask(np.clip(width / 2 + 0.5 - _from_middle(width // 2, flat=0), 0, 1))


@lru_cache(maxsize=16)
def _dot(width: float) -> Any:
    """A disc whose edge is one pixel soft when it is drawn this wide."""
    return mask(np.clip((1 - _from_middle(14, flat=0.5) / 15) * (width / 2 + 0.5), 0, 1))


@lru_cache(maxsize=4)
def _ramp(towards: Side) -> Any:
    alpha = _ease(np.linspace(0, 1, 64))
    if towards in ("top", "right"):
        alpha = alpha[::-1]
    return mask(alpha.reshape((64, 1) if towards in ("top", "bottom") else (1, 64)))


def _from_middle(radius: int, flat: float = 2) -> NDArray[Any]:
    """Each pixel's distance from the flat middle of a square, which is the part that stretches."""
    along = np.maximum(np.abs(np.arange(2 * radius + 4) - radius - 1.5) - flat, 0)
    return np.asarray(np.hypot(along[:, None], along[None, :]))


def _ease(ramp: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(ramp * ramp * (3 - 2 * ramp))


def mask(alpha: NDArray[Any]) -> Any:
    """A white texture to tint. Its first row is the bottom one."""
    pixels = np.full((*alpha.shape, 4), 255, np.uint8)
    pixels[..., 3] = alpha * 255
    return upload(Pixels((alpha.shape[1], alpha.shape[0]), pixels.tobytes()))
