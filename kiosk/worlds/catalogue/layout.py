"""What each file of a folder of worlds is for, by its path."""

import re
from enum import Enum
from typing import NamedTuple

BASICS = "basics"
"""The folder of the built-in cards and their art, and the start of each such file's path."""


class FileRole(Enum):
    SHARED = r"allcards\.json|(?:worlds/starters|starterdecks)/[^/]+\.json"
    """Templates, a starter deck, or both."""
    SHARED_POOLS = r"boonpools\.json"
    CARDS = r"(?:(worlds/[^/]+)/)?cards\.json"
    THEME = r"(?:(worlds/[^/]+)/)?theme\.json"
    META = r"(?:(worlds/[^/]+)/)?meta\.json"
    STARTER = r"(?:(worlds/[^/]+)/)?starter\.json"
    POOLS = r"(worlds/[^/]+)/boonpools\.json"


class FileLocation(NamedTuple):
    role: FileRole
    folder: str
    """The world's. It is empty for shared files, and for a world that comes alone."""


def place_of(path: str) -> FileLocation | None:
    for role in FileRole:
        if match := re.fullmatch(role.value, path, re.IGNORECASE):
            return FileLocation(role, match[1] if match.lastindex else "")
    return None


def holds_a_world(path: str) -> bool:
    place = place_of(path)
    return place is not None and place.role is FileRole.CARDS
