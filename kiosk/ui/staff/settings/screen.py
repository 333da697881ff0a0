"""The pages that say which way up the screen is, how large it is, and when it sleeps."""

import math
from collections.abc import Iterable
from functools import partial

from kiosk.site.settings.form import Setting, form_of
from kiosk.site.settings.model import ScreenSettings
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.widgets import RowContent, Widgets
from kiosk.ui.staff.settings.rows import save_all, setting_row
from kiosk.ui.toolkit.widgets.box import Box, column
from kiosk.ui.toolkit.widgets.buttons import Icon

_INCH_MM = 25.4
_USUAL_INCHES = 5, 7, 8, 10.1, 13.3, 15.6, 21.5, 24, 27, 32


def _setting(staff: Staff, name: str) -> Setting:
    form = form_of(ScreenSettings, staff.kiosk.settings.document.get("screen", {}))
    return next(setting for setting in form if setting.name == name)


class ScreenPage(Page):
    title = "Screen"

    def build(self, w: Widgets) -> Iterable[Box]:
        staff, screen = self.staff, self.staff.kiosk.settings.screen
        turn = partial(staff.open, RotationPage(staff))
        yield w.row("Which way is up", "", turn, value=f"{screen.rotation}°")
        measure = partial(staff.open, ScreenSizePage(staff))
        if width := screen.width_mm or staff.monitor.width_mm:
            inches = width * math.hypot(*staff.monitor.pixels) / staff.monitor.pixels[0] / _INCH_MM
            source = "As it was set." if screen.width_mm else "As the display says."
            yield w.row("Size", source, measure, value=f"{inches:.1f} in, {width:.0f} mm wide")
        else:
            yield w.row("Size", "Text and buttons may be too small.", measure, value="Not known")
        note = "Seconds without a visitor before the light goes off. 0 is never."
        yield setting_row(w, staff, "screen", _setting(staff, "sleep_after"), note)


class RotationPage(Page):
    title = "Which way is up?"

    def build(self, w: Widgets) -> Iterable[Box]:
        arrow = Icon("up", w.style.theme.accent, round(min(w.width, w.height) * 0.45))
        parts = [arrow, w.heading("This side up"), w.text("Tap Turn until the arrow points up.")]
        content = column(parts, w.gap, centred=True)
        page = Box(w.width, max(w.height, content.height))
        page.put(content)
        yield page

    def actions(self, w: Widgets) -> Iterable[Box]:
        yield w.button("Turn", self._turn, icon="again")
        yield w.button("This is right", self.done, icon="tick", main=True)

    def _turn(self) -> None:
        screen, (width, height) = self.staff.kiosk.settings.screen, self.staff.monitor.pixels
        values: dict[str, object] = {"screen.rotation": (screen.rotation + 90) % 360}
        if screen.width_mm:
            values["screen.width_mm"] = round(screen.width_mm * height / width, 1)
        save_all(self.staff, values)


class ScreenSizePage(Page):
    title = "How large is the screen?"

    def build(self, w: Widgets) -> Iterable[Box]:
        monitor = self.staff.monitor
        yield w.note("Text and buttons are sized from it. Measure from corner to corner.")
        entries = [
            RowContent(f"{inches:g} inches", f"{width:.0f} mm wide", partial(self._save, width))
            for inches in _USUAL_INCHES
            for width in [monitor.width_for_diagonal(inches * _INCH_MM)]
        ]
        if monitor.width_mm:
            message = f"{monitor.width_mm:.0f} mm wide"
            entries.insert(0, RowContent("As the display says", message, partial(self._save, None)))
        yield from w.tiles(entries)

    def actions(self, w: Widgets) -> Iterable[Box]:
        yield w.button("Another size", self._ask, icon="write")

    def _ask(self) -> None:
        setting = _setting(self.staff, "width_mm")

        def typed(text: str) -> None:
            if text.strip():
                self._save(setting.read(text))

        self.staff.ask("The picture's width, in millimetres", typed, numeric=True)

    def _save(self, width: object) -> None:
        save_all(self.staff, {"screen.width_mm": width}, self.done)
