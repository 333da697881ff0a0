"""A plain page of buttons, in place of one that could not be drawn."""

from collections.abc import Callable, Sequence

from kiosk.ui.base.screen import BaseScreen, Sheets
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Action, Box, FadeIn, Size, column
from kiosk.ui.toolkit.widgets.buttons import PushButton
from kiosk.ui.toolkit.widgets.scroller import Scroller
from kiosk.ui.toolkit.widgets.text import headline

Buttons = Sequence[tuple[str, Action]]


class FallbackScreen(BaseScreen):
    """`ways` lead on, and `exits` lead out. With neither it is blank."""

    def __init__(
        self,
        ways: Callable[[Style], Buttons] = lambda _: (),
        exits: Callable[[Style], Buttons] = lambda _: (),
    ) -> None:
        super().__init__()
        self._ways, self._exits = ways, exits
        self.overlay = Sheets()

    def rebuild(self, style: Style, size: Size) -> None:
        theme, metrics = style.theme, style.metrics
        width = min(size[0] - 2 * metrics.margin, metrics.measure)
        parts: list[Box] = [
            *(PushButton(style, *way, weight="main", width=width) for way in self._ways(style)),
            *(PushButton(style, *way, width=width) for way in self._exits(style)),
        ]
        self.size, self._base_layer = size, (ground := FadeIn(*size))
        with ground.canvas:
            shapes.fill(theme.page, ground.rect)
        if parts:
            font, words = Font(metrics.title, bold=True), style.tr("Where to next?")
            title = headline(style, words, font, theme.accent, width, align="center")
            content = column([title, *parts], metrics.gap * 0.8, centred=True, pad=metrics.gap)
            page = Scroller(
                style, content, self.width, min(self.height, content.height), theme.page
            )
            ground.put(page)
            ground.fade_in(page, calm=True)
        self.clear_widgets()
        self.add_widget(ground)
