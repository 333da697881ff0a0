"""The first page behind the PIN."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from kiosk.ui.box import Box
from kiosk.ui.staff.page import Page, Staff
from kiosk.ui.staff.pin import ChoosePin
from kiosk.ui.staff.widgets import Widgets


class Door(NamedTuple):
    title: str
    detail: str
    icon: str
    page: Callable[[Staff], Page]


DOORS = (Door("Change the PIN", "For this kiosk", "lock", ChoosePin),)


class Home(Page):
    title = "Staff"

    def build(self, w: Widgets) -> Iterable[Box]:
        for door in DOORS:
            yield w.row(door.title, door.detail, partial(self._open, door), icon=door.icon)

    def _open(self, door: Door) -> None:
        self.staff.open(door.page(self.staff))
