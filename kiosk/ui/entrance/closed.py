"""What a touch shows outside the opening hours, before the screen goes dark again."""

from collections.abc import Callable
from datetime import datetime

from babel.dates import format_date, format_time

from kiosk.ui.shell.front import Front, Sheets
from kiosk.ui.style import shapes
from kiosk.ui.style.kit import Kit
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.box import Action, Box, Size, column
from kiosk.ui.widgets.buttons import PushButton
from kiosk.ui.widgets.prose import Rule
from kiosk.ui.widgets.text import headline, label


class ClosedNotice(Front):
    """`carry_on` goes back to a visit that closing time has paused, if there is one."""

    dark_after = 20

    def __init__(
        self, language: str, opens: Callable[[], datetime | None], carry_on: Action | None
    ) -> None:
        super().__init__()
        self._language, self._opens, self._carry_on = language, opens, carry_on
        self.overlay = Sheets()

    def rebuild(self, kit: Kit, size: Size) -> None:
        theme, metrics = kit.theme, kit.metrics
        width = min(size[0] - 2 * metrics.margin, metrics.measure)
        title = Font(max(metrics.title, metrics.px(66)), bold=True)
        parts = [
            headline(kit, kit.say("Closed for now"), title, theme.accent, width, align="center")
        ]
        if opens := self._opens():
            words = kit.say("Open again on {day} at {time}").format(
                day=format_date(opens, "EEEE", self._language),
                time=format_time(opens, "short", locale=self._language),
            )
            parts.append(Rule(kit, width, 2))
            parts.append(label(kit, words, Font(metrics.body), theme.ink, width, align="center"))
        if self._carry_on:
            parts.append(PushButton(kit, kit.say("Carry on"), self._carry_on, weight="main"))
        self.size, self._ground = size, Box(*size)
        with self._ground.canvas:
            shapes.fill(theme.page, self._ground.rect)
        self._ground.put(column(parts, metrics.gap, centred=True))
        self.clear_widgets()
        self.add_widget(self._ground)
