"""Indicators that show whatever else is open: a live sensor, a countdown, a vibration.

The indicators lie over the title, so they come and go and nothing else moves.
"""

import math
from collections.abc import Callable

from kivy.animation import Animation
from kivy.clock import Clock

from kiosk.engine.view import Countdown
from kiosk.ui.base.gauge import GaugeBar
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import Colour, faded
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Box, row
from kiosk.ui.toolkit.widgets.buttons import Icon
from kiosk.ui.toolkit.widgets.text import label

HEIGHT = 58
WIDTH = 440
"""The width of all the indicators together."""
WIDE_WIDTH = 360
"""The same on a wide screen, where they stand between the bar's buttons."""
TIME_WIDTH = 200
"""The least that is left for a countdown."""


def _time_left(style: Style, seconds: int) -> str:
    if seconds < 60:
        return style.tr("{seconds} s").format(seconds=seconds)
    return f"{seconds // 60}:{seconds % 60:02}"


def _font(style: Style) -> Font:
    """The font that the visitor has asked for, or the largest that an indicator can hold."""
    return Font(min(style.metrics.label, style.metrics.px(40)), "sans", bold=True)


class SensorIndicator(Box):
    """An icon and a word. The word is left out where it does not fit."""

    def __init__(self, style: Style, room: float, icon: str, word: str, colour: Colour) -> None:
        theme, metrics, font = style.theme, style.metrics, _font(style)
        parts: list[Box] = [Icon(icon, theme.ink, metrics.px(32))]
        if style.fonts.width(word, font) <= room - metrics.px(80):
            parts.append(label(style, word, font, theme.ink, room))
        content = row(parts, metrics.px(8))
        super().__init__(content.width + metrics.px(40), metrics.px(HEIGHT))
        with self.canvas:
            shapes.panel(colour, self.rect, self.height / 2)
        self.put(content)


class Listening(SensorIndicator):
    def __init__(self, style: Style, room: float) -> None:
        super().__init__(style, room, "microphone", style.tr("Listening"), style.theme.live)


class LookingIndicator(SensorIndicator):
    def __init__(self, style: Style, room: float) -> None:
        super().__init__(style, room, "eye", style.tr("Looking"), style.theme.raised)


class TimeLeft(Box):
    def __init__(self, style: Style, seconds: int, total: float, width: float) -> None:
        theme, metrics = style.theme, style.metrics
        super().__init__(width, metrics.px(HEIGHT))
        font = _font(style)
        time = label(style, _time_left(style, seconds), font, theme.ink, width)
        # The bar keeps its length as the digits change.
        digits = style.fonts.width(_time_left(style, math.ceil(total)), font)
        padding, thick = metrics.px(22), metrics.px(12)
        length = max(thick, width - max(digits, time.width) - 2 * padding - metrics.gap)
        with self.canvas:
            shapes.panel(theme.raised, self.rect, self.height / 2)
        self.put(GaugeBar(style, (length, thick), seconds / max(math.ceil(total), 1)), padding)
        self.put(time, width - padding - time.width)


class Pulse(Box):
    """A glow from the edges of the screen, which fades and goes."""

    def __init__(self, style: Style, width: float, height: float) -> None:
        super().__init__(width, height)
        glow, deep = faded(style.theme.accent, 0.7), style.metrics.px(70)
        with self.canvas:
            shapes.fade(glow, (0, 0, width, deep), "top")
            shapes.fade(glow, (0, height - deep, width, deep), "bottom")
            shapes.fade(glow, (0, 0, deep, height), "right")
            shapes.fade(glow, (width - deep, 0, deep, height), "left")
        fading = Animation(opacity=0, duration=0.6, transition="in_quad")
        fading.bind(on_complete=self.detach)
        fading.start(self)


class Indicators(Box):
    """The layer of indicators. `make_way` is told whether any covers the title."""

    def __init__(
        self, style: Style, clock: Callable[[], float], make_way: Callable[[bool], object]
    ) -> None:
        super().__init__(0, 0)
        self._style, self._clock, self._make_way = style, clock, make_way
        self._listening = self._looking = False
        self._countdown: Countdown | None = None
        self._counted_at = 0.0
        self._seconds: int | None = None
        self._layer = Box(0, 0)
        self._ticking = Clock.create_trigger(self._tick, 0, interval=True)

    def rebuild(self, style: Style, size: tuple[float, float]) -> None:
        self._style, self.size = style, size
        self._draw()

    def set_listening(self, listening: bool) -> None:
        self._listening = listening
        self._draw()

    def set_looking(self, looking: bool) -> None:
        if looking != self._looking:
            self._looking = looking
            self._draw()

    def count(self, countdown: Countdown | None) -> None:
        """Shows a countdown that runs from now, or with None hides it."""
        self._countdown, self._counted_at = countdown, self._clock()
        (self._ticking if countdown else self._ticking.cancel)()
        self._tick()

    def pulse(self) -> None:
        if not self._style.calm:
            self.put(Pulse(self._style, *self.size))

    def _tick(self, *_: object) -> None:
        """Draws the countdown only when its second changes, which leaves a Pi idle between."""
        seconds = None
        if self._countdown:
            seconds = max(0, math.ceil(self._countdown.left - (self._clock() - self._counted_at)))
        if seconds != self._seconds:
            self._seconds = seconds
            self._draw()

    def _draw(self) -> None:
        style, metrics = self._style, self._style.metrics
        self.remove_widget(self._layer)
        self._layer = layer = Box(*self.size)
        indicators: list[Box] = []
        room = metrics.px(WIDE_WIDTH if metrics.wide else WIDTH)
        if self._looking:
            indicators.append(
                LookingIndicator(style, 0 if self._listening or self._countdown else room)
            )
        if self._listening:
            spare = room - sum(each.width + metrics.gap / 2 for each in indicators)
            indicators.append(
                Listening(style, spare - (metrics.px(TIME_WIDTH) if self._countdown else 0))
            )
            with layer.canvas:
                shapes.panel(style.theme.live, layer.rect, 0, outline=metrics.px(7))
        if self._countdown and self._seconds is not None:
            width = room - sum(each.width + metrics.gap / 2 for each in indicators)
            indicators.append(TimeLeft(style, self._seconds, self._countdown.total, width))
        layer.put(row(indicators, metrics.gap / 2), top=metrics.px(21 if metrics.wide else 13))
        self.put(layer)
        self._make_way(bool(indicators))
