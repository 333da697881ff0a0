"""How a story names its worlds, and the story that worlds get when they come without one."""

import re
from collections.abc import Iterable, Sequence

from kiosk.rea.source import SourceFile
from kiosk.rea.syntax.lexical import identifier

FACTS = ("name", "playing", "won", "gave_up", "turns", "hp", "games", "wins")
"""What a story can read under `story.world.<id>`."""

GENERATED = "(worlds)"
"""The path of the story that is made up."""


def key_of(world_id: str) -> str:
    """An id as a part of a variable's path: `salt-marsh` is `salt_marsh`."""
    return re.sub(r"\W", "_", identifier(world_id)) or "_"


def keys_for(ids: Iterable[str]) -> dict[str, str]:
    """By id. No two are the same, and an id that can be its own key is."""
    keys = {id: id if key_of(id) == id else "" for id in ids}
    for id in [id for id, key in keys.items() if not key]:
        key = key_of(id)
        while key in keys.values():
            key += "_"
        keys[id] = key
    return keys


def story_for(keys: Sequence[str]) -> SourceFile:
    """Select, play, and again. Only keys go into its text, so no name can be taken for Rea."""
    lines = ["[#worlds]"]
    for key in keys:
        offer, game = f"+ [{{story.world.{key}.name}}]", f'{{world id="{key}"}}'
        if len(keys) > 1:
            lines += [offer, game, "-> worlds"]
        else:  # Whoever gives up has not asked for another game.
            gave_up = f"{{if story.world.{key}.gave_up begin}}"
            lines += [game, gave_up, offer, "{end if}", "-> worlds"]
    return SourceFile(GENERATED, "\n".join(lines) + "\n")
