"""The field screen: the fix, and every place with the nearest first."""

import math
from collections.abc import Iterable
from functools import partial

from kiosk.engine.values.geometry import Point
from kiosk.site.overrides import SitePlace
from kiosk.text import counted
from kiosk.ui.staff.base.page import Staff
from kiosk.ui.staff.base.sensors import trouble_with
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.staff.field.changes import ChangedPlacesPage
from kiosk.ui.staff.field.figures import PlaceRow, fix_panel, row_height
from kiosk.ui.staff.field.model import PlacesModel, SitePage
from kiosk.ui.staff.field.place import SitePlacePage
from kiosk.ui.toolkit.widgets.box import Box

HANDS_OFF_SECONDS = 5


class FieldPage(SitePage):
    """Rows change places only while somebody walks, and has not touched the screen for a while."""

    title = "Field screen"

    def __init__(self, staff: Staff) -> None:
        super().__init__(PlacesModel(staff))
        self._order: list[str] = []
        self._sorted_at: Point | None = None
        self._touched_at = staff.bus.clock()

    def shown(self) -> None:
        self.touched()
        if self.site.is_loaded:
            self._sort()
        else:
            self.site.load(self._sort)

    def touched(self) -> None:
        self._touched_at = self.staff.bus.clock()

    def watch(self) -> object:
        has_walked = self.site.rover.milestone != self._sorted_at
        is_left_alone = self.staff.bus.clock() - self._touched_at > HANDS_OFF_SECONDS
        if has_walked and (is_left_alone or not self._sorted_at):
            self._sort()
        return self._order, self._trouble()

    def build(self, w: Widgets) -> Iterable[Box]:
        site = self.site
        yield self._head(w)
        if trouble := self._trouble():
            yield w.banner(trouble, "warning")
        if any(place.fate for place in site.changed):
            yield w.banner("The story has changed since. Some changes need a look.", "warning")
        yield from w.lazily(self._order, row_height(w), partial(self._row, w))
        if self._order:
            visit = "the visit under way" if site.has_visit else "a visit that has just begun"
            yield w.note(f"Distances are to the edge, and north is up. States are of {visit}.")
        elif site.is_loaded:
            yield w.text("This story has no zone or waypoint, and no place is bound to a card.")

    def actions(self, w: Widgets) -> Iterable[Box]:
        return () if w.style.metrics.wide else [self._changes_button(w)]

    def _head(self, w: Widgets) -> Box:
        """A wide screen has no height to spare for a row of buttons."""
        if not w.style.metrics.wide:
            return fix_panel(w, self.site.rover)
        button = self._changes_button(w)
        return w.buttons(fix_panel(w.beside(button), self.site.rover), button)

    def _changes_button(self, w: Widgets) -> Box:
        site = self.site
        words = counted(len(site.changed), "change") if site.changed else "Changes"
        return w.button(words, lambda: self.staff.open(ChangedPlacesPage(site)))

    def _row(self, w: Widgets, name: str) -> Box:
        site = self.site
        return PlaceRow(
            w, site.places[name], site.rover, lambda: self.staff.open(SitePlacePage(site, name))
        )

    def _trouble(self) -> str:
        """Having no fix is said already, and a banner that came and went would move the rows."""
        return (
            "" if self.site.rover.age is not None else trouble_with(self.staff.devices, "location")
        )

    def _sort(self) -> None:
        rover = self.site.rover
        here, self._sorted_at = rover.position or rover.milestone, rover.milestone

        def metres(place: SitePlace) -> float:
            return max(0, place.area.outside_by(here)) if here and place.area else math.inf

        present = (place for place in self.site.places.values() if place.kind)
        self._order = [place.name for place in sorted(present, key=metres)]
