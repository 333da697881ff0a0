"""Starts and ends the Studio on a kiosk, and shows the drafts that it asks to try."""

import asyncio
import logging
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from kiosk.package import PackageError
from kiosk.site.drafts import STUDIO_FOLDER
from kiosk.site.installs.live_library import LiveLibrary
from kiosk.site.settings.model import StudioSettings
from kiosk.site.stories.library import Edition, Library, start_story

PAIRING_MINUTES = 10
TRIAL_MINUTES = 15
_ENDING_SECONDS = 10

log = logging.getLogger(__name__)


class StudioOrder(BaseModel):
    """The one line that the Studio is given. It ends when its input is closed."""

    data: Path
    own: list[Path]
    named: list[Path]
    settings: StudioSettings


class StudioStatus(BaseModel, frozen=True):
    """The line that the Studio prints whenever any of this changes."""

    addresses: list[str] = []
    fingerprint: str = ""
    code: str = ""
    is_paired: bool = False
    trial: Path | None = None
    """A copy of a draft, to be shown in place of the kiosk's stories."""
    ended: str = ""
    """Why, if staff did not end it."""


class StudioProcess:
    """The kiosk's side of the Studio. Nothing listens unless `is_running`."""

    def __init__(self, data: Path, live_library: LiveLibrary) -> None:
        self._data, self._live_library = data.absolute(), live_library
        self.status = StudioStatus()
        self._task: asyncio.Task[None] | None = None
        self._trial_timer: asyncio.TimerHandle | None = None

    @property
    def is_running(self) -> bool:
        return bool(self._task and not self._task.done())

    def is_trial(self, edition: Edition | None) -> bool:
        return bool(edition and edition.path.is_relative_to(self._data / STUDIO_FOLDER))

    def start(self, settings: StudioSettings) -> None:
        if self.is_running or not (installs := self._live_library.installs):
            return
        own, named = list(installs.own.named), list(installs.named)
        order = StudioOrder(data=self._data, own=own, named=named, settings=settings)
        self.status = StudioStatus()
        self._task = asyncio.create_task(self._run(order))

    async def end(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _run(self, order: StudioOrder) -> None:
        process, ended = None, ""
        try:
            command = sys.executable, "-m", "kiosk.studio"
            process = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE)
            assert process.stdin
            assert process.stdout
            process.stdin.write(f"{order.model_dump_json()}\n".encode())
            async for line in process.stdout:
                with suppress(ValidationError):
                    await self._follow(StudioStatus.model_validate_json(line))
            ended = self.status.ended or "The Studio has stopped. What was saved is safe."
        except OSError as error:
            ended = f"The Studio cannot start: {error.strerror}."
        finally:
            self.status = StudioStatus(ended=ended)
            self._show(None)
            if process:
                await _stop(process)

    async def _follow(self, status: StudioStatus) -> None:
        before, self.status = self.status, status
        if status.trial != before.trial:
            try:
                self._show(await asyncio.to_thread(_library_of, status.trial))
            except PackageError as error:
                log.warning("A draft cannot be shown: %s", error)

    def _show(self, trial: Library | None) -> None:
        if self._trial_timer:
            self._trial_timer.cancel()
        self._live_library.show_trial(trial)
        if trial:
            loop = asyncio.get_running_loop()
            self._trial_timer = loop.call_later(60 * TRIAL_MINUTES, self._show, None)


def _library_of(path: Path | None) -> Library | None:
    return Library([Edition(start_story(path), path)]) if path else None


async def _stop(process: Process) -> None:
    assert process.stdin
    process.stdin.close()
    try:
        await asyncio.wait_for(process.wait(), _ENDING_SECONDS)
    except TimeoutError:
        process.kill()
        await process.wait()
