"""The Bag, opened: its cards and its coins."""

from collections.abc import Callable, Sequence

from kiosk.engine.view import CardView, Coins
from kiosk.ui.cards.grid import CardGrid
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Box, Size, column, flow, row
from kiosk.ui.toolkit.widgets.buttons import Icon
from kiosk.ui.toolkit.widgets.scroller import Scroller
from kiosk.ui.toolkit.widgets.sheets import TitledPanel
from kiosk.ui.toolkit.widgets.text import label


class BagSheet(TitledPanel):
    def __init__(
        self,
        style: Style,
        size: Size,
        cards: Sequence[CardView],
        wallet: Sequence[Coins],
        on_tap: Callable[[CardView], object],
        *,
        resting: bool,
    ) -> None:
        theme, metrics = style.theme, style.metrics

        def body(room: Size) -> Box:
            inner = room[0] + metrics.gap - 2 * metrics.margin
            coins = [_note(style, "coin", f"{each.count} {each.name}", inner) for each in wallet]
            notes = flow(coins, inner, metrics.gap * 1.5)
            if not cards:
                return _empty(style, notes, inner, room)
            if resting:
                words = style.tr("You can look, but this is not the moment to play a card.")
                notes.append(_note(style, "lock", words, inner))
            head = (
                [column(notes, metrics.gap / 2, centred=True, pad=metrics.gap / 2)] if notes else []
            )
            grid = CardGrid(style, cards, room, theme.page, on_tap, head=head)
            grid.mark({card.id: f"×{card.held}" for card in cards if card.held > 1})
            return grid

        super().__init__(style, size, style.tr("Bag"), body)


def _empty(style: Style, notes: Sequence[Box], width: float, room: Size) -> Box:
    theme, metrics = style.theme, style.metrics
    words = style.tr("Nothing here yet. Cards that you collect will wait for you in your Bag.")
    said = label(style, words, Font(metrics.body, italic=True), theme.quiet, width, align="center")
    content = column([*notes, said], metrics.gap, centred=True, pad=metrics.margin)
    return Scroller(style, content, room[0], min(room[1], content.height), theme.page)


def _note(style: Style, icon: str, text: str, width: float) -> Box:
    theme, metrics = style.theme, style.metrics
    mark = Icon(icon, theme.accent, metrics.label * 1.2)
    said = label(style, text, Font(metrics.label, "sans"), theme.ink, width - mark.width * 1.5)
    return row([mark, said], metrics.gap / 2)
