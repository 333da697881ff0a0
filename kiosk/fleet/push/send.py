"""Staff's side of a push. Each call raises `OUTAGE` or `InstallError`."""

import secrets
from base64 import urlsafe_b64encode
from contextlib import suppress

from nats.js.errors import KeyWrongLastSequenceError

from kiosk.fleet import names
from kiosk.fleet.connection import OUTAGE, Connection
from kiosk.fleet.push.archive import PushArchive
from kiosk.fleet.push.model import KEY, Push, PushedBindings, Rollout, read_rollout
from kiosk.fleet.push.printed_labels import forecast
from kiosk.fleet.push.store import PushStore
from kiosk.fleet.server_time import server_time
from kiosk.site.installs import InstallError


async def push(
    gallery: Connection, shelf: PushStore, parcel: PushArchive, beside: bool | None
) -> tuple[Rollout, list[str]]:
    """No kiosk hears of it until all of it is on the shelf. Also tells what it spoils."""
    old, revision = await read_rollout(shelf)
    ahead = await forecast(gallery, shelf, old.current, parcel, beside)
    files, name = await shelf.files(), secrets.token_hex(8)
    earlier = await _subjects(shelf)
    with parcel.archive.open("rb") as archive:
        await files.put(name, archive)
    bindings = None
    if parcel.bindings is not None:
        bindings = f"{name}-bindings"
        await files.put(bindings, PushedBindings(bindings=parcel.bindings).model_dump_json())
    elif old.current and old.current.story_ids == parcel.story_ids:
        # A kiosk that missed the last push still needs them.
        bindings = old.current.bindings
    new = Push(
        id=name,
        number=old.pushes + 1,
        at=await server_time(gallery),
        title=parcel.title,
        story_ids=parcel.story_ids,
        name=parcel.name,
        beside=beside,
        bindings=bindings,
        kept_codes=tuple(ahead.kept),
    )
    rollout = Rollout(series=old.series or name, current=new, other=old.current, pushes=new.number)
    await _write(shelf, rollout, revision)
    with suppress(*OUTAGE):  # The next push clears up.
        await _prune(shelf, earlier, rollout)
    return rollout, ahead.changes


async def roll_back(gallery: Connection, shelf: PushStore) -> Rollout:
    """Doing it again goes forward, which counts as pushing anew."""
    old, revision = await read_rollout(shelf)
    if not old.pushes:
        raise InstallError("Nothing has been pushed, so there is nothing to go back from.")
    current = old.other
    if current and old.rolled_back:
        current = current.model_copy(update={"at": await server_time(gallery)})
    rollout = old.model_copy(
        update={"current": current, "other": old.current, "rolled_back": not old.rolled_back}
    )
    await _write(shelf, rollout, revision)
    return rollout


async def _write(shelf: PushStore, rollout: Rollout, revision: int) -> None:
    bucket = await shelf.bucket(names.ROLLOUT)
    try:
        await bucket.update(KEY, rollout.model_dump_json().encode(), revision)
    except KeyWrongLastSequenceError:
        raise InstallError(
            "Somebody else pushed or rolled back just now, so this was not done."
        ) from None


async def _subjects(shelf: PushStore) -> set[str]:
    return set((await shelf.jetstream.stream_info(names.STORIES_STREAM, ">")).state.subjects or ())


async def _prune(shelf: PushStore, earlier: set[str], rollout: Rollout) -> None:
    """By subject, since an upload that was cut short left pieces that belong to no object."""
    files, kept = await shelf.files(), set[str]()
    for each in filter(None, (rollout.current, rollout.other)):
        for name in filter(None, (each.id, each.bindings)):
            kept |= {urlsafe_b64encode(name.encode()).decode(), (await files.get_info(name)).nuid}
    for subject in earlier:
        if subject.rpartition(".")[2] not in kept:
            await shelf.jetstream.purge_stream(names.STORIES_STREAM, subject=subject)
