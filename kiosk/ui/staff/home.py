"""The first page behind the PIN."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from kiosk.site.stories.library import Edition
from kiosk.ui.staff.backup import BackupPage
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.widgets import RowContent, Widgets
from kiosk.ui.staff.bindings.card import BindPage
from kiosk.ui.staff.field.overview import FieldPage
from kiosk.ui.staff.health.overview import HealthPage
from kiosk.ui.staff.label_check import LabelCheckPage
from kiosk.ui.staff.pin import ChoosePin
from kiosk.ui.staff.recent_inputs import RecentInputsPage
from kiosk.ui.staff.settings.hours import HoursPage
from kiosk.ui.staff.settings.languages import LanguagesPage
from kiosk.ui.staff.studio import StudioStaffPage
from kiosk.ui.staff.update import UpdatePage
from kiosk.ui.staff.visits import VisitsPage
from kiosk.ui.staff.walks import WalksPage
from kiosk.ui.toolkit.widgets.box import Box


class MenuItem(NamedTuple):
    title: str
    detail: str
    icon: str
    page: Callable[[Staff], Page]


MENU = (
    MenuItem("Bind a card", "To a tag, a code, a phrase or a place", "tag", BindPage),
    MenuItem("Why did nothing happen?", "What became of recent inputs", "search", RecentInputsPage),
    MenuItem("Health", "Devices and their settings", "pulse", HealthPage),
    MenuItem("Opening round", "Tick off every label", "tick", LabelCheckPage),
    MenuItem("Visits", "Counts by day, and reports", "chart", VisitsPage),
    MenuItem("Update the story", "From a USB stick, or go back", "stick", UpdatePage),
    MenuItem("Back up and restore", "One file for the whole kiosk", "load", BackupPage),
    MenuItem("Change the PIN", "It opens these pages", "lock", ChoosePin),
    MenuItem("Field screen", "Places near you, and moving them", "place", FieldPage),
    MenuItem("Walks", "Record one, or save it to a stick", "map", WalksPage),
    MenuItem("Opening hours", "When the kiosk is dark and silent", "sun", HoursPage),
    MenuItem("Languages", "Which ones visitors can choose", "globe", LanguagesPage),
    MenuItem("Studio", "Edit on a phone or a laptop", "write", StudioStaffPage),
)


class Home(Page):
    def watch(self) -> object:
        return self.staff.kiosk.store.trouble, self._down()

    def build(self, w: Widgets) -> Iterable[Box]:
        staff = self.staff
        self.title = f"Staff · {staff.edition.name}"
        if trouble := staff.kiosk.store.trouble:
            yield w.banner(trouble, "bad")
        if down := self._down():
            yield w.banner(f"Not working: {', '.join(down)}. Health says what to do.", "warning")
        if len(staff.kiosk.live_library.library.editions) > 1:
            choose = partial(self._open, StoryInHand)
            yield w.row("Story in hand", staff.edition.name, choose, icon="cards", value="Change")
        yield from w.tiles(
            [RowContent(d.title, d.detail, partial(self._open, d.page), icon=d.icon) for d in MENU]
        )

    def _down(self) -> list[str]:
        return [name for name, health in self.staff.devices.health.items() if health.state.is_down]

    def _open(self, page: Callable[[Staff], Page]) -> None:
        self.staff.open(page(self.staff))


class StoryInHand(Page):
    title = "Story in hand"

    def build(self, w: Widgets) -> Iterable[Box]:
        yield w.note("Bindings and the opening round are those of the story in hand.")
        yield from w.rows(self.staff.kiosk.live_library.library.editions, self._describe)

    def _describe(self, edition: Edition) -> RowContent:
        language, choose = edition.story.package.language, partial(self._choose, edition)
        in_hand = edition is self.staff.edition
        return RowContent(
            edition.name, f"Language: {language}", choose, "good" if in_hand else None, "cards"
        )

    def _choose(self, edition: Edition) -> None:
        self.staff.edition = edition
        self.staff.back()
