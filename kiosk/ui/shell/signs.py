"""What must be seen whatever else is open: a live microphone, a countdown, a vibration.

They stand where the title does, over everything, so they come and go and nothing else moves.
"""

import math
from collections.abc import Callable

from kivy.animation import Animation
from kivy.clock import Clock

from kiosk.engine.view import Countdown
from kiosk.ui.style import shapes
from kiosk.ui.style.kit import Kit
from kiosk.ui.style.theme import faded
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.box import Box, row
from kiosk.ui.widgets.buttons import Icon
from kiosk.ui.widgets.text import label

HEIGHT = 58
WIDTH = 440
"""Of all the signs together."""
WIDE_WIDTH = 360
"""The same on a wide screen, where they stand between the bar's buttons."""
TIME_WIDTH = 200
"""The least that is left for a countdown."""


def _time_left(kit: Kit, seconds: int) -> str:
    if seconds < 60:
        return kit.say("{seconds} s").format(seconds=seconds)
    return f"{seconds // 60}:{seconds % 60:02}"


def _font(kit: Kit) -> Font:
    """As large as the visitor has asked for, or as a sign can hold."""
    return Font(min(kit.metrics.label, kit.metrics.px(40)), "sans", bold=True)


class Listening(Box):
    """Where its word does not fit the room, the microphone says it alone."""

    def __init__(self, kit: Kit, room: float) -> None:
        theme, metrics = kit.theme, kit.metrics
        word, font = kit.say("Listening"), _font(kit)
        parts: list[Box] = [Icon("microphone", theme.ink, metrics.px(32))]
        if kit.fonts.width(word, font) <= room - metrics.px(80):
            parts.append(label(kit, word, font, theme.ink, room))
        content = row(parts, metrics.px(8))
        super().__init__(content.width + metrics.px(40), metrics.px(HEIGHT))
        with self.canvas:
            shapes.panel(theme.live, self.rect, self.height / 2)
        self.put(content)


class TimeLeft(Box):
    def __init__(self, kit: Kit, seconds: int, total: float, width: float) -> None:
        theme, metrics = kit.theme, kit.metrics
        super().__init__(width, metrics.px(HEIGHT))
        font = _font(kit)
        said = label(kit, _time_left(kit, seconds), font, theme.ink, width)
        # The bar keeps its length as the digits change.
        digits = kit.fonts.width(_time_left(kit, math.ceil(total)), font)
        padding, thick = metrics.px(22), metrics.px(12)
        length = max(thick, width - max(digits, said.width) - 2 * padding - metrics.gap)
        y = (self.height - thick) / 2
        with self.canvas:
            shapes.panel(theme.raised, self.rect, self.height / 2)
            shapes.panel(theme.shade, (padding, y, length, thick), thick)
            if seconds:
                filled = max(thick, length * seconds / max(math.ceil(total), seconds))
                shapes.panel(theme.accent, (padding, y, filled, thick), thick)
        self.put(said, width - padding - said.width)


class Pulse(Box):
    """A glow from the edges of the screen, which fades and goes."""

    def __init__(self, kit: Kit, width: float, height: float) -> None:
        super().__init__(width, height)
        glow, deep = faded(kit.theme.accent, 0.7), kit.metrics.px(70)
        with self.canvas:
            shapes.fade(glow, (0, 0, width, deep), "top")
            shapes.fade(glow, (0, height - deep, width, deep), "bottom")
            shapes.fade(glow, (0, 0, deep, height), "right")
            shapes.fade(glow, (width - deep, 0, deep, height), "left")
        fading = Animation(opacity=0, duration=0.6, transition="in_quad")
        fading.bind(on_complete=lambda *_: self.parent and self.parent.remove_widget(self))
        fading.start(self)


class Signs(Box):
    """It takes no touches. `make_way` is told whether any sign stands in the title's place."""

    def __init__(
        self, kit: Kit, clock: Callable[[], float], make_way: Callable[[bool], object]
    ) -> None:
        super().__init__(0, 0)
        self._kit, self._clock, self._make_way = kit, clock, make_way
        self._listening = False
        self._countdown: Countdown | None = None
        self._counted_at = 0.0
        self._seconds: int | None = None
        self._board = Box(0, 0)
        self._ticking = Clock.create_trigger(self._tick, 0, interval=True)

    def rebuild(self, kit: Kit, size: tuple[float, float]) -> None:
        self._kit, self.size = kit, size
        self._draw()

    def set_listening(self, listening: bool) -> None:
        self._listening = listening
        self._draw()

    def count(self, countdown: Countdown | None) -> None:
        """Run on from this, as of now."""
        self._countdown, self._counted_at = countdown, self._clock()
        (self._ticking if countdown else self._ticking.cancel)()
        self._tick()

    def pulse(self) -> None:
        if not self._kit.calm:
            self.put(Pulse(self._kit, *self.size))

    def _tick(self, *_: object) -> None:
        """It moves once a second, which is calm, and leaves a Pi idle in between."""
        seconds = None
        if self._countdown:
            seconds = max(0, math.ceil(self._countdown.left - (self._clock() - self._counted_at)))
        if seconds != self._seconds:
            self._seconds = seconds
            self._draw()

    def _draw(self) -> None:
        kit, metrics = self._kit, self._kit.metrics
        self.remove_widget(self._board)
        self._board = board = Box(*self.size)
        signs: list[Box] = []
        room = metrics.px(WIDE_WIDTH if metrics.wide else WIDTH)
        if self._listening:
            signs.append(Listening(kit, room - (metrics.px(TIME_WIDTH) if self._countdown else 0)))
            with board.canvas:
                shapes.panel(kit.theme.live, board.rect, 0, outline=metrics.px(7))
        if self._countdown and self._seconds is not None:
            width = room - sum(sign.width + metrics.gap / 2 for sign in signs)
            signs.append(TimeLeft(kit, self._seconds, self._countdown.total, width))
        board.put(row(signs, metrics.gap / 2), top=metrics.px(21 if metrics.wide else 13))
        self.put(board)
        self._make_way(bool(signs))
