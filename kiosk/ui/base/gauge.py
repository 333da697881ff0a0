"""A bar that shows a share of something."""

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.box import Box, Size


class GaugeBar(Box):
    """A bar with round ends, which `share` fills from the side where rows begin."""

    def __init__(self, style: Style, size: Size, share: float) -> None:
        super().__init__(*size)
        theme, filled = style.theme, max(self.height, self.width * min(share, 1))
        with self.canvas:
            # In high contrast, `line` is as bright as the accent, so it is only the edge.
            shapes.panel(theme.shade, self.rect, self.height)
            shapes.panel(theme.line, self.rect, self.height, outline=style.metrics.hairline)
            if share > 0:
                rect = self.leading(0, filled), 0, filled, self.height
                shapes.panel(theme.accent, rect, self.height)
