"""What is kept of a damaged database: the rows that can still be read, as text, and no visit.

The file itself must go, since there is no sure way to erase a visit from a damaged one.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from kiosk.storage.files import write_atomically

KEPT = 3

_TABLES = ("site", "bindings", "journal")
"""By name, since damage may have given the table of visits another."""
_LOGS = ("-wal", "-shm")
_HEADING = b"# The rows that could be read from a damaged Wayside database, without its visits.\n"


def set_aside(path: Path) -> Path:
    """Renames a damaged database, and returns its new name. `tidy` must follow."""
    aside = path.with_suffix(f".damaged-{max(_numbered(path), default=0) + 1}")
    for suffix in ("", *_LOGS):
        with suppress(FileNotFoundError):
            Path(f"{path}{suffix}").rename(f"{aside}{suffix}")
    return aside


def tidy(path: Path) -> None:
    """Keeps the last few that were set aside, and turns any that is still a database into text."""
    for age, (_, aside) in enumerate(sorted(_numbered(path).items(), reverse=True)):
        with suppress(OSError):
            if age >= KEPT:
                remove(aside)
            elif not _is_text(aside):
                text = "".join(f"{json.dumps(row, default=repr)}\n" for row in _rows(aside))
                remove(aside)
                write_atomically(aside, _HEADING + text.encode())


def remove(path: Path) -> None:
    """Removes a database file, with its logs."""
    for suffix in (*_LOGS, ""):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def _numbered(path: Path) -> dict[int, Path]:
    files = path.parent.glob(f"{path.stem}.damaged-*")
    numbers = {file: file.name.removeprefix(f"{path.stem}.damaged-") for file in files}
    return {int(number): file for file, number in numbers.items() if number.isdecimal()}


def _is_text(aside: Path) -> bool:
    with aside.open("rb") as file:
        return file.read(len(_HEADING)) == _HEADING


def _rows(aside: Path) -> Iterator[tuple[object, ...]]:
    with suppress(sqlite3.Error, ValueError), closing(sqlite3.connect(aside)) as database:
        database.text_factory = lambda text: text.decode(errors="replace")
        database.execute("PRAGMA writable_schema = ON")  # It then passes over a damaged table.
        for table in _TABLES:
            with suppress(sqlite3.Error, ValueError):
                for row in database.execute(f"SELECT * FROM {table}"):
                    yield table, *row
