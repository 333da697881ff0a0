"""Parts for the pages that use a device: its trouble, its picture, and a place's radius."""

from collections.abc import Callable, Iterable
from functools import partial

from hardware.health import State
from kiosk.rea.input_kinds import input_kind
from kiosk.site.bindings import BindingError
from kiosk.site.bindings.average_fix import ENOUGH_FIXES, RADII, AverageFix
from kiosk.site.bindings.names import quoted
from kiosk.site.bindings.rules import typed_radius
from kiosk.ui.prompts.viewfinder import Viewfinder
from kiosk.ui.staff.base.page import Staff
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.toolkit.widgets.box import Box
from kiosk.ui.toolkit.widgets.buttons import Icon
from kiosk.visit.devices import Devices

WALK_SECONDS = 900
"""A walk to a place may take this long, and so may a receiver's first fix."""


def trouble_with(devices: Devices, kind: str) -> str:
    """What keeps this kind's device from answering, if anything does."""
    if adapter := devices.adapter_for(kind):
        health = devices.health[adapter.name]
        return health.advice if health.state is not State.STARTING else ""
    device = input_kind(kind).device
    return f"This kiosk has no {device}." if device and kind not in devices.kinds else ""


def camera_picture(w: Widgets, devices: Devices, height: float) -> Box:
    standby = Icon("camera", w.style.theme.quiet, round(height / 3))
    return Viewfinder(w.style, round(height), lambda: devices.camera, standby, mirrored=False)


def listen_button(w: Widgets, devices: Devices, *, main: bool = True) -> Iterable[Box]:
    """Yields a Listen button, if there is a microphone that waits to be asked."""
    if (microphone := devices.microphone) and microphone.push_to_talk:
        yield w.button("Listen", microphone.talk, icon="microphone", main=main)


def fix_progress(w: Widgets, average: AverageFix, name: str) -> Iterable[Box]:
    yield w.text(f"Stand still where {quoted(name)} belongs.")
    yield w.meter(len(average) / ENOUGH_FIXES)
    yield w.note(f"{len(average)} of {ENOUGH_FIXES} fixes")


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
