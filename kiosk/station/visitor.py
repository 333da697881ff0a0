"""What is kept of the present visitor beside their reading: which story, and how they like it."""

import asyncio
from dataclasses import asdict, dataclass
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from kiosk.station.library import Edition, Library
from kiosk.station.store import Store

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
class _Record:
    edition: str | None
    preferences: Preferences


class Visitor:
    """`edition` is the story that they are in the middle of, if any."""

    def __init__(self, store: Store, library: Library, usual: Preferences) -> None:
        self._store, self._library, self.usual = store, library, usual
        self._changed = asyncio.Event()
        self._writing = asyncio.Lock()
        try:
            record = TypeAdapter(_Record).validate_python(store.load_visit(_KEY))
        except ValidationError:
            record = _Record(None, usual)
        self.preferences = record.preferences
        named = (each for each in library.editions if each.key == record.edition)
        begun = (each for each in library.editions if store.load_visit(each.story.package.id))
        self.edition = next(named, None) or next(begun, None)

    def prefer(self, preferences: Preferences) -> None:
        self.preferences = preferences
        self._changed.set()

    async def begin(self, edition: Edition) -> None:
        self.edition = edition
        async with self._writing:
            await asyncio.to_thread(self._erase_readings)
        await self._save()

    async def leave(self) -> None:
        """Nothing of them is left, in memory or on disk."""
        self.edition, self.preferences = None, self.usual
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
            if self.edition or self.preferences != self.usual:
                record = _Record(self.edition.key if self.edition else None, self.preferences)
                await asyncio.to_thread(self._store.save_visit, _KEY, asdict(record))
            else:
                await asyncio.to_thread(self._store.erase_visit, _KEY)

    def _erase_readings(self) -> None:
        for story in {edition.story.package.id for edition in self._library.editions}:
            if self._store.load_visit(story):
                self._store.erase_visit(story)
