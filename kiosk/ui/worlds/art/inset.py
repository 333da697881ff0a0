"""A card's picture, or an emblem of what the card does."""

from typing import Any

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.icons import draw_icon
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import WHITE, faded, mix
from kiosk.ui.toolkit.widgets.box import Box, Size
from kiosk.ui.worlds.art import masks
from kiosk.ui.worlds.art.theme import WorldTheme
from kiosk.worlds.model import DOOR, SUMMON_DOOR, WALKER
from kiosk.worlds.view import GameCardView

MOST_CROPPED = 1.2
"""A picture's longer side over its shorter."""
_EMBLEMS = {
    WALKER: "walker",
    DOOR: "door",
    SUMMON_DOOR: "door",
    "Creature": "eye",
    "Slow": "wait",
    "Spore": "spark",
    "Heal": "heart",
    "GainEnergy": "bolt",
    "GainLight": "sun",
    "GainHeat": "flame",
    "ThawCards": "flame",
    "Brace": "shield",
    "GainKeywordGuard": "shield",
    "Damage": "pulse",
    "GainCard": "bag",
    "AddWorldCardToDeck": "plus",
    "Draw": "cards",
    "ReturnWorldCards": "again",
    "ReturnPlayerDiscardToTop": "turn",
    "DealProgress": "search",
    "DealProgressAll": "tag",
}
"""By a card's id, or else its keywords, or else its effects."""


class Inset(Box):
    def __init__(self, style: Style, palette: WorldTheme, card: GameCardView, size: Size) -> None:
        super().__init__(*size)
        self._palette, self._card = palette, card
        if name := palette.asset(card.inset_key):
            with self.canvas:
                shapes.fill(palette.theme.shade, self.rect)
            style.pictures.fetch(name, max(size), self._show)
        else:
            self._show(None)

    def _show(self, texture: Any) -> None:
        self.canvas.clear()
        with self.canvas:
            if texture is None:
                self._emblem()
            else:
                self._picture(texture)

    def _picture(self, texture: Any) -> None:
        """Draws the picture. In a strip, which would crop its subject, it lies on a dim copy."""
        shapes.fill(self._palette.theme.shade, self.rect)
        width, height = (min(side, min(self.size) * MOST_CROPPED) for side in self.size)
        if (width, height) != tuple(self.size):
            masks.tint(masks.cropped(texture, *self.size), faded(WHITE, 0.22), self.rect)
        middle = (self.width - width) // 2, (self.height - height) // 2, width, height
        masks.tint(masks.cropped(texture, width, height), WHITE, middle)

    def _emblem(self) -> None:
        palette, card = self._palette, self._card
        ground, light = palette.theme.suit(card.name), palette.title
        if card.template in (WALKER, DOOR, SUMMON_DOOR):
            ground, light = mix(palette.door, palette.theme.shade, 0.4), palette.door_glow
        elif card.kind == "world":
            ground, light = mix(ground, palette.theme.shade, 0.55), palette.theme.accent
        shapes.fill(ground, self.rect)
        masks.tint(masks.cropped(masks.rays(), *self.size), faded(light, 0.4), self.rect)
        side = min(self.size) * 0.62
        draw_icon(self._icon(), mix(light, WHITE, 0.5), self.width / 2, self.height / 2, side)

    def _icon(self) -> str:
        card = self._card
        names = []
        if template := self._palette.world.catalogue.get(card.template or ""):
            effects = filter(None, (template.effect, *template.hooks.values()))
            kinds = [part.kind for effect in effects for _, part in effect.walk()]
            names = [template.id, *template.keywords, *kinds]
        otherwise = "alert" if card.kind == "world" else "spark"
        return next(filter(None, map(_EMBLEMS.get, names)), otherwise)
