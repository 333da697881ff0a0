"""The device's SQLite database. Trouble with it is logged, and never stops a story."""

import json
import logging
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from kiosk.station.disk import locked, write_atomically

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
)
"""One for each format version, which is SQLite's `user_version`. They are only ever added to."""

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_SUFFIXES = ("", "-wal", "-shm")
_WILL_NOT_LAST = (
    "The change would not last, so it is not made: the kiosk cannot use its database. "
    "Its disk may be full or worn out."
)

log = logging.getLogger(__name__)


class StoreError(Exception):
    """Something that staff asked for was not kept. Its text says why."""


class _NewerFormatError(Exception):
    pass


def default_data_folder() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "wayside"


class Store:
    """Its methods block, and may be called from any thread."""

    def __init__(self, path: Path) -> None:
        self.trouble: str | None = None
        """What went wrong last, in words for staff."""
        self.lasts = True
        """False if it is only in memory."""
        self._path = path
        self._copied: list[Any] = []
        self._last_good = path.with_suffix(".last-good")
        self._lock = threading.Lock()
        self._database = self._open_or_do_without()

    def load_visit(self, story: str) -> object | None:
        with self._attempt("The last visit cannot be read"):
            row = self._database.execute("SELECT save FROM visits WHERE story = ?", (story,))
            return next((json.loads(save) for (save,) in row), None)
        return None

    def save_visit(self, story: str, save: object) -> None:
        """It is on disk when this returns."""
        with self._attempt("The visit cannot be saved"):
            text = json.dumps(save, separators=(",", ":"))
            self._database.execute("INSERT OR REPLACE INTO visits VALUES (?, ?)", (story, text))

    def erase_visit(self, story: str) -> None:
        """Leaves nothing of it in the file, or in the log of earlier writes."""
        with self._attempt("The last visit cannot be erased"):
            self._database.execute("DELETE FROM visits WHERE story = ?", (story,))
            self._database.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def rows(self, query: str, *values: object) -> list[Any]:
        """Empty if the database cannot be read."""
        with self._attempt("The database cannot be read"):
            return self._database.execute(query, values).fetchall()
        return []

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of it is on disk afterwards, or none. Raises `StoreError`."""
        if not self.lasts:
            raise StoreError(_WILL_NOT_LAST)
        with self._lock:
            try:
                self._database.execute("BEGIN IMMEDIATE")
                with self._database:
                    yield self._database
            except sqlite3.Error as error:
                self._report(trouble := f"The change cannot be saved: {error}")
                raise StoreError(trouble) from error
            self._keep_as_last_good(self._database)

    def snapshot(self) -> bytes:
        """A database file with everything but the visits. Raises `StoreError`."""
        if not self.lasts:
            raise StoreError(self.trouble)
        with self._lock:
            try:
                return _without_visits(self._database)
            except sqlite3.Error as error:
                raise StoreError(f"The database cannot be read: {error}") from error

    def setting(self, name: str) -> Any:
        """What staff have set under this name, or None."""
        with self._attempt("A setting cannot be read"):
            row = self._database.execute("SELECT json FROM site WHERE name = ?", (name,))
            return next((json.loads(text) for (text,) in row), None)
        return None

    def set_setting(self, name: str, value: object) -> None:
        """Raises `StoreError`."""
        with self.transaction() as database:
            database.execute("REPLACE INTO site VALUES (?, ?)", (name, json.dumps(value)))

    def close(self) -> None:
        with self._lock:
            self._database.close()

    @contextmanager
    def _attempt(self, failure: str) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (sqlite3.Error, ValueError) as error:
                self._report(f"{failure}: {error}")

    def _report(self, trouble: str) -> None:
        if trouble != self.trouble:
            log.warning("%s", trouble)
        self.trouble = trouble

    def _open_or_do_without(self) -> sqlite3.Connection:
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with locked(self._path.parent):
                database = self._open_or_replace()
        except (OSError, sqlite3.Error, _NewerFormatError) as error:
            self._report(
                f"{self._path} cannot be used, so visits will not survive a restart: {error}"
            )
            self.lasts = False
            return _connect(":memory:")
        self._keep_as_last_good(database)
        return database

    def _open_or_replace(self) -> sqlite3.Connection:
        if not self._path.exists() or self._path.stat().st_size == 0:
            return self._open_last_good() or _connect(self._path)
        if database := _connect_unless_damaged(self._path):
            return database
        names = (self._path.with_suffix(f".damaged-{number}") for number in count(1))
        aside = next(name for name in names if not name.exists())
        for suffix in _SUFFIXES:
            if (file := Path(f"{self._path}{suffix}")).exists():
                file.rename(f"{aside}{suffix}")
        database = self._open_last_good()
        instead = "the last good one" if database else "a new one"
        self._report(f"The database was damaged. It is kept as {aside}, and {instead} is in use")
        return database or _connect(self._path)

    def _open_last_good(self) -> sqlite3.Connection | None:
        if not self._last_good.exists():
            return None
        self._remove_files()
        write_atomically(self._path, self._last_good.read_bytes())
        database = _connect_unless_damaged(self._path)
        if database is None:
            self._remove_files()
        return database

    def _remove_files(self) -> None:
        for suffix in _SUFFIXES:
            Path(f"{self._path}{suffix}").unlink(missing_ok=True)

    def _keep_as_last_good(self, database: sqlite3.Connection) -> None:
        """Whenever staff change something. The journal changes too often, and flash wears out."""
        try:
            rows = _all_but_the_journal(database)
            if rows == self._copied:
                return
            with locked(self._path.parent):
                content = _without_visits(database)
                if not self._last_good.exists() or self._last_good.read_bytes() != content:
                    write_atomically(self._last_good, content)
            self._copied = rows
        except (OSError, sqlite3.Error) as error:
            self._report(f"No copy of the database can be kept: {error}")


def site_tables(database: sqlite3.Connection) -> list[str]:
    """Every table but that of the visits."""
    rows = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
    return [name for (name,) in rows if name != "visits" and not name.startswith("sqlite_")]


def _all_but_the_journal(database: sqlite3.Connection) -> list[Any]:
    filters = {"journal": "WHERE 0", "site": "WHERE name NOT GLOB 'journal/*'"}
    queries = (f'SELECT * FROM "{name}" {filters.get(name, "")}' for name in site_tables(database))
    return [database.execute(query).fetchall() for query in queries]


def _without_visits(database: sqlite3.Connection) -> bytes:
    """They are taken out in memory, so that none ever reaches a copy."""
    with closing(sqlite3.connect(":memory:")) as copy:
        database.backup(copy)
        copy.executescript("PRAGMA temp_store = MEMORY; DELETE FROM visits; VACUUM")
        return copy.serialize()


def _connect_unless_damaged(path: Path) -> sqlite3.Connection | None:
    try:
        return _connect(path)
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF not in _DAMAGE:
            raise
        return None


def _connect(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    try:
        if database.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("quick_check failed")
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > len(MIGRATIONS):
            raise _NewerFormatError(f"it is in format {version}, from a newer Wayside")
        # FULL, because a kiosk is switched off at the wall.
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON"
        )
        for number, migration in enumerate(MIGRATIONS[version:], version + 1):
            database.executescript(f"BEGIN; {migration}; PRAGMA user_version = {number}; COMMIT")
    except BaseException:
        database.close()
        raise
    return database
