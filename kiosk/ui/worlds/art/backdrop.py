"""A world's backdrop, and the intrusion that closes in on it act by act."""

import random
from dataclasses import replace
from functools import partial
from typing import Any

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import WHITE, faded, mix
from kiosk.ui.toolkit.widgets.box import Box, Size
from kiosk.ui.worlds.art import masks
from kiosk.ui.worlds.art.theme import WorldTheme, description_of

INTRUSION = (0.3, 1.35), (0.62, 1.15), (1.0, 1.0)
"""For each act: how solid it is, and how far it is pushed out beyond the edges."""
UNSEEN_STRETCH = 1.05
"""A backdrop is stretched this much sooner than take the next size, which is twice the memory."""


class WorldBackdrop(Box):
    """A world's backdrop, or `picture` in its place. Act 0 is before the intrusion."""

    def __init__(
        self, style: Style, palette: WorldTheme, size: Size, act: int, *, picture: str | None = None
    ) -> None:
        super().__init__(*size)
        self._palette = palette
        self._strength, self._zoom = INTRUSION[min(max(act, 1), len(INTRUSION)) - 1]
        with self.canvas:
            shapes.fill(palette.theme.page, self.rect)
        if palette.plain:
            return
        layers = [(picture or palette.picture("backdrop.realityKey"), self._reality)]
        if act:
            layers.append((palette.picture("backdrop.intrusionKey"), self._intrusion))
        for name, draw in layers:
            self.put(layer := Box(*size))
            if name:
                style.pictures.fetch(name, max(size) / UNSEEN_STRETCH, partial(draw, layer))
            else:
                draw(layer, None)

    def _reality(self, layer: Box, texture: Any) -> None:
        layer.canvas.clear()
        with layer.canvas:
            if texture is None:
                self._night()
            else:
                masks.tint(masks.cropped(texture, *self.size), WHITE, self.rect)

    def _intrusion(self, layer: Box, texture: Any) -> None:
        hue = WHITE if texture else self._palette.theme.accent
        part = masks.cropped(texture or masks.tendrils(), self.width, self.height, self._zoom)
        layer.canvas.clear()
        with layer.canvas:
            masks.tint(part, faded(hue, self._strength), self.rect)

    def _night(self) -> None:
        """Hills under a moon."""
        theme, (width, height) = self._palette.theme, self.size
        dusk, unit = mix(self._palette.committed, theme.accent, 0.3), min(width, height)
        shapes.fade(dusk, (0, height * 0.3, width, height * 0.7), "top")
        stars = random.Random(self._palette.world.id)
        for _ in range(36):
            x, y = stars.random() * width, (0.58 + 0.42 * stars.random()) * height
            side = stars.uniform(1.5, max(2, unit / 170))
            shapes.fill(faded(theme.ink, stars.uniform(0.2, 0.8)), (x, y, side, side))
        x, y = width * stars.choice((0.14, 0.86)), height * 0.84
        halo = x - unit * 0.4, y - unit * 0.4, unit * 0.8, unit * 0.8
        masks.tint(masks.glow(), faded(theme.accent, 0.45), halo)
        shapes.panel(mix(theme.accent, WHITE, 0.6), shapes.inset(halo, unit * 0.35), unit)
        for number, foot in enumerate((0.46, 0.3, 0.1)):
            shade = mix(dusk, theme.shade, 0.45 + 0.2 * number)
            masks.tint(masks.ridge(number), shade, (0, int(height * foot), width, height * 0.22))
            shapes.fill(shade, (0, 0, width, int(height * foot) + 1))


def world_picture(style: Style, palette: WorldTheme, size: Size, act: int = 1) -> WorldBackdrop:
    """Draws a backdrop with no words over it, which shows in high contrast too."""
    background = palette.asset(description_of(palette.world).background)
    return WorldBackdrop(style, replace(palette, plain=False), size, act, picture=background)
