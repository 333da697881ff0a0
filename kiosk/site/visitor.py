"""What is kept of the present visitor beside their reading: which story, and how they like it."""

import asyncio
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field

from kiosk.site.stories.library import Edition, Library
from kiosk.storage.store import Store
from kiosk.subscribers import Subscribers

TEXT_SCALES = (1.0, 1.5, 2.0)
_KEY = ""
"""Its place among the store's visits. No story has an empty id."""


@dataclass(frozen=True)
class Preferences:
    language: str
    text_scale: Annotated[float, Field(ge=TEXT_SCALES[0], le=TEXT_SCALES[-1])] = 1.0
    high_contrast: bool = False
    calm: bool = False
    read_aloud: bool = False
    volume: Annotated[float, Field(ge=0, le=1)] = 0.8


@dataclass(frozen=True)
class TokenClaim:
    """The token that the present visitor's reading is kept under."""

    key: str
    mark: str
    """Tells this showing of it from any other."""


@dataclass(frozen=True)
class _StoredVisitor:
    edition: str | None
    preferences: Preferences
    path: str | None = None
    """Tells one version of a story from another."""
    hold: TokenClaim | None = None


def story_being_read(store: Store) -> Path | None:
    record = store.load_as(_StoredVisitor, _KEY)
    return Path(record.path) if record and record.path else None


class VisitorState:
    """The present visitor: their preferences, their token, and the `edition` they are reading.

    `recall` finds the version that they began on, which an update may have taken off the library.
    """

    def __init__(
        self,
        store: Store,
        library: Library,
        usual: Preferences,
        recall: Callable[[Path], Edition | None] = lambda _: None,
    ) -> None:
        self._store, self.usual = store, usual
        self.preference_changes: Subscribers[[]] = Subscribers()
        self.partings: Subscribers[[]] = Subscribers()
        """Told when a reading is about to be given up."""
        self._changed = asyncio.Event()
        self._writing = asyncio.Lock()
        record = store.load_as(_StoredVisitor, _KEY) or _StoredVisitor(None, usual)
        self.preferences, self.claim = record.preferences, record.hold
        named = (each for each in library.editions if each.key == record.edition)
        begun = (each for each in library.editions if store.load_visit(each.story.package.id))
        own_version = recall(Path(record.path)) if record.path else None
        self.edition = own_version or next(named, None) or next(begun, None)
        self._stories = {
            each.story.package.id for each in (*library.editions, self.edition) if each
        }

    def prefer(self, preferences: Preferences) -> None:
        self.preferences = preferences
        self._changed.set()
        self.preference_changes.publish()

    def set_claim(self, claim: TokenClaim | None) -> None:
        self.claim = claim
        self._changed.set()

    async def begin(self, edition: Edition) -> None:
        self.partings.publish()
        self.edition, self.claim = edition, None
        self._stories |= {edition.story.package.id}
        async with self._writing:
            await asyncio.to_thread(self._erase_readings)
        await self._save()

    async def leave(self, *, keep_preferences: bool = False) -> None:
        """Erases all of the visitor, in memory and on disk, but what their token keeps."""
        self.partings.publish()
        self.edition, self.claim = None, None
        if not keep_preferences:
            self.preferences = self.usual
        async with self._writing:
            await asyncio.to_thread(self._erase_readings)
        await self._save()

    async def run(self) -> None:
        """Keeps their preferences on disk, until cancelled."""
        while True:
            await self._changed.wait()
            self._changed.clear()
            await self._save()

    async def _save(self) -> None:
        async with self._writing:
            record = _StoredVisitor(None, self.preferences)
            if edition := self.edition:
                record = _StoredVisitor(
                    edition.key, self.preferences, str(edition.path), self.claim
                )
            if edition or self.preferences != self.usual:
                await asyncio.to_thread(self._store.save_visit, _KEY, asdict(record))
            else:
                await asyncio.to_thread(self._store.erase_visit, _KEY)

    def _erase_readings(self) -> None:
        for story in list(self._stories):
            if self._store.load_visit(story):
                self._store.erase_visit(story)
