"""A kiosk's side of a push: from whatever it holds to what staff want."""

import asyncio
import logging
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from nats.errors import Error as NatsError
from nats.js.errors import DigestMismatchError, NotFoundError

from kiosk.engine.bindings import Binding
from kiosk.fleet import names
from kiosk.fleet.connection import Connection, server_time
from kiosk.fleet.push.archive import unpack
from kiosk.fleet.push.state import InstalledPush, PushInstaller
from kiosk.fleet.push.store import Push, PushedBindings, PushState, PushStore, read_push_state
from kiosk.fleet.status import Outcome, PushProgress
from kiosk.site.installs import InstallError, Installs
from kiosk.site.installs.state import InstallState
from kiosk.site.stories.copying import need_room
from kiosk.storage.files import in_words
from kiosk.storage.store import StoreError

FIRST_RETRY_SECONDS = 15.0
LAST_RETRY_SECONDS = 3600.0

log = logging.getLogger(__name__)


class PushReceiver:
    def __init__(
        self,
        connection: Connection,
        push_store: PushStore,
        installs: Installs,
        clock: Callable[[], float],
    ) -> None:
        self.progress = PushProgress()
        self._connection, self._push_store, self._installs, self._clock = (
            connection,
            push_store,
            installs,
            clock,
        )
        self._installer = PushInstaller(installs)
        self._incoming = installs.data / "incoming"
        self._failed: PushState | None = None
        self._pause = self._retry_at = 0.0

    async def catch_up(self) -> None:
        """Installs what staff want. Raises `OUTAGE` only if the push store cannot be asked."""
        try:
            push_state, _ = await read_push_state(self._push_store)
        except InstallError as error:
            self.progress = PushProgress(outcome="failed", why=str(error))
            return
        if not push_state.pushes or (push_state == self._failed and self._clock() < self._retry_at):
            return
        try:
            outcome = await self._reach(push_state)
            held = await asyncio.to_thread(self._installer.held)
        except Exception as error:
            self._give_up_for_now(push_state, error)
        else:
            notes = held.notes if outcome == "taken" else ()
            self.progress = PushProgress(push=push_state.wanted, outcome=outcome, notes=notes)

    async def _reach(self, push_state: PushState) -> Outcome:
        held = await asyncio.to_thread(self._installer.join, push_state.series)
        state = await asyncio.to_thread(self._installs.state)
        push, by_hand = push_state.current, state.current.copies != held.copies
        if held.push == push_state.wanted:
            return "by hand" if by_hand and push else "taken"
        if by_hand and not (push and await self._is_newer(push, held, state)):
            return "by hand"
        self.progress = PushProgress(push=push_state.wanted, outcome="taking")
        is_ahead = push_state.rolled_back and held.number > (push.number if push else 0)
        is_one_step = state.other and state.other.copies == held.displaced
        before = held.before if is_ahead and is_one_step and not by_hand else None
        if before and before.push == push_state.wanted:
            # If the copy from before is damaged, the story is fetched again.
            with suppress(InstallError):
                await asyncio.to_thread(self._installer.go_back, before, state.turn)
                return await self._reach(push_state)
            before = None
        if push:
            await self._install(push, before, state.turn)
        else:
            blank = InstalledPush(series=held.series)
            await asyncio.to_thread(self._installer.go_back, blank, state.turn, to_own=True)
        return "taken"

    async def _is_newer(self, push: Push, held: InstalledPush, state: InstallState) -> bool:
        """Says whether a push is newer than the update by hand: by age, as clocks may differ."""
        if held.declined_at == push.at:
            return False
        age = await server_time(self._connection) - push.at
        if age < time.time() - state.switched_at:
            return True
        await asyncio.to_thread(self._installer.decline, push)
        return False

    async def _install(self, push: Push, undoing_to: InstalledPush | None, turn: int) -> None:
        """Installs a push, first undoing one that was taken back, whose story a shelf keeps."""
        try:
            source, bindings = await self._fetch(push)
            if undoing_to:
                await asyncio.to_thread(self._installer.go_back, undoing_to, turn, on_the_way=True)
                turn += 1
            await asyncio.to_thread(self._installer.install, push, source, bindings, turn)
        finally:
            await asyncio.to_thread(shutil.rmtree, self._incoming, ignore_errors=True)

    async def _fetch(self, push: Push) -> tuple[Path, list[Binding] | None]:
        file, folder = self._incoming / "download", self._incoming / "push"
        about = await (await self._push_store.jetstream.object_store(names.STORIES)).get_info(
            push.id
        )
        await asyncio.to_thread(self._make_room, about.size or 0)
        await self._push_store.download(push.id, file)
        await asyncio.to_thread(unpack, file, folder)
        if not push.bindings:
            return folder / push.name, None
        await self._push_store.download(push.bindings, file)
        content = await asyncio.to_thread(file.read_bytes)
        return folder / push.name, PushedBindings.model_validate_json(content).bindings

    def _make_room(self, size: int) -> None:
        """Empties the download folder, even of what a power cut left, and checks for room."""
        shutil.rmtree(self._incoming, ignore_errors=True)
        self._incoming.mkdir()
        need_room(self._incoming, 2 * size)

    def _give_up_for_now(self, push_state: PushState, error: Exception) -> None:
        why = _in_words(error)
        log.warning("The story stays, in place of %s: %s", push_state.title, why)
        pause = self._pause * 2 if push_state == self._failed else FIRST_RETRY_SECONDS
        self._failed, self._pause = push_state, min(pause, LAST_RETRY_SECONDS)
        self._retry_at = self._clock() + self._pause
        self.progress = PushProgress(push=push_state.wanted, outcome="failed", why=why)


def _in_words(error: Exception) -> str:
    match error:
        case InstallError() | StoreError():
            return str(error)
        case DigestMismatchError() | NotFoundError() | ValueError():
            return "The push is damaged on the server. Push it again."
        case NatsError() | TimeoutError() | ConnectionError():
            return "The download was cut short."
        case OSError():
            return f"The push cannot be saved: {in_words(error)}."
    log.error("A push could not be taken", exc_info=error)
    return "Wayside itself failed. The kiosk's log says more."
