"""How a world presents itself: its colours, pictures and description, with defaults."""

import zlib
from dataclasses import dataclass, replace

from kiosk.package.package import Package
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import HIGH_CONTRAST, Colour, Theme, colour, from_visual
from kiosk.ui.toolkit.style.visual_theme import COLOURS, VisualTheme, colours_in, field_at
from kiosk.worlds.model import World

_ROLES = {
    "title": ("realityPalette.title", "#f6ecd6"),
    "confirm": ("realityPalette.confirm", "#8fdca4"),
    "cancel": ("realityPalette.cancel", "#ff9478"),
    "selected": ("frameStyle.selectedBorder", "#ffd95e"),
    "target": ("frameStyle.targetBorder", "#6fdccd"),
    "discard": ("frameStyle.discardBorder", "#ffa057"),
    "to_progress": ("frameStyle.connectorProgress", "#6fdccd"),
    "to_destroy": ("frameStyle.connectorDestroy", "#ff6b5e"),
    "to_return": ("frameStyle.connectorReturn", "#7fb0ff"),
    "ring": ("frameStyle.ringAccent", "#6fdccd"),
    "target_glow": ("frameStyle.targetGlow", "#b4fff2"),
    "playable": ("frameStyle.playableGlow", "#ffe6a3"),
    "committed": ("frameStyle.committedTarget", "#1b3f4a"),
    "picked": ("frameStyle.pickedBorder", "#a5e57a"),
    "door_glow": ("doorGlowTint", "#ffe6a3"),
    "door": ("doorTint", "#4d4a7a"),
}
"""Each role's field in a theme, and its starter colour."""
_STARTER_HUES = "#e6b866", "#6fdccd", "#c79bff", "#ff9d8a", "#9ad97f"
"""So that worlds with no theme can still be told apart."""
_GROUNDS = "committed", "door"
ICE = colour("#bfe8ff")


@dataclass(frozen=True, kw_only=True)
class WorldTheme:
    """A world's colours by role. All but `committed` and `door` are legible on its page."""

    world: World
    package: Package
    theme: Theme
    plain: bool
    """High contrast: no picture goes behind words."""
    title: Colour
    confirm: Colour
    cancel: Colour
    """Also for harm."""
    selected: Colour
    target: Colour
    discard: Colour
    to_progress: Colour
    to_destroy: Colour
    to_return: Colour
    ring: Colour
    target_glow: Colour
    playable: Colour
    committed: Colour
    picked: Colour
    door_glow: Colour
    door: Colour

    def restyle(self, style: Style) -> Style:
        return replace(style, theme=self.theme)

    def asset(self, key: object) -> str | None:
        """The name by which to load a picture or a sound, if the world has it."""
        return self.package.world_asset(self.world.id, key) if isinstance(key, str) else None

    def picture(self, field: str) -> str | None:
        """The one that a field of the theme names."""
        return self.asset(field_at(self.world.theme, field))


def theme_of(style: Style, world: World, package: Package) -> WorldTheme:
    plain = style.theme.least_contrast >= HIGH_CONTRAST.least_contrast
    starter = dict(_ROLES.values())
    starter["intrusionHue"] = _STARTER_HUES[zlib.crc32(world.id.encode()) % len(_STARTER_HUES)]
    given = {} if plain else colours_in(world.theme, {*COLOURS, *starter})
    if "intrusionHue" in given:
        starter["doorGlowTint"] = given["intrusionHue"]
    colours = starter | given
    theme = HIGH_CONTRAST if plain else from_visual(VisualTheme(colours, None))
    roles = {
        role: colour(colours[name]) if role in _GROUNDS else theme.authored(colours[name])
        for role, (name, _) in _ROLES.items()
    }
    return WorldTheme(world=world, package=package, theme=theme, plain=plain, **roles)


HARDEST = 5


@dataclass(frozen=True)
class WorldDescription:
    tagline: str
    story: str
    background: str
    """An asset's key."""
    difficulty: int | None
    mechanics: tuple[tuple[str, str], ...]
    """Each with its title."""


def description_of(world: World) -> WorldDescription:
    display = world.meta.get("display")
    difficulty = field_at(display, "difficulty")
    listed = field_at(world.meta, "help.mechanics")
    mechanics = listed if isinstance(listed, list | tuple) else ()
    return WorldDescription(
        _text(display, "tagline"),
        _text(display, "story"),
        _text(display, "backgroundKey"),
        min(max(difficulty, 1), HARDEST) if isinstance(difficulty, int) else None,
        tuple((_text(each, "title"), _text(each, "detail")) for each in mechanics),
    )


def _text(data: object, key: str) -> str:
    return text.strip() if isinstance(text := field_at(data, key), str) else ""
