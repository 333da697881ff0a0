"""The way to the server. It is tried for ever, and while it is down every call fails at once.

Nothing is held back to be sent later: each connection is a new client, and what was under way on
the last one raises one of `OUTAGE`.
"""

import asyncio
import logging
from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import Self

from nats.aio.client import Client
from nats.errors import Error as NatsError
from nats.js import JetStreamContext
from nats.js.errors import BucketNotFoundError
from nats.js.kv import KeyValue

from kiosk.fleet.names import Bucket
from kiosk.station.settings import FleetSettings

ANSWER_SECONDS = 3
PING_SECONDS = 2
FIRST_RETRY_SECONDS = 0.05
LAST_RETRY_SECONDS = 0.5
REFUSED_RETRY_SECONDS = 15.0

log = logging.getLogger(__name__)


class UnreachableError(NatsError):
    """Its text is one line, for staff."""


OUTAGE = (NatsError, OSError)
"""All that a call to the server can raise. Catch a missing key or a lost race first."""


def stop_if_cancelled() -> None:
    """In Python 3.11, a call to the server that is answered as it is cancelled just returns."""
    if (task := asyncio.current_task()) and task.cancelling():
        raise asyncio.CancelledError


class Connection:
    """Await `run()`, or use `async with`, which does so in the background."""

    def __init__(self, settings: FleetSettings) -> None:
        if not settings.server:
            raise UnreachableError("No server is named under [fleet] in the settings.")
        self.settings = settings
        self.server = settings.server
        self.trouble: str | None = f"The server at {self.server} has not answered yet."
        """Why it is down, or None while it is up."""
        self.refused = False
        """Whether the trouble is the user or the password."""
        self._client = Client()
        self._buckets: dict[Bucket, KeyValue] = {}
        self._up, self._lost, self._tried = asyncio.Event(), asyncio.Event(), asyncio.Event()

    async def __aenter__(self) -> Self:
        self._running = asyncio.create_task(self.run())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._running.cancel()
        await asyncio.wait([self._running])

    async def run(self) -> None:
        pause = FIRST_RETRY_SECONDS
        while True:
            try:
                await self._connect()
                stop_if_cancelled()
                pause = FIRST_RETRY_SECONDS
                await self._until_lost()
                log.info("The connection to %s was lost", self.server)
            except Exception as error:  # Whatever is at that address can send anything.
                self._failed(error)
            finally:
                self._up.clear()
                self._lost.set()
                self.trouble = self.trouble or self._silence
                with suppress(Exception):
                    await asyncio.wait_for(self._client.close(), ANSWER_SECONDS)
            stop_if_cancelled()
            await asyncio.sleep(REFUSED_RETRY_SECONDS if self.refused else pause)
            pause = min(pause * 1.5, LAST_RETRY_SECONDS)

    @property
    def is_up(self) -> bool:
        return self._up.is_set() and self._client.is_connected

    async def up(self) -> None:
        """Waits for as long as it takes."""
        while not self.is_up:
            await (asyncio.sleep(FIRST_RETRY_SECONDS) if self._up.is_set() else self._up.wait())

    async def reach(self) -> None:
        """Waits for the first attempt only. Raises `UnreachableError`."""
        await self._tried.wait()
        self._must_be_up()

    @property
    def client(self) -> Client:
        """Good until the next outage, so do not keep it. Raises `UnreachableError`."""
        self._must_be_up()
        return self._client

    @property
    def jetstream(self) -> JetStreamContext:
        return self.client.jetstream(timeout=ANSWER_SECONDS)

    async def bucket(self, bucket: Bucket) -> KeyValue:
        """Good until the next outage, so ask each time: that costs nothing. Raises `OUTAGE`."""
        self._must_be_up()
        buckets = self._buckets
        if bucket not in buckets:
            buckets[bucket] = await self._open(bucket)
        return buckets[bucket]

    async def watch(self, bucket: Bucket, keys: str = ">") -> AsyncGenerator[KeyValue.Entry, None]:
        """Each key as it stands, then each change. After an outage, each key comes again."""
        entries: asyncio.Queue[KeyValue.Entry] = asyncio.Queue(1)

        async def until_it_fails() -> None:
            with suppress(*OUTAGE):
                watcher = await (await self.bucket(bucket)).watch(keys, inactive_threshold=30)
                try:
                    stop_if_cancelled()
                    async for entry in watcher:
                        if entry:
                            await entries.put(entry)
                finally:
                    with suppress(*OUTAGE):
                        await watcher.stop()  # type: ignore[no-untyped-call]
            await asyncio.sleep(LAST_RETRY_SECONDS)

        async def again_and_again() -> None:
            while True:
                await self.up()
                ends = [asyncio.create_task(end) for end in (until_it_fails(), self._lost.wait())]
                try:
                    await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
                finally:
                    for end in ends:
                        end.cancel()

        feeding = asyncio.create_task(again_and_again())
        try:
            while True:
                yield await entries.get()
        finally:
            feeding.cancel()

    async def _open(self, bucket: Bucket) -> KeyValue:
        try:
            return await self.jetstream.key_value(bucket.name)
        except BucketNotFoundError:
            return await self.jetstream.create_key_value(
                bucket=bucket.name, ttl=bucket.keep_for, max_bytes=bucket.max_bytes
            )

    @property
    def _user(self) -> str | None:
        return self.settings.user

    async def _connect(self) -> None:
        self._client, self._buckets = Client(), {}
        lost = self._lost = asyncio.Event()

        async def closed() -> None:
            lost.set()

        async def noted(error: Exception) -> None:
            log.debug("The server's client says: %r", error)

        password = self.settings.password
        await self._client.connect(
            self.server,
            name=self.settings.name,
            user=self._user,
            password=password.get_secret_value() if password else None,
            allow_reconnect=False,
            # With no limit, the client would itself try for ever, and never say why.
            max_reconnect_attempts=1,
            reconnect_time_wait=0,
            connect_timeout=ANSWER_SECONDS,
            ping_interval=PING_SECONDS,
            max_outstanding_pings=3,
            error_cb=noted,
            closed_cb=closed,
        )
        self.trouble, self.refused = None, False
        self._up.set()
        self._tried.set()
        log.info("Connected to the server at %s", self.server)

    async def _until_lost(self) -> None:
        """A client that breaks off with something still to send never says that it has closed."""
        while self._client.is_connected:
            with suppress(TimeoutError):
                async with asyncio.timeout(PING_SECONDS):
                    await self._lost.wait()

    def _failed(self, error: Exception) -> None:
        before = self.trouble
        self.refused = "authorization violation" in str(error).lower()
        if not self.refused:
            self.trouble = self._silence
        elif self.settings.user and self.settings.password:
            self.trouble = f"The server at {self.server} refused the user or the password."
        else:
            self.trouble = f"The server at {self.server} needs a user and a password."
        if self.trouble != before:
            log.info("%s", self.trouble)
        self._tried.set()

    @property
    def _silence(self) -> str:
        return f"The server at {self.server} does not answer."

    def _must_be_up(self) -> None:
        if not self.is_up:
            raise UnreachableError(self.trouble or self._silence)
