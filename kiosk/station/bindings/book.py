"""The stored bindings. Nothing is cached, so a change from a shell is seen at the next read."""

import json
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from kiosk.engine.bindings import Binding, Bindings, Place
from kiosk.package.story import Story
from kiosk.station.bindings import rules, sheet
from kiosk.station.bindings.identity import Known, key_of, remembered
from kiosk.station.bindings.rules import AlreadyBoundError, BindingError
from kiosk.station.bindings.words import counted, described
from kiosk.station.store import Store, StoreError

_PREFIX, _STORIES = "url_prefix", "bound_stories"
_FORMAT = 1
_OF_STORY = """
    SELECT kind, value, card, latitude, longitude, radius FROM bindings
    WHERE story = ? ORDER BY rowid
"""


@dataclass
class Imported:
    added: int = 0
    unchanged: int = 0
    removed: int = 0
    warnings: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        same = f", {self.unchanged:,} already there" if self.unchanged else ""
        removed = f", {self.removed:,} removed" if self.removed else ""
        return f"{counted(self.added)} added{same}{removed}."


class Draft:
    """One story's bindings, while they are being changed."""

    def __init__(self, story: Story, stored: Sequence[Binding], url_prefix: str) -> None:
        self.story, self.cards = story, rules.cards_of(story)
        self.site = Bindings(url_prefix=url_prefix)
        self.by_key = {self.key(binding): binding for binding in stored}

    def key(self, binding: Binding) -> tuple[str, str]:
        return self.site.key(binding.kind, binding.value)

    def add(self, binding: Binding, *, may_lack_card: bool = False) -> Binding:
        binding = rules.checked(self.story, binding)
        if not may_lack_card:
            rules.check_target(self.story, self.cards, binding)
        if taken := self.by_key.get(self.key(binding)):
            raise AlreadyBoundError(self.story, taken)
        self.by_key[self.key(binding)] = binding
        return binding

    def remove(self, binding: Binding) -> None:
        if self.by_key.get(self.key(binding)) == binding:
            del self.by_key[self.key(binding)]


