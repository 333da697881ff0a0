"""What a device senses, as it happens. It is kept only while its page is open."""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from hardware.events import Arrival, Control, Delivery, Measurement, TriggerEvent
from hardware.options import DeviceOptions
from hardware.readings import Gauge, Readings
from hardware.registry import PluginError, load_plugin
from kiosk.health.status import SCANNER, device_status
from kiosk.rea.input_kinds import INPUT_KINDS
from kiosk.site.bindings.names import written
from kiosk.site.settings.form import form_of
from kiosk.ui.prompts.viewfinder import ASPECT
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.sensors import camera_picture, listen_button
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.staff.health.phrases import PhrasesPage
from kiosk.ui.staff.settings.rows import save, setting_row, with_undo
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.widgets.box import Box, PolledBox, column

KEYS_SHOWN = 5
_KEYS = "Last pressed"
_LAST = {name: kind.latest for name, kind in INPUT_KINDS.items() if kind.latest}
_LAST |= dict.fromkeys(("button", "controls"), (_KEYS, "Press a button"))
"""By kind, the name of a reading, and what it says until there is one."""
_SHOWN_OTHERWISE = ("location", "acceleration")


class DevicePage(Page):
    """One device's state, what it senses, and its settings."""

    @classmethod
    def open(cls, staff: Staff, name: str) -> None:
        staff.run("Opening…", partial(cls, staff, name), staff.open)

    def __init__(self, staff: Staff, name: str) -> None:
        """Loads the device's options. Blocks, since its adapter may not be imported yet."""
        super().__init__(staff)
        self._name, self._used = name, kinds_used(staff)
        self._switch = name if name == SCANNER else f"{name}.enabled"
        self._readings = LiveReadings(staff, name)
        self._options = DeviceOptions
        # Switching it on shows why it cannot be loaded.
        with suppress(PluginError):
            self._options = load_plugin(name).options
        self.title = device_status(name, staff.devices, self._used).title

    def shown(self) -> None:
        self.staff.devices.want_for_staff(self.staff.devices.kinds_of(self._name))

    def on_arrival(self, arrival: Arrival) -> None:
        self._readings.on_arrival(arrival)

    def watch(self) -> object:
        return self.staff.devices.health.get(self._name), self._readings.names()

    def build(self, w: Widgets) -> Iterable[Box]:
        # A change of its settings may have given it other kinds.
        self.shown()
        item = device_status(self._name, self.staff.devices, self._used)
        yield w.banner(f"{item.state}. {item.advice}".strip(), item.verdict)
        yield from self._readings.build(w)
        if "listen" in self.staff.devices.kinds_of(self._name):
            try_phrases = partial(PhrasesPage.open, self.staff)
            yield w.row("Try the phrases", "See how often each is heard in this room", try_phrases)
        if self._switch in self.staff.kiosk.settings.changes:
            words = f"Switched {'on' if self._is_on else 'off'}"
            yield with_undo(w, self.staff, self._switch, lambda w: w.row(words, "Changed here"))
        table = self.staff.kiosk.settings.document.get(self._name)
        if form := form_of(self._options, table if isinstance(table, dict) else {}):
            yield w.heading("Settings")
            yield from (setting_row(w, self.staff, self._name, each) for each in form)

    def actions(self, w: Widgets) -> Iterable[Box]:
        if "listen" in self.staff.devices.kinds_of(self._name):
            yield from listen_button(w, self.staff.devices)
        flip = partial(save, self.staff, self._switch, not self._is_on)
        yield w.button("Switch off" if self._is_on else "Switch on", flip, main=not self._is_on)

    @property
    def _is_on(self) -> bool:
        settings = self.staff.kiosk.settings
        return settings.scanner if self._name == SCANNER else self._name in settings.switched_on


class LiveReadings:
    """The tiles that show what one device has lately sensed."""

    def __init__(self, staff: Staff, device: str) -> None:
        self._staff, self._device = staff, device
        self._latest: dict[str, str] = {}
        self._times: dict[str, tuple[str, int]] = {}
        self._keys: deque[str] = deque(maxlen=KEYS_SHOWN)

    def on_arrival(self, arrival: Arrival) -> None:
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
                self._latest[kind.capitalize()] = ", ".join(parts)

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
        return {**devices.supervisor.readings(self._device), **invitations, **self._latest}

    def _tile(self, w: Widgets, name: str) -> Box:
        height = round(1.3 * (w.small.size + 2 * w.body.size)) + 2 * w.gap
        draw = partial(_draw_tile, w, height, name)
        return PolledBox(w.width, height, lambda: self._all().get(name, ""), draw)

    def _press(self, key: str) -> None:
        self._keys.appendleft(key)
        self._latest[_KEYS] = ", ".join(self._keys)

    def _count(self, name: str, words: str) -> None:
        """Notes a reading, with a count if it repeats, so that a second read can be seen."""
        last, times = self._times.get(name, ("", 0))
        self._times[name] = words, (times := times + 1 if words == last else 1)
        self._latest[name] = words if times == 1 else f"({times} times) {words}"


def kinds_used(staff: Staff) -> frozenset[str]:
    """The kinds of input that the story in hand and its bindings use. Blocks."""
    program = staff.story.program
    return program.input_kinds.union(staff.kiosk.bindings.of(staff.story).within(program).cards)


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
