"""The states of the kiosk, and how a screen asks for the next one."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from kiosk.site.stories.library import Edition
from kiosk.subscribers import Subscribers
from kiosk.tasks import Job, running
from kiosk.ui.base.screen import BaseScreen
from kiosk.ui.shell.recording_strip import FirstPage


class AppState(Enum):
    """What the kiosk is doing. `Flow` has one method for each."""

    STARTING = auto()
    """It looks for a visit that a restart cut short."""
    LOBBY = auto()
    """It shows the attract screen or the shelf."""
    BEGINNING = auto()
    """It erases any reading that was under way, for a story that begins afresh."""
    GROUP_LOBBY = auto()
    """It asks who is reading, if the story is for groups."""
    VISIT = auto()
    """It shows a story."""
    RELOADING = auto()
    """It goes back to the visit or the lobby, with the stories as they now are."""
    FINISHING = auto()
    """It forgets the visitor."""
    STAFF = auto()
    """It shows staff mode."""
    CLOSED = auto()
    """It is dark, outside the opening hours."""
    FALLBACK = auto()
    """It shows plain buttons, because a screen has failed."""


@dataclass(frozen=True)
class Transition:
    """A move to another state, with the story to begin or the staff page to open."""

    state: AppState
    edition: Edition | None = None
    first_page: FirstPage | None = None
    keeps_preferences: bool = False


class Navigator:
    """Shows one screen at a time, and queues the transitions that the screen asks for."""

    def __init__(self, show: Callable[[BaseScreen], None]) -> None:
        self._show = show
        self._asked: asyncio.Queue[Transition] = asyncio.Queue()
        self.shown: Subscribers[[]] = Subscribers()
        """Told each time that a screen has been shown."""

    def show(self, screen: BaseScreen) -> None:
        # A second tap on the screen that has just gone must not be taken for one on this.
        while not self._asked.empty():
            self._asked.get_nowait()
        self._show(screen)
        self.shown.publish()

    def go(self, state: AppState, first_page: FirstPage | None = None) -> None:
        self._asked.put_nowait(Transition(state, first_page=first_page))

    def begin(self, edition: Edition | None) -> None:
        """Asks for a story from its beginning, or with no story, for the lobby."""
        self._asked.put_nowait(begin_or_finish(edition))

    def finish(self) -> None:
        self.go(AppState.FINISHING)

    def choose_again(self) -> None:
        """Ends the visit for a visitor who stays, to read another story."""
        self._asked.put_nowait(Transition(AppState.FINISHING, keeps_preferences=True))

    def reload(self) -> None:
        self.go(AppState.RELOADING)

    async def wait(self, *meanwhile: Job) -> Transition:
        """Runs these jobs until a transition is asked for, and gives it."""
        async with running(*meanwhile):
            return await self._asked.get()


def begin_or_finish(edition: Edition | None) -> Transition:
    return Transition(AppState.BEGINNING if edition else AppState.FINISHING, edition)
