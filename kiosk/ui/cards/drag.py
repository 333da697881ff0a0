"""Playing a card of a hand by pulling it up and letting go."""

from collections.abc import Callable
from typing import Any

from kiosk.ui.cards.card import Card, Pose
from kiosk.ui.cards.closeup import CardAction
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.box import Box
from kiosk.ui.toolkit.widgets.buttons import Badge
from kiosk.ui.toolkit.widgets.double_taps import DOUBLE_TAPS
from kiosk.ui.toolkit.widgets.fingers import CALLED_OFF, SCROLLED, call_off_others
from kiosk.ui.toolkit.widgets.scroller import Scroller

PULL = 0.45
"""Of a card's height. Pulled up so far, it says what letting go will do."""


class DraggableCard(Box):
    """A card that follows a finger, except in a list that the same finger would scroll."""

    def __init__(
        self, style: Style, card: Card, rest: Pose, offer: Callable[[], CardAction]
    ) -> None:
        super().__init__(*card.size)
        self._style, self._card, self._rest, self._offer = style, card, rest, offer
        self._sign: Box | None = None
        self.put(card)

    def on_touch_down(self, touch: Any) -> bool:
        is_scrolled = any(isinstance(each, Scroller) and each.reach for each in self.ancestors())
        if (is_taken := super().on_touch_down(touch)) and not is_scrolled:
            self.grab(touch)
        return is_taken

    def on_touch_move(self, touch: Any) -> None:
        across, up = touch.x - touch.ox, touch.y - touch.oy
        if CALLED_OFF in touch.ud:
            return
        if SCROLLED not in touch.ud and max(abs(across), abs(up)) > 2 * self._style.metrics.slop:
            touch.ud[SCROLLED] = True
            self._draw_on_top()
        if SCROLLED in touch.ud:
            self._card.hold(Pose(across, up, zoom=1.05))
            self._show_sign(self._is_pulled(touch))

    def on_touch_up(self, touch: Any) -> None:
        self._card.hold(self._rest)
        self._show_sign(False)
        if self._is_pulled(touch) and (action := self._offer().action):
            call_off_others(touch)
            DOUBLE_TAPS.note(touch.spos)
            action()

    def _is_pulled(self, touch: Any) -> bool:
        is_live = self.on_screen and SCROLLED in touch.ud and CALLED_OFF not in touch.ud
        return is_live and touch.y - touch.oy > self.height * PULL

    def _show_sign(self, wanted: bool) -> None:
        if wanted and not self._sign:
            self._sign = Badge(self._style, self._offer().text, self._style.metrics.label * 2)
            self._card.marks.put(self._sign, top=-self._sign.height / 2)
        elif self._sign and not wanted:
            self._sign.detach()
            self._sign = None

    def _draw_on_top(self) -> None:
        """Draws it over its neighbours, without changing the order of the keys."""
        cell = self.parent
        cell.parent.canvas.remove(cell.canvas)
        cell.parent.canvas.add(cell.canvas)
