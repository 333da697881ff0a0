"""A page before or after a game: a picture, a few words in the middle, and the way on."""

from collections.abc import Callable

from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.background import Background
from kiosk.ui.toolkit.widgets.box import FIRST, Box, Parts, Size, Tappable, column, row
from kiosk.ui.toolkit.widgets.scroller import Scroller


def title_font(style: Style) -> Font:
    return Font(style.metrics.text(34) if style.metrics.cramped else style.metrics.title, bold=True)


class InterstitialPage(Box):
    """A page of words and buttons, with a picture above them or, if wide, beside them.

    A picture that `is_ornament` is left out sooner than make the words scroll. The buttons stay in
    sight under the words, unless that would leave the words no room.
    """

    def __init__(
        self,
        style: Style,
        room: Size,
        picture: Callable[[float], Box],
        words: Parts,
        buttons: Parts,
        *,
        is_ornament: bool = False,
    ) -> None:
        super().__init__(*room)
        self._style = style
        metrics, gap = style.metrics, style.metrics.gap
        self.put(Background(style, *room))
        left, apart = 0.0, gap if metrics.cramped else gap * 1.5
        if beside := metrics.wide and self.width > 16 * metrics.body:
            share = 0.3 if metrics.cramped else 0.4
            poster = picture(min(self.height - 2 * metrics.margin, self.width * share))
            self.put_leading(poster, metrics.margin)
            left = metrics.margin + poster.width
        width = self.width - left
        measure = min(width - 2 * metrics.margin, metrics.measure)
        parts, footer = list(words(measure)), self._footer(buttons, measure)
        for button in footer.walk():
            if isinstance(button, Tappable):
                button.final = True
        pinned = footer.height <= self.height * 0.35
        height = self.height - (footer.height + gap if pinned else 0)
        if not pinned:
            parts.append(footer)
        if not beside:
            spare = height - sum(part.height + apart for part in parts) - 3 * apart
            least = min(metrics.px(220), height / 2)
            if spare >= least or not is_ornament:
                parts[:0] = [picture(min(measure, max(least, spare)))]
        content = column(parts, apart, centred=True, pad=gap)
        page = Scroller(style, content, width, min(height, content.height), style.theme.page)
        self.put_leading(page, left, (height - page.height) / 2)
        if pinned:
            self.put_leading(footer, left + (width - measure) / 2, height)
        # The keys come to More before the way on, so that no words are passed by.
        page.rank = FIRST

    def _footer(self, buttons: Parts, width: float) -> Box:
        """Sets the buttons side by side, the first on the right, if that makes none taller."""
        gap = self._style.metrics.gap
        stacked = buttons(width)
        narrow = buttons((width + gap) // len(stacked) - gap)
        if all(one.height <= other.height for one, other in zip(narrow, stacked, strict=True)):
            return row(narrow[::-1], gap)
        return column(stacked, gap / 2)
