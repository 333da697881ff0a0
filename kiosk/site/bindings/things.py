"""The pictures of things: those that staff took, which are in the store, and a package's own.

A `vision` binding's value is the name of a thing. Its pictures are one row of the table `site`.
"""

import sqlite3
from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kiosk.package.layout import things_among
from kiosk.package.story import Story
from kiosk.storage.store import Store, write_setting

FORMAT = 1
_PREFIX = "thing/"
_NAME = f"substr(name, {len(_PREFIX) + 1})"
_IS_THING = f"name GLOB '{_PREFIX}*'"


def write_views(database: sqlite3.Connection, thing: str, views: Sequence[bytes]) -> None:
    encoded = [b64encode(view).decode() for view in views]
    write_setting(database, _PREFIX + thing, {"format": FORMAT, "views": encoded})


def read_views(store: Store, thing: str) -> list[bytes]:
    match store.setting(_PREFIX + thing):
        case {"format": version, "views": list(views)} if version == FORMAT:
            return [b64decode(view) for view in views]
    return []


def taught_names(store: Store) -> set[str]:
    return {name for (name,) in store.rows(f"SELECT {_NAME} FROM site WHERE {_IS_THING}")}


def erase_unbound(database: sqlite3.Connection) -> None:
    bound = "SELECT value FROM bindings WHERE kind = 'vision'"
    database.execute(f"DELETE FROM site WHERE {_IS_THING} AND {_NAME} NOT IN ({bound})")


@dataclass(frozen=True)
class StoryThings:
    """The things of some stories. Going through their pictures blocks."""

    store: Store = field(compare=False)
    stories: Sequence[Story] = field(compare=False)
    taught: tuple[str, ...]
    version: object
    """Differs whenever the pictures may."""
    cache: Path | None

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        for name in self.taught:
            yield from ((name, view) for view in read_views(self.store, name))
        for story in self.stories:
            for name, paths in things_among(story.package.file_names).items():
                yield from ((name, story.package.asset(path) or b"") for path in paths)
