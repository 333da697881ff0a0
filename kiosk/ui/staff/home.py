"""The first page behind the PIN."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from kiosk.station.library import Edition
from kiosk.ui.staff.backup import BackupPage
from kiosk.ui.staff.bind import BindPage
from kiosk.ui.staff.field import FieldPage
from kiosk.ui.staff.health.overview import HealthPage
from kiosk.ui.staff.hours import HoursPage
from kiosk.ui.staff.page import Page, Staff
from kiosk.ui.staff.pin import ChoosePin
from kiosk.ui.staff.round import RoundPage
from kiosk.ui.staff.update import UpdatePage
from kiosk.ui.staff.visits import VisitsPage
from kiosk.ui.staff.walks import WalksPage
from kiosk.ui.staff.why import Why
from kiosk.ui.staff.widgets import Entry, Widgets
from kiosk.ui.widgets.box import Box


class Door(NamedTuple):
    title: str
    detail: str
    icon: str
    page: Callable[[Staff], Page]


DOORS = (
    Door("Bind a card", "To a tag, a code, a phrase or a place", "tag", BindPage),
    Door("Why did nothing happen?", "What became of recent inputs", "search", Why),
    Door("Health", "Devices and their settings", "pulse", HealthPage),
    Door("Opening round", "Tick off every label", "tick", RoundPage),
    Door("Visits", "Counts by day, and reports", "chart", VisitsPage),
    Door("Update the story", "From a USB stick, or go back", "stick", UpdatePage),
    Door("Back up and restore", "One file for the whole kiosk", "load", BackupPage),
    Door("Change the PIN", "It opens these pages", "lock", ChoosePin),
    Door("Field screen", "Places near you, and moving them", "place", FieldPage),
    Door("Walks", "Record one, or save it to a stick", "map", WalksPage),
    Door("Opening hours", "When the kiosk is dark and silent", "sun", HoursPage),
)


class Home(Page):
    def watch(self) -> object:
        return self.staff.unit.store.trouble, self._down()

    def build(self, w: Widgets) -> Iterable[Box]:
        staff = self.staff
        self.title = f"Staff · {staff.edition.name}"
        if trouble := staff.unit.store.trouble:
            yield w.banner(trouble, "bad")
        if down := self._down():
            yield w.banner(f"Not working: {', '.join(down)}. Health says what to do.", "warning")
        if len(staff.unit.stock.library.editions) > 1:
            choose = partial(self._open, StoryInHand)
            yield w.row("Story in hand", staff.edition.name, choose, icon="cards", value="Change")
        yield from w.tiles(
            [Entry(d.title, d.detail, partial(self._open, d.page), icon=d.icon) for d in DOORS]
        )

    def _down(self) -> list[str]:
        return [name for name, health in self.staff.devices.health.items() if health.state.is_down]

    def _open(self, page: Callable[[Staff], Page]) -> None:
        self.staff.open(page(self.staff))


class StoryInHand(Page):
    title = "Story in hand"

    def build(self, w: Widgets) -> Iterable[Box]:
        yield w.note("Bindings and the opening round are those of the story in hand.")
        yield from w.rows(self.staff.unit.stock.library.editions, self._describe)

    def _describe(self, edition: Edition) -> Entry:
        language, choose = edition.story.package.language, partial(self._choose, edition)
        in_hand = edition is self.staff.edition
        return Entry(
            edition.name, f"Language: {language}", choose, "good" if in_hand else None, "cards"
        )

    def _choose(self, edition: Edition) -> None:
        self.staff.edition = edition
        self.staff.back()
