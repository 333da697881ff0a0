"""The pictures in the help. Each is one thing that leads to another."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from kivy.graphics import Color

from kiosk.ui.style import shapes
from kiosk.ui.style.icons import draw_icon
from kiosk.ui.style.kit import Kit
from kiosk.ui.widgets.box import Box
from kiosk.ui.widgets.drawings import around

Figure = Literal["play", "clear", "hurt", "turn", "door"]
_Part = Callable[[Kit, float, float], None]
"""Draws about this middle, in units of this size."""

MIDDLE = 7


def draw_figure(kit: Kit, figure: Figure, width: float) -> Box:
    unit = width / 24
    box, (cause, effect) = Box(width, 2 * MIDDLE * unit), _FIGURES[figure]
    with box.canvas:
        cause(kit, 4.5 * unit, unit)
        draw_icon("next", kit.theme.quiet, 12 * unit, MIDDLE * unit, 4.5 * unit)
        effect(kit, 19.5 * unit, unit)
    return box


def _card(icon: str, kit: Kit, x: float, unit: float) -> None:
    shapes.panel(kit.theme.paper, _face(x, unit), unit)
    draw_icon(icon, kit.theme.paper_accent, x, MIDDLE * unit, 6 * unit)


def _hazard(icon: str | None, filled: int | None, kit: Kit, x: float, unit: float) -> None:
    """`filled` is how many degrees of its ring are, if it has one."""
    theme, middle = kit.theme, (x, MIDDLE * unit)
    shapes.panel(theme.raised, _face(x, unit), unit)
    shapes.panel(theme.accent, _face(x, unit), unit, outline=kit.metrics.hairline)
    if filled is not None:
        for colour, degrees in ((theme.line, 360), (theme.accent, filled)):
            Color(*colour)
            for start in range(0, degrees, 15):
                ends = (around(*middle, 2.9 * unit, turn) for turn in (start, start + 15))
                shapes.stroke(next(ends), next(ends), 0.9 * unit)
    if icon:
        draw_icon(icon, theme.accent, *middle, (6.5 if filled is None else 3.6) * unit)


def _sign(icon: str, kit: Kit, x: float, unit: float) -> None:
    draw_icon(icon, kit.theme.accent, x, MIDDLE * unit, 8 * unit)


def _face(x: float, unit: float) -> shapes.Rect:
    return x - 4.5 * unit, (MIDDLE - 6.3) * unit, 9 * unit, 12.6 * unit


_FIGURES: dict[Figure, tuple[_Part, _Part]] = {
    "play": (partial(_card, "spark"), partial(_hazard, None, 135)),
    "clear": (partial(_hazard, None, 360), partial(_sign, "tick")),
    "hurt": (partial(_hazard, "alert", 0), partial(_sign, "heart")),
    "turn": (partial(_sign, "again"), partial(_card, "bolt")),
    "door": (partial(_hazard, "walker", None), partial(_hazard, "door", None)),
}
