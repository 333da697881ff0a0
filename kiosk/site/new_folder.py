"""Takes back what a failed command has made of a new data folder."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kiosk.storage.database import NewerFormatError, site_rows
from kiosk.storage.files import locked
from kiosk.storage.store import DATABASE, MIGRATIONS

_COPY = "[0-9a-f]" * 12
_MADE = f"stories/{_COPY}", f"started/{_COPY}", "replaced/000001.wayside", "wayside.last-good"


@contextmanager
def removed_on_failure(data: Path) -> Iterator[None]:
    """Goes around the first use of a folder, and outlasts its store.

    It removes only a kiosk's own files that were not there before, and only while nobody has
    stored anything or has the database open.
    """
    folders = data / "stories", data / "started", data / "replaced", data, *data.parents
    new_folders = [each for each in folders if not os.path.lexists(each)]
    before = _kiosks_files(data)
    try:
        yield
    except BaseException:
        with suppress(OSError, ValueError, sqlite3.Error, NewerFormatError), locked(data):
            if _is_unused(data / DATABASE):
                for path in _kiosks_files(data) - before:
                    (shutil.rmtree if path.is_dir() else os.unlink)(path)
                for folder in new_folders:
                    with suppress(OSError):
                        folder.rmdir()
        raise


def _kiosks_files(data: Path) -> set[Path]:
    return {path for pattern in (*_MADE, DATABASE) for path in data.glob(pattern)}


def _is_unused(database: Path) -> bool:
    # SQLite removes its log when the last connection closes.
    if Path(f"{database}-wal").exists():
        return False
    return not (database.exists() and any(site_rows(database.read_bytes(), MIGRATIONS).values()))
