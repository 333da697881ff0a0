"""The sheet that holds the viewfinder, the map or a list of places."""

from collections.abc import Callable

from kiosk.ui.style.kit import Kit
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.box import Box, Size, column
from kiosk.ui.widgets.buttons import PushButton
from kiosk.ui.widgets.scroller import Scroller
from kiosk.ui.widgets.sheets import Panel, Sheet
from kiosk.ui.widgets.text import headline


class WorldSheet(Sheet):
    """`fill` is given the room under the title. What it makes scrolls if it is taller."""

    def __init__(self, kit: Kit, size: Size, title: str, fill: Callable[[Size], Box]) -> None:
        super().__init__(kit, size)
        theme, metrics, gap = kit.theme, kit.metrics, kit.metrics.gap
        width = min(self.width - 2 * gap, metrics.px(1200))
        inner = width - 3 * gap
        close = PushButton(kit, "", self.close, icon="close", spoken=kit.say("Close"))
        font = Font(metrics.text(34), bold=True)
        said = headline(kit, title, font, theme.accent, inner - close.width - gap)
        head = Box(inner, max(said.height, close.height))
        head.put(said, 0)
        head.put(close, inner - close.width)
        room = self.height - head.height - 4.5 * gap
        content = fill((inner, room))
        body = Scroller(kit, content, width - gap, min(content.height, room), theme.page)
        whole = column([head, body], gap, centred=True, pad=gap)
        panel = Panel(kit, width, whole.height)
        panel.put(whole)
        self.put(panel)
