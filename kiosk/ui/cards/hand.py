"""A hand that has been dealt: its deck, its cards, and the taking of them."""

from collections.abc import Callable, Sequence
from functools import partial

from kiosk.engine.view import CardView, DeckView, Hand
from kiosk.ui.cards.card import face_down
from kiosk.ui.cards.closeup import Offer
from kiosk.ui.cards.grid import CardGrid
from kiosk.ui.style.kit import Kit
from kiosk.ui.style.metrics import CARD_ASPECT
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.box import Box, column, flow, row
from kiosk.ui.widgets.buttons import PushButton
from kiosk.ui.widgets.strip import scroller_around
from kiosk.ui.widgets.text import label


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
        metrics, (width, height) = kit.metrics, room
        self._inner = width - 2 * metrics.margin
        pile, self._top_card = _pile(kit, deck)
        self._seen = False
        self._footer = Box(self._inner, self._buttons(()).height)
        self._grid = CardGrid(
            kit,
            cards,
            (width, height - 2 * metrics.gap),
            kit.theme.table,
            self._tapped,
            head=[self._head(deck, pile)],
            foot=[self._footer] if self._footer.height else [],
            dealt=True,
        )
        super().__init__(width, self._grid.height + 2 * metrics.gap)
        self.put(self._grid)
        self._show_chosen()
        self._grid.deal(self._top_card)

    def reveal(self) -> None:
        """At the foot of a long page, the deal is kept for when the visitor gets there."""
        self._grid.reveal()
        if self._grid.in_sight and not self._seen:
            self._seen = True
            self._grid.deal(self._top_card)

    def _head(self, deck: DeckView | None, pile: Box) -> Box:
        kit, theme, metrics = self._kit, self._kit.theme, self._kit.metrics
        room = self._inner - pile.width - metrics.gap
        small = Font(metrics.caption, "sans")
        notes = [label(kit, _how_many(kit, self._hand), small, theme.accent, room)]
        lines: list[Box] = []
        if deck:
            left = kit.say("{left} of {all} left").format(left=deck.remaining, all=deck.size)
            notes.append(label(kit, left, small, theme.quiet, room))
            font = Font(metrics.text(28), bold=True)
            lines.append(label(kit, deck.name, font, theme.ink, room))
        words = column([*lines, *flow(notes, room, metrics.gap * 1.5)], 0)
        head = Box(self._inner, max(pile.height, words.height) + metrics.gap / 2)
        head.put(row([pile, words], metrics.gap), 0, 0)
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
        if len(self._chosen) == self._hand.most and (page := scroller_around(self)):
            # The button that takes them may be many rows below.
            page.jump_to(page.reach)

    def _show_chosen(self) -> None:
        self._grid.mark({card: str(n) for n, card in enumerate(self._chosen, 1)}, outlined=True)
        self._footer.clear_widgets()
        self._footer.put(self._buttons(tuple(self._chosen)))

    def _buttons(self, chosen: tuple[str, ...]) -> Box:
        kit, hand = self._kit, self._hand
        buttons = []
        if hand.least == 0:
            buttons.append(
                PushButton(kit, kit.say("Take none"), partial(self._pick, ()), widest=self._inner)
            )
        if hand.most > 1:
            action = partial(self._pick, chosen) if len(chosen) >= max(1, hand.least) else None
            if len(chosen) == 1:
                text = kit.say("Take") if hand.to_bag else kit.say("Play")
            else:
                text = kit.say("Take these") if hand.to_bag else kit.say("Play these")
            buttons.append(PushButton(kit, text, action, widest=self._inner, weight="main"))
        gap = kit.metrics.gap
        return column(flow(buttons, self._inner, gap), gap / 2, centred=True)


def _pile(kit: Kit, deck: DeckView | None) -> tuple[Box, Box]:
    """The deck, face down, and the card on top of it."""
    step, width = kit.metrics.px(4), kit.metrics.px(56)
    pile = Box(width + 2 * step, width * CARD_ASPECT + 2 * step)
    for depth in (2, 1, 0):
        back = face_down(kit, deck.back if deck else None, width)
        pile.put(back, depth * step, (2 - depth) * step)
    return pile, back


def _how_many(kit: Kit, hand: Hand) -> str:
    if hand.most == 1:
        return kit.say("Choose a card") if hand.least else kit.say("Choose a card, or none")
    if hand.least == hand.most:
        return kit.count("Choose {n} card", "Choose {n} cards", hand.most)
    return kit.count("Choose up to {n} card", "Choose up to {n} cards", hand.most)
