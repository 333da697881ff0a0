"""How a story names its worlds, and the story that worlds get when they come without one."""

from collections.abc import Iterable, Sequence

from kiosk.rea.source import SourceFile
from kiosk.rea.syntax.lexical import world_key

GENERATED = "(worlds)"
"""The path of the story that is made up."""


def keys_for(ids: Iterable[str]) -> dict[str, str]:
    """A distinct key for each world, by id. An id that can be its own key is."""
    keys = {id: id if world_key(id) == id else "" for id in ids}
    for id in [id for id, key in keys.items() if not key]:
        key = world_key(id)
        while key in keys.values():
            key += "_"
        keys[id] = key
    return keys


def story_for(keys: Sequence[str]) -> SourceFile:
    """The story that offers and plays the worlds. It holds only keys, so no name is read as Rea."""
    lines = ["[#worlds]"]
    for key in keys:
        offer, game = f"+ [{{story.world.{key}.name}}]", f'{{world id="{key}"}}'
        if len(keys) > 1:
            lines += [offer, game, "-> worlds"]
        else:  # Whoever gives up has not asked for another game.
            gave_up = f"{{if story.world.{key}.gave_up begin}}"
            lines += [game, gave_up, offer, "{end if}", "-> worlds"]
    return SourceFile(GENERATED, "\n".join(lines) + "\n")
