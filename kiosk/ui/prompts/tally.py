"""How many of the labels or the stops a visitor has found."""

from kiosk.engine.view import Tally
from kiosk.ui.base.gauge import GaugeBar
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Box, row
from kiosk.ui.toolkit.widgets.sheets import tally_words
from kiosk.ui.toolkit.widgets.text import label


def tally_line(style: Style, tally: Tally, width: float) -> Box:
    """The count in words, with a dot for each where there is room, and else with a gauge."""
    theme, metrics = style.theme, style.metrics
    words = tally_words(style, tally.found, tally.total)
    said = label(style, words, Font(metrics.label, "sans", bold=True), theme.ink, width)
    side, gap = metrics.px(20), metrics.px(8)
    room = min(width - said.width - metrics.gap, metrics.px(280))
    if tally.total * (side + gap) <= room:
        dots = [Box(side, side) for _ in range(tally.total)]
        for number, dot in enumerate(dots):
            with dot.canvas:
                shapes.disc(theme.accent if number < tally.found else theme.quiet, dot.rect)
                if number >= tally.found:
                    shapes.disc(theme.page, shapes.inset(dot.rect, side / 8))
        return row([said, row(dots, gap)], metrics.gap)
    if room < 3 * side:
        return said
    return row([said, GaugeBar(style, (room, side / 2), tally.found / tally.total)], metrics.gap)
