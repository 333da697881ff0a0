"""The pages that set up a kiosk which has no PIN yet, one after another."""

from collections.abc import Callable, Iterable
from functools import partial

from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.staff.pin import ChoosePin
from kiosk.ui.staff.settings.clock import ClockPage
from kiosk.ui.staff.settings.loudspeaker import LoudspeakerPage
from kiosk.ui.staff.settings.screen import RotationPage, ScreenSizePage
from kiosk.ui.staff.settings.sensor_search import SensorSearchPage
from kiosk.ui.toolkit.widgets.box import Box


class FirstStart:
    """The sequence of set-up pages. Nobody can leave it before the PIN is chosen."""

    def __init__(self, staff: Staff) -> None:
        self._staff = staff
        staff.may_leave = False
        knows_size = staff.kiosk.settings.screen.width_mm or staff.monitor.width_mm
        self._steps: list[Callable[[Staff], Page]] = [
            RotationPage,
            *([] if knows_size else [ScreenSizePage]),
            _FirstPin,
            ClockPage,
            _FirstLoudspeaker,
            SensorSearchPage,
            _SetUpDone,
        ]

    def page(self, number: int = 0) -> Page:
        page = self._steps[number](self._staff)
        if number < len(self._steps) - 1:
            page.title = f"Step {number + 1} of {len(self._steps) - 1} · {page.title}"
            page.done = partial(self._follow, number)
        return page

    def _follow(self, number: int) -> None:
        if self._steps[number] is _FirstPin:
            self._staff.may_leave = True
            # With no way back, a page that is left open cannot be used to choose another PIN.
            self._staff.start_at(self.page(number + 1))
        else:
            self._staff.open(self.page(number + 1))


class _FirstPin(ChoosePin):
    def __init__(self, staff: Staff) -> None:
        why = "It opens the staff pages. Visitors see no story until there is one."
        super().__init__(staff, lambda: self.done(), why)


class _FirstLoudspeaker(LoudspeakerPage):
    def actions(self, w: Widgets) -> Iterable[Box]:
        yield w.button("Next", self.done, icon="next", main=True)


class _SetUpDone(Page):
    title = "The kiosk is ready"

    def build(self, w: Widgets) -> Iterable[Box]:
        yield w.heading("To come back to the staff pages")
        yield w.text("1. Hold a finger on the top left corner of the screen for two seconds.")
        yield w.text("2. Slide it along the top edge to the top right corner, and let go.")
        yield w.text("3. Enter the PIN.")
        yield w.note("There you can install your own story, and set the opening hours.")

    def actions(self, w: Widgets) -> Iterable[Box]:
        yield w.button("Open to visitors", self.staff.leave, icon="play", main=True)
