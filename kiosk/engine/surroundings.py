"""What a reading knows of the world. It comes in from outside, and undo does not touch it."""

from dataclasses import dataclass
from datetime import datetime

from kiosk.engine.language.geography import Point

FIX_LIFETIME = 60
"""Seconds after which a position is unknown again."""

FEATURES = {
    "camera": "scan",
    "gps": "location",
    "geolocation": "location",
    "accelerometer": "shake",
    "motion": "shake",
    "microphone": "listen",
}
"""A story's other names for the kinds of input."""

EVERY_KIND = frozenset({*FEATURES.values(), "nfc", "text"})


@dataclass(frozen=True)
class Fix:
    point: Point
    accuracy: float | None
    at: float


@dataclass
class Surroundings:
    now: datetime
    """The clock on the wall, which may jump. Nothing is timed by it."""
    elapsed: float = 0
    """Seconds of reading, which only ever rise."""
    fix: Fix | None = None
    """Never saved."""
    kinds: frozenset[str] = EVERY_KIND
    """The kinds of input that the host can supply."""

    def current_fix(self) -> Fix | None:
        return self.fix if self.fix and self.elapsed - self.fix.at <= FIX_LIFETIME else None

    def has(self, feature: str) -> bool:
        return FEATURES.get(feature, feature) in self.kinds
