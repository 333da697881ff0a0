"""Loads what a visit needs and the lobby does not, so that the lobby is shown sooner."""

import asyncio
from collections.abc import Iterable
from importlib import import_module

from kiosk.site.stories.library import Edition, Library
from kiosk.ui.frame_loop import FrameLoop
from kiosk.ui.lobby.screen import Lobby
from kiosk.ui.memory import collect, exempt_from_collecting


class Preloader:
    """Imports the screens of a visit and compiles the stories, in a thread."""

    def __init__(self, frames: FrameLoop) -> None:
        self._frames = frames
        self._loaded: Library | None = None

    async def load_behind(self, lobby: Lobby) -> None:
        """Loads all that a lobby offers, once it is on the display with its covers."""
        if lobby.library is not self._loaded:
            await lobby.covers_decoded()
            await self._frames.next_drawn()
            await asyncio.to_thread(_load, lobby.library.editions)
            # Or every later collection would walk through the stories.
            collect(exempt_too=self._loaded is not None)
            exempt_from_collecting()
            self._loaded = lobby.library

    async def load(self, edition: Edition) -> None:
        """Loads a story that is resumed at the start, or chosen before the rest are loaded."""
        if not self._loaded:
            await asyncio.to_thread(_load, [edition])


def _load(editions: Iterable[Edition]) -> None:
    import_module("kiosk.ui.visit.recovery")
    for edition in editions:
        edition.story.compiled()
