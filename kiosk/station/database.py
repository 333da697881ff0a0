"""The store's file: opening it, telling whether it is damaged, and its last good copy."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import Any

from kiosk.station.disk import locked, write_atomically

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_SUFFIXES = ("", "-wal", "-shm")
_TYPES = {"TEXT": str, "INTEGER": int, "REAL": float}
_WAL_MARK = slice(18, 20)


class NewerFormatError(Exception):
    pass


class DatabaseFile:
    """Its methods block, and raise `OSError`, `sqlite3.Error` or `NewerFormatError`."""

    def __init__(self, path: Path, migrations: Sequence[str]) -> None:
        self.path, self._migrations = path, migrations
        self._last_good = path.with_suffix(".last-good")
        self._copied: list[Any] = []
        self._inode: int | None = None

    def open(self) -> tuple[sqlite3.Connection, str | None]:
        """With words for staff, if it was damaged and had to be replaced."""
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with locked(self.path.parent):
            opened = self._open_or_replace()
            self._inode = self.path.stat().st_ino
        return opened

    def was_replaced(self) -> bool:
        """By a command that found it damaged. What goes to the old file is lost."""
        with suppress(OSError):
            return self.path.stat().st_ino != self._inode
        return False

    def is_sound(self) -> bool:
        if database := self._connect_unless_damaged():
            database.close()
        return database is not None

    def last_good_in_memory(self) -> sqlite3.Connection | None:
        with suppress(OSError, ValueError, sqlite3.Error, NewerFormatError):
            content = bytearray(self._last_good.read_bytes())
            content[_WAL_MARK] = b"\1\1"  # SQLite has no write-ahead log in memory.
            return connect(":memory:", self._migrations, bytes(content))
        return None

    def keep_as_last_good(self, database: sqlite3.Connection) -> None:
        """When staff change something, and for the journal once a day: flash wears out."""
        rows = _worth_a_copy(database)
        if rows == self._copied:
            return
        with locked(self.path.parent):
            content = without_visits(database)
            if not self._last_good.exists() or self._last_good.read_bytes() != content:
                write_atomically(self._last_good, content)
        self._copied = rows

    def _open_or_replace(self) -> tuple[sqlite3.Connection, str | None]:
        if not self.path.exists() or self.path.stat().st_size == 0:
            return self._open_last_good() or connect(self.path, self._migrations), None
        if database := self._connect_unless_damaged():
            return database, None
        names = (self.path.with_suffix(f".damaged-{number}") for number in count(1))
        aside = next(name for name in names if not name.exists())
        for suffix in _SUFFIXES:
            if (file := Path(f"{self.path}{suffix}")).exists():
                file.rename(f"{aside}{suffix}")
        database = self._open_last_good()
        instead = "the last good one" if database else "a new one"
        news = f"The database was damaged. It is kept as {aside}, and {instead} is in use"
        return database or connect(self.path, self._migrations), news

    def _open_last_good(self) -> sqlite3.Connection | None:
        if not self._last_good.exists():
            return None
        self._remove_files()
        write_atomically(self.path, self._last_good.read_bytes())
        database = self._connect_unless_damaged()
        if database is None:
            self._remove_files()
        return database

    def _remove_files(self) -> None:
        for suffix in _SUFFIXES:
            Path(f"{self.path}{suffix}").unlink(missing_ok=True)

    def _connect_unless_damaged(self) -> sqlite3.Connection | None:
        try:
            return connect(self.path, self._migrations)
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            # One with no code is about text that cannot be decoded, or comes from our own checks.
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF not in _DAMAGE:
                raise
            return None


def connect(
    path: Path | str, migrations: Sequence[str], content: bytes | None = None
) -> sqlite3.Connection:
    """Checks it, and brings it up to date."""
    database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    try:
        if content:
            database.deserialize(content)
        if database.execute("PRAGMA integrity_check").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("it fails its check")
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > len(migrations):
            raise NewerFormatError(f"it is in format {version}, from a newer Wayside")
        # FULL, because a kiosk is switched off at the wall.
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON"
        )
        for number, migration in enumerate(migrations[version:], version + 1):
            database.executescript(f"BEGIN; {migration}; PRAGMA user_version = {number}; COMMIT")
        _check_tables(database, migrations)
        _check_rows(database)
    except BaseException:
        database.close()
        raise
    return database


def site_tables(database: sqlite3.Connection) -> list[str]:
    """Every table but that of the visits."""
    rows = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
    return [name for (name,) in rows if name != "visits" and not name.startswith("sqlite_")]


def without_visits(database: sqlite3.Connection) -> bytes:
    """They are taken out in memory, so that none ever reaches a copy. Nor does damage."""
    with closing(sqlite3.connect(":memory:")) as copy:
        database.backup(copy)
        copy.executescript("PRAGMA temp_store = MEMORY; DELETE FROM visits; VACUUM")
        _check_rows(copy)
        return copy.serialize()


def _check_tables(database: sqlite3.Connection, migrations: Sequence[str]) -> None:
    with closing(sqlite3.connect(":memory:")) as model:
        model.executescript(";".join(migrations))
        for table in ("visits", *site_tables(model)):
            if _columns(database, table) != _columns(model, table):
                raise sqlite3.DatabaseError(f"its table of {table} is damaged")


def _check_rows(database: sqlite3.Connection) -> None:
    """SQLite checks how its pages hang together, but not what is written in them."""
    for table in site_tables(database):
        types = [_TYPES.get(declared, object) for _, declared in _columns(database, table)]
        for row in database.execute(f'SELECT * FROM "{table}"'):
            pairs = zip(row, types, strict=False)
            if not all(value is None or isinstance(value, kind) for value, kind in pairs):
                raise sqlite3.DatabaseError(f"a row of {table} is damaged")
    if database.execute("SELECT 1 FROM site WHERE NOT json_valid(json)").fetchone():
        raise sqlite3.DatabaseError("a setting is damaged")


def _columns(database: sqlite3.Connection, table: str) -> list[tuple[str, str]]:
    return database.execute("SELECT name, type FROM pragma_table_info(?)", (table,)).fetchall()


def _worth_a_copy(database: sqlite3.Connection) -> list[Any]:
    narrower = {
        "journal": "SELECT DISTINCT day FROM journal",
        "site": "SELECT * FROM site WHERE name NOT GLOB 'journal/*'",
    }
    queries = (narrower.get(name, f'SELECT * FROM "{name}"') for name in site_tables(database))
    return [database.execute(query).fetchall() for query in queries]
