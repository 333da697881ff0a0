"""The timers for when nobody is there: one resets the visit, and one darkens the screen."""

import math
from collections.abc import Callable

from kivy.clock import Clock

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import BLACK
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Action, Box, Size, column, flow
from kiosk.ui.toolkit.widgets.buttons import PushButton
from kiosk.ui.toolkit.widgets.double_taps import DOUBLE_TAPS
from kiosk.ui.toolkit.widgets.sheets import Panel, Sheet
from kiosk.ui.toolkit.widgets.text import label

WARNING_SECONDS = 30
PATIENCE_SECONDS = 600
"""How long after their last touch a visitor who waits for their group is taken to be there."""
FINDING_SECONDS = 900
"""The same for one who waits for the receiver. A first fix can take twelve minutes."""
TRYING_SECONDS = 300
"""How long after their last touch an input that does nothing is still taken for theirs."""
WALKED_METRES = 25
"""Beyond the error of the fixes. A visitor who gets so far is on the way, and not idle."""


class Idle(Box):
    """Warns `after` so many seconds without a `stir`, unless `held`, then resets. 0 is never.

    The warning is timed from when it appears, so a stalled screen cannot cut it short.
    """

    def __init__(
        self,
        style: Style,
        after: Callable[[], float],
        clock: Callable[[], float],
        *,
        held: Callable[[], bool],
        warn: Action,
        reset: Action,
        awaits_others: Callable[[], bool] = lambda: False,
        awaits_fix: Callable[[], bool] = lambda: False,
    ) -> None:
        super().__init__(0, 0)
        self._style, self._after, self._clock = style, after, clock
        self._held, self._warn, self._reset = held, warn, reset
        self._awaits_others, self._awaits_fix = awaits_others, awaits_fix
        self._stirred_at = self._waited_until = clock()
        self._warned_at: float | None = None
        self.sheet: StillThere | None = None
        Clock.schedule_interval(self._tick, 0)

    @property
    def warning(self) -> bool:
        return self._warned_at is not None

    def rebuild(self, style: Style, size: Size) -> None:
        self._style, self.size, self.sheet = style, size, None

    def is_on_new_visit(self, x: float, y: float) -> bool:
        """Whether a point of the window is on the one button that does not carry on."""
        if not self.sheet:
            return False
        button = self.sheet.new_visit
        return button.collide_point(*button.parent.to_widget(x, y))

    def count_again(self) -> None:
        """Gives the whole warning to someone who is moving the ring in it."""
        self._warned_at = self._clock()

    def stir(self) -> bool:
        """Restarts the timer, and returns whether that put the warning away."""
        was_warning = self.warning
        self._stirred_at, self._warned_at, self.sheet = self._clock(), None, None
        self.clear_widgets()
        return was_warning

    def _tick(self, _: float) -> None:
        now = self._clock()
        if self._warned_at is not None:
            self._count(math.ceil(WARNING_SECONDS - (now - self._warned_at)))
        elif not self._after() or self._held():
            self.stir()
        elif self._awaits_others() and now - self._stirred_at < PATIENCE_SECONDS:
            self._waited_until = now
        elif now - max(self._stirred_at, self._waited_until) < self._after():
            return
        elif now - self._stirred_at < FINDING_SECONDS and self._awaits_fix():
            self._waited_until = now
        else:
            self._warned_at = now
            # A finger may already be on its way to whatever was there.
            DOUBLE_TAPS.note()
            self._count(WARNING_SECONDS)
            self._warn()

    def _count(self, seconds: int) -> None:
        # Sound only delays the end of a warning: it may be the warning, read aloud.
        if seconds <= 0 and not self._held():
            self._start_afresh()
            return
        if not self.sheet:
            self.clear_widgets()
            self.sheet = StillThere(self._style, self.size, self.stir, self._start_afresh)
            self.put(self.sheet)
        self.sheet.count(max(seconds, 1))

    def _start_afresh(self) -> None:
        self.stir()
        self._reset()


class StillThere(Sheet):
    """The warning before a reset. It lets the next visitor begin without waiting."""

    def __init__(self, style: Style, size: Size, carry_on: Action, new_visit: Action) -> None:
        super().__init__(style, size, veil=0.9)
        self._style, self._seconds = style, 0
        theme, metrics, gap = style.theme, style.metrics, style.metrics.gap
        width = min(self.width - 2 * gap, metrics.measure)
        self._inner = inner = width - 2 * metrics.margin
        each = (inner - gap) // 2 if metrics.wide else inner
        stay = PushButton(style, style.tr("Carry on"), carry_on, weight="main", width=each)
        self.new_visit = PushButton(
            style, style.tr("Start a new visit"), new_visit, width=each, final=True
        )
        buttons = column(flow([stay, self.new_visit], inner + 1, gap), gap)
        question = style.tr("Are you still there?")
        # It cannot scroll, since any touch puts it away. Very large words give way instead.
        for share in (1, 0.8, 0.65, 0.5, 0.35):
            self._font = Font(round(metrics.body * share))
            font = Font(round(metrics.title * share), bold=True)
            title = label(style, question, font, theme.accent, inner, align="center")
            self._countdown = Box(inner, self._time_left(WARNING_SECONDS).height)
            if title.height + self._countdown.height + buttons.height + 6 * gap < self.height:
                break
        content = column([title, self._countdown, buttons], gap, centred=True, pad=gap * 1.5)
        panel = Panel(style, width, content.height)
        panel.put(content)
        self.put(panel)

    def count(self, seconds: int) -> None:
        """Draws only the countdown again, since a finger may be on a button."""
        if seconds != self._seconds:
            self._seconds = seconds
            self._countdown.clear_widgets()
            self._countdown.put(self._time_left(seconds))

    def _time_left(self, seconds: int) -> Box:
        style, inner = self._style, self._inner
        warning = style.count(
            "Everything starts afresh in {n} second.",
            "Everything starts afresh in {n} seconds.",
            seconds,
        )
        words = label(style, warning, self._font, style.theme.ink, inner, align="center")
        bar = _time_bar(style, inner, seconds / WARNING_SECONDS)
        return column([words, bar], style.metrics.gap, centred=True)


def _time_bar(style: Style, width: float, share: float) -> Box:
    bar = Box(width, style.metrics.px(12))
    left = max(bar.height, width * share)
    with bar.canvas:
        shapes.panel(style.theme.raised, bar.rect, bar.height)
        shapes.panel(style.theme.accent, ((width - left) / 2, 0, left, bar.height), bar.height)
    return bar


class Sleep(Box):
    """Darkens the screen `after` so many seconds without a `stir`, unless `busy`. 0 is never."""

    def __init__(
        self,
        after: Callable[[], float],
        clock: Callable[[], float],
        busy: Callable[[], bool],
        light: Callable[[bool], None],
    ) -> None:
        super().__init__(0, 0)
        self._after, self._clock, self._busy = after, clock, busy
        self._light = light
        self._stirred_at = clock()
        Clock.schedule_interval(self._doze, 0)

    def stir(self) -> bool:
        """Restarts the timer, and returns whether that woke the screen."""
        was_dark = bool(self.children)
        self._stirred_at = self._clock()
        self.clear_widgets()
        self._light(True)
        return was_dark

    def _doze(self, _: float) -> None:
        if not self._after() or self._busy():
            self.stir()
        elif not self.children and self._clock() - self._stirred_at >= self._after():
            self.put(Dark(*self.size))
            self._light(False)


class Dark(Box):
    def __init__(self, width: float, height: float) -> None:
        super().__init__(width, height)
        with self.canvas:
            shapes.fill(BLACK, self.rect)
