"""The labels and bindings that each kiosk answers, so that a push can name those it would spoil."""

import asyncio
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from nats.js.errors import DigestMismatchError, NotFoundError
from pydantic import BaseModel

from kiosk.engine.bindings import Binding
from kiosk.fleet import names
from kiosk.fleet.connection import Connection
from kiosk.fleet.push.archive import PushArchive, unpack
from kiosk.fleet.push.model import Push, PushedBindings
from kiosk.fleet.push.store import PushStore
from kiosk.fleet.server_time import stamped
from kiosk.fleet.status import sightings
from kiosk.package import PackageError
from kiosk.package.folder import text_name
from kiosk.package.story import Story, load_story
from kiosk.rea.labels import ShortCode
from kiosk.site.bindings import BindingStore, rules
from kiosk.site.bindings.kept_codes import keep_codes
from kiosk.site.bindings.names import described
from kiosk.site.installs import InstallError
from kiosk.site.installs.printed_labels import (
    PrintedLabels,
    codes_of,
    label_changes,
    orphan_in_words,
    tied_codes,
)
from kiosk.site.stories.library import Library, stories_at
from kiosk.storage.store import Store


class _LabelReport(BaseModel):
    format: Literal[1] = 1
    walls: list[PrintedLabels]


@dataclass(frozen=True)
class Forecast:
    changes: list[str]
    """A sentence for each label or binding that a push spoils."""
    kept: list[ShortCode]
    """The codes on the walls that the pushed stories do not print."""


class LabelReporter:
    """A kiosk's side."""

    def __init__(self, gallery: Connection, store: Store) -> None:
        self._gallery, self._book = gallery, BindingStore(store)
        self._sent: object = None

    async def send(self, library: Library) -> None:
        """If anything has changed. Raises `OUTAGE` or `StoreError`."""
        stories = [each.story for each in library.shelf("") if not each.is_example]
        bindings = await asyncio.to_thread(lambda: list(map(self._book.listed, stories)))
        state = self._gallery.client, library, bindings  # A new client may mean a new server.
        if state != self._sent:
            walls = await asyncio.to_thread(
                lambda: [PrintedLabels.of(s, self._book) for s in stories]
            )
            report = zlib.compress(_LabelReport(walls=walls).model_dump_json().encode())
            bucket = await self._gallery.bucket(names.JOURNALS)
            await bucket.put(self._gallery.settings.name + names.WALL, report)
            self._sent = state


async def forecast(
    gallery: Connection,
    shelf: PushStore,
    last: Push | None,
    parcel: PushArchive,
    beside: bool | None,
) -> Forecast:
    """From the last push, and from what each kiosk last said, even one that is off now."""
    sites = await _of_kiosks(gallery)
    pushed: list[Binding] = []
    if last:
        # A push that is damaged must not stand in the way of the one that mends it.
        with suppress(DigestMismatchError, NotFoundError, InstallError, PackageError, ValueError):
            walls, pushed = await _of_push(shelf, last)
            sites.insert(0, walls)
    stories = [each.story for each in parcel.editions]
    pairs = [pair for walls in sites for pair in _successions(walls, stories, beside)]
    printed = set(codes_of(parcel.editions))
    codes = dict.fromkeys(label.code for wall, _ in pairs for label in wall.labels)
    kept = [code for code in codes if code not in printed]
    changes = []
    for wall, story in pairs:
        if parcel.bindings is not None and text_name(story.package.id) == wall.story_id:
            changes += _unbound(wall, pushed, parcel.bindings)
            on_site = (each for each in wall.bindings if each not in pushed)
            wall = replace(wall, bindings=(*on_site, *parcel.bindings))
        changes += [*_orphans(wall, story), *label_changes(wall, story, kept)]
    known = {wall.story_id for wall, _ in pairs}
    changes += tied_codes((s for s in stories if text_name(s.package.id) not in known), kept)
    return Forecast(list(dict.fromkeys(changes)), kept)


async def _of_kiosks(gallery: Connection) -> list[list[PrintedLabels]]:
    sites = []
    for kiosk in await sightings(gallery):
        with suppress(NotFoundError, ValueError, zlib.error):
            stored = await stamped(gallery, names.JOURNALS, kiosk.name + names.WALL)
            sites.append(_LabelReport.model_validate_json(zlib.decompress(stored.value)).walls)
    return sites


async def _of_push(shelf: PushStore, push: Push) -> tuple[list[PrintedLabels], list[Binding]]:
    with TemporaryDirectory() as name:
        file, bindings = Path(name, "download"), []
        if push.bindings:
            await shelf.download(push.bindings, file)
            bindings = PushedBindings.model_validate_json(file.read_bytes()).bindings
        await shelf.download(push.id, file)
        walls = await asyncio.to_thread(_walls_in, file, push)
    return [replace(wall, bindings=tuple(bindings)) for wall in walls], bindings


def _walls_in(archive: Path, push: Push) -> list[PrintedLabels]:
    unpack(archive, folder := archive.with_name("push"))
    with closing(Store(archive.with_name("wayside.db"))) as store:
        with store.transaction() as database:
            keep_codes(database, push.kept_codes)
        book = BindingStore(store)
        return [PrintedLabels.of(load_story(path), book) for path in stories_at(folder / push.name)]


def _successions(
    walls: Sequence[PrintedLabels], stories: Sequence[Story], beside: bool | None
) -> Iterator[tuple[PrintedLabels, Story]]:
    """Each wall whose story goes, with the story that takes its place, as in an install."""
    by_id = {text_name(story.package.id): story for story in reversed(stories)}
    if beside is None:
        beside = len(by_id) == 1 and len({wall.story_id for wall in walls}) > 1
    for wall in walls:
        if wall.story_id in by_id or not beside:
            yield wall, by_id.get(wall.story_id, stories[0])


def _orphans(wall: PrintedLabels, story: Story) -> list[str]:
    inherits = wall.story_id == text_name(story.package.id) or not wall.declares_id
    cards = rules.cards_of(story) if inherits else {}
    lost = (each for each in wall.bindings if each.card not in cards)
    return [f"Left without a card: the {orphan_in_words(each)}" for each in lost]


def _unbound(wall: PrintedLabels, former: Sequence[Binding], new: Sequence[Binding]) -> list[str]:
    staying = {(each.kind, each.value) for each in new}
    gone = (b for b in wall.bindings if b in former and (b.kind, b.value) not in staying)
    return [f"No longer bound: the {described(each)}, which the file lacks" for each in gone]
