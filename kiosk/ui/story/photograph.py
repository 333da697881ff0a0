"""A photograph: whole on the page, and on the whole screen, where it zooms."""

from functools import partial

from kiosk.engine.view import Block, CardView, Media, Span
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import FIRST, Action, Box, Size, Tappable, column, row
from kiosk.ui.toolkit.widgets.buttons import Icon, PushButton
from kiosk.ui.toolkit.widgets.prose import Picture
from kiosk.ui.toolkit.widgets.scroller import Scroller
from kiosk.ui.toolkit.widgets.sheets import Sheet
from kiosk.ui.toolkit.widgets.text import label
from kiosk.ui.toolkit.widgets.zoom import STEP, ZoomedPicture

NARROWEST_CREDIT = 6
"""In ems. A narrower photograph leaves its credit to the viewer."""


def photograph_of(card: CardView) -> Block:
    media = Media(credit=card.credit)
    return Block("image", (Span(card.alt or card.name),), source=card.image, media=media)


def credit_of(block: Block) -> str:
    return (block.media or Media()).credit or ""


class Photograph(Tappable):
    """A whole picture over its credit, or else over a `hint` that it opens."""

    def __init__(
        self,
        style: Style,
        block: Block,
        width: float,
        open_it: Action,
        tallest: float | None = None,
        hint: str = "",
    ) -> None:
        metrics, quiet, under = style.metrics, style.theme.quiet, list[Box]()
        words = credit_of(block) or hint
        if words and width >= NARROWEST_CREDIT * metrics.caption:
            icon = Icon("enlarge", quiet, metrics.caption)
            room = width - icon.width - metrics.gap
            line = label(style, words, Font(metrics.caption, "sans"), quiet, room)
            under.append(row([icon, line], metrics.gap / 2))
            tallest = tallest and max(tallest - under[0].height - metrics.gap / 2, tallest / 2)
        fallback = (block.media or Media()).fallback
        # An object that is cut out may be as dark as the page. A story's own art is drawn for it.
        backing = style.theme.paper if words else None
        picture = Picture(
            style, block.source or "", block.text, width, fallback, tallest=tallest, backing=backing
        )
        content = column([picture, *under], metrics.gap / 2, centred=True)
        super().__init__(width, content.height, open_it)
        self.spoken = f"{style.tr('Look closer')}: {block.text}"
        self.put(content)


class PhotoViewer(Sheet):
    """A picture on the whole screen, with its alt text and credit beside it and never over it."""

    def __init__(self, style: Style, size: Size, block: Block) -> None:
        super().__init__(style, size, veil=1)
        self._style, self.action = style, lambda: None
        metrics, gap = style.metrics, style.metrics.gap
        rail = metrics.touch + 2 * gap
        width, height = (
            (self.width - rail, self.height) if metrics.wide else (self.width, self.height - rail)
        )
        words = self._words(block, width, height * 0.3)
        fallback = (block.media or Media()).fallback
        picture = ZoomedPicture(style, (width, height - words.height), block.source or "", fallback)
        self.put(picture, 0, 0)
        self.put(words, 0, picture.height)
        buttons = self._buttons(picture)
        if metrics.wide:
            self.put(controls := column(buttons, gap), width + gap)
        else:
            self.put(controls := row(buttons, gap), top=height + gap)
        controls.rank = FIRST

    def _words(self, block: Block, width: float, tallest: float) -> Box:
        style, theme, metrics = self._style, self._style.theme, self._style.metrics
        lines = [
            label(style, text, font, ink, width - 2 * metrics.margin, align="center")
            for text, font, ink in (
                (block.text, Font(metrics.label), theme.ink),
                (credit_of(block), Font(metrics.caption, "sans"), theme.quiet),
            )
            if text
        ]
        content = column(lines, 0, centred=True, pad=metrics.gap / 2)
        return Scroller(style, content, width, min(content.height, tallest), theme.shade)

    def _buttons(self, picture: ZoomedPicture) -> list[Box]:
        style = self._style

        def button(icon: str, spoken: str, action: Action) -> Box:
            return PushButton(style, "", action, icon=icon, spoken=spoken)

        return [
            button("plus", style.tr("Zoom in"), partial(picture.zoom_by, STEP)),
            button("dash", style.tr("Zoom out"), partial(picture.zoom_by, 1 / STEP)),
            button("pan", style.tr("Next part"), picture.show_next_part),
            PushButton(
                style, "", self.close, icon="close", spoken=style.tr("Close"), weight="main"
            ),
        ]
