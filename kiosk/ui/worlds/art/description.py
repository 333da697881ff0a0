"""What a world says of itself. Any of it may be missing."""

from dataclasses import dataclass

from kiosk.ui.toolkit.style.visual_theme import field_at
from kiosk.worlds.model import World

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
