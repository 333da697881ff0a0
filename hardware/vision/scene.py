"""Tells which frames are worth the model's time: the sharp ones, of a scene that has changed."""

import numpy as np
from PIL import Image

from hardware.vision.model import TAUGHT_PART

BLOCKS = 32, 24
"""Scenes are compared by the means of so many blocks, which evens out noise and flicker."""
CHANGE_LEVELS = 12
CHANGED_SHARE = 0.03
"""A scene has changed when this share of its blocks have, by `CHANGE_LEVELS` out of 255."""
LEAST_SHARPNESS = 0.36
"""A sharp photograph has about 0.5, and one with 7 pixels of motion blur has at most 0.35."""
_WIDTH = 320


def middle(picture: Image.Image, part: float) -> tuple[float, float, float, float]:
    """The box of the middle of a picture, with this part of its width and height."""
    (width, height), edge = picture.size, (1 - part) / 2
    return width * edge, height * edge, width * (1 - edge), height * (1 - edge)


def has_changed(before: Image.Image, now: Image.Image, share: float = CHANGED_SHARE) -> bool:
    """Compares two grey frames. A change of exposure, which moves every block, is no change."""
    old, new = (
        np.asarray(each.resize(BLOCKS, Image.Resampling.BOX), float) for each in (before, now)
    )
    change = new - old
    return bool(np.mean(np.abs(change - np.median(change)) > CHANGE_LEVELS) >= share)


def sharpness(grey: Image.Image) -> float:
    """How much of a strong edge's rise comes in one step of four, in the worse direction."""
    size = (round(side * TAUGHT_PART * _WIDTH / max(grey.size)) for side in grey.size)
    small = grey.resize((next(size), next(size)), Image.Resampling.BOX, middle(grey, TAUGHT_PART))
    levels = np.asarray(small, np.int16)

    def rise(rows: np.ndarray[tuple[int, ...], np.dtype[np.int16]], step: int) -> float:
        return float(np.percentile(np.abs(rows[step:] - rows[:-step]), 99.5)) + 1

    return min(rise(rows, 1) / rise(rows, 4) for rows in (levels, levels.T))


def is_sharp(grey: Image.Image) -> bool:
    return sharpness(grey) >= LEAST_SHARPNESS
