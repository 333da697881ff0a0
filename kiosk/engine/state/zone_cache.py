"""What zone tracking remembers from fix to fix. It only saves work, and is never saved."""

import heapq
from collections.abc import Mapping
from dataclasses import dataclass, field

from kiosk.engine.state.model import Zone
from kiosk.engine.state.sensors import LastFix
from kiosk.engine.values.geometry import Point, Shape, safe_stride


class NearbyZones:
    """Finds the areas round a walker, trying each only once they could have reached it."""

    def __init__(self, areas: Mapping[str, Shape]) -> None:
        self.areas = areas
        self._walked = 0.0
        self._last: Point | None = None
        self._due = [(0.0, name) for name in sorted(areas)]

    def around(self, point: Point) -> list[str]:
        """The names of the areas that hold the point."""
        self._walked += self._last.outside_by(point) if self._last else 0
        self._last, due = point, self._due
        looked = []
        while due and due[0][0] <= self._walked:
            name = heapq.heappop(due)[1]
            looked.append((name, self.areas[name].outside_by(point)))
        for name, metres in looked:
            heapq.heappush(due, (self._walked + safe_stride(point, metres), name))
        return [name for name, metres in looked if metres <= 0]


@dataclass
class ZoneCache:
    """What was worked out from the state's zones and the last fix."""

    zones: Mapping[str, Zone] | None = None
    """The state's, when the rest was worked out. They are replaced, and never changed."""
    inside: list[str] = field(default_factory=list)
    due: list[str] = field(default_factory=list)
    """The zones that the story has still to hear of."""
    nearby: NearbyZones = field(default_factory=lambda: NearbyZones({}))
    bound: NearbyZones | None = None
    tracked: tuple[LastFix, Mapping[str, bool]] | None = None
    """The last fix that these zones were tried against, and the bound places that it was in."""
