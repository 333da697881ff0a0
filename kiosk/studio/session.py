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
    def __init__(self, workspace: Workspace, trial: DraftTrial) -> None:
        self.workspace, self.trial = workspace, trial
        self.saving = asyncio.Lock()
        """Keeps saves in the order in which they were typed."""
        self._used_at = time.monotonic()
        self._changed: set[StoryDraft] = set()

    @property
    def idle_seconds(self) -> float:
        return time.monotonic() - self._used_at

    def note_use(self, changed: StoryDraft | None = None) -> None:
        self._used_at = time.monotonic()
        self._changed |= {changed} if changed else set()

    async def build_when_still(self) -> None:
        """Keeps each draft's story up to date for the commands, without slowing the typing."""
        while True:
            await asyncio.sleep(1)
            if self._changed and self.idle_seconds > _BUILD_AFTER_SECONDS:
                await self.build_changed()

    async def build_changed(self) -> None:
        while self._changed:
            # A draft may be unfinished. Staff are told why when they try or publish it.
            with suppress(ExhibitError, PackageError, OSError):
                await asyncio.to_thread(self._changed.pop().build)
