"""An opened package."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, get_args

from kiosk.diagnostics import Diagnostic
from kiosk.package.errors import PackageError
from kiosk.package.files import File
from kiosk.package.limits import MAX_ASSET_BYTES
from kiosk.package.references import THEME, Find
from kiosk.package.text import read_text
from kiosk.package.translations import Translation
from kiosk.rea.source import SourceFile

if TYPE_CHECKING:
    from kiosk.package.worlds import Worlds


SoundName = Literal["deal", "flip", "swipe", "find", "arrive", "hit", "clear", "win"]
SOUND_NAMES: tuple[SoundName, ...] = get_args(SoundName)


def themed_sounds(find: Find) -> dict[str, object]:
    """The theme's `sounds`, as written: by name, a file's path or False. `check` finds faults."""
    with suppress(PackageError, OSError, ValueError, RecursionError):
        theme = find(THEME)
        match theme and json.loads(read_text(theme).text):
            case {"sounds": False}:
                return dict.fromkeys(SOUND_NAMES, False)
            case {"sounds": dict(sounds)}:
                return sounds
    return {}


# An asset can vanish or be damaged after opening, and its name can be one that no disk accepts.
_UNAVAILABLE = (PackageError, OSError, ValueError, MemoryError)


@dataclass(frozen=True, kw_only=True)
class Package:
    """A story's text, already decoded, and its assets, read on demand from any thread.

    `parts` starts with the entry. `domains` maps a canonical name to the story's own.
    """

    id: str
    declared_id: str = ""
    """The manifest's own. Without one, `id` is made from the title, and may not be unique."""
    title: str
    version: str = ""
    language: str = "en"
    intro: str = ""
    cover: str | None = None
    domains: Mapping[str, str] = field(default_factory=dict)
    context_names: Mapping[str, str] = field(default_factory=dict)
    has_one_role: bool = False
    parts: tuple[SourceFile, ...]
    deck_files: tuple[SourceFile, ...] = ()
    modules: tuple[SourceFile, ...] = ()
    presets: Mapping[str, object] = field(default_factory=dict)
    translations: Mapping[str, Translation] = field(default_factory=dict)
    """Of the story's text, by language."""
    kiosk_words: Mapping[str, Translation] = field(default_factory=dict)
    """Translations of the kiosk's own words, by language."""
    diagnostics: tuple[Diagnostic, ...] = ()
    file_names: tuple[str, ...] = ()
    """Empty for a lone story, whose folder is never listed."""
    worlds: Worlds | None = field(default=None, repr=False, compare=False)
    _find: Callable[[str], File | None] = field(repr=False, compare=False)

    def file(self, name: str) -> File | None:
        try:
            return self._find(name)
        except _UNAVAILABLE:
            return None

    def world_asset(self, world_id: str, key: str) -> str | None:
        """The name to ask for, of the picture or sound that a world knows by this key."""
        return self.worlds.asset_path(world_id, key) if self.worlds else None

    def asset(self, name: str) -> bytes | None:
        """The content, or None if there is no such file in the package or it cannot be read."""
        try:
            file = self._find(name)
            return file.read(MAX_ASSET_BYTES) if file else None
        except _UNAVAILABLE:
            return None
