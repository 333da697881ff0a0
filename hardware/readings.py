"""What a device shows to staff who are watching it. None of it reaches the story or the disk."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Gauge:
    """A level from 0 to `most`, drawn as a bar."""

    level: float
    most: float
    words: str = ""
    mark: float | None = None
    """The level that counts, such as a threshold."""


Readings = Mapping[str, str | Gauge]
"""By the name that staff see."""
