"""The kiosk's SQLite database. Trouble with it is logged, and never stops a story.

The table `site` holds staff's work as JSON by name, beside the tables `bindings` and `journal`.
The table `visits` holds more than its stored name says: all that no backup or copy may carry.
Its column `story` is a key, and `save` is JSON. A story's id has that story's saved reading, and
the empty key has the present visitor. `token/KEY` has a token's reading. The keys that begin
with a tab have the journal's visit in progress, the leaderboards and the latest fault.
"""

import json
import logging
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from kiosk.storage.checksums import checksum
from kiosk.storage.database import (
    DatabaseFile,
    NewerFormatError,
    connect,
    is_damage,
    without_visits,
)

_Row = TypeVar("_Row")

DATABASE = "wayside.db"
MIGRATIONS = (
    "CREATE TABLE visits (story TEXT PRIMARY KEY, save TEXT NOT NULL)",
    """
    CREATE TABLE site (name TEXT PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE bindings (
        story TEXT NOT NULL, kind TEXT NOT NULL, value TEXT NOT NULL, card TEXT NOT NULL,
        latitude REAL, longitude REAL, radius REAL,
        PRIMARY KEY (story, kind, value)
    );
    CREATE TABLE journal (
        day TEXT NOT NULL, story TEXT NOT NULL, measure TEXT NOT NULL, subject TEXT NOT NULL,
        count INTEGER NOT NULL,
        PRIMARY KEY (day, story, measure, subject)
    ) WITHOUT ROWID
    """,
    """
    CREATE TABLE checksums (name TEXT PRIMARY KEY, total INTEGER NOT NULL) WITHOUT ROWID;
    ALTER TABLE visits ADD COLUMN checksum INTEGER;
    UPDATE visits SET checksum = checksum(story, save)
    """,
)
"""One for each format version, which is SQLite's `user_version`. They are only ever added to."""

_WILL_NOT_LAST = (
    "The change would not last, so it is not made: the kiosk cannot use its database. "
    "Its disk may be full or worn out."
)

log = logging.getLogger(__name__)


class JsonText(str):
    """A value for `visits` that is JSON already, and is written as it is."""


class StoreError(Exception):
    """Something that staff asked for was not kept. Its text says why."""


def default_data_folder() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "wayside"


def holds_a_kiosk(data: Path) -> bool:
    """Whether a kiosk has kept its data in this folder. Raises `OSError`."""
    return DatabaseFile(data / DATABASE, MIGRATIONS).has_been_used()


