"""The store's file: opening it, telling whether it is damaged, and its last good copy."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from kiosk.storage import checksums, salvage
from kiosk.storage.checksums import columns, site_tables
from kiosk.storage.files import locked, write_atomically

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_TYPES = {"TEXT": str, "INTEGER": int, "REAL": float}
_WAL_MARK = slice(18, 20)
_FIRST_WITH_CHECKSUMS = 3


class NewerFormatError(Exception):
    pass


class DatabaseFile:
    """The database on disk. Calls raise `OSError`, `sqlite3.Error` or `NewerFormatError`."""

    def __init__(self, path: Path, migrations: Sequence[str]) -> None:
        self.path, self._migrations = path, migrations
        self._last_good = path.with_suffix(".last-good")
        self._news = path.with_suffix(".news")
        self._copied: list[Any] = []
        self._inode: int | None = None

    def has_been_used(self) -> bool:
        return self.path.exists() or self._last_good.exists()

    def open(self) -> tuple[sqlite3.Connection, str | None]:
        """Opens or replaces it, with words for staff if anything in it was lost."""
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with locked(self.path.parent):
            try:
                database, news = self._open_or_replace()
            finally:
                salvage.tidy(self.path)
            self._inode = self.path.stat().st_ino
            if news:
                with suppress(OSError):
                    write_atomically(self._news, news.encode(errors="replace"))
        return database, news

    def take_news(self) -> str | None:
        """What `open` last had to tell, in any process. It is given only once."""
        with suppress(OSError):
            news = self._news.read_text("utf-8", errors="replace")
            self._news.unlink()
            return news
        return None

    def was_replaced(self) -> bool:
        """Whether a command has replaced or removed the file. What goes to the old one is lost."""
        with suppress(OSError):
            if not self.path.exists():
                return self._last_good.exists()
            return self.path.stat().st_ino != self._inode
        return False

    def is_sound(self) -> bool:
        if database := self._connect_unless_damaged():
            database.close()
        return database is not None

    def copy_in_memory(self) -> sqlite3.Connection:
        """Opens a copy in memory. Nothing is made, mended or migrated on the disk."""
        if not self.path.exists() or not self.path.stat().st_size:
            raise sqlite3.DatabaseError("it is missing or empty")
        with closing(sqlite3.connect(self.path)) as database:
            return in_memory(database.serialize(), self._migrations)

    def last_good_in_memory(self) -> sqlite3.Connection | None:
        with suppress(OSError, ValueError, sqlite3.Error, NewerFormatError):
            return in_memory(self._last_good.read_bytes(), self._migrations)
        return None

    def keep_as_last_good(self, database: sqlite3.Connection) -> None:
        """Copies it if staff changed something, or once a day for the journal: flash wears out."""
        rows = _worth_a_copy(database)
        if rows == self._copied:
            return
        with locked(self.path.parent):
            content = without_visits(database)
            if not self._last_good.exists() or self._last_good.read_bytes() != content:
                write_atomically(self._last_good, content)
        self._copied = rows

    def _open_or_replace(self) -> tuple[sqlite3.Connection, str | None]:
        if not self.has_been_used():
            return self._open_new(), None
        if not self.path.exists():
            loss = "The database was missing"
        elif not self.path.stat().st_size:
            loss = "The database was empty"
        elif database := self._connect_unless_damaged():
            if checksums.remove_damaged_visits(database):
                return database, "A saved visit was damaged, and has been erased"
            return database, None
        else:
            aside = salvage.set_aside(self.path)
            loss = f"The database was damaged. What could be read of it is kept as {aside}"
        if database := self._open_last_good():
            return database, f"{loss}, and the last good one is in use"
        return self._open_new(), f"{loss}, and a new one is in use. Restore a backup"

    def _open_last_good(self) -> sqlite3.Connection | None:
        if not self._last_good.exists():
            return None
        self._put_in_place(self._last_good.read_bytes())
        database = self._connect_unless_damaged()
        if database is None:
            # It holds no visit, and may be all that is left of staff's work.
            self._last_good.replace(self.path.with_suffix(".last-good-damaged"))
        return database

    def _open_new(self) -> sqlite3.Connection:
        """Puts a new file in place whole, so one with no tables has always lost them."""
        with closing(connect(":memory:", self._migrations)) as blank:
            self._put_in_place(blank.serialize())
        return connect(self.path, self._migrations)

    def _put_in_place(self, content: bytes) -> None:
        salvage.remove(self.path)
        write_atomically(self.path, content)

    def _connect_unless_damaged(self) -> sqlite3.Connection | None:
        try:
            return connect(self.path, self._migrations)
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            if not is_damage(error):
                raise
            return None


def is_damage(error: Exception) -> bool:
    """Whether an error means damage. One with no code is bad text, or from our own checks."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)
    return isinstance(error, sqlite3.DatabaseError | UnicodeDecodeError) and code & 0xFF in _DAMAGE


