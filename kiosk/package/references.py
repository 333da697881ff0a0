"""The assets that a story refers to, or could name through a `{placeholder}`."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from kiosk.package import files as names
from kiosk.package.files import File
from kiosk.package.folder import find_beside, text_name
from kiosk.package.images import is_picture
from kiosk.package.limits import MAX_ASSET_BYTES, check_totals
from kiosk.package.text import strings_in
from kiosk.rea.expressions import Template
from kiosk.rea.program import Program
from kiosk.text import decoded

if TYPE_CHECKING:
    from kiosk.package.story import Story

THEME = "theme.json"

Find = Callable[[str], File | None]

_ANYTHING = "\0"
"""Stands for a placeholder, since no file's name can hold it."""


class References:
    """Finds the files that a story may ask for. It keeps no program, so it is cheap to hold."""

    def __init__(self, story: Story) -> None:
        shapes = set(map(_shape, _picture_names(story.program)))
        self._names = {asset.name for asset in story.program.usage.assets}
        self._names |= {shape for shape in shapes if _ANYTHING not in shape}
        self._live = {_plain(shape) for shape in shapes if _ANYTHING in shape}
        self._words = _words_in(story) if self._live else set()

    def among(self, files: Iterable[File], find: Find) -> set[File]:
        """The listed files that the story or its theme may use, but none too large to be played."""
        named = [*self._names, THEME, *_named_by(find(THEME))]
        found = {*filter(None, map(find, named))}
        if self._live:
            found |= {file for file in files if self._could_be(file.path) and is_picture(file)}
        return {file for file in found if file.size <= MAX_ASSET_BYTES}

    def beside(self, folder: Path) -> set[File]:
        """The files that a lone story may use, without listing what may be a home directory."""

        def find(name: str) -> File | None:
            with suppress(OSError, ValueError):
                return find_beside(folder, name)
            return None

        return self.among(filter(None, map(find, filter(self._could_be, self._walk(folder)))), find)

    def _could_be(self, path: str) -> bool:
        """Whether a file may fit a name. A bare placeholder must share the story's words."""
        name = names.folded(path)
        return any(
            _fits(name, shape) if shape.strip(_ANYTHING) else self._has_an_end_of(name)
            for shape in self._live
        )

    def _has_an_end_of(self, name: str) -> bool:
        return any(
            name[: n + 1] in self._words or name[n:] in self._words for n in range(len(name))
        )

    def _walk(self, folder: Path) -> Iterator[str]:
        """The files at the top, and in the folders that the story's words could lead into."""
        tops = {shape.partition("/")[0] for shape in self._live if "/" in shape}
        tops |= {word.partition("/")[0] for word in self._words}
        count = 0
        for current, folders, files in os.walk(folder):
            place = Path(current).relative_to(folder)
            folders[:] = [
                name
                for name in folders
                if not names.is_hidden(name)
                and (place.parts or any(_fits(_plain(text_name(name)), top) for top in tops))
            ]
            count += len(folders) + len(files)
            check_totals(str(folder), count, 0)
            yield from (text_name((place / name).as_posix()) for name in files)


def picture_paths(key: object) -> list[str]:
    """What a theme's backdrop or logo can mean, in the order in which it is looked for."""
    endings = ("", ".webp", ".png", ".jpg", ".jpeg")
    return [f"{folder}{key}{ending}" for folder in ("", "assets/") for ending in endings]


def _named_by(theme: File | None) -> Iterator[str]:
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        if theme and theme.size <= MAX_ASSET_BYTES:
            document = json.loads(decoded(theme.read(MAX_ASSET_BYTES)))
            yield from strings_in(json.dumps(document))
            if "logo" in document:
                yield from picture_paths(document["logo"])
            yield from picture_paths(document["backdrop"]["realityKey"])


def _picture_names(program: Program) -> Iterator[Template]:
    """All that may be worked out as the story runs."""
    yield from (deck.back for deck in program.decks.values())
    yield from (meter.icon for meter in program.meters.values())
    for card in program.cards.values():
        yield from (layer.image for layer in card.layers)
        for written in filter(None, map(card.properties.get, ("image", "blink"))):
            yield written if isinstance(written, tuple) else (written,)


def _shape(name: Template) -> str:
    return "".join(piece if isinstance(piece, str) else _ANYTHING for piece in name)


def _fits(name: str, shape: str) -> bool:
    first, *rest = shape.split(_ANYTHING)
    if not rest or not name.startswith(first):
        return name == shape
    at = len(first)
    for piece in rest[:-1]:
        if (found := name.find(piece, at)) < 0:
            return False
        at = found + len(piece)
    return name[at:].endswith(rest[-1])


def _words_in(story: Story) -> set[str]:
    """Whatever may be a string in the story or its presets."""
    presets = json.dumps(dict(story.package.presets), ensure_ascii=False)
    text = "\n".join([presets, *(file.text for file in story.files)])
    pieces = [*re.split(r'["“”{}\n]', text), *re.split(r"""["“”'{}\[\]=,:\s]""", text)]
    return {_plain(piece) for piece in set(pieces)} - {""}


def _plain(name: str) -> str:
    return names.folded(names.tidy(name))
