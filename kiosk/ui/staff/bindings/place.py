"""Takes the place where staff stand for a card."""

from collections.abc import Iterable
from functools import partial
from itertools import count

from hardware.events import Arrival, Measurement
from kiosk.engine.bindings import Binding, Place
from kiosk.site.bindings.average_fix import ENOUGH_FIXES, AverageFix
from kiosk.ui.staff.base.radius_picker import gathering, radius_buttons
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.staff.bindings.model import BindingsModel
from kiosk.ui.staff.bindings.sensing import SensingPage
from kiosk.ui.toolkit.widgets.box import Box


class PlacePage(SensingPage):
    def __init__(self, binder: BindingsModel, card: str, old: Binding | None) -> None:
        super().__init__(binder, frozenset({"location"}))
        self._card, self._old = card, old
        self._spot = AverageFix()
        self._name = old.value if old else self._free_name()
        self._radius = old.place.radius if old and old.place else None

    def hear(self, arrival: Arrival) -> None:
        if isinstance(arrival, Measurement) and arrival.kind == "location":
            self._spot.add(arrival.values, arrival.captured_at)

    def watch(self) -> object:
        spot = self._spot
        spot.expire(self.staff.bus.clock())
        return super().watch(), min(len(spot), ENOUGH_FIXES), spot and round(spot.accuracy)

    def build(self, w: Widgets) -> Iterable[Box]:
        spot = self._spot
        if len(spot) < ENOUGH_FIXES:
            yield from gathering(w, spot, self.binder.name_of(self._card))
            if trouble := self.trouble("location"):
                yield w.banner(trouble, "warning")
            return
        radius, accuracy = self._radius or spot.advised_radius, max(1, round(spot.accuracy))
        if radius < accuracy:
            advice = "so visitors may miss it. Wait, or choose a wider radius."
            yield w.banner(f"Accurate only to about {accuracy} m, {advice}", "warning")
        else:
            yield w.banner(f"Accurate to about {accuracy} m.", "good")
        yield w.text("How near must a visitor come?")
        yield radius_buttons(w, self.staff, radius, self._choose)
        rename = partial(self.staff.ask, "The place's name", self._rename, value=self._name)
        yield w.row(self._name, "The name of this place, which visitors see", rename, icon="write")

    def actions(self, w: Widgets) -> Iterable[Box]:
        is_ready = len(self._spot) >= ENOUGH_FIXES
        yield w.button("Bind", self._bind if is_ready else None, icon="tick", main=True)

    def _bind(self) -> None:
        if spot := self._spot:
            centre, radius = spot.centre, self._radius or spot.advised_radius
            place = Place(centre.latitude, centre.longitude, radius)
            new = Binding("location", self._name, self._card, place)
            self.binder.bind(self._old, new, self.staff.back)

    def _choose(self, radius: float) -> None:
        self._radius = radius
        self.staff.refresh()

    def _rename(self, text: str) -> None:
        self._name = text.strip() or self._name

    def _free_name(self) -> str:
        name, bindings = self.binder.name_of(self._card), self.binder.bindings
        names = (f"{name} {number}" if number > 1 else name for number in count(1))
        return next(each for each in names if not bindings.find("location", each))
