"""What a reading knows of the time and its sensors. Undo does not touch it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from kiosk.engine.values.geometry import Point
from kiosk.rea.input_kinds import SUPPLIED, kind_of_feature

LIFETIME = 60
"""Seconds after which a sensor's last reading is unknown again."""


@dataclass(frozen=True)
class LastFix:
    """The latest position, with its error in metres and the `elapsed` time when it came."""

    point: Point
    accuracy: float | None
    at: float


@dataclass
class SensorState:
    """The clock, the working devices, and what each sensor last said."""

    now: datetime
    """The clock on the wall, which may jump. Nothing is timed by it."""
    elapsed: float = 0
    """Seconds of reading, which only ever rise."""
    jumped: float = 0
    """Seconds by which the clock on the wall has been moved since the reading began."""
    kinds: frozenset[str] = SUPPLIED
    """The kinds of device that the host has, in working order."""
    fix: LastFix | None = None
    measurements: dict[str, tuple[float, float]] = field(default_factory=dict)
    """Each value with when it came, by its path under `context.`. Like the fix, never saved."""
    listening_since: float = 0
    """When the story was last opened. No sensor counts as silent from before then."""

    @property
    def steady_milliseconds(self) -> int:
        """`now()`: the time as it would be if the clock had never been moved."""
        return round((self.now.timestamp() - self.jumped) * 1000)

    def set_clock(self, now: datetime) -> None:
        self.jumped += now.timestamp() - self.now.timestamp()
        self.now = now

    def silence(self, kind: str) -> float:
        """Seconds since a sensor last said anything."""
        times = [at for path, (_, at) in self.measurements.items() if path.startswith(kind)]
        times += [self.fix.at] if self.fix and kind == "location" else []
        return self.elapsed - max([self.listening_since, *times])

    def current_fix(self) -> LastFix | None:
        return self.fix if self.fix and self.elapsed - self.fix.at <= LIFETIME else None

    def measure(self, values: Mapping[str, float]) -> None:
        self.measurements.update({path: (value, self.elapsed) for path, value in values.items()})

    def measured(self, path: str) -> float | None:
        value, at = self.measurements.get(path, (None, 0))
        return value if self.elapsed - at <= LIFETIME else None

    def has(self, feature: str) -> bool:
        return kind_of_feature(feature) in self.kinds
