"""The station's answers to a reading that is in a group."""

from kiosk.fleet.group.groups import Groups
from kiosk.fleet.group.record import (
    GroupError,
    NoSuchGroupError,
    OtherStoryError,
    ServerAwayError,
)
from kiosk.fleet.group.seat import Seat

__all__ = [
    "GroupError",
    "Groups",
    "NoSuchGroupError",
    "OtherStoryError",
    "Seat",
    "ServerAwayError",
]
