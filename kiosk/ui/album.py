"""What the Bag and the Collection share: a panel with a title and a way out, over its cards."""

from collections.abc import Callable

from kiosk.ui.box import FIRST, Action, Box, column
from kiosk.ui.buttons import PushButton
from kiosk.ui.kit import Kit
from kiosk.ui.sheets import Panel, Sheet, Size
from kiosk.ui.text import label
from kiosk.ui.typeset import Font


class Album(Sheet):
    """`body` is given the room that the title leaves, and may take less of its height."""

    def __init__(self, kit: Kit, size: Size, title: str, body: Callable[[Size], Box]) -> None:
        super().__init__(kit, size)
        metrics = kit.metrics
        width = min(self.width - 2 * metrics.gap, metrics.px(1200))
        head = _head(kit, title, width - 2 * metrics.margin, self.close)
        content = body((width - metrics.gap, self.height - head.height - 4 * metrics.gap))
        content.rank = FIRST
        whole = column([head, content], 0, centred=True, pad=metrics.gap)
        panel = Panel(kit, width, whole.height)
        panel.put(whole)
        self.put(panel)


def _head(kit: Kit, title: str, width: float, close: Action) -> Box:
    """The button gives up its word, and then the title its size, to stay on one line."""
    metrics = kit.metrics
    worded = PushButton(kit, kit.say("Close"), close, icon="close")
    bare = PushButton(kit, "", close, icon="close", spoken=kit.say("Close"))
    for size, button in (metrics.title, worded), (metrics.title, bare), (metrics.label, bare):
        font, room = Font(size, bold=True), width - button.width - metrics.gap
        if label(kit, title, font, kit.theme.accent, 2 * width).width <= room:
            break
    words = label(kit, title, font, kit.theme.accent, room)
    head = Box(width, max(button.height, words.height))
    head.put(words, 0)
    head.put(button, width - button.width)
    return head
