"""A card held up close, to read, turn over and perhaps take."""

from dataclasses import dataclass

from kivy.animation import Animation
from kivy.graphics import Scale

from kiosk.engine.view import Block, CardView, paragraphs
from kiosk.ui.cards.card import TURN_SECONDS, Card, Pose
from kiosk.ui.cards.card_text import type_size
from kiosk.ui.cards.sides import Paper
from kiosk.ui.toolkit.style.metrics import CARD_ASPECT
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import FIRST, Action, Box, Size, Tappable, column, row
from kiosk.ui.toolkit.widgets.buttons import PushButton
from kiosk.ui.toolkit.widgets.prose import Taps, pieces
from kiosk.ui.toolkit.widgets.scroller import Scroller
from kiosk.ui.toolkit.widgets.sheets import Sheet
from kiosk.ui.toolkit.widgets.text import Text, headline, label

NARROWEST_DETAIL = 11
"""In ems. Where the card is narrower than this, its detail is spread across the screen."""


@dataclass(frozen=True)
class CardAction:
    """What can be done with the card. With no action, it cannot be done now."""

    text: str
    action: Action | None


class CloseUp(Sheet):
    """A sheet with one large card, its buttons, and words about it that may scroll."""

    def __init__(
        self, style: Style, size: Size, card: CardView, taps: Taps, offer: CardAction | None = None
    ) -> None:
        super().__init__(style, size, veil=0.97)
        self._style, self._view, self._taps, self._offer = style, card, taps, offer
        self.on_turn: Action = lambda: None
        margin = style.metrics.margin
        self._room = self.width - 2 * margin, self.height - 2 * margin
        self._upright = self._side_by_side() if style.metrics.wide else self._stacked()
        self.put(self._upright)

    def _side_by_side(self) -> Box:
        metrics, (width, height) = self._style.metrics, self._room
        # Large words take width from the card.
        share = 0.42 if width > 15 * metrics.body else 0.3
        card_width = min(width * share, height / CARD_ASPECT)
        beside = min(width - card_width - metrics.margin, 18 * metrics.body)
        buttons = self._buttons(beside, height * 0.45)
        about = self._about(card_width, (beside, height - buttons.height - metrics.gap))
        side = column([about, buttons], metrics.gap, centred=True)
        return row([self._hold_up(card_width), side], metrics.margin)

    def _stacked(self) -> Box:
        metrics, (width, height) = self._style.metrics, self._room
        buttons = self._buttons(min(width, 16 * metrics.body), height * 0.25)
        height -= buttons.height + 2 * metrics.gap
        widest = min(width * 0.92, height * 0.8 / CARD_ASPECT)
        about = self._about(widest, (width, height * 0.5))
        card = self._hold_up(min(width * 0.92, (height - about.height) / CARD_ASPECT))
        return column([card, about, buttons], metrics.gap, centred=True)

    def _hold_up(self, width: float) -> Card:
        width = max(width, self._style.metrics.touch)
        self._card = Card(self._style, self._view, width, self._turn_over, self._taps)
        return self._card

    def _turn_over(self) -> None:
        self.on_turn()
        if self._upright.parent is None:
            self._show(self._upright)
            self._card.arrive(Pose())
        elif self._view.detail and self._card.width < NARROWEST_DETAIL * self._style.metrics.body:
            self._show(self._spread())
        else:
            self._card.turn_over()

    def _show(self, layout: Box) -> None:
        self.clear_widgets()
        self.put(layout)

    def _spread(self) -> Box:
        style, gap = self._style, self._style.metrics.gap
        width, height = self.width - 2 * gap, self.height - 2 * gap
        if style.metrics.wide:
            buttons = column(self._controls(worded=False), gap)
            size = width - buttons.width - gap, height
        else:
            buttons = self._turn_and_close(width)
            size = width, height - buttons.height - gap
        padding = style.metrics.margin if size[0] > 9 * style.metrics.body else 1.5 * gap
        paper = Tappable(*size, self._turn_over)
        paper.put(Paper(style, self._view, size, padding, self._taps))
        _unfold(style, paper)
        parts = [paper, buttons]
        return row(parts, gap) if style.metrics.wide else column(parts, gap, centred=True)

    def _about(self, card_width: float, room: Size) -> Box:
        style, card = self._style, self._view
        theme, metrics = style.theme, style.metrics
        width = room[0] - 2 * metrics.gap
        font = Font(metrics.text(40), bold=True)
        parts = [headline(style, card.name, font, theme.accent, width, align="center")]
        if card.description:
            font = Font(metrics.text(28), italic=True)
            parts.append(label(style, card.description, font, theme.ink, width, align="center"))
        if type_size(card_width) < metrics.label:
            # Faces are part of the picture, so they cannot grow with the visitor's text size.
            for block in _worth_repeating(card):
                made = pieces(theme, block.spans, Font(metrics.text(28)), theme.ink, self._taps)
                parts.append(Text(style, made, width, align="center"))
        content = column(parts, 0, centred=True, pad=metrics.gap / 2)
        return Scroller(style, content, room[0], min(room[1], content.height), theme.shade)

    def _buttons(self, width: float, tallest: float) -> Box:
        """The buttons. The offer has a line of its own, unless that would be too tall."""
        gap = self._style.metrics.gap
        others = self._turn_and_close(width)
        if self._offer is None:
            return others
        whole = column([self._offered(self._offer, width), others], gap, centred=True)
        if whole.height <= tallest:
            return whole
        icons = row(self._controls(worded=False), gap)
        line = row([self._offered(self._offer, width - icons.width - gap), icons], gap)
        return min(line, whole, key=lambda buttons: float(buttons.height))

    def _offered(self, offer: CardAction, width: float) -> Box:
        action, icon = (self._accept, None) if offer.action else (None, "lock")
        button = PushButton(self._style, offer.text, action, icon=icon, weight="main", width=width)
        button.rank, button.final = FIRST, True
        return button

    def _turn_and_close(self, width: float) -> Box:
        """Turn over and Close, with their words if there is room for them."""
        gap = self._style.metrics.gap
        half = (width - gap) / 2
        if all(button.width <= half for button in self._controls(worded=True)):
            return row(self._controls(worded=True, width=half), gap)
        return row(self._controls(worded=False), gap)

    def _controls(self, *, worded: bool, width: float | None = None) -> list[Box]:
        style = self._style

        def button(icon: str, words: str, action: Action, *more: str) -> Box:
            text, spoken = words if worded else "", "\n".join([words, *more])
            return PushButton(style, text, action, icon=icon, width=width, spoken=spoken)

        # A visitor who listens is told what is on the other side.
        detail = paragraphs(self._view.detail)
        return [
            button("turn", style.tr("Turn over"), self._turn_over, *detail),
            button("close", style.tr("Close"), self.close),
        ]

    def _accept(self) -> None:
        self.close()
        if self._offer and self._offer.action:
            self._offer.action()


def _unfold(style: Style, paper: Box) -> None:
    """Animates the paper from edge on, like the second half of a card's turn."""
    if not style.calm:
        with paper.first_canvas:
            stretch = Scale(0.05, 1, 1, origin=(paper.width / 2, 0))
        Animation(x=1, d=TURN_SECONDS / 2, t="out_sine").start(stretch)


def _worth_repeating(card: CardView) -> list[Block]:
    """The faces' words, without the name or numbers that mean nothing away from their symbols."""
    blocks = (block for face in card.faces for block in face.blocks)
    return [
        block
        for block in blocks
        if any(map(str.isalpha, block.text))
        and block.text.strip().casefold() != card.name.casefold()
    ]
