"""Checksums of the database's rows. SQLite checks how its pages fit, but not what they say.

The table `checksums` has the sum of each site table's rows. Triggers keep it up to date, so a
change costs only the rows that it touches. A visit has its own, so that a bad one goes alone.
"""

import sqlite3
import zlib

_CHANGES = {"INSERT": "+ {new}", "DELETE": "- {old}", "UPDATE": "+ {new} - {old}"}


def checksum(*values: object) -> int:
    """A row's checksum. It is part of the database's format, so it must never change."""
    return zlib.crc32(ascii(values).encode())


def site_tables(database: sqlite3.Connection) -> list[str]:
    """Every table but those of the visits and the checksums."""
    rows = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
    names = (name for (name,) in rows if not name.startswith("sqlite_"))
    return [name for name in names if name not in ("visits", "checksums")]


def columns(database: sqlite3.Connection, table: str) -> list[tuple[str, str]]:
    """The name and the type of each of a table's columns."""
    return database.execute("SELECT name, type FROM pragma_table_info(?)", (table,)).fetchall()


def keep_up_to_date(database: sqlite3.Connection) -> None:
    """Adds triggers that maintain the sums for as long as this connection is open."""
    # Without it, the row that a REPLACE removes would stay in the sum.
    database.execute("PRAGMA recursive_triggers = ON")
    for table in site_tables(database):
        sums = {row: f"checksum({_values(database, table, row)})" for row in ("old", "new")}
        for event, change in _CHANGES.items():
            database.execute(
                f"""CREATE TEMP TRIGGER "{table} {event}" AFTER {event} ON "{table}" BEGIN
                UPDATE checksums SET total = total {change.format(**sums)} WHERE name = '{table}';
                END"""
            )


def recompute(database: sqlite3.Connection) -> None:
    """Works the sums out afresh, after a migration."""
    database.execute("DELETE FROM checksums")
    database.executemany("INSERT INTO checksums VALUES (?, ?)", _totals(database).items())


def verify(database: sqlite3.Connection) -> None:
    """Raises `sqlite3.DatabaseError` on a wrong sum. Use a transaction if others may write."""
    if _totals(database) != dict(database.execute("SELECT name, total FROM checksums")):
        raise sqlite3.DatabaseError("a row is damaged")


def remove_damaged_visits(database: sqlite3.Connection) -> int:
    """Deletes the rows of `visits` whose checksums are wrong, and counts them."""
    query = "SELECT rowid, CAST(story AS BLOB), CAST(save AS BLOB), checksum FROM visits"
    damaged = [
        (row,)
        for row, *texts, written in database.execute(query).fetchall()
        if checksum(*(text.decode(errors="replace") for text in texts)) != written
    ]
    database.executemany("DELETE FROM visits WHERE rowid = ?", damaged)
    return len(damaged)


def _totals(database: sqlite3.Connection) -> dict[str, int]:
    query = 'SELECT coalesce(sum(checksum({})), 0) FROM "{}" AS stored'
    sums = {t: query.format(_values(database, t, "stored"), t) for t in site_tables(database)}
    return {table: database.execute(each).fetchone()[0] for table, each in sums.items()}


def _values(database: sqlite3.Connection, table: str, row: str) -> str:
    # A trigger may see 1 or -0.0 where 1.0 or 0.0 is read back.
    return ", ".join(
        f'{row}."{name}"{" + 0.0" * (kind == "REAL")}' for name, kind in columns(database, table)
    )
