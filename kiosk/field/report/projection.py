"""A piece of the ground drawn to scale, with north up. Its units are the SVG's pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import shapely
from shapely.affinity import affine_transform
from shapely.geometry.base import BaseGeometry

from hardware.globe import METRES_PER_DEGREE, squeeze_at
from kiosk.engine.values.geometry import Point
from kiosk.field.report.outlines import beside, envelope, moved_beside, pieces

Spot = tuple[float, float]
_BLEED = 12
"""Shapes are cut this far outside the map, where the cut does not show."""


@dataclass(frozen=True)
class Projection:
    centre: Point
    scale: float
    """Pixels to the metre."""
    width: int
    height: int

    @classmethod
    def around(
        cls,
        things: Sequence[BaseGeometry],
        width: int,
        heights: tuple[int, int],
        least: float,
        margins: int,
    ) -> "Projection":
        """The closest view of `things` that shows at least `least` metres each way."""
        west, south, east, north = envelope(things).bounds
        centre = Point((south + north) / 2, (west + east) / 2)
        wide = max(least, (east - west) * METRES_PER_DEGREE * squeeze_at(centre.latitude))
        high = max(least, (north - south) * METRES_PER_DEGREE)
        scale = float(min((width - margins) / wide, (heights[1] - margins) / high))
        return cls(centre, scale, width, max(heights[0], round(high * scale + margins)))

    @cached_property
    def _per_degree(self) -> Spot:
        down = self.scale * METRES_PER_DEGREE
        return down * squeeze_at(self.centre.latitude), -down

    def spot(self, point: Point) -> Spot:
        (across, down), centre = self._per_degree, self.centre
        east = beside(centre.longitude, point.longitude) - centre.longitude
        north = point.latitude - centre.latitude
        return round(self.width / 2 + east * across, 1), round(self.height / 2 + north * down, 1)

    def shows(self, spot: Spot) -> bool:
        return 0 <= spot[0] <= self.width and 0 <= spot[1] <= self.height

    def drawn(self, geometry: BaseGeometry) -> BaseGeometry:
        """The part of a shape that is on the map, in pixels."""
        (across, down), x, y = self._per_degree, self.centre.longitude, self.centre.latitude
        wide, high = (self.width / 2 + _BLEED) / across, (self.height / 2 + _BLEED) / -down
        seen = shapely.clip_by_rect(
            moved_beside(x, geometry), x - wide, y - high, x + wide, y + high
        )
        if seen.is_empty:
            return seen
        shift = self.width / 2 - x * across, self.height / 2 - y * down
        return affine_transform(seen, [across, 0, 0, down, *shift])

    @property
    def ruler(self) -> tuple[float, float]:
        """A round number of metres, and its length."""
        most = min(180, self.width / 3.5) / self.scale
        power = 10.0 ** math.floor(math.log10(most))
        metres = max(step * power for step in (1, 2, 5) if step == 1 or step * power <= most)
        return metres, round(metres * self.scale, 1)

    @property
    def grid(self) -> str:
        """The SVG path of squares as long as the ruler."""
        step = self.ruler[1]
        across, down = (np.arange(18, side, step) for side in (self.width, self.height))
        return "".join(
            [
                *(f"M{x:.1f} 0V{self.height}" for x in across),
                *(f"M0 {y:.1f}H{self.width}" for y in down),
            ]
        )

    def fitting(self, top_left: Point, bottom_right: Point) -> tuple[float, ...]:
        """The matrix that stretches a square of 1,000 between two corners."""
        (left, top), (right, bottom) = self.spot(top_left), self.spot(bottom_right)
        return round((right - left) / 1000, 4), 0, 0, round((bottom - top) / 1000, 4), left, top


def path_data(drawn: BaseGeometry, most_corners: int = 400) -> str:
    """Writes an SVG path. Detail that the eye would miss goes first, then more if need be."""
    tolerance = 0.25
    plain = drawn.simplify(tolerance, preserve_topology=False)
    while shapely.get_num_coordinates(plain) > most_corners and tolerance < 8:
        tolerance *= 2
        plain = plain.simplify(tolerance, preserve_topology=False)
    parts, stride = pieces(plain), int(shapely.get_num_coordinates(plain)) // (2 * most_corners) + 1
    if stride > 1 and not plain.area:
        parts = _sampled(parts, stride)
    return "".join(map(_piece_data, parts))


def _sampled(lines: list[BaseGeometry], stride: int) -> list[BaseGeometry]:
    """Keeps some strokes of a scribble, such as hours of standing still, which look like all."""
    strokes = [stroke for each in lines for stroke in pairwise(shapely.get_coordinates(each))]
    return [shapely.LineString(stroke) for stroke in strokes[:: 2 * stride]]


def _piece_data(piece: BaseGeometry) -> str:
    if isinstance(piece, shapely.Polygon):
        return "".join(_piece_data(ring) + "z" for ring in (piece.exterior, *piece.interiors))
    tenths = np.rint(shapely.get_coordinates(piece) * 10).astype(int).tolist()
    steps = (f"{(x - a) / 10:g} {(y - b) / 10:g}" for (a, b), (x, y) in pairwise(tenths))
    return f"M{tenths[0][0] / 10:g} {tenths[0][1] / 10:g}l{' '.join(steps) or '0 0'}"
