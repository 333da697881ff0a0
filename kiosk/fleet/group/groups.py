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
        self._leaving: set[asyncio.Task[None]] = set()
        self._remembered: GroupClient | None = None

    async def start(self, story: Story) -> GroupClient:
        """Starts a group with a new code. Raises `ServerAwayError`."""
        async with self._promptly():
            while not await (client := self._new_client(story, _new_code())).found():
                pass
        await self._remember(client, story)
        return client

    async def join(self, story: Story, code: str) -> GroupClient:
        """Joins by code. Raises `NoSuchGroupError`, `OtherStoryError` or `ServerAwayError`."""
        if not code:
            raise NoSuchGroupError("There is no group without a code.")
        client = self._new_client(story, code)
        async with self._promptly():
            await client.join()
        await self._remember(client, story)
        return client

    async def resume(self, story: Story) -> GroupClient | None:
        """Takes up the group that this kiosk was in when it stopped. It needs no server."""
        match await asyncio.to_thread(self._store.load_visit, _KEY):
            case {
                "format": 1,
                "story": str(identity),
                "code": str(code),
                "reader": str(reader),
                "mark": str(mark),
            } if identity == identity_of(story):
                client = GroupClient(
                    self._connection, story, code, reader, self._connection.settings.name
                )
                client.resume(mark)
                self._remembered = client
                return client
        return None

    async def leave(self, client: GroupClient) -> None:
        """Leaves a group, without waiting for the server."""
        self._leave_in_background(client)
        if client is self._remembered:
            self._remembered = None
            await asyncio.to_thread(self._store.erase_visit, _KEY)

    def _leave_in_background(self, client: GroupClient) -> None:
        async def while_it_matters() -> None:
            with suppress(TimeoutError):
                await asyncio.wait_for(client.leave(), ABANDONED_SECONDS)

        client.is_over = True
        task = asyncio.create_task(while_it_matters())
        self._leaving.add(task)
        task.add_done_callback(self._leaving.discard)

    def _new_client(self, story: Story, code: str) -> GroupClient:
        """Makes a client for a new reader, who has nothing of the kiosk's last visitor."""
        name = self._connection.settings.name
        return GroupClient(self._connection, story, code, f"{name}-{secrets.token_hex(3)}", name)

    async def _remember(self, client: GroupClient, story: Story) -> None:
        self._remembered = client
        place = {"code": client.code, "reader": client.reader, "mark": client.mark}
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
    """Makes a code that does not start with a nought, which people leave out."""
    least = 10 ** (CODE_DIGITS - 1)
    return str(least + secrets.randbelow(9 * least))
