"""What the field pages share: the story's places as last read, and where the kiosk is."""

from collections.abc import Callable
from dataclasses import replace

from hardware.events import Arrival, Measurement
from kiosk.engine.overrides import Override
from kiosk.engine.values.geometry import Point
from kiosk.site.bindings.average_fix import STALE_SECONDS
from kiosk.site.overrides import PlaceChange, SitePlace
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.sensors import WALK_SECONDS
from kiosk.ui.staff.base.style import SUNLIGHT
from kiosk.ui.toolkit.widgets.box import Action

STRIDE_METRES = 15
"""Less than this, or than the fix's error, may be a standing receiver's drift."""


class LivePosition:
    """The latest GPS fix of whoever holds the kiosk. No position is stored."""

    def __init__(self, staff: Staff) -> None:
        self._staff = staff
        self._latest: Point | None = None
        self._fixed_at = 0.0
        self.accuracy: float | None = None
        self.last_stride: Point | None = None
        """The position at the last stride, which changes only while somebody walks."""

    def on_arrival(self, arrival: Arrival) -> None:
        match arrival:
            case Measurement("location", {"lat": latitude, "lng": longitude} as fix):
                self._latest = here = Point(latitude, longitude)
                self._fixed_at, self.accuracy = arrival.captured_at, fix.get("acc")
                stride = max(STRIDE_METRES, self.accuracy or 0)
                if not self.last_stride or self.last_stride.outside_by(here) > stride:
                    self.last_stride = here
                    self._staff.stir()

    @property
    def age(self) -> float | None:
        """Seconds since the last fix, if there has been one."""
        return self._staff.bus.clock() - self._fixed_at if self._latest else None

    @property
    def position(self) -> Point | None:
        return self._latest if (self.age or 0) <= STALE_SECONDS else None

    @property
    def receiver(self) -> str:
        """The receiver's state in words, such as "Satellites: 9 in use"."""
        devices = self._staff.devices
        adapter = devices.adapter_for("location")
        if adapter and devices.health[adapter.name].state.is_down:
            return "The GPS is not working"
        readings = devices.supervisor.readings(adapter.name) if adapter else {}
        return f"Satellites: {readings.get('Satellites', 'not known')}"


class PlacesModel:
    """The story's places as they were last read, and the ways to change them."""

    def __init__(self, staff: Staff) -> None:
        self.staff, self.store, self.gps = staff, staff.kiosk.overrides, LivePosition(staff)
        self.places: dict[str, SitePlace] = {}
        self.is_loaded = self.has_visit = False

    @property
    def changed(self) -> list[SitePlace]:
        return [place for place in self.places.values() if place.change]

    def load(self, then: Action) -> None:
        self._after("Reading the places…", lambda: None, then)

    def override(self, place: SitePlace, override: Override, then: Action) -> None:
        changes = {place.name: PlaceChange.of(place, override)}
        self._after("Saving…", lambda: self.store.put(self.staff.story, changes), then)

    def restore(self, place: SitePlace, then: Action) -> None:
        self._after("Saving…", lambda: self.store.remove(self.staff.story, place.name), then)

    def _after(self, doing: str, job: Callable[[], None], then: Action) -> None:
        def work() -> list[SitePlace]:
            job()
            return self.store.places(self.staff.story)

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
    """The base of the field pages, which follow the GPS and can be read in sunlight."""

    theme = SUNLIGHT
    wants = frozenset({"location"})
    idle_seconds = WALK_SECONDS

    def __init__(self, model: PlacesModel) -> None:
        super().__init__(model.staff)
        self.model = model

    def on_arrival(self, arrival: Arrival) -> None:
        self.model.gps.on_arrival(arrival)
