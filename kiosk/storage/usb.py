"""USB sticks, which the system mounts. Every call here blocks."""

import os
import re
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path

from kiosk.storage.files import in_words, write_atomically

STICKS_VARIABLE = "WAYSIDE_STICKS"
"""Names a folder in which each folder counts as a stick, in place of those that are mounted."""
NO_STICK = "There is no USB stick. Plug one in, wait a moment, and try again."

_MOUNTED_IN = (Path("/media"), Path("/run/media"))
_READ_ONLY_IN = Path("/media/wayside")
"""Where an installed kiosk mounts its sticks. See `systemd/wayside-stick@.service`."""
_DEPTH = 3
_SYSTEM_FOLDERS = ("system volume information", "lost+found", "__macosx")
_NOT_ON_FAT = re.compile(r'[\0-\x1f"*/:<>?\\|]')


class StickError(Exception):
    """A failure to save to a stick. Its text is for staff."""


def sticks() -> list[Path]:
    if folder := os.environ.get(STICKS_VARIABLE):
        return _folders(Path(folder))
    near = [place for root in _MOUNTED_IN for place in _folders(root)]
    far = [place for above in near if not _is_stick(above) for place in _folders(above)]
    return list(filter(_is_stick, (*near, *far)))


def find(is_wanted: Callable[[Path], bool]) -> list[Path]:
    """The wanted files and folders on every stick. It does not look inside a wanted folder."""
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
    """Saves a new file to a stick, which can then be pulled out. Raises `StickError`."""
    with saving(name) as path:
        write_atomically(path, content)
    return path


@contextmanager
def saving(name: str) -> Iterator[Path]:
    """Gives a free name on the first stick that can be written to. Raises `StickError`."""
    if not (present := sticks()):
        raise StickError(NO_STICK)
    try:
        for stick in present:
            with writable(stick):
                if os.access(stick, os.W_OK):
                    yield _free_path(stick, name)
                    return
    except OSError as error:
        raise StickError(f"It cannot be saved to the stick: {in_words(error)}.") from error
    raise StickError("The stick cannot be written to. Unlock it, or try another.")


@contextmanager
def writable(path: Path) -> Iterator[None]:
    """Lets `path` be written to, if it is on a stick that an installed kiosk mounted read-only.

    FAT marks a stick as dirty for as long as it can be written to, and a computer then offers to
    repair it. Raises `StickError`.
    """
    stick = next((each for each in (path, *path.parents) if each.parent == _READ_ONLY_IN), None)
    if stick is None:
        yield
        return
    unit = f"wayside-stick-writable@{stick.name}.service"
    if not _systemctl("start", unit):
        raise StickError("The stick is not ready. Pull it out, plug it in, and try again.")
    try:
        yield
    finally:
        _systemctl("stop", unit)
    # A stop that fails still exits with 0.
    if os.access(stick, os.W_OK) or not os.path.ismount(stick):
        raise StickError("The saving did not finish. Plug the stick in again, and save once more.")


def _systemctl(verb: str, unit: str) -> bool:
    return subprocess.run(["systemctl", "--no-ask-password", verb, unit]).returncode == 0


def _is_stick(place: Path) -> bool:
    return place != _READ_ONLY_IN and os.path.ismount(place)


def _free_path(stick: Path, name: str) -> Path:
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
