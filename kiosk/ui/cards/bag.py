"""The Bag, opened: its cards and its coins."""

from collections.abc import Callable, Sequence

from kiosk.engine.view import CardView, Coins
from kiosk.ui.cards.grid import CardGrid
from kiosk.ui.style.kit import Kit
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.album import Album
from kiosk.ui.widgets.box import Box, Size, column, flow, row
from kiosk.ui.widgets.buttons import Icon
from kiosk.ui.widgets.scroller import Scroller
from kiosk.ui.widgets.text import label


class BagSheet(Album):
    def __init__(
        self,
        kit: Kit,
        size: Size,
        cards: Sequence[CardView],
        wallet: Sequence[Coins],
        on_tap: Callable[[CardView], object],
        *,
        resting: bool,
    ) -> None:
        theme, metrics = kit.theme, kit.metrics

        def body(room: Size) -> Box:
            inner = room[0] + metrics.gap - 2 * metrics.margin
            coins = [_note(kit, "coin", f"{each.count} {each.name}", inner) for each in wallet]
            notes = flow(coins, inner, metrics.gap * 1.5)
            if not cards:
                return _empty(kit, notes, inner, room)
            if resting:
                words = kit.say("You can look, but this is not the moment to play a card.")
                notes.append(_note(kit, "lock", words, inner))
            head = (
                [column(notes, metrics.gap / 2, centred=True, pad=metrics.gap / 2)] if notes else []
            )
            grid = CardGrid(kit, cards, room, theme.page, on_tap, head=head)
            grid.mark({card.id: f"×{card.held}" for card in cards if card.held > 1})
            return grid

        super().__init__(kit, size, kit.say("Bag"), body)


def _empty(kit: Kit, notes: Sequence[Box], width: float, room: Size) -> Box:
    theme, metrics = kit.theme, kit.metrics
    words = kit.say("Nothing here yet. Cards that you collect will wait for you in your Bag.")
    said = label(kit, words, Font(metrics.body, italic=True), theme.quiet, width, align="center")
    content = column([*notes, said], metrics.gap, centred=True, pad=metrics.margin)
    return Scroller(kit, content, room[0], min(room[1], content.height), theme.page)


def _note(kit: Kit, icon: str, text: str, width: float) -> Box:
    theme, metrics = kit.theme, kit.metrics
    mark = Icon(icon, theme.accent, metrics.label * 1.2)
    said = label(kit, text, Font(metrics.label, "sans"), theme.ink, width - mark.width * 1.5)
    return row([mark, said], metrics.gap / 2)
