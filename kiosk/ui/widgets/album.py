"""What the Bag, the Collection and the Chronicle share: a panel with a title and a way out."""

from collections.abc import Callable

from kiosk.ui.style import shapes
from kiosk.ui.style.kit import Kit
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.box import FIRST, Action, Box, Size, column
from kiosk.ui.widgets.buttons import PushButton
from kiosk.ui.widgets.sheets import Panel, Sheet
from kiosk.ui.widgets.text import label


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


def gauge_heading(kit: Kit, title: str, met: int, total: int, width: float) -> Box:
    """A name and a count, over a line that fills as things are met."""
    theme, metrics = kit.theme, kit.metrics
    name = label(kit, title, Font(metrics.text(28), bold=True), theme.ink, width)
    ink = theme.accent if met == total else theme.quiet
    font = Font(metrics.label, "sans", bold=met == total)
    count = label(kit, tally_words(kit, met, total), font, ink, width)
    beside = name.width + metrics.gap + count.width <= width
    words = Box(width, name.height + (0 if beside else count.height))
    words.put(name, 0, 0)
    words.put(count, width - count.width if beside else 0, words.height - count.height)
    gauge = Box(width, metrics.px(6))
    with gauge.canvas:
        shapes.fill(theme.line, gauge.rect)
        shapes.fill(theme.accent, (0, 0, round(width * met / total), gauge.height))
    return column([Box(width, 0), words, gauge], metrics.gap / 2)


def tally_words(kit: Kit, met: int, total: int) -> str:
    return kit.say("{met} of {all}").format(met=met, all=total)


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
