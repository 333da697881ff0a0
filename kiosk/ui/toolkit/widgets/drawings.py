"""Drawings that show a visitor how to use a sensor, and which way to turn."""

import math
from itertools import product

from kivy.graphics import Color, PopMatrix, PushMatrix, Rotate

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.icons import draw_icon
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import Colour, faded
from kiosk.ui.toolkit.widgets.box import Box

_MODULES = """
    ###.#.###
    #.#...#.#
    ###.#.###
    ....##...
    #.##.#.##
    ...#..#..
    ###.##..#
    #.#..#.#.
    ###.#.###
""".split()


class Arrow(Box):
    """An arrow whose `bearing` is in degrees clockwise from the top."""

    def __init__(self, colour: Colour, size: float, bearing: float) -> None:
        super().__init__(size, size)
        self.bearing = bearing
        middle, reach = size / 2, size * 0.4
        tip = around(middle, middle, reach, bearing)
        with self.canvas:
            Color(*colour)
            for length, turn in ((2 * reach, 180), (reach * 0.9, 140), (reach * 0.9, 220)):
                shapes.stroke(tip, around(*tip, length, bearing + turn), max(2, size / 9))


class AimingFrame(Box):
    """Four corners, with a dark edge that shows against a white label."""

    def __init__(self, style: Style, side: float) -> None:
        super().__init__(side, side)
        thick = max(2, side / 36)
        with self.canvas:
            for colour, width in ((faded(style.theme.shade, 0.7), 2), (style.theme.accent, 1)):
                Color(*colour)
                for x, y in product((0, side), repeat=2):
                    shapes.stroke((x, y), (abs(x - side / 5), y), thick * width)
                    shapes.stroke((x, y), (x, abs(y - side / 5)), thick * width)


class CodeDrawing(Box):
    """A label with a code on it, in the aiming frame."""

    def __init__(self, style: Style, side: float) -> None:
        super().__init__(side, side)
        module = max(1, round(side * 0.05))
        start = round(side / 2 - module * 4.5)
        paper = shapes.inset((start, start, 9 * module, 9 * module), -1.5 * module)
        with self.canvas:
            shapes.panel(style.theme.paper, paper, module)
            for down, line in enumerate(_MODULES):
                for across in (index for index, mark in enumerate(line) if mark == "#"):
                    corner = start + across * module, start + (8 - down) * module
                    shapes.fill(style.theme.paper_ink, (*corner, module, module))
        self.put(AimingFrame(style, side * 0.86))


class TagDrawing(Box):
    """A tag on its way to the reader."""

    def __init__(self, style: Style, side: float) -> None:
        super().__init__(side * 1.3, side)
        theme, unit = style.theme, side / 20
        pad, tag = (unit, 2 * unit, 16 * unit, 16 * unit), (14 * unit, unit, 9 * unit, 13 * unit)
        with self.canvas:
            shapes.panel(theme.raised, pad, 3 * unit)
            shapes.panel(theme.accent, pad, 3 * unit, outline=style.metrics.hairline)
            draw_icon("tag", theme.accent, 7.5 * unit, 10 * unit, 9 * unit)
            PushMatrix()
            Rotate(angle=14, origin=(18 * unit, 7 * unit))
            shapes.shadow(faded(theme.shade, 0.8), tag, unit)
            shapes.panel(theme.paper, tag, unit)
            draw_icon("spark", theme.paper_accent, 18.5 * unit, 7.5 * unit, 5.5 * unit)
            PopMatrix()


class Medallion(Box):
    """An icon in a disc."""

    def __init__(self, style: Style, side: float, icon: str | None) -> None:
        super().__init__(side, side)
        with self.canvas:
            shapes.panel(style.theme.raised, self.rect, side)
            shapes.panel(style.theme.line, self.rect, side, outline=style.metrics.hairline)
            if icon:
                draw_icon(icon, style.theme.accent, side / 2, side / 2, side * 0.55)


def around(x: float, y: float, distance: float, bearing: float) -> tuple[float, float]:
    angle = math.radians(bearing)
    return x + distance * math.sin(angle), y + distance * math.cos(angle)
