"""Remembers that a story has started, so that the lobby need not wait for it to be tried again."""

import hashlib
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

import kiosk
from kiosk.package import Package

_STARTS_A_STORY = "package", "rea", "engine", "worlds"


class StartRecord:
    """A file with a hash of the last story to start from one place, and of the code that ran it.

    If it is lost, torn or cannot be written, the story is merely tried again.
    """

    def __init__(self, file: Path) -> None:
        self._file = file

    def has(self, package: Package) -> bool:
        with suppress(OSError):
            return self._file.read_bytes() == _hash_of(package)
        return False

    def keep(self, package: Package) -> None:
        with suppress(OSError):
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._file.write_bytes(_hash_of(package))


def _hash_of(package: Package) -> bytes:
    """Hashes the text itself, since a failing card changes no file's size or time."""
    worlds = package.worlds.texts if package.worlds else {}
    return hashlib.sha256(repr((_code(), package, worlds)).encode()).hexdigest().encode()


@cache
def _code() -> object:
    """What tells this code from any other, which may have the same version number."""
    root = Path(kiosk.__file__).parent
    files = (file.stat() for folder in _STARTS_A_STORY for file in (root / folder).rglob("*.py"))
    return sys.version, sorted((each.st_size, each.st_mtime_ns) for each in files)
