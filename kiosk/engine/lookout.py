"""Knows which areas a walker cannot have reached yet, so that a fix need not try them all."""

import heapq
from collections.abc import Mapping

from kiosk.engine.language.geography import Point, Shape, safe_stride


class Lookout:
    """An area is looked at again only when the walker has gone far enough to be in it."""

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
