"""The field screen, with the nearest place first, and the list of changed places."""

import math
from collections.abc import Iterable
from functools import partial

from kiosk.engine.values.geometry import Point
from kiosk.site.overrides import SitePlace, toml_file
from kiosk.site.overrides.descriptions import FATES, advice, summary
from kiosk.text import counted
from kiosk.ui.staff.base.page import Staff
from kiosk.ui.staff.base.sensors import trouble_with
from kiosk.ui.staff.base.style import Status
from kiosk.ui.staff.base.usb import save_to_stick
from kiosk.ui.staff.base.widgets import RowContent, Widgets
from kiosk.ui.staff.field.figures import PlaceRow, fix_panel, row_height
from kiosk.ui.staff.field.model import PlacesModel, SitePage
from kiosk.ui.staff.field.place import SitePlacePage
from kiosk.ui.toolkit.widgets.box import Box

HANDS_OFF_SECONDS = 5


class FieldPage(SitePage):
    """Lists the places. Rows move only while somebody walks without touching the screen."""

    title = "Field screen"

    def __init__(self, staff: Staff) -> None:
        super().__init__(PlacesModel(staff))
        self._order: list[str] = []
        self._sorted_at: Point | None = None
        self._touched_at = staff.bus.clock()

    def shown(self) -> None:
        self.touched()
        if self.model.is_loaded:
            self._sort()
        else:
            self.model.load(self._sort)

    def touched(self) -> None:
        self._touched_at = self.staff.bus.clock()

    def watch(self) -> object:
        has_walked = self.model.gps.last_stride != self._sorted_at
        is_left_alone = self.staff.bus.clock() - self._touched_at > HANDS_OFF_SECONDS
        if has_walked and (is_left_alone or not self._sorted_at):
            self._sort()
        return self._order, self._trouble()

    def build(self, w: Widgets) -> Iterable[Box]:
        model = self.model
        yield self._head(w)
        if trouble := self._trouble():
            yield w.banner(trouble, "warning")
        if any(place.fate for place in model.changed):
            yield w.banner("The story has changed since. Some changes need a look.", "warning")
        yield from w.lazily(self._order, row_height(w), partial(self._row, w))
        if self._order:
            visit = "the visit under way" if model.has_visit else "a visit that has just begun"
            yield w.note(f"Distances are to the edge, and north is up. States are of {visit}.")
        elif model.is_loaded:
            yield w.text("This story has no zone or waypoint, and no place is bound to a card.")

    def actions(self, w: Widgets) -> Iterable[Box]:
        return () if w.style.metrics.wide else [self._changes_button(w)]

    def _head(self, w: Widgets) -> Box:
        """The fix panel, and on a wide screen, which has no height to spare, the button too."""
        if not w.style.metrics.wide:
            return fix_panel(w, self.model.gps)
        button = self._changes_button(w)
        return w.buttons(fix_panel(w.beside(button), self.model.gps), button)

    def _changes_button(self, w: Widgets) -> Box:
        model = self.model
        words = counted(len(model.changed), "change") if model.changed else "Changes"
        return w.button(words, lambda: self.staff.open(ChangedPlacesPage(model)))

    def _row(self, w: Widgets, name: str) -> Box:
        model = self.model
        return PlaceRow(
            w, model.places[name], model.gps, lambda: self.staff.open(SitePlacePage(model, name))
        )

    def _trouble(self) -> str:
        """The receiver's trouble, but only before a first fix, so that no row moves later."""
        return (
            "" if self.model.gps.age is not None else trouble_with(self.staff.devices, "location")
        )

    def _sort(self) -> None:
        gps = self.model.gps
        here, self._sorted_at = gps.position or gps.last_stride, gps.last_stride

        def metres(place: SitePlace) -> float:
            return max(0, place.area.outside_by(here)) if here and place.area else math.inf

        present = (place for place in self.model.places.values() if place.kind)
        self._order = [place.name for place in sorted(present, key=metres)]


class ChangedPlacesPage(SitePage):
    title = "Changed places"

    def build(self, w: Widgets) -> Iterable[Box]:
        if changed := sorted(self.model.changed, key=lambda place: not place.fate):
            yield from w.rows(changed, self._describe)
            yield w.note("The export has the line of Rea that the author pastes for each place.")
        else:
            yield w.text("No place has been changed. Tap one on the field screen to move it.")

    def actions(self, w: Widgets) -> Iterable[Box]:
        export = self._export if self.model.changed else None
        yield w.button("Export to a stick", export, icon="stick", main=True)

    def _describe(self, place: SitePlace) -> RowContent:
        detail = FATES[place.fate] if place.fate else summary(place)
        status: Status | None = "warning" if place.fate else None
        return RowContent(place.title, detail, partial(self._open, place), status, "place")

    def _open(self, place: SitePlace) -> None:
        if place.kind:
            self.staff.open(SitePlacePage(self.model, place.name))
        else:
            remove = partial(self.model.restore, place, self.staff.refresh)
            self.staff.confirm("Remove this change?", advice(place), "Remove", remove)

    def _export(self) -> None:
        story, places = self.staff.story, self.model.changed
        name = f"{story.package.title}-places{toml_file.SUFFIX}"
        save_to_stick(self.staff, name, lambda: toml_file.write(story, places))
