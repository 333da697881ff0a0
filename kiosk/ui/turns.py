"""One thing has the screen at a time, until something says what follows it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Literal

from kiosk.station.library import Edition
from kiosk.ui.display import Display
from kiosk.ui.shell.front import Front
from kiosk.ui.shell.recording_strip import FirstPage

Job = Coroutine[None, None, None]


@dataclass(frozen=True)
class StaffCall:
    first_page: FirstPage


Next = Edition | StaffCall | Literal["restock", "closed", "fault"] | None
"""What follows the present screen: a story from its beginning, staff mode, the same screen with
the stories as they now are, the dark outside the opening hours, a way on from a screen that has
failed, or the lobby."""


class Turns:
    def __init__(self, display: Display, on_shown: Callable[[], None]) -> None:
        self._display, self._on_shown = display, on_shown
        self._next: asyncio.Queue[Next] = asyncio.Queue()
        self.has_begun = asyncio.Event()
        """Set once the first screen has been shown."""

    def show(self, front: Front) -> None:
        # A second tap on the screen that has just gone must not be taken for one on this.
        while not self._next.empty():
            self._next.get_nowait()
        self._display.show(front)
        self.has_begun.set()
        self._on_shown()

    def go(self, following: Next) -> None:
        self._next.put_nowait(following)

    def finish(self) -> None:
        self.go(None)

    async def next(self, *meanwhile: Job) -> Next:
        async with running(*meanwhile):
            return await self._next.get()


@asynccontextmanager
async def running(*jobs: Job) -> AsyncIterator[None]:
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(job) for job in jobs]
        yield
        for task in tasks:
            task.cancel()
