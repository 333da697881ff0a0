"""A plain page of buttons, in place of one that could not be drawn."""

from collections.abc import Callable, Sequence

from kiosk.ui.shell.front import Front, Sheets
from kiosk.ui.style import shapes
from kiosk.ui.style.kit import Kit
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.box import Action, Box, Entering, Size, column
from kiosk.ui.widgets.buttons import PushButton
from kiosk.ui.widgets.scroller import Scroller
from kiosk.ui.widgets.text import headline

Buttons = Sequence[tuple[str, Action]]


class Detour(Front):
    """`ways` lead on, and `exits` lead out. With neither it is blank."""

    def __init__(
        self,
        ways: Callable[[Kit], Buttons] = lambda _: (),
        exits: Callable[[Kit], Buttons] = lambda _: (),
    ) -> None:
        super().__init__()
        self._ways, self._exits = ways, exits
        self.overlay = Sheets()

    def rebuild(self, kit: Kit, size: Size) -> None:
        theme, metrics = kit.theme, kit.metrics
        width = min(size[0] - 2 * metrics.margin, metrics.measure)
        parts: list[Box] = [
            *(PushButton(kit, *way, weight="main", width=width) for way in self._ways(kit)),
            *(PushButton(kit, *way, width=width) for way in self._exits(kit)),
        ]
        self.size, self._ground = size, (ground := Entering(*size))
        with ground.canvas:
            shapes.fill(theme.page, ground.rect)
        if parts:
            font, words = Font(metrics.title, bold=True), kit.say("Where to next?")
            title = headline(kit, words, font, theme.accent, width, align="center")
            content = column([title, *parts], metrics.gap * 0.8, centred=True, pad=metrics.gap)
            page = Scroller(kit, content, self.width, min(self.height, content.height), theme.page)
            ground.put(page)
            ground.fade_in(page, calm=True)
        self.clear_widgets()
        self.add_widget(ground)
