"""Sound as numbers, in the one form that is mixed and played."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

RATE = 48_000

Samples = NDArray[np.float32]
"""A row for each instant, and a column for each channel."""


def silence(seconds: float) -> Samples:
    return np.zeros((round(seconds * RATE), 2), np.float32)


def evenly(pieces: Iterable[Samples], length: int) -> Iterator[Samples]:
    """The same samples in pieces of one length. The last is made up with silence."""
    rest = silence(0)
    for piece in pieces:
        rest = np.concatenate([rest, piece])
        while len(rest) >= length:
            yield rest[:length]
            rest = rest[length:]
    if len(rest):
        yield np.pad(rest, ((0, length - len(rest)), (0, 0)))
