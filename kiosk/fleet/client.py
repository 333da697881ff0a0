"""A kiosk's part in the fleet: it says how it is, takes pushes, and sends its counts."""

import asyncio
import logging
import secrets
import time
from collections.abc import Awaitable, Callable, Sequence

from kiosk.fleet.connection import OUTAGE, Connection, stop_if_cancelled
from kiosk.fleet.push.printed_labels import LabelReporter
from kiosk.fleet.push.receive import PushReceiver
from kiosk.fleet.push.store import PushStore
from kiosk.fleet.reports import JournalSender
from kiosk.fleet.status import (
    BEAT_SECONDS,
    KioskStatus,
    PushProgress,
    ShownStory,
    announce,
    last_run,
)
from kiosk.health.status import HealthItem
from kiosk.package.folder import text_name
from kiosk.site.bindings import BindingStore
from kiosk.site.bindings.names import described
from kiosk.site.installs.live_library import LiveLibrary
from kiosk.site.stories.library import Library
from kiosk.storage.store import StoreError
from kiosk.version import version

LOOK_SECONDS = 2.0
MOST_NOTES = 20
NAMESAKE = "Another kiosk has this name too. Give each its own, with: wayside fleet add"

log = logging.getLogger(__name__)


class FleetClient:
    """Runs a kiosk's fleet jobs. No story waits for it, and with no server it keeps trying."""

    def __init__(
        self,
        connection: Connection,
        live_library: LiveLibrary,
        sensors: Callable[[], Sequence[HealthItem]],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.push_store = PushStore(connection.settings)
        self.connection, self._live_library, self._sensors, self._clock = (
            connection,
            live_library,
            sensors,
            clock,
        )
        installs = live_library.installs
        self._receiver = installs and PushReceiver(connection, self.push_store, installs, clock)
        self._sender = installs and JournalSender(connection, installs.store)
        self._label_reporter = installs and LabelReporter(connection, installs.store)
        self._wayside, self._run = version(), secrets.token_hex(6)
        self._sent: KioskStatus | None = None
        self._sent_at = 0.0
        self._noted: Library | None = None

    async def run(self) -> None:
        """Runs each job in its own loop, so that a long download does not silence the kiosk."""
        await asyncio.gather(
            self.push_store.run(),
            _repeat(self.push_store, self.catch_up),
            _repeat(self.connection, self.announce),
            _repeat(self.connection, self.send_counts),
        )

    async def catch_up(self) -> None:
        if self._receiver:
            await self._receiver.catch_up()
            await self._live_library.refresh()

    async def send_counts(self) -> None:
        if self._sender:
            await self._sender.send()

    async def announce(self) -> None:
        """Sends the kiosk's status when it has changed, or a heartbeat is due."""
        sent, library = self._sent, self._live_library.library
        is_due = self._clock() - self._sent_at >= BEAT_SECONDS
        is_noted = sent and not is_due and library is self._noted
        status = KioskStatus(
            run=self._run,
            wayside=self._wayside,
            notes=sent.notes if sent and is_noted else await self._notes(),
            stories=tuple(
                ShownStory(
                    id=text_name(each.story.package.id),
                    title=text_name(each.story.package.title),
                    version=each.story.package.version,
                    language=each.language,
                )
                for each in library.editions
            ),
            sensors=tuple(self._sensors()),
            progress=self._receiver.progress if self._receiver else PushProgress(),
        )
        if status != sent or is_due:
            await self.connection.secure_buckets()
            await announce(self.connection, status)
            self._sent, self._sent_at = status, self._clock()
        self._noted = library
        if self._label_reporter and not is_noted:
            await self._label_reporter.send(library)

    async def _notes(self) -> tuple[str, ...]:
        has_namesake = self._sent and await last_run(self.connection) not in (self._run, None)
        return *([NAMESAKE] if has_namesake else []), *await asyncio.to_thread(self._story_notes)

    def _story_notes(self) -> tuple[str, ...]:
        if not (installs := self._live_library.installs):
            return ()
        binding_store = BindingStore(installs.store)
        orphans = (
            f"Left without a card: the {described(orphan)}, for the card {orphan.card}."
            for edition in self._live_library.library.shelf("")
            for orphan in binding_store.orphans(edition.story)
        )
        return tuple(filter(None, (installs.caveat, *orphans)))[:MOST_NOTES]


async def _repeat(connection: Connection, job: Callable[[], Awaitable[None]]) -> None:
    while True:
        await connection.up()
        pause = LOOK_SECONDS
        try:
            await job()
        except (*OUTAGE, StoreError) as error:
            log.debug("The fleet will be tried again: %r", error)
        except Exception:
            log.exception("The kiosk goes on, though its part in the fleet failed")
            pause = 40 * BEAT_SECONDS
        stop_if_cancelled()
        await asyncio.sleep(pause)
