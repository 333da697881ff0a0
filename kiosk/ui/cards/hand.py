"""A hand that has been dealt: its deck, its cards, and the taking of them."""

from collections.abc import Callable, Sequence
from functools import partial

from kiosk.engine.view import CardView, DeckView, Hand
from kiosk.ui.cards.card import face_down
from kiosk.ui.cards.closeup import CardAction
from kiosk.ui.cards.grid import CardGrid
from kiosk.ui.toolkit.style.metrics import CARD_ASPECT
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Box, column, flow, row
from kiosk.ui.toolkit.widgets.buttons import PushButton
from kiosk.ui.toolkit.widgets.scroller import scroller_around
from kiosk.ui.toolkit.widgets.text import label


class HandPanel(Box):
    """A dealt hand. A card is taken by pulling it up, or from the close-up that a tap opens.

    Where several are wanted, they are numbered as they are chosen and then taken together.
    """

    def __init__(
        self,
        style: Style,
        hand: Hand,
        deck: DeckView | None,
        cards: Sequence[CardView],
        room: tuple[float, float],
        *,
        open_card: Callable[[CardView, CardAction], object],
        pick: Callable[[tuple[str, ...]], object],
    ) -> None:
        self._style, self._hand, self._open_card, self._pick = style, hand, open_card, pick
        self._chosen: list[str] = []
        metrics, (width, height) = style.metrics, room
        self._inner = width - 2 * metrics.margin
        pile, self._top_card = _pile(style, deck)
        self._seen = False
        self._footer = Box(self._inner, self._buttons(()).height)
        self._grid = CardGrid(
            style,
            cards,
            (width, height - 2 * metrics.gap),
            style.theme.table,
            self._tapped,
            head=[self._head(deck, pile)],
            foot=[self._footer] if self._footer.height else [],
            dealt=True,
            on_drag=self._offer,
        )
        super().__init__(width, self._grid.height + 2 * metrics.gap)
        self.put(self._grid)
        self._show_chosen()
        self._grid.deal(self._top_card)

    def reveal(self) -> None:
        """Deals the cards when they first come into sight, as at the foot of a long page."""
        self._grid.reveal()
        if self._grid.in_sight and not self._seen:
            self._seen = True
            self._grid.deal(self._top_card)

    def _head(self, deck: DeckView | None, pile: Box) -> Box:
        style, theme, metrics = self._style, self._style.theme, self._style.metrics
        room = self._inner - pile.width - metrics.gap
        small = Font(metrics.caption, "sans")
        notes = [label(style, _how_many(style, self._hand), small, theme.accent, room)]
        lines: list[Box] = []
        if deck:
            left = style.tr("{left} of {all} left").format(left=deck.remaining, all=deck.size)
            notes.append(label(style, left, small, theme.quiet, room))
            font = Font(metrics.text(28), bold=True)
            lines.append(label(style, deck.name, font, theme.ink, room))
        words = column([*lines, *flow(notes, room, metrics.gap * 1.5)], 0)
        head = Box(self._inner, max(pile.height, words.height) + metrics.gap / 2)
        head.put_leading(row([pile, words], metrics.gap), 0, 0)
        return head

    def _tapped(self, card: CardView) -> None:
        self._open_card(card, self._offer(card))

    def _offer(self, card: CardView) -> CardAction:
        style, hand, toggle = self._style, self._hand, partial(self._toggle, card.id)
        if hand.most == 1:
            offer = CardAction(
                style.tr("Take") if hand.to_bag else style.tr("Play"),
                partial(self._pick, (card.id,)),
            )
        elif card.id in self._chosen:
            offer = CardAction(style.tr("Put back"), toggle)
        elif len(self._chosen) < hand.most:
            offer = CardAction(style.tr("Choose"), toggle)
        else:
            offer = CardAction(style.tr("Put one back first"), None)
        return offer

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
        style, hand = self._style, self._hand
        buttons = []
        if hand.least == 0:
            buttons.append(
                PushButton(
                    style, style.tr("Take none"), partial(self._pick, ()), widest=self._inner
                )
            )
        if hand.most > 1:
            action = partial(self._pick, chosen) if len(chosen) >= max(1, hand.least) else None
            if len(chosen) == 1:
                text = style.tr("Take") if hand.to_bag else style.tr("Play")
            else:
                text = style.tr("Take these") if hand.to_bag else style.tr("Play these")
            buttons.append(PushButton(style, text, action, widest=self._inner, weight="main"))
        for button in buttons:
            button.final = True
        gap = style.metrics.gap
        return column(flow(buttons, self._inner, gap), gap / 2, centred=True)


def _pile(style: Style, deck: DeckView | None) -> tuple[Box, Box]:
    """The deck, face down, and the card on top of it."""
    step, width = style.metrics.px(4), style.metrics.px(56)
    pile = Box(width + 2 * step, width * CARD_ASPECT + 2 * step)
    for depth in (2, 1, 0):
        back = face_down(style, deck.back if deck else None, width)
        pile.put(back, depth * step, (2 - depth) * step)
    return pile, back


def _how_many(style: Style, hand: Hand) -> str:
    if hand.most == 1:
        return style.tr("Choose a card") if hand.least else style.tr("Choose a card, or none")
    if hand.least == hand.most:
        return style.count("Choose {n} card", "Choose {n} cards", hand.most)
    return style.count("Choose up to {n} card", "Choose up to {n} cards", hand.most)
