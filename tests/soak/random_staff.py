"""Staff who come in by the gesture and the PIN, do anything at all, and then tidy up and leave."""

from itertools import cycle

from kiosk.site.pin import WAITS
from kiosk.site.settings import changes
from kiosk.ui.base.staff_gesture import HOLD_SECONDS
from kiosk.ui.shell import keys
from kiosk.ui.staff.base.frame import StaffFrame
from kiosk.ui.staff.home import MENU, Home
from kiosk.ui.staff.pin import EnterPin
from kiosk.ui.staff.update import UpdatePage
from tests.soak.person import STRAYS, SWEEP, Person, StrandedError

PIN = "2580"
ITEMS_A_STAY, MOST_DEEDS = 2, 12
JOB_SECONDS = 120


class RandomStaff(Person):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self._data.pin.set(PIN)
        # Each item of the menu has its turn, so that even a short run meets them all.
        self._items = cycle(MENU)
        self.pages = set()

    async def stay(self):
        self._hands.lately.append("staff")
        if await self._enter():
            self._tally["stays in staff mode"] += 1
            for _ in range(ITEMS_A_STAY):
                await self._wander(next(self._items))
        await self._leave()

    @property
    def _page(self):
        return self._front._page if isinstance(self._front, StaffFrame) else None

    async def _enter(self):
        await self._hands.stroke(self._anywhere())  # In case it asks whether anybody is there.
        width, height = self._window.size
        finger = await self._hands.press((10, height - 10))
        self._bus.skip(HOLD_SECONDS)
        for x in (width / 2, width - 10):
            await self._hands.move(finger, (x, height - 10))
        await self._hands.lift(finger)
        if not await self._hands.wait_until(lambda: isinstance(self._page, EnterPin), 5):
            return False
        await self._settle()
        if self._page.watch():  # Visitors have been guessing.
            self._bus.skip(WAITS[-1])
            return False
        for key in (*PIN, "OK"):
            for point in [point for words, point, _ in self._spots() if words == key]:
                await self._hands.stroke(point)
        await self._settle()
        return isinstance(self._page, Home)

    async def _wander(self, item):
        for _ in range(SWEEP):
            if self._page and not (isinstance(self._page, Home) and self._is_clear):
                self._hands.key(keys.ESCAPE)
                await self._settle()
        await self._tap_until(lambda: not isinstance(self._page, Home), item.title.__eq__)
        deeds = {self._tap_page: 12, self._scroll: 4, self._type: 1, self._show_label: 1}
        for _ in range(MOST_DEEDS):
            await self._settle()
            if not self._page:
                return
            self.pages.add(type(self._page).__name__)
            # The shelf must stay as it is, or later visits would have less to meet.
            if isinstance(self._page, UpdatePage | Home):
                return
            await self._do(*self._random.choices(list(deeds), deeds.values()))

    async def _leave(self):
        """What they changed is put back, since it might close the kiosk or end its idle reset."""
        data, mode = self._data, self._kiosk._staff.mode
        await self._settle()
        await data.studio.end()
        settings = data.settings
        for key in settings.changes:
            settings = changes.undo(settings, data.store, key)
            self._tally["settings that staff changed"] += 1
        if mode:
            mode.use(settings)
            await self._settle()
        if not await self._tap_until(lambda: not self._page, "Leave".__eq__):
            raise StrandedError("Staff mode could not be left", self._screen)
        self._kiosk._recorder.stop("The tester has come back.")
        await self._hands.settle()

    async def _settle(self):
        def is_free():
            return not (mode := self._kiosk._staff.mode) or not mode.is_busy

        await self._hands.settle()
        if not is_free():
            await self._hands.wait_until(is_free, JOB_SECONDS)
            await self._hands.settle()
        # A backup must not be there to restore, which would start this process again.
        for file in self._venue.stick.iterdir():
            self._tally["files that staff saved"] += 1
            file.unlink()

    @property
    def _is_clear(self):
        return not self._front.overlay.children

    # Deeds

    async def _tap_page(self):
        points = [point for words, point, _ in self._spots() if words not in ("Back", "Leave")]
        await (self._hands.stroke(self._random.choice(points)) if points else self._scroll())

    async def _type(self):
        self._hands.type(self._random.choice([*STRAYS, "1", "30"]))
        self._hands.key(keys.ENTER)

    async def _show_label(self):
        await self._hold_up(f"LAMP-{self._random.randrange(9)}")
