"""A world's own text in another language: its names, its story and its help."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from kiosk.rea.source import Position, SourceFile
from kiosk.rea.translator import SourceText, Translator

if TYPE_CHECKING:
    from kiosk.worlds.model import Template, World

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

    def effect(value: Any) -> Any:
        """Rules text names the set that new cards come from."""
        if isinstance(value, tuple | list):
            return type(value)(map(effect, value))
        if not (keys := getattr(type(value), "model_fields", None)):
            return value
        own = {key: getattr(value, key) for key in keys}
        named = {
            key: words(each) if key == "set_name" else effect(each) for key, each in own.items()
        }
        return value.model_copy(update=named)

    def card(template: Template) -> Template:
        hooks = {hook: effect(each) for hook, each in template.hooks.items()}
        name = words(template.name)
        return replace(template, name=name, effect=effect(template.effect), hooks=hooks)

    return replace(
        world,
        meta=within(world.meta),
        catalogue={id: card(each) for id, each in world.catalogue.items()},
        passive=effect(world.passive),
        boons=tuple(replace(b, name=words(b.name), hint=words(b.hint)) for b in world.boons),
    )
