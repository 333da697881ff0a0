"""Names that the authoring rules fix."""

import re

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
