"""The stored overrides. Nothing is cached, so a change from a shell is seen at the next read."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from kiosk.engine.overrides import Override, Overrides
from kiosk.engine.values.geometry import Point
from kiosk.package.story import Story
from kiosk.site.bindings import BindingStore
from kiosk.site.bindings.identity import enrol, key_of, known_in, known_to, succeed
from kiosk.site.overrides.changes import PlaceChange, SitePlace, site_places
from kiosk.storage.store import Store, read_setting, write_setting

_NAME = "place_overrides"
_FORMAT = 1


class OverrideStore:
    """Reads and changes overrides. It blocks, and a change that fails raises `StoreError`."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def of(self, story: Story) -> Overrides:
        return {name: change.override for name, change in self.changes(story).items()}

    def changes(self, story: Story) -> dict[str, PlaceChange]:
        """A story's changes, with or without a place, oldest first."""
        return _changes(self._store.setting(_NAME), key_of(story, known_to(self._store)))

    def places(self, story: Story) -> list[SitePlace]:
        """Every place, changed or not, and then the changes whose place is gone."""
        return site_places(story, BindingStore(self._store).of(story), self.changes(story))

    def put(self, story: Story, new: Mapping[str, PlaceChange], *, replacing: bool = False) -> None:
        with self._changing(story) as changes:
            if replacing:
                changes.clear()
            changes.update(new)

    def remove(self, story: Story, *names: str) -> None:
        with self._changing(story) as changes:
            for name in names:
                changes.pop(name, None)

    @contextmanager
    def _changing(self, story: Story) -> Iterator[dict[str, PlaceChange]]:
        """Reads and writes in one transaction, since a shell and the screen may both be at it."""
        with self._store.transaction() as database:
            stored, key = read_setting(database, _NAME), enrol(database, story)
            yield (changes := _changes(stored, key))
            records = {name: _record(change) for name, change in changes.items()}
            stories = (stored["stories"] if stored else {}) | {key: records}
            write_setting(database, _NAME, {"format": _FORMAT, "stories": stories})


def carry_over(database: sqlite3.Connection, old: Story, new: Story) -> None:
    """Shares the overrides of `old` with `new`, if it has no id and has kept a changed place."""
    known = known_in(database)
    key = key_of(old, known)
    changed = _changes(read_setting(database, _NAME), key)
    is_stranger = key_of(new, known) not in known
    if is_stranger and changed.keys() & new.program.places.keys() and not known[key]["id"]:
        succeed(database, key, new)


def _record(change: PlaceChange) -> dict[str, object]:
    centre = change.override.centre
    at = centre and [centre.latitude, centre.longitude]
    return {"centre": at, "radius": change.override.radius, "was": change.was}


def _changes(stored: Any, key: str) -> dict[str, PlaceChange]:
    records = stored["stories"].get(key, {}) if stored else {}
    return {name: _change(record) for name, record in records.items()}


def _change(record: dict[str, Any]) -> PlaceChange:
    at = record["centre"]
    return PlaceChange(Override(at and Point(*at), record["radius"]), record["was"])
