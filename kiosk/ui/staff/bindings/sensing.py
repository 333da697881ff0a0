"""A page that waits for staff to show something to a device."""

from dataclasses import replace

from hardware.events import Arrival, Delivery, TriggerEvent
from hardware.nfc import NfcAdapter
from kiosk.rea.input_kinds import input_kind
from kiosk.site.bindings.rules import PHONE
from kiosk.ui.prompts.viewfinder import ASPECT, Viewfinder
from kiosk.ui.staff.base.sensors import WALK_SECONDS, trouble_with
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.staff.bindings.model import BindingsBasePage, BindingsModel
from kiosk.ui.toolkit.widgets.box import Box
from kiosk.ui.toolkit.widgets.buttons import Icon
from kiosk.ui.toolkit.widgets.text import label


def asking(w: Widgets, text: str) -> Box:
    """What staff are to do now, over the picture of it."""
    words = label(
        w.style, text, replace(w.body, bold=True), w.style.theme.ink, w.width, align="center"
    )
    box = Box(w.width, words.height + w.gap)
    box.put(words)
    return box


class SensingPage(BindingsBasePage):
    """The base of pages that run the devices of some `kinds`, and `take` their inputs."""

    def __init__(self, model: BindingsModel, kinds: frozenset[str]) -> None:
        super().__init__(model)
        self.wants = kinds
        self.refusal = ""
        if "location" in kinds:
            self.idle_seconds = WALK_SECONDS

    def take(self, event: TriggerEvent) -> None:
        """Called when something of a wanted kind is shown, or typed."""

    def refuse(self, why: str) -> None:
        if why != self.refusal:
            self.refusal = why
            self.staff.refresh()

    @property
    def reader(self) -> NfcAdapter | None:
        adapter = self.staff.devices.adapter_for("nfc")
        return adapter if isinstance(adapter, NfcAdapter) else None

    def shown(self) -> None:
        if "nfc" in self.wants and self.reader:
            self.reader.on_phone = lambda: self.refuse(PHONE)

    def hidden(self) -> None:
        super().hidden()
        if self.reader:
            self.reader.on_phone = lambda: None

    def on_arrival(self, arrival: Arrival) -> None:
        if isinstance(arrival, Delivery) and arrival.event.kind in self.wants:
            self.take(arrival.event)
            self.staff.refresh()

    def watch(self) -> object:
        return [self.trouble(kind) for kind in sorted(self.wants)]

    def trouble(self, kind: str) -> str:
        return trouble_with(self.staff.devices, kind)

    def picture(self, w: Widgets, kind: str, share: float = 0.6) -> Box:
        """The camera's view, or else the kind's sign. `share` is of the page's height."""
        devices = self.staff.devices
        height = min(w.height * share, w.width / ASPECT)
        sign: Box = Icon(
            input_kind(kind).icon, w.style.theme.accent, round(min(height, w.gap * 16))
        )
        if kind in ("scan", "vision") and devices.camera:
            sign = Viewfinder(w.style, height, lambda: devices.camera, sign, mirrored=False)
        box = Box(w.width, sign.height + w.gap)
        box.put(sign)
        return box
