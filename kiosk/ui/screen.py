"""All that is in the window while a story is read, and where its keys go."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hardware.bus import Bus
from hardware.scanner import KeyboardScanner
from kiosk.station.station import Station
from kiosk.ui.box import Box
from kiosk.ui.field import Field
from kiosk.ui.kit import Kit
from kiosk.ui.reader import Reader
from kiosk.ui.simulator import Simulator
from kiosk.ui.site import Devices, ScreenSettings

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
        self._reader = Reader(kit, station, self._make_room())
        self.put(self._reader, top=0)
        if self._simulator:
            self.add_widget(self._simulator)
        window.bind(on_textinput=self._typed, on_key_down=self._pressed, on_drop_file=self._dropped)

    def rebuild(self, kit: Kit) -> None:
        self._kit, self.size = kit, self._window.size
        self._lay_out()

    def _lay_out(self) -> None:
        self._reader.rebuild(self._kit, self._make_room())
        self._reader.top = self.height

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
        field = self._field()
        if key in END_OF_SCAN:
            (field.submit if field else self._scanner.finish)()
        elif key == BACKSPACE and field:
            field.erase()

    def _dropped(self, _: object, path: bytes, *__: object) -> None:
        if self._simulator:
            self._simulator.feed(Path(os.fsdecode(path)))