class Store:
    """The open database. Its methods block, and may be called from any thread.

    One that `only_reads` is a copy in memory, and leaves the disk as it is.
    """

    def __init__(self, path: Path, *, only_reads: bool = False) -> None:
        self.trouble: str | None = None
        """What went wrong last, in words for staff."""
        self.lasts = not only_reads
        """False if it is only in memory."""
        self._file = DatabaseFile(path, MIGRATIONS)
        self._is_open, self._is_blank, self._is_suspect = True, False, False
        self._to_erase: set[str] = set()
        self._lock = threading.Lock()
        self._database = self._read() if only_reads else self._open_or_do_without()

    def take_news(self) -> None:
        """Makes `trouble` of a loss that a command, or a start that then failed, has come upon."""
        if news := self._file.take_news():
            self._report(news)

    def load_visit(self, story: str) -> object | None:
        with self._attempt("The last visit cannot be read"):
            if story in self._to_erase:
                return None
            return read_visit(self._database, story)
        return None

    def load_as(self, kind: type[_Row], key: str) -> _Row | None:
        """A row of `visits` as this type, or None if there is none that fits."""
        try:
            return TypeAdapter(kind).validate_python(self.load_visit(key))
        except ValidationError:
            return None

    def save_visit(self, story: str, save: object) -> bool:
        """Writes a row of `visits`, and says whether it is on disk."""
        with self._attempt("The visit cannot be saved"):
            self._erase()
            write_visit(self._database, story, save)
            return True
        return False

    def erase_visit(self, story: str) -> None:
        """Erases a row of `visits`, from the file and from the log of earlier writes.

        If the disk refuses, it is kept from the next visitor, and goes once the disk takes a save.
        """
        with self._attempt("The last visit cannot be erased"):
            self._to_erase.add(story)
            self._erase()

    def rows(self, query: str, *values: object) -> list[Any]:
        """A query's rows, or none if the database cannot be read."""
        with self._attempt("The database cannot be read"):
            return self._database.execute(query, values).fetchall()
        return []

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """A transaction: all of it is on disk afterwards, or none. Raises `StoreError`."""
        with self._turn():
            if not self.lasts:
                raise StoreError(_WILL_NOT_LAST)
            try:
                self._database.execute("BEGIN IMMEDIATE")
                with self._database:
                    yield self._database
            except sqlite3.Error as error:
                raise StoreError(self._fail("The change cannot be saved", error)) from error
            self._keep_as_last_good(self._database)
            if self._is_suspect:
                # The change is about to be set aside with the rest of the file.
                raise StoreError("The database was damaged, so the change is not made. Try again.")

    def snapshot(self) -> bytes:
        """A database file with everything but the visits. Raises `StoreError`."""
        with self._turn():
            if self._is_blank:
                raise StoreError(self.trouble)
            try:
                return without_visits(self._database)
            except sqlite3.Error as error:
                raise StoreError(self._fail("The database cannot be read", error)) from error

    def setting(self, name: str) -> Any:
        """What staff have set under this name, or None."""
        with self._attempt("A setting cannot be read"):
            return read_setting(self._database, name)
        return None

    def set_setting(self, name: str, value: object) -> None:
        """Stores a value in `site`. Raises `StoreError`."""
        with self.transaction() as database:
            write_setting(database, name, value)

    def close(self) -> None:
        with self._lock:
            self._is_open = False
            self._database.close()

    def _erase(self) -> None:
        if self._to_erase:
            stories = [(story,) for story in self._to_erase]
            self._database.executemany("DELETE FROM visits WHERE story = ?", stories)
            self._database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            self._to_erase.clear()

    @contextmanager
    def _attempt(self, failure: str) -> Iterator[None]:
        with self._turn():
            try:
                yield
            except (sqlite3.Error, ValueError) as error:
                self._fail(failure, error)

    def _report(self, trouble: str) -> None:
        if trouble != self.trouble:
            log.warning("%s", trouble)
        self.trouble = trouble

    def _fail(self, failure: str, error: Exception) -> str:
        self._is_suspect |= is_damage(error)
        self._report(trouble := f"{failure}: {error}")
        return trouble

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Takes the lock, and mends any damage that has shown, as a start would."""
        with self._lock:
            if self.lasts and self._is_open and (self._is_suspect or self._file.was_replaced()):
                self._database.close()
                self._is_suspect = False
                self._database = self._open_or_do_without()
                self.take_news()
            yield

    def _read(self) -> sqlite3.Connection:
        try:
            if self._file.has_been_used():
                return self._file.copy_in_memory()
        except (OSError, ValueError, sqlite3.Error, NewerFormatError) as error:
            cure = ". It is damaged, and the kiosk mends it as it starts" * is_damage(error)
            self.trouble = f"{self._file.path} cannot be read: {error}{cure}."
        return self._last_good_or_blank()

    def _last_good_or_blank(self) -> sqlite3.Connection:
        last_good = self._file.last_good_in_memory()
        self.lasts, self._is_blank = False, last_good is None
        return last_good or connect(":memory:", MIGRATIONS)

    def _open_or_do_without(self) -> sqlite3.Connection:
        try:
            database, news = self._file.open()
        except (OSError, sqlite3.Error, NewerFormatError) as error:
            self._report(
                f"{self._file.path} cannot be used, so visits will not survive a restart: {error}"
            )
            return self._last_good_or_blank()
        if news:
            self._report(news)
        self._keep_as_last_good(database)
        return database

    def _keep_as_last_good(self, database: sqlite3.Connection) -> None:
        try:
            self._file.keep_as_last_good(database)
        except (OSError, ValueError, sqlite3.Error) as error:
            self._fail("No copy of the database can be kept", error)


def read_setting(database: sqlite3.Connection, name: str) -> Any:
    row = database.execute("SELECT json FROM site WHERE name = ?", (name,)).fetchone()
    return row and json.loads(row[0])


def write_setting(database: sqlite3.Connection, name: str, value: object) -> None:
    database.execute("REPLACE INTO site VALUES (?, ?)", (name, json.dumps(value)))


def read_visit(database: sqlite3.Connection, story: str) -> object | None:
    row = database.execute("SELECT save, checksum FROM visits WHERE story = ?", (story,)).fetchone()
    if row and checksum(story, row[0]) != row[1]:
        raise sqlite3.DatabaseError("it is damaged")
    return json.loads(row[0]) if row else None


def write_visit(database: sqlite3.Connection, story: str, save: object) -> None:
    text = str(save) if isinstance(save, JsonText) else json.dumps(save, separators=(",", ":"))
    database.execute("REPLACE INTO visits VALUES (?, ?, ?)", (story, text, checksum(story, text)))
