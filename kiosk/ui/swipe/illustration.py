"""Square pictures for the pages around a reign, and what stands in for them."""

from collections.abc import Callable
from functools import partial

from kiosk.engine.view import Death, Speaker
from kiosk.ui.cards.card import Trimmed
from kiosk.ui.cards.sides import pattern
from kiosk.ui.swipe.portrait import Art
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.icons import draw_icon
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import Colour, mix
from kiosk.ui.toolkit.widgets.box import Box

Figure = Callable[[Colour, Colour, float], None]
"""Draws on a square this wide, in the first colour, with its marks in the second."""


def death_plate(style: Style, death: Death | None, side: float) -> Box:
    if death is None:
        return _plate(style, "", None, side, _crown)
    if not death.seen:
        return _silhouette(style, side, partial(_headstone, death))
    name = f"{death.meter} {death.side}"
    return _plate(style, name, death.image, side, partial(_headstone, death))


def character_plate(style: Style, character: Speaker, side: float) -> Box:
    if not character.met:
        return _silhouette(style, side, _bust)
    return _plate(style, character.id, character.image, side, _bust)


def _plate(style: Style, name: str, image: str | None, side: float, figure: Figure) -> Box:
    """With no picture, the figure is gilt on a colour that `name` picks."""
    ground = style.theme.suit(name)
    if image:
        return Trimmed(style, Art(style, image, (side, side), ground))
    side = min(side, style.metrics.px(400))
    drawing = Box(side, side)
    with drawing.canvas:
        pattern(style, drawing, ground)
        figure(style.theme.accent, ground, side)
    return Trimmed(style, drawing)


def _silhouette(style: Style, side: float, figure: Figure) -> Box:
    """It gives nothing away: the story's picture is never looked at."""
    box, ground = Box(side, side), mix(style.theme.raised, style.theme.line, 0.5)
    with box.canvas:
        shapes.panel(ground, box.rect, side * 0.055)
        figure(mix(ground, style.theme.shade, 0.75), style.theme.quiet, side)
    return box


def _bust(ink: Colour, _: Colour, side: float) -> None:
    unit = side / 20
    shapes.panel(ink, (7 * unit, 10 * unit, 6 * unit, 6.6 * unit), side)
    shapes.panel(ink, (4 * unit, 3.5 * unit, 12 * unit, 6 * unit), side)
    shapes.panel(ink, (4 * unit, 3 * unit, 12 * unit, 3.5 * unit), unit / 2)


def _headstone(death: Death, ink: Colour, mark: Colour, side: float) -> None:
    unit = side / 20
    shapes.panel(ink, (6 * unit, 5 * unit, 8 * unit, 11.5 * unit), side)
    shapes.fill(ink, (round(6 * unit), 5 * unit, round(8 * unit), 4 * unit))
    shapes.panel(ink, (4.5 * unit, 3.5 * unit, 11 * unit, 2 * unit), unit / 2)
    draw_icon("up" if death.side == "high" else "down", mark, side / 2, 11 * unit, 6 * unit)


def _crown(ink: Colour, _: Colour, side: float) -> None:
    draw_icon("crown", ink, side / 2, side / 2, side / 2)
