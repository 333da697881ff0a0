"""The real kiosk, opened straight into a staff page.

with StaffKiosk(folder, story, page="kiosk.ui.staff.home:Home") as kiosk:
    kiosk.tap("Change the PIN")

With RIG_NFC in its `environment`, its reader is as patient as `rigs.nfc` makes one. Serve the
`radio_field` in the test, name `field.device` in the settings, and lay tags on `field.tag`.
"""

import contextlib
import importlib
import json
import os
import pkgutil

from hardware.events import Measurement, TriggerEvent
from tests.rigs.screen import inspector, probe
from tests.rigs.screen.window import Kiosk

HOME = "kiosk.ui.staff.home:Home"


class StaffKiosk(Kiosk):
    """It starts in the lobby unless `begin` is true, and stays there if `page` is None."""

    launcher = ("-m", "tests.rigs.screen.staff")

    def __init__(self, folder, *arguments, page=HOME, begin=False, **options):
        super().__init__(folder, *arguments, begin=begin, **options)
        self._page = page

    def start(self):
        super().start()
        if self._page:
            self.staff(self._page)

    def staff(self, page=HOME):
        """Past the PIN, to `module:Class`, with the home page behind it."""
        self.report(f"staff {page}")
        self.see("Leave", within="StaffFrame")

    def leave(self):
        self.tap("Leave")
        self.wait(lambda r: all(t["kind"] != "StaffFrame" for t in r["things"]), "the story")

    def publish(self, kind, value="", **details):
        """Put an event on the bus, as a device does."""
        self._order("publish", kind, value, details)

    def measure(self, kind, **values):
        self._order("sense", kind, values)

    def answer(self, text):
        """Replace what is in the open keyboard's field, and press Done."""
        self.see(kind="KeyboardSheet")
        self._order("answer", text)

    def scroll_to(self, text, **wanted):
        """Wheel down until it is in the clear."""
        for _ in range(60):
            more = self.things(kind="PushButton", spoken="More")
            floor = more[0].box[1] if more else self.size[1]
            for thing in self.things(text, **wanted):
                if not more or (not thing.clipped and thing.point()[1] < floor - 10):
                    return thing
            self.click(*self.see(kind="Scroller").point(), button=5)
        raise AssertionError(f"Never came to {text!r}")

    def faults(self):
        """Words that are cut off or overlap."""
        self.settle()
        return [f for f in self.report("measure")["faults"] if not f.startswith("shortened")]

    def resize(self, width, height):
        self._order("resize", width, height)
        self.wait(lambda report: report["things"][0]["size"] == [width, height], "the new size")

    def gesture(self):
        self.settle()
        self.press(20, 20)
        self.skip(2)
        self.move(self.size[0] // 2, 24)
        self.release(self.size[0] - 20, 20)

    def enter_pin(self, digits):
        self.see("OK", kind="PushButton")
        keys = {key.text: key.point() for key in self.things(kind="PushButton")}
        for key in (*digits, "OK"):
            self.tap_at(*keys[key])

    def _order(self, name, *arguments):
        self.report(f"{name} {json.dumps(arguments).encode().hex()}")
        self.settle()


class StaffProbe(inspector.Inspector):
    def __init__(self, window, pins):
        super().__init__(window, pins)
        self._page = None
        entry = importlib.import_module("kiosk.app.staff_entry")
        router = entry.PinRouter

        def past_the_pin(mode, admit):
            if self._page is None:
                return router(mode, admit)
            page, self._page = self._page, None
            home = pkgutil.resolve_name(HOME)
            if page != HOME:
                mode.open(home(mode))
            return pkgutil.resolve_name(page)(mode)

        entry.PinRouter = past_the_pin

    def _obey(self, words, elapsed):
        match words:
            case ["staff", page]:
                self._page = page
                self._window.dispatch("on_key_down", 283, 0, None, [])
                self._window.dispatch("on_key_up", 283, 0)
            case ["publish" | "sense" | "answer" | "resize" as name, arguments]:
                getattr(self, f"_{name}")(*json.loads(bytes.fromhex(arguments)))
        super()._obey(words, elapsed)

    def _publish(self, kind, value, details):
        self._bus.publish(TriggerEvent(kind, value, "probe", self._bus.clock(), details))

    def _sense(self, kind, values):
        self._bus.measure(Measurement(kind, values, "probe", self._bus.clock()))

    def _resize(self, *size):
        self._window.size = size

    def _answer(self, text):
        widgets = (widget for root in self._roots() for widget in root.walk())
        field = next(widget for widget in widgets if type(widget).__name__ == "StaffFrame").field
        field.set_value(text)
        field.submit()


def main():
    with contextlib.ExitStack() as stack:
        if os.environ.get("RIG_NFC"):
            import pytest

            from hardware.nfc import adapter
            from tests.rigs.devices.nfc import radio_field

            stack.enter_context(radio_field(pytest.MonkeyPatch()))
            adapter.PAUSE_SECONDS = 0.05
        probe.Probe = StaffProbe
        probe.main()


if __name__ == "__main__":
    main()
