"""The stored bindings. Nothing is cached, so a change from a shell is seen at the next read."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from kiosk.engine.bindings import Binding, Bindings, Place
from kiosk.package.story import Story
from kiosk.rea.labels import ShortCode
from kiosk.site.bindings import csv_file, rules, things
from kiosk.site.bindings.draft import Draft, Imported
from kiosk.site.bindings.identity import Known, enrol, key_of, known_in, known_to, succeed
from kiosk.site.bindings.names import described
from kiosk.site.bindings.rules import BindingError
from kiosk.storage.store import Store, StoreError, read_setting, write_setting

_PREFIX = "url_prefix"
_KEPT_CODES = "kept_codes"
_MOST_CODES = 20_000
_OF_STORY = """
    SELECT kind, value, card, latitude, longitude, radius FROM bindings
    WHERE story = ? ORDER BY rowid
"""


class BindingStore:
    """Reads and changes bindings. It blocks, and a refused change raises `BindingError`."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.things_taught = 0
        """Counts up whenever a thing is given pictures."""

    @property
    def url_prefix(self) -> str:
        return str(self._store.setting(_PREFIX) or "")

    def of(self, story: Story) -> Bindings:
        """The bindings in force: those that this story has a card for."""
        kept = kept_codes(self._store)
        return Bindings(self.listed(story), self.url_prefix, kept).within(story.program)

    def listed(self, story: Story) -> list[Binding]:
        """All of a story's bindings, with or without a card, oldest first."""
        return _bindings(self._store.rows(_OF_STORY, key_of(story, known_to(self._store))))

    def orphans(self, story: Story) -> list[Binding]:
        cards = rules.cards_of(story)
        return [binding for binding in self.listed(story) if binding.card not in cards]

    def orphaned_by(self, old: Story, new: Story) -> list[Binding]:
        """The bindings that would have no card if `new` were installed in place of `old`."""
        bound = self.listed(old)
        cards = rules.cards_of(new) if _inherits(old, new, known_to(self._store), bound) else {}
        return [binding for binding in bound if binding.card not in cards]

    def left_behind(self, stories: Collection[Story]) -> dict[str, tuple[str, int]]:
        """The title and count of bindings of each story that is not among these, by its key."""
        known = known_to(self._store)
        here = {key_of(story, known) for story in stories}
        counts = self._store.rows("SELECT story, count(*) FROM bindings GROUP BY story")
        return {
            key: (known[key]["title"] if key in known else key, count)
            for key, count in counts
            if key not in here
        }

    def add(self, story: Story, binding: Binding) -> Binding:
        return self.replace(story, None, binding)

    def replace(
        self, story: Story, old: Binding | None, new: Binding, views: Sequence[bytes] = ()
    ) -> Binding:
        """Swaps one binding for another, in one step. `views` are the pictures of a thing."""
        with self._changing(story) as (draft, database):
            if old:
                draft.remove(old)
            new = draft.add(new)
            if views:
                things.write_views(database, new.value, views)
        self.things_taught += bool(views)
        return new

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
        """Sets the site's URL prefix. Empty text removes it."""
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
            write_setting(database, _PREFIX, site.url_prefix)

    def export_csv(self, story: Story) -> bytes:
        return csv_file.write(story, self.listed(story))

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
        rows = csv_file.read(story, content, kinds)
        # Finding the words for bad rows and warnings is slow, and must not hold up a visit's saves.
        dry_run = Draft(story, self.listed(story), self.url_prefix)
        result = dry_run.report(dry_run.take_in(rows, replacing=replacing))
        with self._changing(story) as (draft, _):
            draft.take_in(rows, replacing=replacing)
        return result

    @contextmanager
    def _changing(self, story: Story) -> Iterator[tuple[Draft, sqlite3.Connection]]:
        """Reads and writes in one transaction, since a shell and the screen may both be at it."""
        with self._transaction() as database:
            key = enrol(database, story)
            draft = Draft(story, *stored_in(database, key))
            yield draft, database
            write_all(database, key, draft.by_key.values())

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._store.transaction() as database:
                yield database
        except StoreError as error:
            raise BindingError(str(error)) from error


def stored_in(database: sqlite3.Connection, key: str) -> tuple[list[Binding], str]:
    """A story's bindings, and the site's URL prefix."""
    rows = database.execute(_OF_STORY, (key,)).fetchall()
    return _bindings(rows), read_setting(database, _PREFIX) or ""


def write_all(database: sqlite3.Connection, key: str, bindings: Iterable[Binding]) -> None:
    database.execute("DELETE FROM bindings WHERE story = ?", (key,))
    database.executemany(
        "INSERT INTO bindings VALUES (?, ?, ?, ?, ?, ?, ?)",
        (
            (key, each.kind, each.value, each.card, *(each.place or (None,) * 3))
            for each in bindings
        ),
    )
    things.erase_unbound(database)


def carry_over(database: sqlite3.Connection, old: Story, new: Story) -> None:
    """Shares the bindings of `old` with `new`, in the transaction that installs it."""
    known = known_in(database)
    key = key_of(old, known)
    if _inherits(old, new, known, _bindings(database.execute(_OF_STORY, (key,)).fetchall())):
        succeed(database, key, new)


def lay(
    database: sqlite3.Connection, key: str, former: Collection[Binding], new: Sequence[Binding]
) -> tuple[list[Binding], list[str]]:
    """Replaces a story's `former` pushed bindings with `new`. One made on site always stays.

    Returns those that it added, which the next push may take away, and words for each clash.
    """
    stored, prefix = stored_in(database, key)
    site, leaving = Bindings(url_prefix=prefix), set(former)
    bound = {site.key(each.kind, each.value): each for each in stored if each not in leaving}
    added, clashes = [], []
    for binding in new:
        holder = bound.setdefault(site.key(binding.kind, binding.value), binding)
        if holder is binding:
            added.append(binding)
        elif holder.card != binding.card:
            clashes.append(
                f"The {described(holder)} stays bound to {holder.card}, as it was on site. "
                f"The push has it for {binding.card}."
            )
        elif holder.place != binding.place:
            clashes.append(f"The {described(holder)} stays where it was put on site.")
    write_all(database, key, bound.values())
    return added, clashes


def kept_codes(store: Store) -> list[ShortCode]:
    """The short codes that this site's stories have had, newest first. Labels outlast them."""
    return _codes(store.setting(_KEPT_CODES))


def keep_codes(database: sqlite3.Connection, codes: Sequence[ShortCode]) -> None:
    before = _codes(read_setting(database, _KEPT_CODES))
    if (after := list(dict.fromkeys([*codes, *before]))[:_MOST_CODES]) != before:
        write_setting(database, _KEPT_CODES, after)


def _codes(rows: Any) -> list[ShortCode]:
    return [ShortCode(*row) for row in rows or ()]


def _inherits(old: Story, new: Story, known: dict[str, Known], bound: list[Binding]) -> bool:
    """Whether `new` gets the bindings. With no id, `mill-2.rea` is likely still `mill.rea`."""
    key, its_own = key_of(old, known), key_of(new, known)
    if key not in known or its_own in known:
        return key == its_own and key in known
    shares_a_card = not rules.cards_of(new).keys().isdisjoint(each.card for each in bound)
    return shares_a_card and not known[key]["id"]


def _bindings(rows: Sequence[Any]) -> list[Binding]:
    return [
        Binding(kind, value, card, None if None in place else Place(*place))
        for kind, value, card, *place in rows
    ]
