"""A world's own text in another language: its names, its story and its help."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from kiosk.rea.source import Position, SourceFile
from kiosk.rea.translator import SourceText, Translator

if TYPE_CHECKING:
    from kiosk.worlds.model import World

_SHOWN_KEYS = ("name", "tagline", "story", "title", "detail")


def translated_world(world: World, translator: Translator) -> World:
    """The same game. Its rules refer to cards by their ids, which stay as they are."""
    position = Position(SourceFile(f"worlds/{world.id}", ""), 0)

    def words(text: str) -> str:
        return translator.translate(("", text), SourceText("plain", position, text))

    def within(value: Any, key: str = "") -> Any:
        if isinstance(value, Mapping):
            return {name: within(each, name) for name, each in value.items()}
        if isinstance(value, list):
            return [within(each) for each in value]
        return words(value) if isinstance(value, str) and key in _SHOWN_KEYS else value

    return replace(
        world,
        meta=within(world.meta),
        catalogue={
            id: replace(each, name=words(each.name)) for id, each in world.catalogue.items()
        },
        boons=tuple(replace(b, name=words(b.name), hint=words(b.hint)) for b in world.boons),
    )
