"""What the pages that use a device have in common."""

from collections.abc import Iterable

from hardware.health import State
from kiosk.ui.prompts.viewfinder import Viewfinder
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.toolkit.widgets.box import Box
from kiosk.ui.toolkit.widgets.buttons import Icon
from kiosk.visit.devices import Devices

WALK_SECONDS = 900
"""A walk to a place may take this long, and so may a receiver's first fix."""

_ICONS = {"nfc": "tag", "scan": "code", "listen": "microphone", "location": "place"}
_DEVICES = {"nfc": "tag reader", "scan": "camera", "listen": "microphone", "location": "GPS"}


def icon_of(kind: str) -> str:
    return _ICONS.get(kind, "spark")


def trouble_with(devices: Devices, kind: str) -> str:
    """What keeps this kind's device from answering, if anything does."""
    if adapter := devices.adapter_for(kind):
        health = devices.health[adapter.name]
        return health.advice if health.state is not State.STARTING else ""
    is_known = kind in devices.kinds or kind not in _DEVICES
    return "" if is_known else f"This kiosk has no {_DEVICES[kind]}."


def camera_picture(w: Widgets, devices: Devices, height: float) -> Box:
    standby = Icon("camera", w.style.theme.quiet, round(height / 3))
    return Viewfinder(w.style, round(height), lambda: devices.camera, standby, mirrored=False)


def listen_button(w: Widgets, devices: Devices, *, main: bool = True) -> Iterable[Box]:
    """Where there is a microphone that waits to be asked."""
    if (microphone := devices.microphone) and microphone.push_to_talk:
        yield w.button("Listen", microphone.talk, icon="microphone", main=main)
