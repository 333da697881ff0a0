"""One reader's place in a group on the server."""

import asyncio
import logging
import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from kiosk.engine.group import rules
from kiosk.engine.group.model import Group
from kiosk.engine.group.operations import Enter, Request
from kiosk.fleet.connection import OUTAGE, Connection, stop_if_cancelled
from kiosk.fleet.group.heartbeats import Heartbeats, beat_seconds
from kiosk.fleet.group.key import Edit, GroupKey
from kiosk.fleet.group.stored import (
    GroupError,
    NoSuchGroupError,
    OtherStoryError,
    StoredGroup,
    identity_of,
)
from kiosk.package.story import Story

LOOK_SECONDS = 0.3
LOOKS_A_SECOND = 25
"""By a whole group, so the readers of a large one look less often."""
RETRY_SECONDS = 0.1
ABANDONED_SECONDS = 600
"""A code is free again once none of its readers has been heard for this long."""

log = logging.getLogger(__name__)


class GroupClient:
    """One reader's client. Call `found`, `join`, `meet` or `resume`, and then keep `run` going.

    The first three raise a `GroupError` or an `OUTAGE`, and can be tried again.
    """

    def __init__(
        self, connection: Connection, story: Story, code: str, reader: str, name: str = ""
    ) -> None:
        self.code, self.reader, self.name = code, reader, name or reader
        self.is_over = False
        self._connection = connection
        self._blank = StoredGroup(identity_of(story), story.package.title)
        self.mark = self._blank.mark
        self._key = GroupKey(connection, code)
        self._heartbeats = Heartbeats(connection, code, reader, beat_seconds(story.program))
        self._stored: StoredGroup | None = None
        self._one_at_a_time = asyncio.Lock()
        self._listeners: list[Callable[[], None]] = []
        self._owed = self._nothing = Request(reader, {}, {})
        self._asked_at = -math.inf
        self._begins = False
        self._was_answered = False

    @property
    def group(self) -> Group | None:
        """The group as last read. None until a resumed client has reached the server."""
        return self._stored.group if self._stored else None

    @property
    def readers(self) -> tuple[str, ...]:
        """The readers who are here, in the order of joining."""
        return tuple(self._stored.group.present) if self._stored else (self.reader,)

    @property
    def begun(self) -> bool:
        return self._begins or bool(self._stored and self._stored.begun)

    @property
    def is_up(self) -> bool:
        return self._was_answered and self._connection.is_up

    def subscribe(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    def begin(self) -> None:
        self._begins = True
        self._tell_listeners()

    async def found(self) -> bool:
        """Starts a group with this code, unless the code is in use."""

        async def start(old: StoredGroup | None) -> StoredGroup | None:
            if old and (old.mark == self.mark or not await self._is_abandoned(old)):
                return old
            return self._entered(replace(self._blank, has_code=True))

        await self._heartbeats.beat()
        try:
            record = await self._key.change(start)
        except OtherStoryError:
            return False
        if record is None or record.mark != self.mark:
            return False
        self._settle(record)
        return True

    async def join(self) -> None:
        """Joins a group that somebody is in."""

        async def enter(old: StoredGroup | None) -> StoredGroup:
            if not old or await self._is_abandoned(old):
                raise NoSuchGroupError(f"There is no group {self.code}.")
            return self._entered(old)

        self._settle(await self._key.change(enter))

    async def meet(self) -> None:
        """Joins the group of this name, and starts it if need be."""

        async def enter(old: StoredGroup | None) -> StoredGroup:
            record = old or replace(self._blank, begun=True)
            await self._heartbeats.beat()
            return self._entered(await self._swept(record))

        self._settle(await self._key.change(enter))

    def resume(self, mark: str) -> None:
        """Takes up the group again after a power cut, which the others may have had too."""
        self.mark = mark
        self._heartbeats.note_outage()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._keep_beating())
            while not self.is_over:
                pause = max(LOOK_SECONDS, len(self.readers) / LOOKS_A_SECOND)
                if time.monotonic() - self._asked_at >= pause:
                    await self.ask(None)
                await asyncio.sleep(pause - (time.monotonic() - self._asked_at))

    async def ask(self, request: Request | None) -> bool:
        """Sends a request and updates `group`. Says whether the server answered."""
        is_granted = True

        async def answer(old: StoredGroup | None) -> StoredGroup:
            nonlocal is_granted
            record = await self._swept(self._ours(old))
            group, is_granted = rules.answer(record.group, request or self._nothing)
            return replace(record, group=group, begun=record.begun or self._begins)

        if request:
            self._owed = replace(request, asked={})
            await self._key.wait_turn()
        queued_at = time.monotonic()
        async with self._one_at_a_time:
            if self._asked_at > queued_at and not self._was_answered:
                return False
            before = self._stored, self._was_answered, self.is_over
            self._was_answered = False if self.is_over else await self._try(answer)
            if self._was_answered and not is_granted and not self._key.has_given_way:
                # So that the reading asks again with the latest, and not in step with its rivals.
                await self._key.give_way()
                self._was_answered = await self._try(answer)
            stop_if_cancelled()
            self._asked_at = time.monotonic()
            if (self._stored, self._was_answered, self.is_over) != before:
                self._tell_listeners()
            return self._was_answered

    async def leave(self) -> None:
        """Leaves the group, and tries until the server has heard it."""

        async def without_us(old: StoredGroup | None) -> StoredGroup | None:
            if not old or old.mark != self.mark:
                return old
            group = rules.leave(rules.answer(old.group, self._owed)[0], self.reader)
            return replace(old, group=group) if group.present or not old.has_code else None

        self.is_over = True
        async with self._one_at_a_time:
            while True:
                with suppress(*OUTAGE):
                    with suppress(GroupError):
                        await self._key.change(without_us)
                    return
                stop_if_cancelled()
                await asyncio.sleep(RETRY_SECONDS)

    async def _try(self, edit: Edit) -> bool:
        try:
            await self._heartbeats.beat_if_late()
            self._stored = await self._key.change(edit)
        except OUTAGE:
            self._heartbeats.note_outage()
            return False
        except GroupError as error:
            log.warning("%s The story goes on alone.", error)
            self.is_over = True
            return False
        return True

    async def _keep_beating(self) -> None:
        while not self.is_over:
            await self._connection.up()
            with suppress(*OUTAGE):
                await self._heartbeats.beat()
            stop_if_cancelled()
            await asyncio.sleep(self._heartbeats.period)

    def _ours(self, stored: StoredGroup | None) -> StoredGroup:
        """Gives this reader's group. If the server has lost it, what was last seen stands in."""
        record = stored or self._stored
        if not record or record.mark != self.mark:
            raise NoSuchGroupError(f"The group {self.code} has ended.")
        return record

    async def _swept(self, record: StoredGroup) -> StoredGroup:
        silences = await self._heartbeats.overdue(record.group)
        return replace(record, group=rules.sweep(record.group, silences)) if silences else record

    async def _is_abandoned(self, record: StoredGroup) -> bool:
        _, ages = await self._heartbeats.ages(list(record.group.members))
        return all(age > ABANDONED_SECONDS for age in ages.values())

    def _entered(self, record: StoredGroup) -> StoredGroup:
        self._must_be_our_story(record)
        return replace(record, group=Enter(self.name).done(record.group, self.reader))

    def _must_be_our_story(self, record: StoredGroup) -> None:
        if record.story != self._blank.story:
            raise OtherStoryError(f"The group {self.code} is reading another story: {record.title}")

    def _settle(self, record: StoredGroup | None) -> None:
        if record:
            self._stored, self.mark, self._was_answered = record, record.mark, True

    def _tell_listeners(self) -> None:
        for listener in self._listeners:
            listener()
