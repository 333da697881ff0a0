"""What all the tabs of one running Studio share."""

import asyncio
import time
from contextlib import suppress

from kiosk.authoring.exhibit.findings import ExhibitError
from kiosk.package import PackageError
from kiosk.studio.draft import StoryDraft
from kiosk.studio.trials import DraftTrial
from kiosk.studio.workspace import Workspace

_BUILD_AFTER_SECONDS = 3


class StudioSession:
    """One running Studio, from its start to its end."""

    def __init__(self, workspace: Workspace, trial: DraftTrial, *, is_at_desk: bool) -> None:
        self.workspace, self.trial, self.is_at_desk = workspace, trial, is_at_desk
        self.saving = asyncio.Lock()
        """Keeps saves in the order in which they were typed."""
        self._used_at = time.monotonic()
        self._changed: set[StoryDraft] = set()

    @property
    def idle_seconds(self) -> float:
        return time.monotonic() - self._used_at

    def note_use(self) -> None:
        self._used_at = time.monotonic()

    def note_change(self, draft: StoryDraft) -> None:
        self.note_use()
        # On a kiosk nothing reads the story until it is asked for, and a visit needs the processor.
        if self.is_at_desk:
            self._changed.add(draft)

    async def build_when_idle(self) -> None:
        """Keeps each story up to date for the commands and a trial, without slowing the typing."""
        while True:
            await asyncio.sleep(1)
            if self._changed and self.idle_seconds > _BUILD_AFTER_SECONDS:
                await self.build_changed()

    async def build_changed(self) -> None:
        while self._changed:
            # A draft may be unfinished. Staff are told why when they try or publish it.
            with suppress(ExhibitError, PackageError, OSError):
                await asyncio.to_thread(self._changed.pop().build)
