"""Square pictures for the pages around a reign, and what stands in for them."""

import zlib
from collections.abc import Callable
from functools import partial
from typing import Any

from kiosk.engine.court import Death, Speaker
from kiosk.ui import shapes
from kiosk.ui.box import Box
from kiosk.ui.card import Trimmed
from kiosk.ui.card_sides import cover, pattern
from kiosk.ui.icons import draw_icon
from kiosk.ui.kit import Kit
from kiosk.ui.theme import Colour, mix

Figure = Callable[[Colour, Colour, float], None]
"""Draws in the first colour, on a square of the second that is this wide."""


def death_plate(kit: Kit, death: Death | None, side: float) -> Box:
    if death is None:
        return _Plate(kit, "", None, side, partial(_sign, "crown")).trimmed()
    if not death.seen:
        return _silhouette(kit, side, partial(_headstone, death))
    name = f"{death.meter} {death.side}"
    return _Plate(kit, name, death.image, side, partial(_headstone, death)).trimmed()


def character_plate(kit: Kit, character: Speaker, side: float) -> Box:
    if not character.met:
        return _silhouette(kit, side, _bust)
    return _Plate(kit, character.id, character.image, side, _bust).trimmed()


class _Plate(Box):
    """With no picture, the figure is gilt on a colour that `name` picks."""

    def __init__(self, kit: Kit, name: str, image: str | None, side: float, figure: Figure) -> None:
        super().__init__(side, side)
        suits = kit.theme.suits
        self._kit, self._figure = kit, figure
        self._ground = suits[zlib.crc32(name.encode(errors="replace")) % len(suits)]
        if image:
            with self.canvas:
                shapes.fill(self._ground, self.rect)
            kit.pictures.fetch(image, side, self._show)
        else:
            self._show(None)

    def trimmed(self) -> Box:
        return Trimmed(self._kit, self)

    def _show(self, texture: Any) -> None:
        self.canvas.clear()
        with self.canvas:
            if texture is None:
                pattern(self._kit, self, self._ground)
                self._figure(self._kit.theme.accent, self._ground, self.width)
            else:
                shapes.fill(self._ground, self.rect)
                cover(self, texture)


class Silhouette(Box):
    """It gives nothing away: the story's picture is never looked at."""


def _silhouette(kit: Kit, side: float, figure: Figure) -> Box:
    box, ground = Silhouette(side, side), mix(kit.theme.raised, kit.theme.line, 0.5)
    with box.canvas:
        shapes.panel(ground, box.rect, side * 0.055)
        figure(mix(ground, kit.theme.shade, 0.75), ground, side)
    return box


def _bust(ink: Colour, _: Colour, side: float) -> None:
    unit = side / 20
    shapes.panel(ink, (7 * unit, 10 * unit, 6 * unit, 6.6 * unit), side)
    shapes.panel(ink, (4 * unit, 3.5 * unit, 12 * unit, 6 * unit), side)
    shapes.panel(ink, (4 * unit, 3 * unit, 12 * unit, 3.5 * unit), unit / 2)


def _headstone(death: Death, ink: Colour, ground: Colour, side: float) -> None:
    unit = side / 20
    shapes.panel(ink, (6 * unit, 5 * unit, 8 * unit, 11.5 * unit), side)
    shapes.fill(ink, (round(6 * unit), 5 * unit, round(8 * unit), 4 * unit))
    shapes.panel(ink, (4.5 * unit, 3.5 * unit, 11 * unit, 2 * unit), unit / 2)
    draw_icon("up" if death.side == "high" else "down", ground, side / 2, 11 * unit, 6 * unit)


def _sign(icon: str, ink: Colour, _: Colour, side: float) -> None:
    draw_icon(icon, ink, side / 2, side / 2, side / 2)
