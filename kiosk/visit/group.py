"""What a visit needs of a group, wherever the group is kept."""

from collections.abc import Callable
from typing import Protocol

from kiosk.engine.group.model import Group
from kiosk.engine.group.operations import Request


class GroupSeat(Protocol):
    reader: str
    name: str
    is_over: bool
    """The reader has left, or the group has ended."""

    @property
    def group(self) -> Group | None:
        """The group as it was last read, if it has been."""

    @property
    def is_up(self) -> bool:
        """Whether the group can be reached."""

    def subscribe(self, listener: Callable[[], None]) -> None:
        """Has `listener` called when any of the above may have changed."""

    async def ask(self, request: Request | None) -> bool:
        """Whether the group answered. If so, `group` is up to date, and has heard the request."""
