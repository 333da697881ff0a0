"""The picture at the end of a game: the Door in the ruined world, open or shut."""

from kiosk.ui import shapes
from kiosk.ui.box import Box
from kiosk.ui.card import Trimmed
from kiosk.ui.icons import draw_icon
from kiosk.ui.kit import Kit
from kiosk.ui.shapes import Rect
from kiosk.ui.table.look import Look
from kiosk.ui.table.scenery import Scenery
from kiosk.ui.theme import WHITE, Colour, faded, mix


def outcome_plate(kit: Kit, look: Look, side: float, *, won: bool) -> Box:
    plate, drawing = Box(side, side), Box(side, side)
    plate.put(Scenery(kit, look, (side, side), act=3))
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
    shapes.shadow(faded(light, 0.5), (4.5 * unit, 2.4 * unit, 11 * unit, 2 * unit), unit)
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
    for offset in (-0.08, 0, 0.08):
        draw_icon("walker", colour, (10 + offset) * unit, 6.6 * unit, 6 * unit)
