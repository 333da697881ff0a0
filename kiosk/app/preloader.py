"""Loads what a visit needs and the lobby does not, so that the lobby is shown sooner."""

import asyncio
import logging
from collections.abc import Iterable
from importlib import import_module

from kiosk.site.installs.live_library import LiveLibrary
from kiosk.site.stories.library import Edition, Library
from kiosk.ui.frame_loop import FrameLoop
from kiosk.ui.lobby.screen import Lobby
from kiosk.ui.memory import collect_exempt_too, exempt_from_collecting

log = logging.getLogger(__name__)


class Preloader:
    """Imports the screens of a visit and compiles the first library's stories, in a thread."""

    def __init__(self, frames: FrameLoop, live_library: LiveLibrary) -> None:
        self._frames, self._live_library = frames, live_library
        self._exempted: Library | None = None
        """Garbage collection is spared from walking through its stories."""
        self.loaded = asyncio.Event()

    async def load(self, *others: Edition) -> None:
        """Loads it all now, with any editions that the library lacks, unless that is done."""
        if not self.loaded.is_set():
            library = self._live_library.library
            await asyncio.to_thread(_load, [*library.editions, *others])
            exempt_from_collecting()
            self._exempted = library
            self.loaded.set()

    async def load_behind(self, lobby: Lobby) -> None:
        """Loads it all once a lobby is on the display with its covers."""
        if lobby.library is not self._exempted:
            await lobby.covers_decoded()
            await self._frames.next_drawn()
            await self.load()
        if lobby.library is not self._exempted:  # It has taken the place of other stories.
            collect_exempt_too()
            exempt_from_collecting()
            self._exempted = lobby.library


def _load(editions: Iterable[Edition]) -> None:
    import_module("kiosk.ui.visit.recovery")
    for edition in editions:
        try:
            edition.compile()
        except Exception:  # It must not keep visitors from the others, or staff from an update.
            log.exception("%s cannot be compiled", edition.name)
