"""Where staff choose the loudspeaker, and try it."""

from collections.abc import Iterable

from kiosk.ui.staff.page import Page
from kiosk.ui.staff.widgets import Widgets
from kiosk.ui.widgets.box import Box


class LoudspeakerPage(Page):
    title = "Loudspeaker"

    def build(self, w: Widgets) -> Iterable[Box]:
        for output in self.staff.unit.loudspeaker.outputs():
            yield w.row(output.name, output.detail)
