"""How a kiosk starts a group, joins one by its code, and leaves it."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from kiosk.fleet.connection import ANSWER_SECONDS, OUTAGE, Connection
from kiosk.fleet.group.client import ABANDONED_SECONDS, GroupClient
from kiosk.fleet.group.stored import NoSuchGroupError, ServerAwayError, identity_of
from kiosk.package.story import Story
from kiosk.storage.store import Store

FORMAT = 1
CODE_DIGITS = 4
_KEY = " seat"
"""Its place among the store's visits, which no backup holds. No story's id starts with a space."""


class Groups:
    def __init__(self, connection: Connection, store: Store) -> None:
        self._connection, self._store = connection, store
        self._goodbyes: set[asyncio.Task[None]] = set()
        self._remembered: GroupClient | None = None

    async def start(self, story: Story) -> GroupClient:
        """Raises `ServerAwayError`."""
        async with self._promptly():
            while not await (seat := self._new_seat(story, _new_code())).found():
                pass
        await self._remember(seat, story)
        return seat

    async def join(self, story: Story, code: str) -> GroupClient:
        """Raises `NoSuchGroupError`, `OtherStoryError` or `ServerAwayError`."""
        if not code:
            raise NoSuchGroupError("There is no group without a code.")
        seat = self._new_seat(story, code)
        async with self._promptly():
            await seat.join()
        await self._remember(seat, story)
        return seat

    async def resume(self, story: Story) -> GroupClient | None:
        """The seat that this kiosk had in this story when it stopped. It needs no server."""
        match await asyncio.to_thread(self._store.load_visit, _KEY):
            case {
                "format": 1,
                "story": str(identity),
                "code": str(code),
                "reader": str(reader),
                "mark": str(mark),
            } if identity == identity_of(story):
                seat = GroupClient(
                    self._connection, story, code, reader, self._connection.settings.name
                )
                seat.resume(mark)
                self._remembered = seat
                return seat
        return None

    async def leave(self, seat: GroupClient) -> None:
        """It does not wait for the server."""
        self._say_goodbye(seat)
        if seat is self._remembered:
            self._remembered = None
            await asyncio.to_thread(self._store.erase_visit, _KEY)

    def _say_goodbye(self, seat: GroupClient) -> None:
        async def while_it_matters() -> None:
            with suppress(TimeoutError):
                await asyncio.wait_for(seat.leave(), ABANDONED_SECONDS)

        seat.is_over = True
        goodbye = asyncio.create_task(while_it_matters())
        self._goodbyes.add(goodbye)
        goodbye.add_done_callback(self._goodbyes.discard)

    def _new_seat(self, story: Story, code: str) -> GroupClient:
        """Each visitor is a new reader, who has nothing of the last one at this kiosk."""
        name = self._connection.settings.name
        return GroupClient(self._connection, story, code, f"{name}-{secrets.token_hex(3)}", name)

    async def _remember(self, seat: GroupClient, story: Story) -> None:
        self._remembered = seat
        place = {"code": seat.code, "reader": seat.reader, "mark": seat.mark}
        kept = {"format": FORMAT, "story": identity_of(story), **place}
        await asyncio.to_thread(self._store.save_visit, _KEY, kept)

    @asynccontextmanager
    async def _promptly(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                yield
        except OUTAGE as error:
            raise ServerAwayError(self._connection.trouble or "The server is busy.") from error


def _new_code() -> str:
    """It never starts with a nought, which people leave out."""
    least = 10 ** (CODE_DIGITS - 1)
    return str(least + secrets.randbelow(9 * least))
