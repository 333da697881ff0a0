"""What the authoring rules fix: the role of each file, by its path, and the reserved names."""

import re
from enum import Enum
from typing import NamedTuple

from kiosk.worlds.model import DOOR, SUMMON_DOOR, WALKER

NEVER_THEMED = (WALKER, SUMMON_DOOR, DOOR)
NOT_A_WORLD = ("starters",)
"""Folders in `worlds/` that hold shared files."""

THREATS = {
    "zombie-big-box": "Zombie",
    "highway-volcano": "Lava Flow",
    "bird-building": "Gripping Talon",
    "overgrown-mall": "Something in the Atrium",
    "fog-beach-party": "Something in the Mist",
    "whiteout-parking-garage": "The Garage Freezes Shut",
    "the-tidal-archive": "The Same Footprint",
    "the-ember-orchard": "Ground Constellation",
    "city-of-sleeping-giants": "The Giant Turns In Sleep",
    "eden-prime": "Paradise Runs",
    "new-derelict": "The Order Arrives",
    "transit-authority": "Entity Detected",
    "questions": "Destiny",
    "answers": "Destiny",
    "the-beginning": "Destiny",
}
"""Of the public worlds, whose files do not name their threat."""


def is_kebab(name: str) -> bool:
    return name == as_kebab(name)


def as_kebab(name: str) -> str:
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", name).lower()
    return "-".join(re.findall("[a-z0-9]+", parted)) or "my-world"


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