class BindingBook:
    """Its methods block. Those that change anything raise `BindingError`, and then change nothing."""

    def __init__(self, store: Store) -> None:
        self._store = store

    @property
    def url_prefix(self) -> str:
        return str(self._store.setting(_PREFIX) or "")

    def of(self, story: Story) -> Bindings:
        """Those that this story has a card for."""
        return Bindings(self.listed(story), self.url_prefix).within(story.program)

    def listed(self, story: Story) -> list[Binding]:
        """With or without a card, oldest first."""
        return _bindings(self._store.rows(_OF_STORY, key_of(story, self._known())))

    def orphans(self, story: Story) -> list[Binding]:
        cards = rules.cards_of(story)
        return [binding for binding in self.listed(story) if binding.card not in cards]

    def left_behind(self, stories: Collection[Story]) -> dict[str, tuple[str, int]]:
        """The title and count of bindings of each story that is not among these, by its key."""
        known = self._known()
        here = {key_of(story, known) for story in stories}
        counts = self._store.rows("SELECT story, count(*) FROM bindings GROUP BY story")
        return {
            key: (known[key]["title"] if key in known else key, count)
            for key, count in counts
            if key not in here
        }

    def add(self, story: Story, binding: Binding) -> Binding:
        return self.replace(story, None, binding)

    def replace(self, story: Story, old: Binding | None, new: Binding) -> Binding:
        """Another value for the same card, or another card for the same value."""
        with self._changing(story) as (draft, _):
            if old:
                draft.remove(old)
            return draft.add(new)

    def check(self, story: Story, old: Binding | None, new: Binding) -> str | None:
        """Raises what `replace` would, or else gives a warning if there is one."""
        draft = Draft(story, self.listed(story), self.url_prefix)
        if old:
            draft.remove(old)
        return rules.overruled(story, draft.site, draft.add(new))

    def remove(self, story: Story, binding: Binding) -> None:
        with self._changing(story) as (draft, _):
            draft.remove(binding)

    def adopt(self, story: Story, key: str) -> int:
        """Copies in a story's from `left_behind`, but for values that are bound here already."""
        with self._changing(story) as (draft, database):
            before = len(draft.by_key)
            for binding in _bindings(database.execute(_OF_STORY, (key,)).fetchall()):
                draft.by_key.setdefault(draft.key(binding), binding)
            return len(draft.by_key) - before

    def set_url_prefix(self, text: str) -> None:
        """Empty for none."""
        site = Bindings(url_prefix=rules.checked_prefix(text))
        with self._transaction() as database:
            seen: dict[tuple[str, ...], Binding] = {}
            for story, *row in database.execute("SELECT story, kind, value, card FROM bindings"):
                new = Binding(*row)
                old = seen.setdefault((story, *site.key(new.kind, new.value)), new)
                if old is not new:
                    raise BindingError(
                        f"With that prefix, the {described(old)} and the {described(new)} "
                        "would be the same. Remove one of them first."
                    )
            _write(database, _PREFIX, site.url_prefix)

    def export_csv(self, story: Story) -> bytes:
        return sheet.write(story, self.listed(story))

    def import_csv(
        self,
        story: Story,
        content: bytes,
        *,
        replacing: bool = False,
        kinds: frozenset[str] = frozenset(),
    ) -> Imported:
        """Adds the file's rows, or puts them in place of all that there are.

        `kinds` are those of the site's devices, which a row may name though the story does not.
        """
        rows, result, problems = sheet.read(story, content, kinds), Imported(), []
        with self._changing(story) as (draft, _):
            before, first_rows = set(draft.by_key.values()), dict[Binding, int]()
            if replacing:
                draft.by_key.clear()
            for row in rows:
                try:
                    new = rules.checked(story, row.binding())
                    if draft.by_key.get(draft.key(new)) != new:
                        draft.add(new, may_lack_card=row.lacks_card or new in before)
                    first_rows.setdefault(new, row.number)
                except AlreadyBoundError as error:
                    other = first_rows.get(error.taken)
                    problems.append(
                        f"Row {row.number}: {error}" + f" See row {other}." * bool(other)
                    )
                except BindingError as error:
                    problems.append(f"Row {row.number}: {error}")
            if problems:
                raise BindingError(*problems)
            result.removed = len(before - set(draft.by_key.values()))
        for binding, number in first_rows.items():
            result.unchanged += binding in before
            result.added += binding not in before
            if binding not in before and (warning := rules.overruled(story, draft.site, binding)):
                result.warnings.append(f"Row {number}: {warning}")
        return result

    def _known(self) -> dict[str, Known]:
        return _known(self._store.setting(_STORIES))

    @contextmanager
    def _changing(self, story: Story) -> Iterator[tuple[Draft, sqlite3.Connection]]:
        """Reads and writes in one transaction, since a shell and the screen may both be at it."""
        with self._transaction() as database:
            known = _known(_read(database, _STORIES))
            key = key_of(story, known)
            stored = _bindings(database.execute(_OF_STORY, (key,)).fetchall())
            draft = Draft(story, stored, _read(database, _PREFIX) or "")
            yield draft, database
            database.execute("DELETE FROM bindings WHERE story = ?", (key,))
            database.executemany(
                "INSERT INTO bindings VALUES (?, ?, ?, ?, ?, ?, ?)",
                (
                    (key, each.kind, each.value, each.card, *(each.place or (None,) * 3))
                    for each in draft.by_key.values()
                ),
            )
            known[key] = remembered(story, known.get(key))
            _write(database, _STORIES, {"format": _FORMAT, "stories": known})

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._store.transaction() as database:
                yield database
        except StoreError as error:
            raise BindingError(str(error)) from error


def _bindings(rows: Sequence[Any]) -> list[Binding]:
    return [Binding(*row[:3], None if row[3] is None else Place(*row[3:])) for row in rows]


def _known(stored: Any) -> dict[str, Known]:
    return dict(stored["stories"]) if stored else {}


def _read(database: sqlite3.Connection, name: str) -> Any:
    row = database.execute("SELECT json FROM site WHERE name = ?", (name,)).fetchone()
    return row and json.loads(row[0])


def _write(database: sqlite3.Connection, name: str, value: object) -> None:
    database.execute("REPLACE INTO site VALUES (?, ?)", (name, json.dumps(value)))
