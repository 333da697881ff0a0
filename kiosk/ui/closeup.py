"""A card held up close, to read, turn over and perhaps take."""

from dataclasses import dataclass

from kiosk.engine.view import CardView
from kiosk.ui.box import FIRST, Action, Box, column, row
from kiosk.ui.buttons import PushButton
from kiosk.ui.card import Card
from kiosk.ui.inline import Taps
from kiosk.ui.kit import Kit
from kiosk.ui.metrics import CARD_ASPECT
from kiosk.ui.sheets import Sheet, Size
from kiosk.ui.text import label
from kiosk.ui.typeset import Font


@dataclass(frozen=True)
class Offer:
    """What can be done with the card. With no action, it cannot be done now."""

    text: str
    action: Action | None


class CloseUp(Sheet):
    def __init__(
        self, kit: Kit, size: Size, card: CardView, taps: Taps, offer: Offer | None = None
    ) -> None:
        super().__init__(kit, size, veil=0.97)
        self._kit, self._offer = kit, offer
        margin = kit.metrics.margin
        width, height = self.width - 2 * margin, self.height - 2 * margin
        wide = kit.metrics.wide
        beside = self._beside(card, min(width * (0.5 if wide else 1), kit.metrics.px(560)))
        if wide:
            card_width = min(width - beside.width - margin, height / CARD_ASPECT)
        else:
            card_width = min(width * 0.92, (height - beside.height - margin) / CARD_ASPECT)
        self._card = Card(kit, card, max(card_width, kit.metrics.touch), self._turn_over, taps)
        parts = [self._card, beside]
        self.put(row(parts, margin) if wide else column(parts, margin, centred=True))

    def _turn_over(self) -> None:
        self._card.turn_over()

    def _beside(self, card: CardView, width: float) -> Box:
        kit, theme, metrics = self._kit, self._kit.theme, self._kit.metrics
        font = Font(metrics.px(40), bold=True)
        about = [label(kit, card.name, font, theme.accent, width, align="center", most_lines=2)]
        if description := card.description:
            font = Font(metrics.px(28), italic=True)
            about.append(
                label(kit, description, font, theme.ink, width, align="center", most_lines=4)
            )
        half = (width - metrics.gap) / 2
        turn = PushButton(kit, kit.say("Turn over"), self._turn_over, icon="turn", width=half)
        close = PushButton(kit, kit.say("Close"), self.close, icon="close", width=half)
        parts = [column(about, 0, centred=True, pad=metrics.gap / 2)]
        if offer := self._offer:
            action, icon = (self._accept, None) if offer.action else (None, "lock")
            parts.append(PushButton(kit, offer.text, action, icon=icon, weight="main", width=width))
            parts[-1].rank = FIRST
        return column([*parts, row([turn, close], metrics.gap)], metrics.gap, centred=True)

    def _accept(self) -> None:
        self.close()
        if self._offer and self._offer.action:
            self._offer.action()
