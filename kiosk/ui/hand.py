"""A hand that has been dealt: its deck, its cards, and the taking of them."""

from collections.abc import Callable, Sequence
from functools import partial

from kiosk.engine.view import CardView, DeckView, Hand
from kiosk.ui.box import Box, column, row
from kiosk.ui.buttons import PushButton
from kiosk.ui.card import Trimmed
from kiosk.ui.card_grid import CardGrid
from kiosk.ui.card_sides import Back
from kiosk.ui.closeup import Offer
from kiosk.ui.kit import Kit
from kiosk.ui.text import label
from kiosk.ui.typeset import Font


class HandTable(Box):
    """A tap on a card shows it close up, where it can be taken.

    Where several are wanted, they are numbered as they are chosen and then taken together.
    """

    def __init__(
        self,
        kit: Kit,
        hand: Hand,
        deck: DeckView | None,
        cards: Sequence[CardView],
        room: tuple[float, float],
        *,
        look: Callable[[CardView, Offer], object],
        pick: Callable[[tuple[str, ...]], object],
    ) -> None:
        self._kit, self._hand, self._look, self._pick = kit, hand, look, pick
        self._chosen: list[str] = []
        metrics = kit.metrics
        width, height = room
        head = self._head(deck, width - 2 * metrics.margin)
        has_footer = hand.most > 1 or hand.least == 0
        self._footer = Box(head.width, metrics.touch if has_footer else 0)
        height -= head.height + self._footer.height + 2 * metrics.gap
        self._grid = CardGrid(kit, cards, (width, height), kit.theme.table, self._tapped)
        content = column([head, self._grid, self._footer], 0, centred=True, pad=metrics.gap)
        super().__init__(*content.size)
        self.put(content)
        self._show_chosen()
        self._grid.deal()

    def _head(self, deck: DeckView | None, width: float) -> Box:
        kit, theme, metrics = self._kit, self._kit.theme, self._kit.metrics
        head = Box(width, metrics.px(80))
        small = Font(metrics.caption, "sans")
        left = right = 0
        if deck:
            for depth in (2, 1, 0):
                back = Trimmed(kit, Back(kit, deck.back, metrics.px(52)))
                head.put(back, depth * metrics.px(4), metrics.px(6) - depth * metrics.px(3))
            left = metrics.px(80)
            count = label(
                kit,
                kit.say("{left} of {all} left").format(left=deck.remaining, all=deck.size),
                small,
                theme.quiet,
                width,
            )
            head.put(count, width - count.width)
            right = count.width + metrics.gap
        room = width - left - right
        how = _how_many(kit, self._hand)
        lines = [label(kit, how, small, theme.accent, room, most_lines=1)]
        if deck:
            font = Font(metrics.px(30), bold=True)
            lines.insert(0, label(kit, deck.name, font, theme.ink, room, most_lines=1))
        head.put(column(lines, 0), left)
        return head

    def _tapped(self, card: CardView) -> None:
        kit, hand, toggle = self._kit, self._hand, partial(self._toggle, card.id)
        if hand.most == 1:
            offer = Offer(
                kit.say("Take") if hand.to_bag else kit.say("Play"), partial(self._pick, (card.id,))
            )
        elif card.id in self._chosen:
            offer = Offer(kit.say("Put back"), toggle)
        elif len(self._chosen) < hand.most:
            offer = Offer(kit.say("Choose"), toggle)
        else:
            offer = Offer(kit.say("Put one back first"), None)
        self._look(card, offer)

    def _toggle(self, card: str) -> None:
        if card in self._chosen:
            self._chosen.remove(card)
        else:
            self._chosen.append(card)
        self._show_chosen()

    def _show_chosen(self) -> None:
        kit, hand, chosen = self._kit, self._hand, tuple(self._chosen)
        self._grid.mark({card: str(n) for n, card in enumerate(chosen, 1)}, outlined=True)
        buttons = []
        if hand.least == 0:
            buttons.append(PushButton(kit, kit.say("Take none"), partial(self._pick, ())))
        if hand.most > 1:
            action = partial(self._pick, chosen) if len(chosen) >= max(1, hand.least) else None
            one, several = (
                (kit.say("Take"), kit.say("Take these"))
                if hand.to_bag
                else (kit.say("Play"), kit.say("Play these"))
            )
            text = one if len(chosen) == 1 else several
            buttons.append(PushButton(kit, text, action, weight="main"))
        self._footer.clear_widgets()
        self._footer.put(row(buttons, kit.metrics.gap))


def _how_many(kit: Kit, hand: Hand) -> str:
    if hand.most == 1:
        return kit.say("Choose a card") if hand.least else kit.say("Choose a card, or none")
    if hand.least == hand.most:
        return kit.count("Choose {n} card", "Choose {n} cards", hand.most)
    return kit.count("Choose up to {n} card", "Choose up to {n} cards", hand.most)
