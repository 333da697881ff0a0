"""Starts and ends the Studio, and shows a browser the way to it."""

from collections.abc import Iterable

import numpy as np
import segno
from kivy.graphics import Color, Rectangle

from kiosk.site.studio_process import StudioStatus
from kiosk.ui.staff.base.page import Page
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.staff.update import FIXED
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.widgets.box import Box, column


class StudioStaffPage(Page):
    title = "Studio"

    def shown(self) -> None:
        self._library = self.staff.kiosk.live_library.library

    def watch(self) -> object:
        kiosk = self.staff.kiosk
        library = kiosk.live_library.library
        if library is not self._library and kiosk.studio.is_trial(library.editions[0]):
            self.staff.leave()  # Staff have asked to see their draft on this screen.
        return kiosk.studio.status, kiosk.studio.is_running

    def build(self, w: Widgets) -> Iterable[Box]:
        kiosk = self.staff.kiosk
        status, minutes = kiosk.studio.status, kiosk.settings.studio.idle_minutes
        if not kiosk.live_library.installs:
            yield w.note(FIXED)
        elif not kiosk.studio.is_running:
            if status.ended:
                yield w.banner(status.ended, "warning")
            yield w.text("Make or change an exhibit on a phone or a laptop.")
            yield w.note(
                "It must be on the same network as this kiosk, and it needs only a browser."
            )
        elif status.is_paired:
            yield w.banner("A browser is paired. You can leave these pages.", "good")
            yield w.note(
                f"The Studio ends by itself after {minutes:g} minutes with no use. "
                "To pair another browser, end it and start it again."
            )
        elif status.code:
            yield from self._invitation(w, status)
        else:
            yield w.text("Starting…")

    def actions(self, w: Widgets) -> Iterable[Box]:
        staff, studio = self.staff, self.staff.kiosk.studio
        if studio.is_running:
            yield w.button("End the Studio", lambda: staff.run("Ending…", studio.end()))
        elif staff.kiosk.live_library.installs:
            yield w.button("Start the Studio", self._start, main=True)

    def _start(self) -> None:
        self.staff.kiosk.studio.start(self.staff.kiosk.settings.studio)
        self.staff.refresh()

    def _invitation(self, w: Widgets, status: StudioStatus) -> Iterable[Box]:
        address = status.addresses[0]
        code = _qr_code(f"{address}/#{status.code}", min(w.width / 2, w.style.metrics.px(300)))
        rest = w.beside(code)
        words = [rest.note("Scan this, or open"), *map(rest.text, status.addresses)]
        words += [rest.note("and type"), rest.heading(f"{status.code[:4]} {status.code[4:]}")]
        if "//127." in address:
            words.append(rest.banner("This kiosk is on no network.", "warning"))
        else:
            words.append(rest.note("Your browser will show a warning first. See why below."))
        yield w.buttons(code, column(words, w.gap / 2))
        yield w.note(
            "The browser does not know this kiosk's certificate, because the kiosk made it. "
            "It is safe to go on if the browser gives this SHA-256 fingerprint for it:"
        )
        yield w.code(status.fingerprint)


def _qr_code(text: str, room: float) -> Box:
    modules = np.array(list(segno.make_qr(text).matrix_iter(border=4)), float)
    side = len(modules) * max(1, int(room // len(modules)))
    box, texture = Box(side, side), shapes.mask(modules[::-1])
    texture.mag_filter = "nearest"
    with box.canvas:
        shapes.fill((1, 1, 1, 1), (0, 0, side, side))
        Color(0, 0, 0, 1)
        Rectangle(texture=texture, size=(side, side))
    return box
