"""Draws the pictures that an exhibit does not bring: a trail's plan, and the reward's medal."""

import math

import shapely
from PIL import Image, ImageDraw, ImageFont

from hardware.globe import METRES_PER_DEGREE
from kiosk.authoring.exhibit.media import MediaCopier
from kiosk.authoring.exhibit.model import Exhibit, ExhibitMap, Ring

_SIDE = 1200
_FINE = 2
"""Pillow draws no soft edges, so a picture is drawn this much larger and then reduced."""
_PAPER, _GRID, _INK = "#f4eedd", "#e3dac2", "#5b5140"
_AREA, _AREA_EDGE, _PATH = "#d5e2bd", "#93ad72", "#b9794a"
_GOLD, _DARK_GOLD, _PALE_GOLD, _RIBBON = "#e2b04a", "#b9822a", "#fff3cf", "#a8433a"


class _PlanSquare:
    """The ground that a plan shows. A point on it is metres east and north of the first stop."""

    def __init__(self, exhibit: Exhibit) -> None:
        places = [place for _, place in exhibit.stops()]
        self._origin = places[0]
        self._squeeze = max(0.01, math.cos(math.radians(self._origin.latitude)))
        flat = self.flat
        self.circles = [(flat(p.latitude, p.longitude), p.radius) for p in places if not p.polygons]
        self.polygons = [
            [[flat(*c) for c in ring] for ring in each] for p in places for each in p.polygons
        ]
        extent = [at + sign * radius * (1 + 1j) for at, radius in self.circles for sign in (1, -1)]
        extent += [corner for rings in self.polygons for corner in rings[0]]
        easts, norths = [point.real for point in extent], [point.imag for point in extent]
        self.metres = 1.4 * max(max(easts) - min(easts), max(norths) - min(norths), 100)
        middle = complex(min(easts) + max(easts), min(norths) + max(norths)) / 2
        self.north_west, self.south_east = (
            middle + n * self.metres * (1 - 1j) / 2 for n in (-1, 1)
        )

    def flat(self, latitude: float, longitude: float) -> complex:
        east = math.remainder(longitude - self._origin.longitude, 360) * self._squeeze
        return complex(east, latitude - self._origin.latitude) * METRES_PER_DEGREE

    def degrees(self, point: complex) -> tuple[float, float]:
        latitude = self._origin.latitude + point.imag / METRES_PER_DEGREE
        longitude = self._origin.longitude + point.real / METRES_PER_DEGREE / self._squeeze
        return round(max(-90, min(90, latitude)), 7), round(math.remainder(longitude, 360), 7)


def on_plan(paths: list[Ring], exhibit: Exhibit) -> list[Ring]:
    """The parts of some paths that a trail's plan shows."""
    square = _PlanSquare(exhibit)
    flat = ([square.flat(*point) for point in path] for path in paths)
    lines = shapely.MultiLineString([[(p.real, p.imag) for p in path] for path in flat])
    first, last = square.north_west, square.south_east
    parts = shapely.get_parts(
        shapely.clip_by_rect(lines, first.real, last.imag, last.real, first.imag)
    )
    return [[square.degrees(complex(*point)) for point in part.coords] for part in parts]


def draw_plan(exhibit: Exhibit, copier: MediaCopier) -> ExhibitMap:
    """A square plan to scale, with each stop's area, the paths, a grid, a scale bar and north."""
    square = _PlanSquare(exhibit)
    metres, corner = square.metres, square.north_west
    side = _SIDE * _FINE
    scale = side / metres

    def pixel(point: complex) -> tuple[float, float]:
        return (point - corner).real * scale, (corner - point).imag * scale

    image = Image.new("RGB", (side, side), _PAPER)
    pen, unit = ImageDraw.Draw(image), side // 200
    power = 10 ** math.floor(math.log10(metres / 5))
    step = max(n * power for n in (1, 2, 5) if n * power <= metres / 5)
    margin = 10 * unit
    for line in range(math.ceil(metres / step)):
        at = margin + line * step * scale
        pen.line((at, 0, at, side), _GRID, unit // 3)
        pen.line((0, side - at, side, side - at), _GRID, unit // 3)
    for middle, radius in square.circles:
        pen.circle(pixel(middle), radius * scale, _AREA, _AREA_EDGE, unit // 2)
    for rings in square.polygons:
        for number, ring in enumerate(rings):
            pen.polygon([*map(pixel, ring)], _PAPER if number else _AREA, _AREA_EDGE, unit // 2)
    for path in exhibit.paths:
        pen.line([pixel(square.flat(*point)) for point in path], _PATH, unit, joint="curve")
    base, end = side - margin, margin + step * scale
    bar = [(margin, base - 2 * unit), (margin, base), (end, base), (end, base - 2 * unit)]
    pen.line(bar, _INK, unit * 2 // 3, joint="curve")
    length = f"{step / 1000:g} km" if step >= 1000 else f"{step:g} m"
    pen.text((end + 3 * unit, base), length, _INK, ImageFont.load_default(7 * unit), "ls")
    arrow = (0, 0), (4, 12), (0, 9), (-4, 12)
    pen.polygon([(base + x * unit, (6 + y) * unit) for x, y in arrow], _INK)

    (north, west), (south, east) = square.degrees(corner), square.degrees(square.south_east)
    picture = copier.drawing(image.reduce(_FINE))
    return ExhibitMap(picture=picture, north=north, west=west, south=south, east=east)


def draw_medal(copier: MediaCopier) -> str:
    """A rosette on a wide, clear ground, so that it leaves a page room for its words."""
    unit = 4 * _FINE
    image = Image.new("RGBA", (440 * unit, 110 * unit))
    pen, middle = ImageDraw.Draw(image), (220 * unit, 44 * unit)

    def star(points: int, outer: float, inner: float) -> list[tuple[float, float]]:
        turns = ((math.pi * n / points, inner if n % 2 else outer) for n in range(2 * points))
        return [
            (middle[0] + math.sin(angle) * reach * unit, middle[1] - math.cos(angle) * reach * unit)
            for angle, reach in turns
        ]

    for side in (1, -1):
        ribbon = (0, 20), (20, 12), (36, 54), (23, 52), (15, 63)
        pen.polygon(
            [(middle[0] + side * x * unit, middle[1] + y * unit) for x, y in ribbon], _RIBBON
        )
    pen.polygon(star(24, 41, 36), _DARK_GOLD)
    pen.circle(middle, 33 * unit, _GOLD)
    pen.circle(middle, 29 * unit, outline=_PALE_GOLD, width=unit)
    pen.polygon(star(5, 22, 9), _PALE_GOLD)
    return copier.drawing(image.reduce(_FINE))
