"""Directions beside a map: on the walking screen, and on the sheet that Map opens."""

from collections.abc import Callable, Sequence

from kiosk.engine.view import Trail
from kiosk.ui.prompts.map import map_with_buttons
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.background import Background
from kiosk.ui.toolkit.widgets.box import Box, FadeIn, Parts, Size, column, row
from kiosk.ui.toolkit.widgets.scroller import Scroller

LEAST_MAP = 3.4
"""In fingers, with its buttons. A lower map is left to **Map** in the bar."""


class WalkingPage(FadeIn):
    """Directions, with the map in the room that they leave. Only the directions ever scroll.

    `beside_zoom` makes what shares a row with the map's buttons, or else follows the directions.
    """

    def __init__(
        self,
        style: Style,
        size: Size,
        trail: Callable[[], Trail],
        directions: Parts,
        beside_zoom: Parts,
    ) -> None:
        super().__init__(*size)
        self._style = style
        metrics, chart = style.metrics, trail().chart
        margin, gap = metrics.margin, metrics.gap
        self.put(Background(style, *size))
        if chart and metrics.wide and not metrics.cramped:
            left = self.width // 2
            self.put_leading(self._scroller(directions(left - 2 * margin), left), 0)
            room = self.width - left - gap, self.height - 2 * gap
            self.put_leading(map_with_buttons(style, room, chart, trail, beside_zoom), left)
            return
        width = min(self.width - 2 * margin, metrics.measure)
        parts = directions(width)
        height = self.height - sum(part.height + gap for part in parts) - 2 * gap
        if chart and height >= LEAST_MAP * metrics.touch:
            self.put(self._scroller(parts, self.width), top=0)
            room = self.width - 2 * gap, height
            drawn = map_with_buttons(style, room, chart, trail, beside_zoom)
            self.put(drawn, top=self.height - height - gap)
        else:
            self.put(self._scroller([*parts, *beside_zoom(width)], self.width))

    def _scroller(self, parts: Sequence[Box], width: float) -> Box:
        style = self._style
        content = column(parts, style.metrics.gap, pad=style.metrics.gap)
        return Scroller(style, content, width, min(self.height, content.height), style.theme.page)


def map_with_guide(
    style: Style, trail: Callable[[], Trail], guide: Callable[[float], Box], room: Size
) -> Box:
    """The map, with the compass beside it or over it if that leaves it room enough."""
    (width, height), chart, metrics = room, trail().chart, style.metrics
    if not chart:
        return guide(width)
    if metrics.wide and not metrics.cramped:
        left = guide(width * 0.46)
        size = width - left.width - metrics.gap, height
        return row([left, map_with_buttons(style, size, chart, trail)], metrics.gap)
    above = guide(width)
    if (spare := height - above.height - metrics.gap) < LEAST_MAP * metrics.touch:
        return map_with_buttons(style, room, chart, trail)
    return column([above, map_with_buttons(style, (width, spare), chart, trail)], metrics.gap)
