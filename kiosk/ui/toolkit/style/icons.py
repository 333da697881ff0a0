"""Line icons, each a few strokes on a grid of 24 with its origin at the bottom left."""

import math
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from kivy.graphics import Color, Rectangle

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.theme import Colour

Stroke = list[tuple[float, float]]


def _arc(x: float, y: float, radius: float, start: int, end: int) -> Stroke:
    steps = max(6, abs(end - start) // 22)
    angles = (math.radians(start + (end - start) * step / steps) for step in range(steps + 1))
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]


def _on(radius: float, degrees: float) -> tuple[float, float]:
    angle = math.radians(degrees)
    return 12 + radius * math.cos(angle), 12 + radius * math.sin(angle)


def _rays(count: int, start: float, end: float) -> list[Stroke]:
    return [[_on(start, angle), _on(end, angle)] for angle in range(90, 450, 360 // count)]


def _frame(left: float, bottom: float, right: float, top: float) -> Stroke:
    return [(left, bottom), (left, top), (right, top), (right, bottom), (left, bottom)]


ICONS: dict[str, list[Stroke]] = {
    "back": [[(15, 19), (8, 12), (15, 5)]],
    "next": [[(9, 19), (16, 12), (9, 5)]],
    "left": [[(15, 19), (8, 12), (15, 5)]],
    "right": [[(9, 19), (16, 12), (9, 5)]],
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
    "space": [[(3, 13), (3, 8), (21, 8), (21, 13)]],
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
    "cards": [_frame(10, 4, 21, 20), [(6.5, 18.5), (2, 17), (6.5, 4)]],
    "access": [
        _arc(12, 20, 1.6, 0, 360),
        [(4, 16), (12, 14.5), (20, 16)],
        [(12, 14.5), (12, 9.5)],
        [(8, 2), (12, 9.5), (16, 2)],
    ],
    "globe": [
        _arc(12, 12, 9.5, 0, 360),
        [(12 + (x - 12) * 0.42, y) for x, y in _arc(12, 12, 9.5, 0, 360)],
        [(2.5, 12), (21.5, 12)],
    ],
    "map": [
        [(3, 3), (3, 18), (9, 21), (15, 18), (21, 21), (21, 6), (15, 3), (9, 6), (3, 3)],
        [(9, 21), (9, 6)],
        [(15, 18), (15, 3)],
    ],
    "camera": [
        [(2, 4), (2, 17), (7, 17), (9, 20), (15, 20), (17, 17), (22, 17), (22, 4), (2, 4)],
        _arc(12, 11, 3.6, 0, 360),
    ],
    "sound": [
        [(2, 9), (2, 15), (6, 15), (11.5, 19.5), (11.5, 4.5), (6, 9), (2, 9)],
        *(_arc(12, 12, radius, -45, 45) for radius in (5, 9.5)),
    ],
    "crown": [
        [(4.5, 8), (2.5, 18), (8, 13.5), (12, 20.5), (16, 13.5), (21.5, 18), (19.5, 8), (4.5, 8)],
        [(4.5, 4), (19.5, 4)],
    ],
    "heart": [[(12, 3), *_arc(16.6, 15, 5, -45, 155), *_arc(7.4, 15, 5, 25, 225), (12, 3)]],
    "bolt": [[(14, 22), (5, 10), (11.5, 10), (10, 2), (19, 14), (12.5, 14), (14, 22)]],
    "sun": [_arc(12, 12, 4.2, 0, 360), *_rays(8, 7.8, 10.5)],
    "flame": [[(13, 22), *_arc(12, 9, 7, 25, -205), (7.5, 16), (10, 13), (10.4, 18), (13, 22)]],
    "snow": [
        *_rays(6, 0, 10.5),
        *([_on(9, a - 24), _on(5.5, a), _on(9, a + 24)] for a in range(90, 450, 60)),
    ],
    "shield": [
        [(12, 22), (20, 19), (20, 11), (17, 5.5), (12, 2), (7, 5.5), (4, 11), (4, 19), (12, 22)]
    ],
    "door": [
        [(18, 3), *_arc(12, 15.5, 6, 0, 180), (6, 3)],
        [(3, 3), (21, 3)],
        [(14.5, 11), (14.5, 10)],
    ],
    "walker": [
        _arc(13, 20.2, 1.6, 0, 360),
        [(7, 11), (8.5, 14.5), (12.5, 16), (15, 12.5), (18, 11.5)],
        [(12.5, 16), (11.5, 9.5), (15, 6), (15.5, 2)],
        [(11.5, 9.5), (10, 5.5), (7, 2)],
    ],
    "person": [_arc(12, 16.5, 4.3, 0, 360), _arc(12, 1.5, 8, 10, 170)],
    "people": [
        _arc(9, 15.5, 3.8, 0, 360),
        _arc(9, 1.5, 7, 15, 165),
        _arc(15.5, 15.5, 3.8, -70, 80),
        _arc(15.5, 1.5, 7, 15, 72),
    ],
    "eye": [_arc(12, 5, 13, 35, 145), _arc(12, 19.9, 13, 215, 325), _arc(12, 12.4, 2.6, 0, 360)],
    "discard": [[(12, 21), (12, 8)], [(7.5, 12.5), (12, 8), (16.5, 12.5)], [(4, 3), (20, 3)]],
    "flag": [[(5, 2), (5, 21), (20, 21), (16.5, 16), (20, 11), (5, 11)]],
    "help": [[*_arc(12, 16, 5, 175, -55), (12, 10), (12, 8)], [(12, 3.3), (12, 3)]],
    "tick": [[(5, 12), (10, 7), (19, 17)]],
    "alert": [[(12, 19), (12, 10.5)], [(12, 5.3), (12, 5)]],
    "dash": [[(6, 12), (18, 12)]],
    "dots": [[(x, 12), (x + 0.6, 12)] for x in (5.2, 11.7, 18.2)],
    "plus": [[(5, 12), (19, 12)], [(12, 5), (12, 19)]],
    "search": [_arc(10, 14, 7, 0, 360), [(15, 9), (21, 3)]],
    "pulse": [[(2, 12), (7, 12), (10, 20), (14, 4), (17, 12), (22, 12)]],
    "chart": [
        [(3, 21), (3, 3), (22, 3)],
        [(8, 7), (8, 12)],
        [(13, 7), (13, 19)],
        [(18, 7), (18, 15)],
    ],
    "load": [[(12, 21), (12, 9)], [(7, 14), (12, 9), (17, 14)], [(3, 9), (3, 3), (21, 3), (21, 9)]],
    "stick": [_frame(6.5, 2, 17.5, 15), [(8.5, 15), (8.5, 22), (15.5, 22), (15.5, 15)]],
    "shelf": [_frame(3, 4, 7, 20), _frame(7, 4, 11.5, 17), [(14, 19), (20, 4)], [(2, 4), (22, 4)]],
    "stop": [_frame(6, 6, 18, 18)],
    "play": [[(7, 4), (7, 20), (20, 12), (7, 4)]],
    "pause": [[(8.5, 5), (8.5, 19)], [(15.5, 5), (15.5, 19)]],
    "rewind": [[(x, 18), (x - 6, 12), (x, 6)] for x in (11, 18)],
    "forward": [[(x, 18), (x + 6, 12), (x, 6)] for x in (6, 13)],
    "film": [_frame(2, 4, 22, 20), [(10, 8.5), (10, 15.5), (15.5, 12), (10, 8.5)]],
    "enlarge": [
        [(14, 20), (20, 20), (20, 14)],
        [(20, 20), (14, 14)],
        [(4, 10), (4, 4), (10, 4)],
        [(4, 4), (10, 10)],
    ],
    "pan": [
        *_rays(4, 0, 10),
        *([_on(7.6, a - 23), _on(10, a), _on(7.6, a + 23)] for a in range(0, 360, 90)),
    ],
    "menu": [[(4, y), (20, y)] for y in (6, 12, 18)],
    "shake": [
        [(6, 4.5), (9, 21), (18, 19.5), (15, 3), (6, 4.5)],
        [(2, 10), (3.4, 17.5)],
        [(22, 14), (20.6, 6.5)],
    ],
    "keyboard": [
        _frame(1.5, 5, 22.5, 19),
        *([(x, 14.5), (x + 0.3, 14.5)] for x in (5.8, 9.8, 13.8, 17.8)),
        [(7.5, 9.5), (16.5, 9.5)],
    ],
}


def draw_icon(name: str, colour: Colour, x: float, y: float, size: float) -> None:
    """Draw an icon, centred on a point, on the canvas that is open."""
    texture = _printed(name, round(size))
    corner = round(x - texture.width / 2), round(y - texture.height / 2)
    Color(*colour)
    Rectangle(texture=texture, pos=corner, size=texture.size)


@lru_cache(maxsize=96)
def _printed(name: str, size: int) -> Any:
    """An icon's texture, with each pixel inked by its nearness to a stroke. Points are complex."""
    unit, side = size / 24, size + 4
    reach = max(1.6, min(1.9 * unit, 4 + unit / 4)) / 2 + 0.5
    along = np.arange(side) + 0.5
    pixels, ink = along[None, :] + 1j * along[:, None], np.zeros((side, side))

    def around(*ends: float) -> slice:
        return slice(max(0, int(min(ends) - reach)), math.ceil(max(ends) + reach))

    for stroke in ICONS[name]:
        for start, end in pairwise(complex(x, y) * unit + (2 + 2j) for x, y in stroke):
            near = around(start.imag, end.imag), around(start.real, end.real)
            offset, span = pixels[near] - start, end - start
            share = np.clip((offset / span).real, 0, 1) if span else 0
            ink[near] = np.maximum(ink[near], reach - np.abs(offset - share * span))
    return shapes.mask(np.minimum(ink, 1))
