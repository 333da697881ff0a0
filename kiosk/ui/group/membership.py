"""The visitor's seat in a group, kept from the page with its code to the end of their visit."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from kiosk.package.story import Story

if TYPE_CHECKING:
    from kiosk.fleet.group.client import GroupClient
    from kiosk.fleet.group.groups import Groups


class GroupMembership:
    """Joins and leaves a group. With no server, `groups` and `seat` are None."""

    def __init__(self, groups: Groups | None) -> None:
        self._groups = groups
        self.seat: GroupClient | None = None
        self._keeping: asyncio.Task[None] | None = None
        self._leaving: asyncio.Task[None] | None = None

    def is_offered(self, story: Story) -> bool:
        return self._groups is not None and story.program.uses_groups

    async def join(self, story: Story, code: str | None) -> None:
        """Joins the group with this code, or with None starts one. Raises `GroupError`."""
        await self.leave()
        if groups := self._groups:
            self._keep(await (groups.join(story, code) if code else groups.start(story)))

    async def resume(self, story: Story) -> None:
        if self._groups and (seat := await self._groups.resume(story)):
            self._keep(seat)

    async def leave(self) -> None:
        seat, self.seat = self.seat, None
        if self._keeping:
            self._keeping.cancel()
            self._keeping = None  # A cancelled task keeps the seat, and every screen that heard it.
        if seat and self._groups:
            await self._groups.leave(seat)

    def leave_soon(self) -> None:
        """Leaves in the background, for a tap, which cannot wait."""
        self._leaving = asyncio.create_task(self.leave())

    def _keep(self, seat: GroupClient) -> None:
        self.seat, self._keeping = seat, asyncio.create_task(seat.run())
