"""The timers for when nobody is there: one resets the visit, and one darkens the screen."""

import math
from collections.abc import Callable

from kivy.clock import Clock

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import BLACK
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Action, Box, Size, column
from kiosk.ui.toolkit.widgets.buttons import PushButton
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
        self._seconds: int | None = None
        Clock.schedule_interval(self._tick, 0)

    @property
    def warning(self) -> bool:
        return self._warned_at is not None

    def rebuild(self, style: Style, size: Size) -> None:
        self._style, self.size, self._seconds = style, size, None

    def stir(self) -> bool:
        """Restarts the timer, and returns whether that put the warning away."""
        was_warning = self.warning
        self._stirred_at, self._warned_at, self._seconds = self._clock(), None, None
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
            self._count(WARNING_SECONDS)
            self._warn()

    def _count(self, seconds: int) -> None:
        # Sound only delays the end of a warning: it may be the warning, read aloud.
        if seconds <= 0 and not self._held():
            self.stir()
            self._reset()
        elif (seconds := max(seconds, 1)) != self._seconds:
            self._seconds = seconds
            self.clear_widgets()
            self.put(StillThere(self._style, self.size, seconds))


class StillThere(Sheet):
    def __init__(self, style: Style, size: Size, seconds: int) -> None:
        super().__init__(style, size, veil=0.9)
        theme, metrics = style.theme, style.metrics
        width = min(self.width - 2 * metrics.gap, metrics.measure)
        inner = width - 2 * metrics.margin
        warning = style.count(
            "Everything starts afresh in {n} second.",
            "Everything starts afresh in {n} seconds.",
            seconds,
        )
        question = style.tr("Are you still there?")
        stay = PushButton(style, style.tr("Carry on"), self.close, weight="main", width=inner)
        # It cannot scroll, since any touch puts it away. Very large words give way instead.
        for share in (1, 0.8, 0.65, 0.5, 0.35):
            title, body = round(metrics.title * share), round(metrics.body * share)
            lines = [
                label(style, question, Font(title, bold=True), theme.accent, inner, align="center"),
                label(style, warning, Font(body), theme.ink, inner, align="center"),
            ]
            if sum(part.height for part in (*lines, stay)) + 7 * metrics.gap < self.height:
                break
        parts = [*lines, _time_bar(style, inner, seconds / WARNING_SECONDS), stay]
        content = column(parts, metrics.gap, centred=True, pad=metrics.gap * 1.5)
        panel = Panel(style, width, content.height)
        panel.put(content)
        self.put(panel)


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
