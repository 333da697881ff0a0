"""The connection to the server, retried for ever. While it is down, every call fails at once.

Nothing is held back to be sent later: each connection is a new client, and what was under way on
the last one raises one of `OUTAGE`.
"""

import asyncio
import logging
import ssl
from collections.abc import AsyncGenerator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple, Self

from nats.aio.client import Client
from nats.errors import Error as NatsError
from nats.errors import SecureConnWantedError
from nats.js import JetStreamContext
from nats.js.api import DiscardPolicy
from nats.js.errors import NotFoundError
from nats.js.kv import KeyValue

from kiosk.fleet import names
from kiosk.fleet.names import Bucket
from kiosk.site.settings.model import FleetSettings

ANSWER_SECONDS = 3
PING_SECONDS = 2
WATCH_SECONDS = 0.25
FIRST_RETRY_SECONDS = 0.05
LAST_RETRY_SECONDS = 0.5
REFUSED_RETRY_SECONDS = 15.0

log = logging.getLogger(__name__)
# The client's way of starting TLS draws this harmless warning as each connection ends.
logging.getLogger("asyncio").addFilter(lambda record: "eof_received()" not in str(record.msg))


class UnreachableError(NatsError):
    """The server cannot be reached. The text is one line, for staff."""


OUTAGE = (NatsError, OSError)
"""All that a call to the server can raise. Catch a missing key or a lost race first."""


def stop_if_cancelled() -> None:
    """Raises a cancellation that Python 3.11 lost, as it does if a call is answered just then."""
    if (task := asyncio.current_task()) and task.cancelling():
        raise asyncio.CancelledError


