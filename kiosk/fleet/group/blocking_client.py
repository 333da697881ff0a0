"""A group client for a program that blocks, as one that waits for its input does."""

import asyncio
import time
from collections.abc import Coroutine
from contextlib import suppress
from threading import Thread
from typing import Self, TypeVar

from kiosk.engine.group import model
from kiosk.engine.group.operations import Request
from kiosk.fleet.connection import OUTAGE, Connection
from kiosk.fleet.group.client import RETRY_SECONDS, GroupClient
from kiosk.fleet.group.stored import ServerAwayError
from kiosk.package.story import Story
from kiosk.site.settings.model import FleetSettings

Outcome = TypeVar("Outcome")

PATIENCE_SECONDS = 3.0
"""An outage shorter than this only makes an answer late."""
GOODBYE_SECONDS = 2.0


class BlockingClient:
    """Runs a `GroupClient` in a thread, inside `with`. Entering can raise a `GroupError`."""

    def __init__(self, settings: FleetSettings, story: Story, name: str, reader: str) -> None:
        self._connection = Connection(settings)
        self.group_client = GroupClient(self._connection, story, name, reader)
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, daemon=True)
        self._tasks: list[asyncio.Task[None]] = []
        self._away_since: float | None = None

    def __enter__(self) -> Self:
        self._thread.start()
        try:
            self._wait_for(self._join())
        except BaseException:
            self._stop()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        try:
            with suppress(TimeoutError):
                self._wait_for(asyncio.wait_for(self.group_client.leave(), GOODBYE_SECONDS))
        finally:
            self._stop()

    @property
    def seat(self) -> model.Seat:
        return model.Seat(self.group_client.reader, self.group_client.group or model.Group())

    def ask(self, request: Request | None) -> model.Group | None:
        """The group once it has heard the request, or None with the server away."""
        return self._wait_for(self._ask(request))

    async def _join(self) -> None:
        self._tasks.append(asyncio.create_task(self._connection.run()))
        started = time.monotonic()
        while True:
            try:
                await self._connection.reach()
                await self.group_client.meet()
                break
            except OUTAGE as error:
                if self._connection.refused or time.monotonic() - started > PATIENCE_SECONDS:
                    unfit = f"The server at {self._connection.server} cannot keep a group: {error}"
                    raise ServerAwayError(self._connection.trouble or unfit) from error
                await asyncio.sleep(RETRY_SECONDS)
        self._tasks.append(asyncio.create_task(self.group_client.run()))

    async def _ask(self, request: Request | None) -> model.Group | None:
        if self.group_client.is_up:
            self._away_since = None
        started = self._away_since or time.monotonic()
        while not await self.group_client.ask(request):
            self._away_since = started
            if self.group_client.is_over or time.monotonic() - started > PATIENCE_SECONDS:
                return None
            await asyncio.sleep(RETRY_SECONDS)
        return self.group_client.group

    def _stop(self) -> None:
        self._wait_for(_cancel_the_rest())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _wait_for(self, job: Coroutine[None, None, Outcome]) -> Outcome:
        return asyncio.run_coroutine_threadsafe(job, self._loop).result()


async def _cancel_the_rest() -> None:
    if tasks := [task for task in asyncio.all_tasks() if task is not asyncio.current_task()]:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=GOODBYE_SECONDS)
