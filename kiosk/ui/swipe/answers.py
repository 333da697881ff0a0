"""The two buttons that do what a swipe does."""

from collections.abc import Callable

from kiosk.ui.style import shapes
from kiosk.ui.style.kit import Kit
from kiosk.ui.style.theme import mix
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.box import Action, Box, Tappable
from kiosk.ui.widgets.buttons import Icon
from kiosk.ui.widgets.text import headline


class SideButton(Tappable):
    """It is lit, and its arrow is a tick, while one more press would play the card."""

    def __init__(
        self,
        kit: Kit,
        text: str,
        width: float,
        *,
        side: int,
        press: Action,
        focused: Callable[[bool], object],
    ) -> None:
        theme, metrics = kit.theme, kit.metrics
        self._kit, self._focused = kit, focused
        pad, mark = metrics.px(14), metrics.px(30)
        font, room = Font(metrics.choice), width - 3 * pad - mark
        looks = (
            (theme.ink, theme.accent, "next" if side else "back"),
            (theme.on_accent, theme.on_accent, "tick"),
        )
        self._looks: list[Box] = []
        for ink, tint, icon in looks:
            words = headline(kit, text, font, ink, room, align="center")
            look = Box(width, words.height)
            look.put(words, (width - words.width + (-mark if side else mark)) / 2)
            look.put(Icon(icon, tint, mark), width - pad - mark if side else pad)
            self._looks.append(look)
        super().__init__(width, max(metrics.touch, look.height + 1.5 * metrics.gap), press)
        self.text = self.spoken = text

    def finish(self, height: float) -> None:
        """Draw it as tall as its fellow."""
        theme, metrics = self._kit.theme, self._kit.metrics
        self.height = height
        with self.canvas:
            self._ground = shapes.panel(theme.raised, self.rect, metrics.radius)
            edge = mix(theme.line, theme.accent, 0.3)
            shapes.panel(edge, self.rect, metrics.radius, outline=metrics.hairline)
        for look in self._looks:
            self.put(look)
        self.light(False)

    def light(self, lit: bool) -> None:
        self._ground.rgba = self._kit.theme.accent if lit else self._kit.theme.raised
        self._looks[0].opacity, self._looks[1].opacity = int(not lit), int(lit)

    def show_focused(self, focused: bool) -> None:
        self._focused(focused)