class Connection:
    """A connection to the NATS server, kept up by `run()` or, in the background, `async with`."""

    def __init__(self, settings: FleetSettings) -> None:
        if not settings.server:
            raise UnreachableError("No server is named under [fleet] in the settings.")
        self.settings = settings
        self.server = settings.server
        self.trouble: str | None = f"The server at {self.server} has not answered yet."
        """Why it is down, or None while it is up."""
        self.refused = False
        """Whether the trouble is the login or the certificate, which waiting will not mend."""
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
        """Waits until the connection is up, however long that takes."""
        while not self.is_up:
            await (asyncio.sleep(FIRST_RETRY_SECONDS) if self._up.is_set() else self._up.wait())

    async def reach(self) -> None:
        """Waits for the first attempt only. Raises `UnreachableError`."""
        await self._tried.wait()
        self._must_be_up()

    @property
    def client(self) -> Client:
        """The NATS client, good only until the next outage. Raises `UnreachableError`."""
        self._must_be_up()
        return self._client

    @property
    def jetstream(self) -> JetStreamContext:
        if self.is_kiosk:
            return self.client.jetstream(prefix=names.KIOSK_API, timeout=ANSWER_SECONDS)
        return self.client.jetstream(timeout=ANSWER_SECONDS)

    @property
    def is_kiosk(self) -> bool:
        return names.kiosk_of(self.settings.user) is not None

    async def bucket(self, bucket: Bucket) -> KeyValue:
        """Opens a bucket, good until the next outage, so ask each time. Raises `OUTAGE`."""
        self._must_be_up()
        buckets = self._buckets
        if bucket not in buckets:
            buckets[bucket] = await self._open(bucket)
        return buckets[bucket]

    async def secure_buckets(self) -> None:
        """Makes all shared buckets, since a bucket's maker says how it works. Raises `OUTAGE`."""
        for bucket in names.SHARED_BUCKETS:
            await self.bucket(bucket)

    async def watch(self, bucket: Bucket) -> AsyncGenerator[tuple[str, bytes], None]:
        """Each key and value as it stands, then each change. After an outage, all come again.

        It asks for one at a time, since a kiosk may not make a consumer.
        """
        client, place = None, 0
        while True:
            await self.up()
            if client is not self._client:
                client, place = self._client, 0
            try:
                await self.bucket(bucket)
                message = await self.jetstream.get_msg(
                    bucket.stream, place + 1, bucket.subject(">"), next=True
                )
            except OUTAGE:  # Or there is no next message yet.
                message = None
            stop_if_cancelled()
            if message:
                place = message.seq or 0
                yield (message.subject or "").removeprefix(bucket.subject("")), message.data or b""
            else:
                await asyncio.sleep(WATCH_SECONDS)

    async def _open(self, bucket: Bucket) -> KeyValue:
        """Opens or makes a bucket, with no roll-ups, by which one write could erase every key."""
        streams = self.jetstream
        try:
            config = (await streams.stream_info(bucket.stream)).config
        except NotFoundError:
            await streams.add_stream(
                name=bucket.stream,
                subjects=[bucket.subject(">")],
                max_msgs_per_subject=1,
                max_age=bucket.keep_for,
                max_bytes=bucket.max_bytes,
                discard=DiscardPolicy.NEW,
            )
        else:
            if config.allow_rollup_hdrs and not self.is_kiosk:  # Wayside 0.1 made it.
                age = bucket.keep_for or 0
                await streams.update_stream(config, allow_rollup_hdrs=False, max_age=age)
        return await streams.key_value(bucket.name)

    @cached_property
    def _tls(self) -> ssl.SSLContext | None:
        """The TLS context, with which nothing is sent to a server that has not proved itself."""
        if not (self.settings.authority or self.settings.password):
            return None
        context = ssl.create_default_context(cadata=self.settings.authority)
        context.verify_flags |= ssl.VERIFY_X509_STRICT  # As Python 3.13 does by itself.
        return context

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

        if (own := names.kiosk_of(self.settings.user)) not in (None, self.settings.name):
            raise UnreachableError(
                f"This kiosk is “{self.settings.name}”, with the login of “{own}”."
            )
        password = self.settings.password
        await self._client.connect(
            self.server,
            name=self.settings.name,
            user=self._user,
            password=password.get_secret_value() if password else None,
            tls=self._tls,
            tls_hostname=names.SERVER_NAME if self.settings.authority else None,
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
        """Polls until disconnected: a client that breaks off while sending never says so."""
        while self._client.is_connected:
            with suppress(TimeoutError):
                async with asyncio.timeout(PING_SECONDS):
                    await self._lost.wait()

    def _failed(self, error: Exception) -> None:
        before, refusal = self.trouble, self._refusal(error)
        self.trouble, self.refused = refusal or self._silence, refusal is not None
        if self.trouble != before:
            log.info("%s", self.trouble)
        self._tried.set()

    def _refusal(self, error: Exception) -> str | None:
        server, settings = f"The server at {self.server}", self.settings
        match error:
            case UnreachableError():
                return str(error)
            case SecureConnWantedError():
                return (
                    f"{server} offers no encryption, so nothing was sent to it."
                    " Run wayside fleet setup there."
                )
            case ssl.SSLCertVerificationError() if settings.authority:
                return f"{server} has another fleet's certificate, so nothing was sent to it."
            case ssl.SSLCertVerificationError():
                return f"{server} needs settings whose [fleet] has its authority and a login."
        if "authorization violation" not in str(error).lower():
            return None
        if settings.user and settings.password:
            return f"{server} refused the user or the password."
        return f"{server} needs a user and a password."

    @property
    def _silence(self) -> str:
        return f"The server at {self.server} does not answer."

    def _must_be_up(self) -> None:
        if not self.is_up:
            raise UnreachableError(self.trouble or self._silence)


class Stamped(NamedTuple):
    key: str
    value: bytes
    at: float
    """When it was written, by the server's clock."""


async def stamped(connection: Connection, bucket: names.Bucket, key: str) -> Stamped:
    """Reads a value with the server's time, as kiosks' clocks err. Raises `NotFoundError`."""
    message = await connection.jetstream.get_last_msg(bucket.stream, bucket.subject(key))
    return Stamped(key, message.data or b"", message.time.timestamp() if message.time else 0)


async def server_time(connection: Connection) -> float:
    """Reads the server's clock, by having it stamp a message."""
    await (await connection.bucket(names.KIOSKS)).put(names.CLOCK, b"")
    return (await stamped(connection, names.KIOSKS, names.CLOCK)).at


async def snapshot(connection: Connection, bucket: names.Bucket) -> list[Stamped]:
    """Every key with a value, oldest first. A watcher can miss its end while kiosks write."""
    await connection.bucket(bucket)
    about = await connection.jetstream.stream_info(bucket.stream, ">")
    found = []
    for subject in about.state.subjects or ():
        with suppress(NotFoundError):  # It has just expired.
            found.append(await stamped(connection, bucket, subject.split(".", 2)[2]))
    kept = (each for each in found if each.value and each.key != names.CLOCK)
    return sorted(kept, key=lambda each: each.at)
