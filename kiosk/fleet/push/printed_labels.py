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
from kiosk.fleet.connection import Connection, stamped
from kiosk.fleet.push.archive import PushArchive, unpack
from kiosk.fleet.push.store import Push, PushedBindings, PushStore
from kiosk.fleet.status import sightings
from kiosk.package import PackageError
from kiosk.package.folder import text_name
from kiosk.package.story import Story, load_story
from kiosk.rea.labels import ShortCode
from kiosk.site.bindings import BindingStore, rules
from kiosk.site.bindings.names import described
from kiosk.site.bindings.store import keep_codes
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
class LabelForecast:
    changes: list[str]
    """A sentence for each label or binding that a push spoils."""
    kept: list[ShortCode]
    """The codes of existing labels that the pushed stories do not print."""


class LabelReporter:
    """Sends a kiosk's labels and bindings to the server."""

    def __init__(self, connection: Connection, store: Store) -> None:
        self._connection, self._bindings = connection, BindingStore(store)
        self._sent: object = None

    async def send(self, library: Library) -> None:
        """Sends them if anything has changed. Raises `OUTAGE` or `StoreError`."""
        stories = [each.story for each in library.shelf("") if not each.is_example]
        bindings = await asyncio.to_thread(lambda: list(map(self._bindings.listed, stories)))
        state = self._connection.client, library, bindings  # A new client may mean a new server.
        if state != self._sent:
            label_sets = await asyncio.to_thread(
                lambda: [PrintedLabels.of(s, self._bindings) for s in stories]
            )
            report = zlib.compress(_LabelReport(walls=label_sets).model_dump_json().encode())
            bucket = await self._connection.bucket(names.JOURNALS)
            await bucket.put(self._connection.settings.name + names.LABELS_SUFFIX, report)
            self._sent = state


async def forecast(
    connection: Connection,
    push_store: PushStore,
    last: Push | None,
    archive: PushArchive,
    beside: bool | None,
) -> LabelForecast:
    """Finds what a push would spoil, from the last push and each kiosk's last report."""
    sites = await _of_kiosks(connection)
    pushed: list[Binding] = []
    if last:
        # A push that is damaged must not stand in the way of the one that mends it.
        with suppress(DigestMismatchError, NotFoundError, InstallError, PackageError, ValueError):
            label_sets, pushed = await _of_push(push_store, last)
            sites.insert(0, label_sets)
    stories = [each.story for each in archive.editions]
    pairs = [pair for label_sets in sites for pair in _successions(label_sets, stories, beside)]
    printed = set(codes_of(archive.editions))
    codes = dict.fromkeys(label.code for label_set, _ in pairs for label in label_set.labels)
    kept = [code for code in codes if code not in printed]
    changes = []
    for label_set, story in pairs:
        if archive.bindings is not None and text_name(story.package.id) == label_set.story_id:
            changes += _unbound(label_set, pushed, archive.bindings)
            on_site = (each for each in label_set.bindings if each not in pushed)
            label_set = replace(label_set, bindings=(*on_site, *archive.bindings))
        changes += [*_orphans(label_set, story), *label_changes(label_set, story, kept)]
    known = {label_set.story_id for label_set, _ in pairs}
    changes += tied_codes((s for s in stories if text_name(s.package.id) not in known), kept)
    return LabelForecast(list(dict.fromkeys(changes)), kept)


async def _of_kiosks(connection: Connection) -> list[list[PrintedLabels]]:
    sites = []
    for kiosk in await sightings(connection):
        with suppress(NotFoundError, ValueError, zlib.error):
            stored = await stamped(connection, names.JOURNALS, kiosk.name + names.LABELS_SUFFIX)
            sites.append(_LabelReport.model_validate_json(zlib.decompress(stored.value)).walls)
    return sites


async def _of_push(push_store: PushStore, push: Push) -> tuple[list[PrintedLabels], list[Binding]]:
    with TemporaryDirectory() as name:
        file, bindings = Path(name, "download"), []
        if push.bindings:
            await push_store.download(push.bindings, file)
            bindings = PushedBindings.model_validate_json(file.read_bytes()).bindings
        await push_store.download(push.id, file)
        label_sets = await asyncio.to_thread(_label_sets_in, file, push)
    return [replace(label_set, bindings=tuple(bindings)) for label_set in label_sets], bindings


def _label_sets_in(archive: Path, push: Push) -> list[PrintedLabels]:
    unpack(archive, folder := archive.with_name("push"))
    with closing(Store(archive.with_name("wayside.db"))) as store:
        with store.transaction() as database:
            keep_codes(database, push.kept_codes)
        binding_store = BindingStore(store)
        return [
            PrintedLabels.of(load_story(path), binding_store)
            for path in stories_at(folder / push.name)
        ]


def _successions(
    label_sets: Sequence[PrintedLabels], stories: Sequence[Story], beside: bool | None
) -> Iterator[tuple[PrintedLabels, Story]]:
    """Pairs the labels of each story that goes with the story that takes its place."""
    by_id = {text_name(story.package.id): story for story in reversed(stories)}
    if beside is None:
        beside = len(by_id) == 1 and len({label_set.story_id for label_set in label_sets}) > 1
    for label_set in label_sets:
        if label_set.story_id in by_id or not beside:
            yield label_set, by_id.get(label_set.story_id, stories[0])


def _orphans(label_set: PrintedLabels, story: Story) -> list[str]:
    inherits = label_set.story_id == text_name(story.package.id) or not label_set.declares_id
    cards = rules.cards_of(story) if inherits else {}
    lost = (each for each in label_set.bindings if each.card not in cards)
    return [f"Left without a card: the {orphan_in_words(each)}" for each in lost]


def _unbound(
    label_set: PrintedLabels, former: Sequence[Binding], new: Sequence[Binding]
) -> list[str]:
    staying = {(each.kind, each.value) for each in new}
    gone = (b for b in label_set.bindings if b in former and (b.kind, b.value) not in staying)
    return [f"No longer bound: the {described(each)}, which the file lacks" for each in gone]
