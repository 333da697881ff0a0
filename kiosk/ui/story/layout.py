"""Shares the screen between a page and its panel."""

from collections.abc import Callable, Sequence

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.background import Background
from kiosk.ui.toolkit.widgets.box import FIRST, Box, FadeIn, Size, column
from kiosk.ui.toolkit.widgets.prose import Picture
from kiosk.ui.toolkit.widgets.scroller import Scroller

ROOMY = 22, 30
SPACINGS = ROOMY, (18, 22), (14, 16), (12, 8)
"""Between a page's parts, and at its ends. One that nearly fits is set closer, to need no More."""
ENDLESS = 100_000
"""The height that a panel is offered when it may scroll with the page."""


class PageLayout(FadeIn):
    """A page with its answer panel under it, or beside it on a wide screen.

    A panel of `cards` gets more width. A `poster` stands left of both, and they share the rest.
    Where the screen is too cramped for two, a long panel follows the page and scrolls with it.
    """

    def __init__(
        self,
        style: Style,
        size: Size,
        parts: Callable[[float], Sequence[Box]],
        panel: Callable[[Size], Box],
        *,
        cards: bool,
        poster: Box | None = None,
    ) -> None:
        super().__init__(*size)
        self._style, self._make_parts = style, parts
        theme, metrics = style.theme, style.metrics
        left = poster.width + 2 * metrics.margin if poster else 0
        beside = metrics.wide and not poster and not metrics.cramped
        width = round(self.width * (0.38 if cards else 0.6)) if beside else self.width - left
        self._measure = min(width - 2 * metrics.margin, metrics.measure)
        self._parts = parts(self._measure)
        self._tail: list[Box] = []
        if beside:
            controls = panel((self.width - width, self.height))
            controls.pos = width, (self.height - controls.height) // 2
            self._frame = Box(width, self.height)
        else:
            controls = self._panel_under(panel, width)
            controls.x = left
            self._frame = Box(width, self.height - controls.height)
        with self.canvas:
            shapes.fill(theme.table, self.rect)
        ground = Background(style, self._frame.width, self._frame.height)
        self.put(ground, left, 0)
        self._build_scroller()
        self.put(self._frame, left, 0)
        controls.rank = FIRST
        self.add_widget(controls)
        if poster:
            self.put(poster, metrics.margin)

    def fade_in(self, content: Box, *, calm: bool = False) -> None:
        super().fade_in(content, calm=calm or self._style.calm)

    def _panel_under(self, panel: Callable[[Size], Box], width: float) -> Box:
        """Builds the panel under the page: half the height, or more if the page is short."""
        spare = min(self.height - self._length(*ROOMY), self.height * 0.85)
        if not self._style.metrics.cramped:
            return panel((width, round(max(self.height * 0.52, spare))))
        whole = panel((width, ENDLESS))
        if whole.height <= max(self.height * 0.3, self.height - self._length(*SPACINGS[-1])):
            return whole
        self._tail = [whole]
        return Box(width, 0)

    def skip(self, parts: int) -> None:
        """Begin after this many parts of the page, as nearly as its length allows."""
        if not self._parts:
            return
        first = self._parts[min(parts, len(self._parts) - 1)]
        self.page.jump_to(self._parts[0].top - first.top)

    def _length(self, gap: int, pad: int) -> float:
        px = self._style.metrics.px
        parts = [*self._parts, *self._tail]
        return float(sum(part.height + px(gap) for part in parts) - px(gap) + 2 * px(pad))

    def _content(self) -> Box:
        fitting = (one for one in SPACINGS if self._length(*one) <= self._frame.height)
        gap, pad = map(self._style.metrics.px, next(fitting, ROOMY))
        for panel in self._tail:
            panel.detach()
        content = column([*self._parts, *self._tail], gap, pad=pad)
        content.width = self._measure
        for panel in self._tail:
            panel.x = (content.width - panel.width) // 2
        for widget in content.walk():
            if isinstance(widget, Picture):
                widget.bind(misfit=self._reflow)
        return content

    def _build_scroller(self) -> None:
        self.page = Scroller(
            self._style,
            self._content(),
            self._frame.width,
            self._frame.height,
            self._style.theme.page,
        )
        self._frame.clear_widgets()
        self._frame.put(self.page)

    def _reflow(self, *_: object) -> None:
        if self.parent:
            offset = self.page.offset
            self._parts = self._make_parts(self._measure)
            self._build_scroller()
            self.page.jump_to(offset)
