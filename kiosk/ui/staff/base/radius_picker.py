"""Standing at a place and choosing its radius, to bind it or to move it."""

from collections.abc import Callable, Iterable
from functools import partial

from kiosk.site.bindings import BindingError
from kiosk.site.bindings.average_fix import ENOUGH_FIXES, RADII, AverageFix
from kiosk.site.bindings.names import quoted
from kiosk.site.bindings.rules import typed_radius
from kiosk.ui.staff.base.page import Staff
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.toolkit.widgets.box import Box


def gathering(w: Widgets, spot: AverageFix, name: str) -> Iterable[Box]:
    yield w.text(f"Stand still where {quoted(name)} belongs.")
    yield w.meter(len(spot) / ENOUGH_FIXES)
    yield w.note(f"{len(spot)} of {ENOUGH_FIXES} fixes")


def radius_buttons(
    w: Widgets, staff: Staff, radius: float | None, choose: Callable[[float], None]
) -> Box:
    def take(text: str) -> None:
        try:
            choose(typed_radius(text))
        except BindingError as error:
            staff.tell("That is not a radius", str(error), status="bad")

    choices = (
        w.button(f"{each:g} m", partial(choose, each), main=each == radius)
        for each in sorted({*RADII, radius or RADII[0]})
    )
    other = partial(staff.ask, "The radius, in metres", take, numeric=True)
    return w.buttons(*choices, w.button("Other", other))