def connect(
    path: Path | str, migrations: Sequence[str], content: bytes | None = None
) -> sqlite3.Connection:
    """Opens, checks and migrates a database. With no `content`, one in memory is new."""
    database = _connection(path)
    try:
        if content:
            database.deserialize(content)
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > len(migrations):
            raise NewerFormatError(f"it is in format {version}, from a newer Wayside")
        if version < 1 and (content or path != ":memory:"):
            raise sqlite3.DatabaseError("it is empty")
        _check(database, version)
        if version < len(migrations):
            # This fails while an older Wayside has it open, which would write with no checksums.
            database.execute("PRAGMA journal_mode = DELETE")
        # FULL, because a kiosk is switched off at the wall.
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"
            "PRAGMA temp_store = MEMORY"
        )
        if version < len(migrations):
            _migrate(database, migrations[version:], len(migrations))
        _check_tables(database, migrations)
        checksums.keep_up_to_date(database)
    except BaseException:
        database.close()
        raise
    return database


def in_memory(content: bytes, migrations: Sequence[str]) -> sqlite3.Connection:
    """A database file's content, checked and brought up to date."""
    if not content:
        raise sqlite3.DatabaseError("it is empty")
    marked = bytearray(content)
    marked[_WAL_MARK] = b"\1\1"  # SQLite has no write-ahead log in memory.
    return connect(":memory:", migrations, bytes(marked))


def site_rows(content: bytes, migrations: Sequence[str]) -> dict[str, list[Any]]:
    """The site's rows in a database file's content, by table."""
    with closing(in_memory(content, migrations)) as database:
        return {
            table: database.execute(f'SELECT * FROM "{table}"').fetchall()
            for table in site_tables(database)
        }


def without_visits(database: sqlite3.Connection) -> bytes:
    """A checked copy of the database. Its visits go in memory, so none reaches a file."""
    with closing(_connection(":memory:")) as copy:
        database.backup(copy)
        copy.executescript("PRAGMA temp_store = MEMORY; DELETE FROM visits; VACUUM")
        _check(copy, _FIRST_WITH_CHECKSUMS)
        return copy.serialize()


def _connection(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    database.create_function("checksum", -1, checksums.checksum)
    return database


def _check(database: sqlite3.Connection, version: int) -> None:
    database.execute("BEGIN")
    with database:
        if database.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
            raise sqlite3.DatabaseError("it fails its check")
        if version >= _FIRST_WITH_CHECKSUMS:
            checksums.verify(database)


def _migrate(database: sqlite3.Connection, migrations: Sequence[str], version: int) -> None:
    with database:
        database.executescript(f"BEGIN; {';'.join(migrations)}; PRAGMA user_version = {version}")
        _check_rows(database)
        checksums.recompute(database)


def _check_tables(database: sqlite3.Connection, migrations: Sequence[str]) -> None:
    with closing(_connection(":memory:")) as model:
        model.executescript(";".join(migrations))
        for table in ("visits", *site_tables(model)):
            if columns(database, table) != columns(model, table):
                raise sqlite3.DatabaseError(f"its table of {table} is damaged")


def _check_rows(database: sqlite3.Connection) -> None:
    """Checks all that can be told of rows that have no checksums yet."""
    for table in site_tables(database):
        types = [_TYPES.get(declared, object) for _, declared in columns(database, table)]
        for row in database.execute(f'SELECT * FROM "{table}"'):
            pairs = zip(row, types, strict=False)
            if not all(value is None or isinstance(value, kind) for value, kind in pairs):
                raise sqlite3.DatabaseError(f"a row of {table} is damaged")
    if database.execute("SELECT 1 FROM site WHERE NOT json_valid(json)").fetchone():
        raise sqlite3.DatabaseError("a setting is damaged")


def _worth_a_copy(database: sqlite3.Connection) -> list[Any]:
    narrower = {
        "journal": "SELECT DISTINCT day FROM journal",
        "site": "SELECT * FROM site WHERE name NOT GLOB 'journal/*'",
    }
    queries = (narrower.get(name, f'SELECT * FROM "{name}"') for name in site_tables(database))
    return [database.execute(query).fetchall() for query in queries]
