"""Keeps a group's shared state on the server, for the readings that are in it."""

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
