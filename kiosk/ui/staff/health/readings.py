"""What a device senses, as it happens. It is kept only while its page is open."""

from collections import deque
from collections.abc import Iterable
from functools import partial

from hardware.events import Arrival, Control, Delivery, Measurement, TriggerEvent
from hardware.readings import Gauge, Readings
from kiosk.health.status import SCANNER
from kiosk.site.bindings.names import written
from kiosk.ui.prompts.viewfinder import ASPECT
from kiosk.ui.staff.base.page import Staff
from kiosk.ui.staff.base.sensors import camera_picture
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.widgets.box import Box, column
from kiosk.ui.toolkit.widgets.polled import PolledBox

KEYS_SHOWN = 5

_KEYS = "Last pressed"
_LAST = {
    "scan": ("Last code", "Show it a code"),
    "nfc": ("Last tag", "Tap a tag on the reader"),
    "shake": ("Last shake", "Shake it to and fro"),
    "listen": ("Last phrase", "Say a few words"),
    "button": (_KEYS, "Press a button"),
    "controls": (_KEYS, "Press a button"),
}
"""By kind, the name of a reading, and what it says until there is one."""
_SHOWN_OTHERWISE = ("location", "acceleration")


class LiveReadings:
    def __init__(self, staff: Staff, device: str) -> None:
        self._staff, self._device = staff, device
        self._heard: dict[str, str] = {}
        self._times: dict[str, tuple[str, int]] = {}
        self._keys: deque[str] = deque(maxlen=KEYS_SHOWN)

    def hear(self, arrival: Arrival) -> None:
        match arrival:
            case Control(name, self._device) if name != "presence":
                self._press(name.capitalize())
            case Control(_, self._device):
                self._count("Presence", "Someone is there")
            case Delivery(TriggerEvent("button", value, self._device)):
                self._press(value or "Button")
            case Delivery(TriggerEvent(kind, _, self._device) as event):
                self._count(_LAST[kind][0] if kind in _LAST else f"Last {kind}", _in_words(event))
            case Measurement(kind, values, self._device) if kind not in _SHOWN_OTHERWISE:
                unit = "°" if kind == "tilt" else ""
                parts = (f"{name} {value:zg}{unit}" for name, value in values.items())
                self._heard[kind.capitalize()] = ", ".join(parts)

    def names(self) -> list[str]:
        return list(self._all())

    def build(self, w: Widgets) -> Iterable[Box]:
        devices = self._staff.devices
        if not (names := self.names()):
            return
        if getattr(devices.camera, "name", None) == self._device:
            beside = w.width > w.height
            height = min(w.height * 0.62, (w.width * 0.45 if beside else w.width) / ASPECT)
            picture = camera_picture(w, devices, height)
            rest = w.beside(picture) if beside else w
            yield w.buttons(picture, column([self._tile(rest, name) for name in names], w.gap))
        else:
            half = w.split(2) if w.width > w.height and len(names) > 1 else w
            yield w.buttons(*(self._tile(half, name) for name in names))

    def _all(self) -> Readings:
        devices = self._staff.devices
        health = devices.health.get(self._device)
        if self._device != SCANNER and (not health or health.state.is_down):
            return {}
        kinds = {"scan"} if self._device == SCANNER else devices.kinds_of(self._device)
        invitations = dict(_LAST[kind] for kind in sorted(kinds) if kind in _LAST)
        return {**devices.supervisor.readings(self._device), **invitations, **self._heard}

    def _tile(self, w: Widgets, name: str) -> Box:
        height = round(1.3 * (w.small.size + 2 * w.body.size)) + 2 * w.gap
        draw = partial(_draw_tile, w, height, name)
        return PolledBox(w.width, height, lambda: self._all().get(name, ""), draw)

    def _press(self, key: str) -> None:
        self._keys.appendleft(key)
        self._heard[_KEYS] = ", ".join(self._keys)

    def _count(self, name: str, words: str) -> None:
        """The same thing shown twice must be seen to have been read twice."""
        last, times = self._times.get(name, ("", 0))
        self._times[name] = words, (times := times + 1 if words == last else 1)
        self._heard[name] = words if times == 1 else f"({times} times) {words}"


def _in_words(event: TriggerEvent) -> str:
    if event.kind == "shake" and "intensity" in event.details:
        return f"Intensity {event.details['intensity']} of 5"
    if event.kind == "listen" and not event.value:
        return "No words were made out"
    uid = str(event.details.get("uid", event.value))
    words = written(event.kind, event.value) or "It fired"
    return words if uid == event.value else f"{words} ({written(event.kind, uid)})"


def _draw_tile(w: Widgets, height: float, name: str, reading: str | Gauge) -> Box:
    theme, pad = w.style.theme, w.style.metrics.px(20)
    tile, inner = Box(w.width, height), Widgets(w.style, w.width - 2 * pad, height)
    with tile.canvas:
        shapes.panel(theme.table, tile.rect, w.radius)
    tile.put(title := w.words(name, w.small, theme.quiet, inner.width, 1), pad, top=w.gap)
    words, lines = (reading.words, 1) if isinstance(reading, Gauge) else (str(reading), 2)
    tile.put(w.words(words, w.body, theme.ink, inner.width, lines), pad, top=w.gap + title.height)
    if isinstance(reading, Gauge) and reading.most > 0:
        bar = inner.meter(reading.level / reading.most)
        if reading.mark is not None:
            at, thick = bar.width * min(reading.mark / reading.most, 1), w.style.metrics.px(4)
            with bar.canvas:
                shapes.fill(theme.ink, (at - thick / 2, -thick, thick, bar.height + 2 * thick))
        tile.put(bar, pad, top=height - bar.height - pad)
    return tile
