"""Staff's side of a push. Each call raises `OUTAGE` or `InstallError`."""

import io
import secrets
from base64 import urlsafe_b64encode
from contextlib import suppress
from pathlib import Path
from typing import Any

from nats.js.errors import KeyWrongLastSequenceError

from kiosk.fleet import names
from kiosk.fleet.connection import OUTAGE, Connection, server_time
from kiosk.fleet.push.archive import PushArchive
from kiosk.fleet.push.printed_labels import forecast
from kiosk.fleet.push.store import KEY, Push, PushedBindings, PushState, PushStore, read_push_state
from kiosk.progress import AddDone, phase
from kiosk.site.installs import InstallError


class _CountedFile(io.BufferedReader):
    """A file that reports each piece that the library reads from it."""

    def __init__(self, path: Path, add_done: AddDone) -> None:
        super().__init__(io.FileIO(path))
        self._add_done = add_done

    def readinto(self, buffer: Any) -> int:
        self._add_done(size := super().readinto(buffer))
        return size


async def push(
    connection: Connection, push_store: PushStore, archive: PushArchive, beside: bool | None
) -> tuple[PushState, list[str]]:
    """Uploads a story whole before any kiosk hears of it. Also returns what it spoils."""
    old, revision = await read_push_state(push_store)
    ahead = await forecast(connection, push_store, old.current, archive, beside)
    files, name = await push_store.files(), secrets.token_hex(8)
    earlier = await _subjects(push_store)
    with (
        phase("Sending the story", archive.path.stat().st_size) as add_done,
        _CountedFile(archive.path, add_done) as file,
    ):
        await files.put(name, file)
    bindings = None
    if archive.bindings is not None:
        bindings = f"{name}-bindings"
        await files.put(bindings, PushedBindings(bindings=archive.bindings).model_dump_json())
    elif old.current and old.current.story_ids == archive.story_ids:
        # A kiosk that missed the last push still needs them.
        bindings = old.current.bindings
    new = Push(
        id=name,
        number=old.pushes + 1,
        at=await server_time(connection),
        title=archive.title,
        story_ids=archive.story_ids,
        name=archive.name,
        beside=beside,
        bindings=bindings,
        kept_codes=tuple(ahead.kept),
    )
    push_state = PushState(
        series=old.series or name, current=new, other=old.current, pushes=new.number
    )
    await _write(push_store, push_state, revision)
    with suppress(*OUTAGE):  # The next push clears up.
        await _prune(push_store, earlier, push_state)
    return push_state, ahead.changes


async def roll_back(connection: Connection, push_store: PushStore) -> PushState:
    """Takes the last push back. Doing it again goes forward, which counts as pushing anew."""
    old, revision = await read_push_state(push_store)
    if not old.pushes:
        raise InstallError("Nothing has been pushed, so there is nothing to go back from.")
    current = old.other
    if current and old.rolled_back:
        current = current.model_copy(update={"at": await server_time(connection)})
    push_state = old.model_copy(
        update={"current": current, "other": old.current, "rolled_back": not old.rolled_back}
    )
    await _write(push_store, push_state, revision)
    return push_state


async def _write(push_store: PushStore, push_state: PushState, revision: int) -> None:
    bucket = await push_store.bucket(names.PUSH_STATE)
    try:
        await bucket.update(KEY, push_state.model_dump_json().encode(), revision)
    except KeyWrongLastSequenceError:
        raise InstallError(
            "Somebody else pushed or rolled back just now, so this was not done."
        ) from None


async def _subjects(push_store: PushStore) -> set[str]:
    return set(
        (await push_store.jetstream.stream_info(names.STORIES_STREAM, ">")).state.subjects or ()
    )


async def _prune(push_store: PushStore, earlier: set[str], push_state: PushState) -> None:
    """Deletes old pushes by subject, since a cut upload leaves pieces of no object."""
    files, kept = await push_store.files(), set[str]()
    for each in filter(None, (push_state.current, push_state.other)):
        for name in filter(None, (each.id, each.bindings)):
            kept |= {urlsafe_b64encode(name.encode()).decode(), (await files.get_info(name)).nuid}
    for subject in earlier:
        if subject.rpartition(".")[2] not in kept:
            await push_store.jetstream.purge_stream(names.STORIES_STREAM, subject=subject)
