"""Rows that do not scroll themselves, but may be a long part of a page that does."""

from kiosk.ui.widgets.box import Box
from kiosk.ui.widgets.scroller import Scroller


def scroller_around(box: Box) -> Scroller | None:
    return next((above for above in box.ancestors() if isinstance(above, Scroller)), None)


class Strip(Box):
    """Makes and draws only the parts of a column that are in sight, as a scroller would.

    Until a scroller reveals it, that is taken to be its first `screen` of height.
    """

    def __init__(self, content: Box, screen: float) -> None:
        super().__init__(*content.size)
        self._parts = content.members()
        content.clear_widgets()
        self._keep(self.height - screen, self.height)

    def members(self) -> list[Box]:
        return self._parts

    def reveal(self) -> None:
        if window := scroller_around(self):
            _, bottom = self.to_widget(*window.to_window(*window.pos))
            self._keep(bottom, bottom + window.height)

    def _keep(self, bottom: float, top: float) -> None:
        for part in self._parts:
            if not (part.top > bottom and part.y < top):
                self.remove_widget(part)
            elif part.parent is None:
                self.add_widget(part)
                part.reveal()
