"""The station's answers to a reading that is in a group."""

from kiosk.fleet.group.client import GroupClient
from kiosk.fleet.group.groups import Groups
from kiosk.fleet.group.stored import GroupError, NoSuchGroupError, OtherStoryError, ServerAwayError

__all__ = [
    "GroupClient",
    "GroupError",
    "Groups",
    "NoSuchGroupError",
    "OtherStoryError",
    "ServerAwayError",
]
