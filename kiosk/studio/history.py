"""The changes that can be undone or done again, kept on disk."""

import gzip
import time
from pathlib import Path

from pydantic import BaseModel, ValidationError

from kiosk.storage.files import write_atomically

MOST_CHANGES = 100
_JOIN_SECONDS = 30
"""After a longer pause, more typing is another change."""

FileTexts = dict[str, str | None]
"""Files by their paths in the story. None stands for one that is not there."""


class DraftChange(BaseModel):
    """What some files held before a change, and a hash of what it left in them."""

    description: str
    """In words for staff, such as "Move Lamp"."""
    tab: str
    """The browser tab that made it."""
    before: FileTexts
    hash_after: str
    field: str = ""
    """Where it was typed. A run of typing in one field is one change."""


class ChangeStack:
    """Changes in a folder, a file for each, with the newest on top."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def top(self) -> DraftChange | None:
        paths = self._paths()
        return _read(paths[-1]) if paths else None

    def all(self) -> list[DraftChange]:
        return list(filter(None, map(_read, self._paths())))

    def typing_in(self, field: str, tab: str) -> DraftChange | None:
        """The top change, if this tab has only just made it in this field."""
        top = self.top() if field else None
        if not (top and (top.field, top.tab) == (field, tab)):
            return None
        return top if abs(time.time() - self._paths()[-1].stat().st_mtime) < _JOIN_SECONDS else None

    def push(self, change: DraftChange, *, replacing: bool = False) -> None:
        paths = self._paths()
        number = int(paths[-1].stem) + (not replacing) if paths else 1
        self._folder.mkdir(parents=True, exist_ok=True)
        content = gzip.compress(change.model_dump_json().encode(), 1)
        write_atomically(self._folder / f"{number:09}.gz", content)
        for path in paths[:-MOST_CHANGES]:
            path.unlink()

    def pop(self) -> None:
        self._paths()[-1].unlink()

    def clear(self) -> None:
        for path in self._paths():
            path.unlink()

    def _paths(self) -> list[Path]:
        return sorted(self._folder.glob("[0-9]*.gz"))


def _read(path: Path) -> DraftChange | None:
    try:
        return DraftChange.model_validate_json(gzip.decompress(path.read_bytes()))
    except (OSError, EOFError, ValidationError):
        return None
