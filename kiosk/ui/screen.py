"""All that is in the window while a story is read, and where its keys go."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hardware.bus import Bus
from hardware.events import ControlName
from hardware.scanner import KeyboardScanner
from kiosk.engine.view import View
from kiosk.station.station import Station
from kiosk.ui.box import Box
from kiosk.ui.field import Field
from kiosk.ui.focus import Focus
from kiosk.ui.kit import Kit
from kiosk.ui.reader import Reader
from kiosk.ui.signs import Signs
from kiosk.ui.simulator import Simulator
from kiosk.ui.site import Devices, ScreenSettings
from kiosk.ui.sleep import Sleep

BACKSPACE = 8
END_OF_SCAN = (9, 13, 271)
"""Tab, Enter and the keypad's Enter."""


class Screen(Box):
    """`labels` are the simulator's pictures. With None there is no simulator."""

    def __init__(
        self,
        kit: Kit,
        window: Any,
        station: Station,
        bus: Bus,
        labels: Sequence[Path] | None,
        *,
        devices: Devices | None = None,
        settings: ScreenSettings | None = None,
    ) -> None:
        super().__init__(*window.size)
        self._kit, self._window = kit, window
        self._scanner = KeyboardScanner(bus)
        self._simulator = None if labels is None else Simulator(bus, labels, self._lay_out)
        microphone = devices.microphone if devices else None
        talk = microphone.talk if microphone and microphone.push_to_talk else None
        self._reader = Reader(kit, station, self._make_room(), talk)
        self._focus = Focus(kit, self._reader.top_layer)
        self._signs = Signs(kit, bus.clock, self._reader.make_way)
        self._sleep = Sleep(
            settings.sleep_after if settings else 0, bus.clock, lambda: bool(station.view.countdown)
        )
        # The signs are over the dark, which must never hide a live microphone.
        for layer in (self._reader, self._sleep, self._signs, self._simulator):
            if layer:
                self.add_widget(layer)
        self._cover_reader()
        self._signs.count(station.view.countdown)
        if microphone:
            microphone.on_listening = self._signs.set_listening
            self._signs.set_listening(microphone.listening)
        station.subscribe(self._show)
        station.subscribe_controls(self._control)
        window.bind(on_textinput=self._typed, on_key_down=self._pressed, on_drop_file=self._dropped)

    def rebuild(self, kit: Kit) -> None:
        self._kit, self.size = kit, self._window.size
        self._lay_out()

    def on_touch_down(self, touch: Any) -> bool:
        if self._reader.collide_point(*touch.pos):
            self._focus.hide()
            if self._sleep.stir():
                return True
        return super().on_touch_down(touch)

    def _show(self, view: View) -> None:
        self._sleep.stir()
        # Any other answer may repeat an old countdown, which would make the seconds go back.
        if view.result == "ok" or view.countdown is None:
            self._signs.count(view.countdown)
        if view.vibration:
            self._signs.pulse()

    def _control(self, name: ControlName) -> None:
        keys = {"next": self._focus.next, "select": self._focus.select, "talk": self._reader.talk}
        if not self._sleep.stir() and (action := keys.get(name)):
            action()

    def _lay_out(self) -> None:
        self._reader.rebuild(self._kit, self._make_room())
        self._focus.kit = self._kit
        self._sleep.stir()
        self._cover_reader()

    def _cover_reader(self) -> None:
        self._reader.top = self.height
        self._sleep.pos = self._signs.pos = self._reader.pos
        self._sleep.size = self._reader.size
        self._signs.rebuild(self._kit, self._reader.size)

    def _make_room(self) -> tuple[float, float]:
        """Draw the simulator, and say how much of the window is left for the story."""
        if self._simulator is None:
            return self.width, self.height
        self._simulator.rebuild(self._kit, self.width, self.height * 0.42)
        return self.width, self.height - self._simulator.height

    def _field(self) -> Field | None:
        """On a kiosk the only keyboard is a scanner. Beside the simulator sits a person."""
        return self._simulator and (self._simulator.field or self._reader.overlay.field)

    def _typed(self, _: object, text: str) -> None:
        (self._field() or self._scanner).type(text)

    def _pressed(self, _: object, key: int, *__: object) -> None:
        self._sleep.stir()
        field = self._field()
        if key in END_OF_SCAN:
            (field.submit if field else self._scanner.finish)()
        elif key == BACKSPACE and field:
            field.erase()

    def _dropped(self, _: object, path: bytes, *__: object) -> None:
        if self._simulator:
            self._simulator.feed(Path(os.fsdecode(path)))
