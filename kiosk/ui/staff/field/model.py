"""What the field pages share: the story's places as last read, and where the kiosk is."""

from collections.abc import Callable
from dataclasses import replace

from hardware.events import Arrival
from kiosk.engine.overrides import Override
from kiosk.site.overrides import Change, SitePlace
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.sensors import WALK_SECONDS
from kiosk.ui.staff.base.style import SUNLIGHT
from kiosk.ui.staff.field.live_position import LivePosition
from kiosk.ui.toolkit.widgets.box import Action


class PlacesModel:
    def __init__(self, staff: Staff) -> None:
        self.staff, self.book, self.rover = staff, staff.kiosk.overrides, LivePosition(staff)
        self.places: dict[str, SitePlace] = {}
        self.is_loaded = self.has_visit = False

    @property
    def changed(self) -> list[SitePlace]:
        return [place for place in self.places.values() if place.change]

    def load(self, then: Action) -> None:
        self._after("Reading the places…", lambda: None, then)

    def override(self, place: SitePlace, override: Override, then: Action) -> None:
        changes = {place.name: Change.of(place, override)}
        self._after("Saving…", lambda: self.book.put(self.staff.story, changes), then)

    def restore(self, place: SitePlace, then: Action) -> None:
        self._after("Saving…", lambda: self.book.remove(self.staff.story, place.name), then)

    def _after(self, doing: str, job: Callable[[], None], then: Action) -> None:
        def work() -> list[SitePlace]:
            job()
            return self.book.places(self.staff.story)

        def done(places: list[SitePlace]) -> None:
            self._take(places)
            then()

        self.staff.run(doing, work, done)

    def _take(self, places: list[SitePlace]) -> None:
        self.places, self.is_loaded = {place.name: place for place in places}, True
        visit = self.staff.visit
        if visit and visit.story.package.id == self.staff.story.package.id:
            self.has_visit = True
            for seen in visit.places():
                if place := self.places.get(seen.name):
                    self.places[seen.name] = replace(place, state=seen.state, in_visit=seen.written)


class SitePage(Page):
    theme = SUNLIGHT
    wants = frozenset({"location"})
    idle_seconds = WALK_SECONDS

    def __init__(self, site: PlacesModel) -> None:
        super().__init__(site.staff)
        self.site = site

    def hear(self, arrival: Arrival) -> None:
        self.site.rover.hear(arrival)
