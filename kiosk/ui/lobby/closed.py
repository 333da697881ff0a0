"""What a touch shows outside the opening hours, before the screen goes dark again."""

from collections.abc import Callable
from datetime import datetime

from babel import localedata
from babel.dates import format_date, format_time

from kiosk.ui.base.screen import BaseScreen, Sheets
from kiosk.ui.languages import SOURCE
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Action, Box, Size, column
from kiosk.ui.toolkit.widgets.buttons import PushButton
from kiosk.ui.toolkit.widgets.prose import Rule
from kiosk.ui.toolkit.widgets.text import headline, label


class ClosedNotice(BaseScreen):
    """Says that the site is closed. `carry_on` resumes a visit that closing paused."""

    dark_after = 20

    def __init__(
        self, language: str, opens: Callable[[], datetime | None], carry_on: Action | None
    ) -> None:
        super().__init__()
        self._language = language if localedata.exists(language) else SOURCE
        self._opens, self._carry_on = opens, carry_on
        self.overlay = Sheets()

    def rebuild(self, style: Style, size: Size) -> None:
        theme, metrics = style.theme, style.metrics
        width = min(size[0] - 2 * metrics.margin, metrics.measure)
        title = Font(max(metrics.title, metrics.px(66)), bold=True)
        parts = [
            headline(style, style.tr("Closed for now"), title, theme.accent, width, align="center")
        ]
        if opens := self._opens():
            words = style.tr("Open again on {day} at {time}").format(
                day=format_date(opens, "EEEE", self._language),
                time=format_time(opens, "short", locale=self._language),
            )
            parts.append(Rule(style, width, 2))
            parts.append(label(style, words, Font(metrics.body), theme.ink, width, align="center"))
        if self._carry_on:
            parts.append(PushButton(style, style.tr("Carry on"), self._carry_on, weight="main"))
        self.size, self._base_layer = size, Box(*size)
        with self._base_layer.canvas:
            shapes.fill(theme.page, self._base_layer.rect)
        self._base_layer.put(column(parts, metrics.gap, centred=True))
        self.clear_widgets()
        self.add_widget(self._base_layer)
