"""A black screen with its light off, for when nobody is there."""

from collections.abc import Callable

from kivy.clock import Clock

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.theme import BLACK
from kiosk.ui.toolkit.widgets.box import Box


class Dark(Box):
    def __init__(self, width: float, height: float) -> None:
        super().__init__(width, height)
        with self.canvas:
            shapes.fill(BLACK, self.rect)


class Sleep(Box):
    """It goes dark `after` so many seconds without a `stir`, unless `busy`. 0 is never."""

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
        """Say whether this woke it."""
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
