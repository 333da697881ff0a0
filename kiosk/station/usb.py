"""USB sticks, which the system mounts. Every call here blocks."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from kiosk.station.disk import in_words, write_atomically

STICKS_VARIABLE = "WAYSIDE_STICKS"
"""Names a folder in which each folder counts as a stick, in place of those that are mounted."""
NO_STICK = "There is no USB stick. Plug one in, wait a moment, and try again."

_MOUNTED_IN = (Path("/media"), Path("/run/media"))
_DEPTH = 3
_SYSTEM_FOLDERS = ("system volume information", "lost+found", "__macosx")
_NOT_ON_FAT = re.compile(r'[\0-\x1f"*/:<>?\\|]')


class StickError(Exception):
    """Its text is for staff."""


def sticks() -> list[Path]:
    if folder := os.environ.get(STICKS_VARIABLE):
        return _folders(Path(folder))
    near = [place for root in _MOUNTED_IN for place in _folders(root)]
    far = [place for above in near if not os.path.ismount(above) for place in _folders(above)]
    return [place for place in (*near, *far) if os.path.ismount(place)]


def find(is_wanted: Callable[[Path], bool]) -> list[Path]:
    """Such files and folders on every stick. It does not look inside a folder that is wanted."""
    found: list[Path] = []
    entries = sticks()
    for _ in range(_DEPTH + 1):
        folders = []
        for entry in entries:
            with suppress(OSError):
                if is_wanted(entry):
                    found.append(entry)
                elif entry.is_dir():
                    folders.append(entry)
        entries = list(chain.from_iterable(map(_entries, folders)))
    return found


def save(name: str, content: bytes) -> Path:
    """Overwrites nothing, and the stick can be pulled out afterwards. Raises `StickError`."""
    path = free_path(name)
    try:
        write_atomically(path, content)
    except OSError as error:
        raise StickError(f"It cannot be saved to the stick: {in_words(error)}.") from error
    return path


def free_path(name: str) -> Path:
    """A place on the first stick that can be written to. Raises `StickError`."""
    if not (present := sticks()):
        raise StickError(NO_STICK)
    stick = next((each for each in present if os.access(each, os.W_OK)), present[0])
    first = stick / _NOT_ON_FAT.sub("-", name)
    others = (first.with_stem(f"{first.stem}-{number}") for number in count(2))
    return next(path for path in chain([first], others) if not os.path.lexists(path))


def _folders(folder: Path) -> list[Path]:
    return list(filter(os.path.isdir, _entries(folder)))


def _entries(folder: Path) -> list[Path]:
    try:
        entries = sorted(folder.iterdir(), key=lambda entry: entry.name.lower())
    except OSError:
        return []
    return [e for e in entries if e.name[0] not in ".$" and e.name.lower() not in _SYSTEM_FOLDERS]
