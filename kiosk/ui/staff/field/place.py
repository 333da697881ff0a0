"""One place on the field screen, and the ways to change it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from hardware.events import Arrival, Measurement
from kiosk.site.bindings.average_fix import ENOUGH_FIXES, AverageFix
from kiosk.site.bindings.names import quoted
from kiosk.site.overrides import SitePlace
from kiosk.site.overrides.descriptions import advice, length, radius_meaning, shape_of, summary
from kiosk.ui.staff.base.sensors import fix_progress, radius_buttons, trouble_with
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.staff.field.figures import PlaceRow, fix_panel
from kiosk.ui.staff.field.model import PlacesModel, SitePage
from kiosk.ui.toolkit.widgets.box import Box

POOR_METRES = 30
"""A receiver under open sky may still claim an error of 20 m."""
FAR_METRES = 500
"""A longer move is more likely a tap on the wrong row."""


class _OnePlacePage(SitePage):
    def __init__(self, model: PlacesModel, name: str) -> None:
        super().__init__(model)
        self._name = name

    @property
    def place(self) -> SitePlace:
        return self.model.places[self._name]


class SitePlacePage(_OnePlacePage):
    def build(self, w: Widgets) -> Iterable[Box]:
        place, model = self.place, self.model
        self.title = place.title
        yield PlaceRow(w, place, model.gps, None)
        if words := advice(place):
            yield w.banner(words, "warning")
        yield w.text(f"{shape_of(place)} {summary(place)}".strip())
        if place.change:
            own = (
                "Back to where it was bound" if place.kind == "bound" else "Back to the story’s own"
            )
            buttons = [w.button(own, partial(self._ask_to_restore, own), icon="again")]
            if place.fate == "moved":
                keep = partial(model.override, place, place.override, self.staff.refresh)
                buttons.append(w.button("Keep the change", keep, icon="tick"))
            yield w.buttons(*buttons)
        yield fix_panel(w, model.gps)

    def actions(self, w: Widgets) -> Iterable[Box]:
        model, name, turn_to = self.model, self._name, self.staff.open
        yield w.button("Change its radius", lambda: turn_to(RadiusPage(model, name)))
        yield w.button("Move this place here", lambda: turn_to(MovePage(model, name)), main=True)

    def _ask_to_restore(self, title: str) -> None:
        restore = partial(self.model.restore, self.place, self.staff.refresh)
        self.staff.confirm(
            f"{title}?", f"This is undone: {summary(self.place)}", "Undo it", restore
        )


class MovePage(_OnePlacePage):
    title = "Move this place here"

    def __init__(self, model: PlacesModel, name: str) -> None:
        super().__init__(model, name)
        self._average = AverageFix()

    def on_arrival(self, arrival: Arrival) -> None:
        super().on_arrival(arrival)
        if isinstance(arrival, Measurement) and arrival.kind == "location":
            self._average.add(arrival.values, arrival.captured_at)

    def watch(self) -> object:
        self._average.expire(self.staff.bus.clock())
        fixes = min(len(self._average), ENOUGH_FIXES)
        return (
            fixes,
            self._is_ready and self._figures(),
            trouble_with(self.staff.devices, "location"),
        )

    def build(self, w: Widgets) -> Iterable[Box]:
        place = self.place
        if not self._is_ready:
            yield from fix_progress(w, self._average, place.title)
            yield fix_panel(w, self.model.gps)
            if not self._average and (trouble := trouble_with(self.staff.devices, "location")):
                yield w.banner(trouble, "warning")
            return
        accuracy, metres = self._figures()
        yield w.heading(f"{quoted(place.title)} moves {length(metres) if place.centre else 'here'}")
        if self._is_poor:
            wait = "Stand still under open sky, and wait for a better fix."
            yield w.banner(f"Accurate only to about {accuracy} m. {wait}", "warning")
        else:
            yield w.banner(f"Accurate to about {accuracy} m.", "good")
        if metres > FAR_METRES:
            yield w.banner("That is a long way. Is it the right place?", "warning")
        if not place.is_circle:
            yield w.text("It moves as a whole and keeps its shape. Its middle comes to you.")

    def actions(self, w: Widgets) -> Iterable[Box]:
        if self._is_ready:
            words = "Move it anyway" if self._is_poor else "Move it"
            yield w.button(words, self._move, icon="tick", main=True)

    @property
    def _is_ready(self) -> bool:
        return len(self._average) >= ENOUGH_FIXES

    @property
    def _is_poor(self) -> bool:
        radius = self.place.radius if self.place.is_circle else None
        return self._average.accuracy > min(POOR_METRES, radius or POOR_METRES)

    def _figures(self) -> tuple[int, int]:
        """The accuracy, and the length of the move, in metres."""
        average, centre = self._average, self.place.centre
        return max(1, round(average.accuracy)), round(
            centre.outside_by(average.centre)
        ) if centre else 0

    def _move(self) -> None:
        if self._is_ready:
            moved = replace(self.place.override, centre=self._average.centre)
            self.model.override(self.place, moved, self.staff.back)


class RadiusPage(_OnePlacePage):
    title = "Change its radius"

    def __init__(self, model: PlacesModel, name: str) -> None:
        super().__init__(model, name)
        self._radius = self.place.radius

    def build(self, w: Widgets) -> Iterable[Box]:
        gps = self.model.gps
        yield PlaceRow(w, self._preview(), gps, None)
        yield radius_buttons(w, self.staff, self._radius, self._choose)
        accuracy = gps.accuracy if gps.position and self.place.is_circle else None
        if self._radius and accuracy and self._radius < accuracy:
            words = f"The fix here is accurate only to {length(accuracy)}, so visitors may miss it."
            yield w.banner(words, "warning")
        yield w.text(radius_meaning(self.place))

    def actions(self, w: Widgets) -> Iterable[Box]:
        save = partial(self.model.override, self.place, self._preview().override, self.staff.back)
        is_new = self._radius != self.place.radius
        yield w.button("Save", save if is_new else None, icon="tick", main=True)

    def _preview(self) -> SitePlace:
        place = self.place
        if self._radius == place.radius:
            return place
        return place.under(replace(place.override, radius=self._radius))

    def _choose(self, radius: float) -> None:
        self._radius = radius
        self.staff.refresh()
