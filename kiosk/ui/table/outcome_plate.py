"""The picture at the end of a game: the Door in the ruined world, open or shut."""

from itertools import pairwise

from kiosk.ui.cards.card import Trimmed
from kiosk.ui.style import shapes
from kiosk.ui.style.kit import Kit
from kiosk.ui.style.shapes import Rect
from kiosk.ui.style.theme import WHITE, Colour, faded, mix
from kiosk.ui.table import masks
from kiosk.ui.table.look import Look
from kiosk.ui.table.scenery import world_picture
from kiosk.ui.widgets.box import Box

_LIMBS = (
    (1.15, [(10.1, 8.3), (9.9, 6.9)]),
    (0.42, [(10.2, 8.4), (10.9, 7.4), (11.6, 7.1)]),
    (0.42, [(9.9, 8.5), (9.0, 7.8), (8.7, 6.9)]),
    (0.56, [(10.1, 6.7), (10.8, 5.5), (10.9, 4.2)]),
    (0.56, [(9.7, 6.7), (9.4, 5.3), (8.7, 4.3)]),
)
"""Each with its thickness, in twentieths of the picture."""


def outcome_plate(kit: Kit, look: Look, side: float, *, won: bool) -> Box:
    plate, drawing = Box(side, side), Box(side, side)
    plate.put(world_picture(kit, look, (side, side), act=3))
    with drawing.canvas:
        shapes.fill(faded(kit.theme.shade, 0.25 if won else 0.5), drawing.rect)
        shapes.fade(kit.theme.shade, (0, 0, side, side * 0.4), "top")
        (_open if won else _shut)(kit, side / 20)
    plate.put(drawing)
    return Trimmed(kit, plate)


def _open(kit: Kit, unit: float) -> None:
    theme, way = kit.theme, (6.5 * unit, 4 * unit, 7 * unit, 12 * unit)
    light = mix(theme.accent, WHITE, 0.85)
    shapes.shadow(faded(theme.accent, 0.9), shapes.inset(way, -unit), 4.5 * unit)
    shapes.shadow(faded(light, 0.7), way, 1.5 * unit)
    masks.tint(masks.glow(), light, (0, unit, 20 * unit, 5.5 * unit))
    _arch(theme.accent, way)
    _arch(light, (6.9 * unit, 4 * unit, 6.2 * unit, 11.6 * unit))
    _figure(theme.shade, unit)


def _shut(kit: Kit, unit: float) -> None:
    """Light still shows round it."""
    theme, way = kit.theme, (7.5 * unit, 5 * unit, 5 * unit, 9 * unit)
    shapes.shadow(faded(theme.accent, 0.45), way, 2.5 * unit)
    _arch(mix(theme.accent, WHITE, 0.5), way)
    _arch(theme.page, shapes.inset(way, max(1, unit / 7)))
    shapes.disc(theme.accent, (11.2 * unit, 8.6 * unit, unit / 2, unit / 2))


def _arch(colour: Colour, rect: Rect) -> None:
    left, bottom, width, height = map(round, rect)
    shapes.panel(colour, (left, bottom, width, height), width)
    shapes.fill(colour, (left, bottom, width, height // 2))


def _figure(colour: Colour, unit: float) -> None:
    """Someone who steps through."""
    shapes.disc(colour, (9.6 * unit, 9.05 * unit, 1.3 * unit, 1.3 * unit))
    for thickness, joints in _LIMBS:
        for start, end in pairwise([(x * unit, y * unit) for x, y in joints]):
            shapes.stroke(start, end, thickness * unit)
