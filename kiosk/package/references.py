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
from kiosk.rea.expressions import Call, InfixOperation, Template, Term, fixed_name, parts_of
from kiosk.rea.program import Program
from kiosk.rea.syntax.lexical import STRING_ON_ONE_LINE
from kiosk.text import decoded

if TYPE_CHECKING:
    from kiosk.package.story import Story

THEME = "theme.json"

Find = Callable[[str], File | None]

_ANYTHING = "\0"
"""Stands for a placeholder, since no file's name can hold it."""
_LIKE_A_PATH = re.compile(r"[^\W\d][/\\]|\.[^\W\d]\w+$")
"""It names a folder or has a file's ending, as a sum such as `found + "/" + total` does not."""


class References:
    """Finds the files that a story may ask for. It keeps no program, so it is cheap to hold."""

    def __init__(self, story: Story) -> None:
        shapes = set(map(_shape, _picture_names(story.program)))
        self._names = {asset.name for asset in story.program.usage.assets}
        self._names |= {shape for shape in shapes if _ANYTHING not in shape}
        self._live = {_plain(shape) for shape in shapes if _ANYTHING in shape}
        values = set(_values_in(story.program)) if self._live else set()
        self._quoted = _quoted_in(story) if self._live else set()
        self._pieces = {
            names.folded(piece).replace("\\", "/").removeprefix("./")
            for value in values
            if not _is_path(value)
            for piece in value.split(_ANYTHING)
        }
        # A name that is all placeholder would fit any picture, so the story's values stand in.
        self._bare = {shape for shape in self._live if not shape.strip(_ANYTHING)}
        paths = {_plain(value) for value in values if _is_path(value)}
        self._tops = {shape.partition("/")[0] for shape in self._live | paths if "/" in shape}
        self._tops |= {word.partition("/")[0] for word in self._pieces | self._quoted}
        self._live |= paths if self._bare else set()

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
        name = names.folded(path)
        if self._bare and (name in self._quoted or self._is_made_of_pieces(name)):
            return True
        return any(_fits(name, shape) for shape in self._live - self._bare)

    def _is_made_of_pieces(self, name: str) -> bool:
        """Whether the story's strings, joined with each other or with numbers, spell a name."""
        ends = {0}
        for end in range(1, len(name) + 1):
            if any(name[at:end] in self._pieces or name[at:end].isdigit() for at in ends):
                ends.add(end)
        return len(name) in ends

    def _walk(self, folder: Path) -> Iterator[str]:
        """The files at the top, and in the folders that the story's values could lead into."""
        count = 0
        for current, folders, files in os.walk(folder):
            place = Path(current).relative_to(folder)
            folders[:] = [
                name
                for name in folders
                if not names.is_hidden(name)
                and (place.parts or any(_fits(_plain(text_name(name)), top) for top in self._tops))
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


def _values_in(program: Program) -> Iterator[str]:
    """The shapes of the strings that a variable could come to hold."""
    terms = [expression.term for expression in program.usage.expressions]
    values = [*strings_in(json.dumps([*program.presets.values()]))]
    values += (option for cycle in program.cycles.values() for option in cycle.options)
    for card in program.cards.values():
        for written in card.properties.values():
            if isinstance(written, tuple):
                values.append(_shape(written))
            else:
                terms.append(written.term)
    replaced = set()
    while terms:
        parts = _summands(terms.pop())
        values.append("".join(fixed_name(part) or _ANYTHING for part in parts))
        for part in parts:
            terms += parts_of(part)
            if isinstance(part, Call) and part.name == "replace":
                replaced |= set(filter(None, map(fixed_name, part.arguments[1:2])))
    for value in set(values):
        yield from (value.replace(old, _ANYTHING) for old in replaced if old in value)
        # A folder or an ending that stands alone is there to be joined to something.
        yield re.sub(r"^(?=\.\w+$)|(?<=\w[/\\])$", _ANYTHING, value)


def _summands(term: Term) -> list[Term]:
    pending, found = [term], []
    while pending:
        if isinstance(term := pending.pop(), InfixOperation) and term.operator in ("+", "+="):
            pending += reversed(term.operands)
        else:
            found.append(term)
    return found


def _is_path(shape: str) -> bool:
    return _ANYTHING in shape and bool(_LIKE_A_PATH.search(shape))


def _quoted_in(story: Story) -> set[str]:
    """The quoted texts, such as a scan's target, and the items of any that is a list."""
    presets = json.dumps(dict(story.package.presets), ensure_ascii=False)
    text = "\n".join([presets, *(file.text for file in story.files)])
    quoted = {each[1:-1] for each in re.findall(STRING_ON_ONE_LINE, text)}
    items = (item for each in quoted for item in re.split(r"[,;:|\s]", each))
    return {_plain(each) for each in (*quoted, *items)} - {""}


def _plain(name: str) -> str:
    return names.folded(names.tidy(name))
