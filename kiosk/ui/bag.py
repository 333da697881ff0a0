"""The Bag, opened: its cards and its coins."""

from collections.abc import Callable, Sequence

from kiosk.engine.view import CardView, Coins
from kiosk.ui.box import FIRST, Box, column, flow, row
from kiosk.ui.buttons import Icon, PushButton
from kiosk.ui.card_grid import CardGrid
from kiosk.ui.kit import Kit
from kiosk.ui.sheets import Panel, Sheet, Size
from kiosk.ui.text import label
from kiosk.ui.typeset import Font


class BagSheet(Sheet):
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
        super().__init__(kit, size)
        self._kit = kit
        theme, metrics = kit.theme, kit.metrics
        width = min(self.width - 2 * metrics.gap, metrics.px(1200))
        inner = width - 2 * metrics.margin
        parts = [self._head(wallet, inner)]
        if not cards:
            font = Font(metrics.body, italic=True)
            empty = label(
                kit,
                kit.say("Nothing here yet. Cards that you collect will wait for you in your Bag."),
                font,
                theme.quiet,
                inner,
                align="center",
            )
            parts.append(column([empty], 0, pad=metrics.touch / 2))
        else:
            if resting:
                parts.append(
                    self._note(
                        "lock",
                        kit.say("You can look, but this is not the moment to play a card."),
                        inner,
                    )
                )
            height = self.height - sum(part.height + metrics.gap for part in parts)
            room = width - metrics.gap, height - 4 * metrics.gap
            grid = CardGrid(kit, cards, room, theme.page, on_tap)
            grid.mark({card.id: f"×{card.held}" for card in cards if card.held > 1})
            grid.rank = FIRST
            parts.append(grid)
        content = column(parts, metrics.gap / 2, centred=True, pad=metrics.gap * 1.25)
        panel = Panel(kit, width, content.height)
        panel.put(content)
        self.put(panel)

    def _head(self, wallet: Sequence[Coins], width: float) -> Box:
        kit, metrics = self._kit, self._kit.metrics
        close = PushButton(kit, kit.say("Close"), self.close, icon="close")
        title = label(kit, kit.say("Bag"), Font(metrics.title, bold=True), kit.theme.accent, width)
        room = width - title.width - close.width - 2 * metrics.margin
        coins = [self._note("coin", f"{coins.count} {coins.name}", room) for coins in wallet]
        purse = column(flow(coins, room, metrics.gap * 1.5), metrics.gap / 4)
        head = Box(width, max(close.height, purse.height))
        head.put(title, 0)
        head.put(purse, title.width + metrics.margin)
        head.put(close, width - close.width)
        return head

    def _note(self, icon: str, text: str, width: float) -> Box:
        theme, metrics = self._kit.theme, self._kit.metrics
        mark = Icon(icon, theme.accent, metrics.px(32))
        font = Font(metrics.label, "sans")
        said = label(self._kit, text, font, theme.ink, width - mark.width * 1.5, most_lines=2)
        return row([mark, said], metrics.gap / 2)
