"""Starts and stops the recording of a walk, and keeps it on disk."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from kiosk.field.recording.entries import Restarted, Stopped, WalkEntry
from kiosk.field.recording.file import Heading, read_recording
from kiosk.field.recording.folder import WalkFolder
from kiosk.field.recording.walk import CONFIRM_MINUTES, Walk
from kiosk.field.tracks import TrackError
from kiosk.package.limits import MEGABYTE
from kiosk.package.story import Story
from kiosk.storage.files import in_words
from kiosk.subscribers import Subscribers
from kiosk.visit.devices import Devices
from kiosk.visit.visit import local_time

WRITE_SECONDS = 3
"""For fixes. A tap, an input or a note is written at once."""
LARGEST = 50 * MEGABYTE
OFF_HOURS = 3
"""A kiosk that was off for longer does not carry on."""

log = logging.getLogger(__name__)


class Recorder:
    """Records the `walk` that is under way. With none, it holds no position."""

    def __init__(
        self,
        data: Path,
        devices: Devices,
        clock: Callable[[], float],
        wall_clock: Callable[[], datetime] = local_time,
    ) -> None:
        self.folder = WalkFolder(data)
        self.walk: Walk | None = None
        self.stops: Subscribers[[str]] = Subscribers()
        """Told when a walk stops, and why, unless the tester stopped it."""
        self._devices, self._clock, self._wall_clock = devices, clock, wall_clock
        self._stopped: list[Walk] = []
        self._due = asyncio.Event()
        self._writing = asyncio.Lock()
        devices.fixes.subscribe(lambda fix: self.walk.hear_fix(fix) if self.walk else None)
        devices.gps_starts.subscribe(lambda: self.walk.hear_receiver_start() if self.walk else None)

    async def start(self, story: Story) -> None:
        """Begins a new walk's file. Raises `OSError`."""
        heading = Heading(self._wall_clock(), story.package.id, story.package.title)
        path = await asyncio.to_thread(self.folder.begin, heading)
        self._take_up(Walk(path, self._clock, self._due.set))

    async def carry_on(self) -> bool:
        """Takes up a walk that a restart cut short, if it may. Says whether there was one."""
        paths = await asyncio.to_thread(self.folder.under_way)
        for path in paths:
            self.stop()
            try:
                recording = await asyncio.to_thread(read_recording, path)
            except TrackError as error:
                log.warning("A walk cannot be carried on: %s", error)
                self._stopped.append(Walk(path, self._clock, self._due.set))
                continue
            off = (self._wall_clock() - recording.time_of(recording.seconds)).total_seconds()
            is_stale = off > OFF_HOURS * 3600
            seconds = recording.seconds + (0 if is_stale else max(0, off))
            walk = Walk(path, self._clock, self._due.set, seconds)
            if recording.stopped:
                self._stopped.append(walk)
                continue
            self._take_up(walk)
            if is_stale:
                self.stop(f"It stopped because the device was off for over {OFF_HOURS} hours.")
            else:
                walk.notes = {note.number: note for note in recording.notes}
                walk.confirm_by = seconds + CONFIRM_MINUTES * 60
                walk.add(Restarted(seconds))
        return bool(paths)

    def stop(self, why: str = "") -> None:
        if walk := self.walk:
            self.walk = None
            self._devices.keep_running(())
            walk.release_fix()
            walk.add(Stopped(walk.seconds, why))
            self._stopped.append(walk)
            self.stops.publish(why)

    async def run(self) -> None:
        """Writes the walk every few seconds, and what is left when cancelled."""
        try:
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(WRITE_SECONDS):
                        await self._due.wait()
                self._due.clear()
                await self.flush()
        finally:
            await self.flush()

    async def flush(self) -> None:
        """Writes what has happened, and stops a walk that must not go on."""
        # A write goes on in its thread when cancelled, so its bookkeeping must go on too.
        await asyncio.shield(self._flush())

    def _take_up(self, walk: Walk) -> None:
        self.walk = walk
        self._devices.keep_running({"location"})

    async def _flush(self) -> None:
        async with self._writing:
            if walk := self.walk:
                why = walk.why_it_must_stop or await self._write(walk)
                if why and walk is self.walk:
                    self.stop(why)
            while self._stopped:
                walk = self._stopped.pop(0)
                await self._write(walk)
                try:
                    await asyncio.to_thread(self.folder.finish, walk.path)
                except OSError as error:
                    log.warning("A walk cannot be put away: %s", in_words(error))

    async def _write(self, walk: Walk) -> str | None:
        """Writes what is unwritten, and says why the walk cannot go on, if it cannot."""
        entries, walk.unwritten = walk.unwritten, []
        try:
            if entries and await asyncio.to_thread(self._append, walk.path, entries) > LARGEST:
                return f"It stopped at {LARGEST // MEGABYTE} MB."
        except OSError as error:
            log.warning("A walk cannot be recorded: %s", in_words(error))
            return f"It stopped because {in_words(error)}."
        except Exception:
            log.exception("The recorder failed, and the kiosk goes on without it")
            return "It stopped because of a fault in Wayside."
        return None

    def _append(self, path: Path, entries: list[WalkEntry]) -> int:
        size = self.folder.append(path, entries)
        self.folder.check_room()
        return size
