"""Shares the screen between a page and its panel."""

from collections.abc import Callable, Sequence

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.background import Background
from kiosk.ui.toolkit.widgets.box import FIRST, Box, FadeIn, Size, column
from kiosk.ui.toolkit.widgets.prose import Picture
from kiosk.ui.toolkit.widgets.scroller import Scroller, scrolls

ROOMY = 22, 30
SPACINGS = ROOMY, (18, 22), (14, 16), (12, 8)
"""Between a page's parts, and at its ends. One that nearly fits is set closer, to need no More."""
PANEL_SHARES = 0.4, 0.52, 0.7
"""Of the height. A panel under a long page is offered each in turn, until it need not scroll."""
PAGE_SHARES = 0.62, 0.72
"""Of the width, beside a panel. A page gets the larger only if it needs it."""
ENDLESS = 100_000
"""The height that a panel is offered when it may scroll with the page."""


class FlexiblePart(Box):
    """A part of a page, such as a picture, that gives way to the words or fills what they leave.

    `make` is given a height from `least` to `most`. On a page that has to scroll, it is `usual`.
    Nothing is made until it is resized, or its height is asked for.
    """

    def __init__(
        self, width: float, make: Callable[[float], Box], least: float, usual: float, most: float
    ) -> None:
        super().__init__(width, 0)
        self._make, self.least, self.usual, self.most = make, least, usual, most
        self._is_sized = False

    @property
    def height(self) -> float:
        if not self._is_sized:
            self.resize(self.usual)
        return self._height

    @height.setter
    def height(self, height: float) -> None:
        self._height = height

    def resize(self, height: float) -> None:
        self._is_sized = True
        if int(height) != int(self.height):
            self.clear_widgets()
            content = self._make(int(height))
            if content.height > height >= self.least > 0:
                # Words beside a larger picture have less width, and may need more lines.
                content = min(content, self._make(self.least), key=lambda each: each.height)
            self.height = content.height
            self.put(content)


class PageLayout(FadeIn):
    """A page with its answer panel under it, or beside it on a wide screen.

    A panel of `cards` gets more width. A `poster` stands before both, and they share the rest.
    Only one thing ever scrolls: where both would, the panel follows the page and scrolls with it.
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
        self._tail: list[Box] = []
        theme, metrics = style.theme, style.metrics
        start = poster.width + 2 * metrics.margin if poster else 0
        controls = None
        if metrics.wide and not poster and not metrics.cramped:
            width, controls = self._panel_beside(panel, (0.5,) if cards else PAGE_SHARES)
        if controls:
            self._frame = Box(width, self.height)
            place = width, (self.height - controls.height) / 2
        else:
            self._set_parts(width := self.width - start)
            controls = self._panel_under(panel, width)
            self._frame = Box(width, self.height - controls.height)
            place = start, self._frame.height
        with self.canvas:
            shapes.fill(theme.table, self.rect)
        self.put_leading(Background(style, *self._frame.size), start, 0)
        self._build_scroller()
        self.put_leading(self._frame, start, 0)
        controls.rank = FIRST
        self.put_leading(controls, *place)
        if poster:
            self.put_leading(poster, metrics.margin)

    def fade_in(self, content: Box, *, calm: bool = False) -> None:
        super().fade_in(content, calm=calm or self._style.calm)

    def skip(self, parts: int) -> None:
        """Begin after this many parts of the page, as nearly as its length allows."""
        if not self._parts:
            return
        first = self._parts[min(parts, len(self._parts) - 1)]
        self.page.jump_to(self._parts[0].top - first.top)

    def _set_parts(self, width: float) -> None:
        metrics = self._style.metrics
        self._measure = min(width - 2 * metrics.margin, metrics.measure)
        self._parts = self._make_parts(self._measure)

    def _panel_beside(
        self, panel: Callable[[Size], Box], shares: Sequence[float]
    ) -> tuple[float, Box | None]:
        """Gives the page's width, and the panel unless both would have to scroll."""
        for share in shares:
            self._set_parts(width := round(self.width * share))
            if fits := self._length(*SPACINGS[-1]) <= self.height:
                break
        controls = panel((self.width - width, self.height))
        if scrolls(controls) and share != shares[0]:
            return self._panel_beside(panel, shares[:1])
        return width, controls if fits or not scrolls(controls) else None

    def _panel_under(self, panel: Callable[[Size], Box], width: float) -> Box:
        """Builds the panel under the page, or else leaves it to follow the page."""
        spare = min(self.height - self._length(*SPACINGS[-1]), self.height * 0.85)
        shares = (0.3,) if self._style.metrics.cramped else PANEL_SHARES
        comfortable = min(self.height - self._length(*ROOMY), self.height * 0.6)
        offers = {comfortable, spare, *(self.height * share for share in shares)}
        for height in sorted(each for each in offers if each >= self.height * shares[0]):
            controls = panel((width, int(height)))
            if controls.height <= height and not scrolls(controls):
                return controls
        if spare >= self.height * PANEL_SHARES[1] and not self._style.metrics.cramped:
            return panel((width, int(spare)))
        self._tail = [panel((width, ENDLESS))]
        return Box(width, 0)

    def _length(self, gap: int, pad: int) -> float:
        """The page's height, with every flexible part at its least."""
        px = self._style.metrics.px
        parts = [*self._parts, *self._tail]
        heights = [part.least if isinstance(part, FlexiblePart) else part.height for part in parts]
        return float(sum(each + px(gap) for each in heights if each) - px(gap) + 2 * px(pad))

    def _share_out(self, spare: float, gap: float) -> None:
        """Gives the spare height to the flexible parts, last to those that may be left out."""
        flexible = [part for part in self._parts if isinstance(part, FlexiblePart)]
        for part in sorted(flexible, key=lambda part: (not part.least, part.most)):
            if spare < 0:
                part.resize(part.usual)
                continue
            # One that may be left out has not been allowed its gap.
            base = part.least or -gap
            part.resize(min(part.most, max(0, base + spare)))
            spare = max(0, spare - (part.height - base if part.height else 0))

    def _content(self) -> Box:
        height = self._frame.height
        spacing = next((one for one in SPACINGS if self._length(*one) <= height), ROOMY)
        gap, pad = map(self._style.metrics.px, spacing)
        self._share_out(height - self._length(*spacing), gap)
        for panel in self._tail:
            panel.detach()
        parts = [*self._parts, *self._tail]
        content = column([part for part in parts if part.height] or parts, gap, pad=pad)
        content.width, top = self._measure, content.height - pad
        for part in self._parts:
            part.pos = content.leading(0, part.width), part.y if part.parent else top
            top = part.y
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
