"""The sheet that holds the viewfinder, the map or a list of places."""

from collections.abc import Callable

from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Box, Size, column
from kiosk.ui.toolkit.widgets.buttons import PushButton
from kiosk.ui.toolkit.widgets.scroller import Scroller
from kiosk.ui.toolkit.widgets.sheets import Panel, Sheet
from kiosk.ui.toolkit.widgets.text import headline


class PromptSheet(Sheet):
    """`fill` is given the room under the title. What it makes scrolls if it is taller."""

    def __init__(self, style: Style, size: Size, title: str, fill: Callable[[Size], Box]) -> None:
        super().__init__(style, size)
        theme, metrics, gap = style.theme, style.metrics, style.metrics.gap
        width = min(self.width - 2 * gap, metrics.px(1200))
        inner = width - 3 * gap
        close = PushButton(style, "", self.close, icon="close", spoken=style.tr("Close"))
        font = Font(metrics.text(34), bold=True)
        said = headline(style, title, font, theme.accent, inner - close.width - gap)
        head = Box(inner, max(said.height, close.height))
        head.put(said, 0)
        head.put(close, inner - close.width)
        room = self.height - head.height - 4.5 * gap
        content = fill((inner, room))
        body = Scroller(style, content, width - gap, min(content.height, room), theme.page)
        whole = column([head, body], gap, centred=True, pad=gap)
        panel = Panel(style, width, whole.height)
        panel.put(whole)
        self.put(panel)
