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
    """Buttons for the `choices` that lead on and the `exits`. With neither it is blank."""

    def __init__(
        self,
        choices: Callable[[Style], Buttons] = lambda _: (),
        exits: Callable[[Style], Buttons] = lambda _: (),
    ) -> None:
        super().__init__()
        self._choices, self._exits = choices, exits
        self.overlay = Sheets()

    def rebuild(self, style: Style, size: Size) -> None:
        theme, metrics = style.theme, style.metrics
        width = min(size[0] - 2 * metrics.margin, metrics.measure)
        parts: list[Box] = [
            *(
                PushButton(style, *button, weight="main", width=width, final=True)
                for button in self._choices(style)
            ),
            *(PushButton(style, *button, width=width, final=True) for button in self._exits(style)),
        ]
        self.size, self._base_layer = size, (layer := FadeIn(*size))
        with layer.canvas:
            shapes.fill(theme.page, layer.rect)
        if parts:
            font, words = Font(metrics.title, bold=True), style.tr("Where to next?")
            title = headline(style, words, font, theme.accent, width, align="center")
            content = column([title, *parts], metrics.gap * 0.8, centred=True, pad=metrics.gap)
            page = Scroller(
                style, content, self.width, min(self.height, content.height), theme.page
            )
            layer.put(page)
            layer.fade_in(page, calm=True)
        self.clear_widgets()
        self.add_widget(layer)
