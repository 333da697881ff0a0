"""Which story a binding or an override is of, though it was updated, renamed or translated."""

import sqlite3
from collections.abc import Mapping
from typing import Any, TypedDict

from kiosk.engine.bindings import bindable
from kiosk.package.story import Story
from kiosk.storage.store import Store, read_setting, write_setting

_STORIES = "bound_stories"
_FORMAT = 1


class Known(TypedDict):
    """A story as it was when its bindings or overrides were last changed."""

    id: str
    """Empty if no version of it has had a manifest's id."""
    names: list[str]
    """The `id` of each package that it has been: with no manifest, that is the file's name."""
    title: str
    cards: list[str]


def key_of(story: Story, known: Mapping[str, Known]) -> str:
    """A story's stored key: found by its manifest's id, its name, or most of its cards.

    Cards are compared, not lines, because a translation keeps the cards' ids.
    Stories with two different manifest ids are never the same.
    """
    declared, name = story.package.declared_id, story.package.id
    possible = {key: each for key, each in known.items() if not (declared and each["id"])}
    for key, each in known.items():
        if declared and each["id"] == declared:
            return key
    for key, each in possible.items():
        if name in each["names"]:
            return key
    cards = {card.id for card in bindable(story.program)}
    kept = {key: _share_kept(each["cards"], cards) for key, each in possible.items()}
    if alike := [key for key, share in kept.items() if share > 0.5]:
        return max(alike, key=kept.__getitem__)
    while name in known:
        name += "+"
    return name


def known_to(store: Store) -> dict[str, Known]:
    return _known(store.setting(_STORIES))


def known_in(database: sqlite3.Connection) -> dict[str, Known]:
    return _known(read_setting(database, _STORIES))


def enrol(database: sqlite3.Connection, story: Story) -> str:
    """Remembers the story as it now is, and gives its key."""
    succeed(database, key := key_of(story, known_in(database)), story)
    return key


def succeed(database: sqlite3.Connection, key: str, story: Story) -> None:
    """Stores the story under this key from now on."""
    known = known_in(database)
    stories = known | {key: _remembered(story, known.get(key))}
    write_setting(database, _STORIES, {"format": _FORMAT, "stories": stories})


def _known(stored: Any) -> dict[str, Known]:
    return dict(stored["stories"]) if stored else {}


def _remembered(story: Story, before: Known | None) -> Known:
    return Known(
        id=story.package.declared_id or (before["id"] if before else ""),
        names=sorted({story.package.id, *(before["names"] if before else ())}),
        title=story.package.title,
        cards=[card.id for card in bindable(story.program)],
    )


def _share_kept(before: list[str], now: set[str]) -> float:
    """The share of cards that remain. One in common, such as `door`, is no likeness."""
    common = len(now.intersection(before))
    return common / len(before) if common > 1 else 0
