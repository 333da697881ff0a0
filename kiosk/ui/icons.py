"""Line icons, each a few strokes on a grid of 24 with its origin at the bottom left."""

import math
from itertools import pairwise

from kivy.graphics import Color

from kiosk.ui import shapes
from kiosk.ui.theme import Colour

Stroke = list[tuple[float, float]]


def _arc(x: float, y: float, radius: float, start: int, end: int) -> Stroke:
    steps = max(6, abs(end - start) // 22)
    angles = (math.radians(start + (end - start) * step / steps) for step in range(steps + 1))
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]


ICONS: dict[str, list[Stroke]] = {
    "back": [[(15, 19), (8, 12), (15, 5)]],
    "next": [[(9, 19), (16, 12), (9, 5)]],
    "down": [[(5, 15), (12, 8), (19, 15)]],
    "up": [[(5, 9), (12, 16), (19, 9)]],
    "close": [[(6, 6), (18, 18)], [(6, 18), (18, 6)]],
    "again": [_arc(12, 12, 8, 150, -160), [(4, 21), (4.6, 15.4), (10, 16)]],
    "turn": [
        [(4, 16), (20, 16)],
        [(16, 20), (20, 16), (16, 12.5)],
        [(20, 8), (4, 8)],
        [(8, 11.5), (4, 8), (8, 4)],
    ],
    "bag": [[(5.5, 16), (18.5, 16), (20, 3), (4, 3), (5.5, 16)], _arc(12, 17, 4, -40, 220)],
    "lock": [
        [(5, 13), (19, 13), (19, 3), (5, 3), (5, 13)],
        [(16, 13), *_arc(12, 17, 4, 0, 180), (8, 13)],
    ],
    "spark": [
        [(12, 22), (14.5, 14.5), (22, 12), (14.5, 9.5), (12, 2)],
        [(12, 22), (9.5, 14.5), (2, 12), (9.5, 9.5), (12, 2)],
    ],
    "wait": [[(6, 21), (18, 21), (18, 18), (6, 6), (6, 3), (18, 3), (18, 6), (6, 18), (6, 21)]],
    "write": [[(4, 4), (5, 9), (16, 20), (20, 16), (9, 5), (4, 4)], [(13.5, 17), (17, 13.5)]],
    "erase": [
        [(2, 12), (8, 19), (22, 19), (22, 5), (8, 5), (2, 12)],
        [(12, 9.5), (17, 14.5)],
        [(12, 14.5), (17, 9.5)],
    ],
    "shift": [[(12, 21), (3, 11), (8, 11), (8, 4), (16, 4), (16, 11), (21, 11), (12, 21)]],
    "coin": [_arc(12, 12, 9, 0, 360), [(12, 16), (15, 12), (12, 8), (9, 12), (12, 16)]],
    "microphone": [
        [*_arc(12, 18, 3.5, 0, 180), *_arc(12, 12.5, 3.5, 180, 360), (15.5, 18)],
        _arc(12, 12.5, 7, 180, 360),
        [(12, 5.5), (12, 2)],
    ],
    "code": [
        [(3, 16), (3, 21), (8, 21)],
        [(16, 21), (21, 21), (21, 16)],
        [(21, 8), (21, 3), (16, 3)],
        [(8, 3), (3, 3), (3, 8)],
        *([(x, 8.0), (x, 16.0)] for x in (7.5, 10.5, 13.5, 16.5)),
    ],
    "tag": [_arc(2, 12, radius, -38, 38) for radius in (4, 8.5, 13, 17.5)],
    "place": [[(12, 2), *_arc(12, 14.5, 7, -35, 215), (12, 2)], _arc(12, 14.5, 2.4, 0, 360)],
    "picture": [
        [(3, 4), (3, 20), (21, 20), (21, 4), (3, 4)],
        [(3, 7), (9, 14), (14, 9), (16, 11), (21, 6)],
    ],
}


def draw_icon(name: str, colour: Colour, x: float, y: float, size: float) -> None:
    """Draw an icon, centred on a point, on the canvas that is open."""
    unit = size / 24
    Color(*colour)
    for stroke in ICONS[name]:
        points = [(x + (px - 12) * unit, y + (py - 12) * unit) for px, py in stroke]
        for start, end in pairwise(points):
            shapes.stroke(start, end, max(1.6, min(1.9 * unit, 4 + unit / 4)))
