"""One stay in staff mode: its pages, its jobs, and its end."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from typing import TypeVar

from hardware.bus import Bus
from kiosk.field.recording.recorder import Recorder
from kiosk.package.story import Story
from kiosk.progress import AddDone, progress_on
from kiosk.site.data import KioskData
from kiosk.site.settings import Settings
from kiosk.site.stories.library import Edition, Library
from kiosk.site.wall_clock import use_time_zone
from kiosk.storage.store import StoreError
from kiosk.ui.monitor import Monitor
from kiosk.ui.staff.base.frame import Busy, Message, PhaseProgress, StaffFrame, keyboard
from kiosk.ui.staff.base.page import Page
from kiosk.ui.staff.base.style import Status
from kiosk.ui.toolkit.widgets.box import Action
from kiosk.visit.devices import Devices
from kiosk.visit.visit import Visit

T = TypeVar("T")

WATCH_SECONDS = 0.5
STUCK_SECONDS = 600
"""A job that takes longer is taken to hang, as on a dead stick, and the mode closes without it."""

log = logging.getLogger(__name__)


class StaffMode:
    """The `Staff` that pages are given. It calls `leave` when it is to be closed."""

    def __init__(
        self,
        kiosk: KioskData,
        bus: Bus,
        devices: Devices,
        edition: Edition,
        leave: Action,
        recorder: Recorder,
        *,
        visit: Visit | None,
        monitor: Monitor,
        fit_screen: Action,
    ) -> None:
        self.kiosk, self.bus, self.devices, self.edition = kiosk, bus, devices, edition
        self.recorder, self._leave = recorder, leave
        self.visit, self.monitor, self._fit_screen = visit, monitor, fit_screen
        self.may_leave = True
        self._pages: list[Page] = []
        self._progress: PhaseProgress | None = None
        self._jobs: dict[asyncio.Task[None], float] = {}
        """With the time at which each began."""
        self._stirred_at = bus.clock()
        self._watched: object = None
        self._has_turned = asyncio.Event()
        self.frame = StaffFrame(self.leave, self.stir)

    @property
    def story(self) -> Story:
        return self.edition.story

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs)

    async def serve(self) -> None:
        """Gives all that comes from the bus to the top page, until cancelled."""
        self.bus.set_fence(False)
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self._listen())
                group.create_task(self._keep_watch())
                group.create_task(self._keep_things())
        finally:
            for job in self._jobs:
                job.cancel()
            self.frame.refresh.cancel()
            self._guarded(self._pages[-1].hidden)
            self.devices.want_for_staff(())

    def follow(self, library: Library) -> None:
        """Takes in hand the version of the story that is now offered."""
        self.edition = library.translation(self.edition, self.edition.language)
        self.refresh()

    def open(self, page: Page) -> None:
        self._turn_to([*self._pages, page])

    def replace(self, page: Page) -> None:
        self._turn_to([*self._pages[:-1], page])

    def start_at(self, page: Page) -> None:
        self._turn_to([page])

    def back(self) -> None:
        if len(self._pages) > 1:
            self._turn_to(self._pages[:-1])

    def leave(self) -> None:
        """Closes staff mode, but not during a job, whose end somebody must see."""
        if self.may_leave and not self.is_busy:
            self._leave()

    def use(self, settings: Settings) -> None:
        before, self.kiosk.settings = self.kiosk.settings, settings
        self.devices.fit(settings)
        use_time_zone(settings)
        if settings.screen != before.screen:
            self._fit_screen()

    def refresh(self) -> None:
        self.frame.refresh()

    def stir(self) -> None:
        self._stirred_at = self.bus.clock()

    def run(
        self,
        doing: str,
        job: Callable[[], T] | Awaitable[T],
        done: Callable[[T], object] | None = None,
        *,
        errors: tuple[type[Exception], ...] = (),
    ) -> None:
        self.frame.open(lambda style, size: Busy(style, size, doing))
        work = asyncio.to_thread(job) if callable(job) else job
        with progress_on(partial(self._note_progress, count(1))):
            self._jobs[asyncio.create_task(self._work(work, done, errors))] = self.bus.clock()

    @contextmanager
    def _note_progress(
        self, numbers: Iterator[int], name: str, total: int | None
    ) -> Iterator[AddDone]:
        """Notes how far a job's phase has got, from the job's thread."""
        number, done = next(numbers), 0

        def add_done(amount: int) -> None:
            nonlocal done
            done += amount
            self._progress = PhaseProgress(number, name, done / total if total else None)

        add_done(0)
        yield add_done

    def tell(self, title: str, *paragraphs: str, status: Status = "good") -> None:
        self.frame.open(lambda style, size: Message(style, size, title, paragraphs, status))

    def confirm(self, question: str, words: str, yes: str, action: Action) -> None:
        self.frame.open(
            lambda style, size: Message(style, size, question, [words], None, (yes, action))
        )

    def ask(
        self,
        prompt: str,
        answered: Callable[[str], object],
        *,
        value: str = "",
        numeric: bool = False,
    ) -> None:
        def take(text: str) -> None:
            answered(text)
            self.refresh()

        self.frame.open(lambda style, size: keyboard(style, size, prompt, take, value, numeric))

    async def _keep_things(self) -> None:
        """Has the camera know the things of the story in hand, which any page may change."""
        while await self._has_turned.wait():
            self._has_turned.clear()
            self.devices.look_for(await asyncio.to_thread(self.kiosk.things_of, [self.story]))

    def _turn_to(self, pages: list[Page]) -> None:
        if self._pages:
            self._pages[-1].hidden()
        self._pages, page = pages, pages[-1]
        self.stir()
        self.devices.want_for_staff(page.wants)
        self._has_turned.set()
        page.shown()
        # It may have gone straight on to another.
        if page is self._pages[-1]:
            self._watched = page.watch()
            self.frame.show(page, self.back if len(pages) > 1 else None, self.may_leave)

    async def _work(
        self,
        work: Awaitable[T],
        done: Callable[[T], object] | None,
        errors: tuple[type[Exception], ...],
    ) -> None:
        expected: tuple[type[Exception], ...] = StoreError, *errors
        try:
            try:
                result = await work
            finally:
                if task := asyncio.current_task():
                    del self._jobs[task]
                self._progress = None
                self.stir()
                self.frame.end_busy()
            if done:
                done(result)
            elif isinstance(result, str):
                self.tell("Done", result)
        except expected as error:
            self.tell("That did not work", str(error), status="bad")
        except OSError as error:
            self.tell("That did not work", error.strerror or str(error), status="bad")
        except Exception:
            log.exception("A job in staff mode failed")
            self.tell("That did not work", "It is a fault in Wayside, and is logged.", status="bad")
        self.refresh()

    async def _listen(self) -> None:
        async for arrival in self.bus:
            self._guarded(self._pages[-1].on_arrival, arrival)
            await asyncio.sleep(0)

    async def _keep_watch(self) -> None:
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            self._guarded(self._look)
            now = self.bus.clock()
            progress, self._progress = self._progress, None
            if progress:
                # A job that is getting on is not stuck, however long it takes.
                self._jobs = dict.fromkeys(self._jobs, now)
                self.stir()
                self.frame.show_progress(progress)
            if any(now - began > STUCK_SECONDS for began in self._jobs.values()):
                log.warning("A job in staff mode never ended, so the mode was closed")
                self._leave()
            elif now - self._stirred_at > self._pages[-1].idle_seconds:
                self.leave()

    def _look(self) -> None:
        before, self._watched = self._watched, self._pages[-1].watch()
        if before != self._watched:
            self.refresh()

    def _guarded(self, call: Callable[..., object], *arguments: object) -> None:
        """Calls a page's code, and logs any fault, which must not take the kiosk down."""
        try:
            call(*arguments)
        except Exception:
            log.exception("A staff page hit a fault and carried on")
