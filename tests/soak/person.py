"""Somebody who sees the screen's controls and taps them. Import it once the window is open."""

from kiosk.ui.base.bar import Bar
from kiosk.ui.shell import keys
from kiosk.ui.toolkit.widgets.scroller import Scroller
from tests.rigs.devices.camera import qr

STRAYS = ("", " ", "hello", "yes", "{x} [b]", "مرحبا", "こんにちは", "🐳\u200d\x00", "W" * 300)
TRIES, SWEEP = 600, 30
"""Somebody who cannot find a control scrolls one way so many times, and then the other."""
HOLDING_SECONDS = 1
"""The longest that a code is held up for the camera before anything else is done."""


class StrandedError(Exception):
    """A visit or staff mode could not be begun, or ended."""

    def __init__(self, what, screen):
        super().__init__(f"{what}, under {[w.text for w in screen.walk() if hasattr(w, 'text')]}")


class Person:
    def __init__(self, kiosk, hands, venue, random, tally):
        self._kiosk, self._hands, self._venue = kiosk, hands, venue
        self._random, self._tally = random, tally
        self._window, self._bus, self._data = hands.window, kiosk.bus, kiosk.data
        self._display, self._screen = kiosk.display, kiosk.display.root

    async def _do(self, deed):
        self._hands.lately.append(deed.__name__.strip("_"))
        self._tally["deeds"] += 1
        await deed()

    async def _tap_until(self, is_done, is_wanted, tries=TRIES):
        """Scrolls, and closes sheets, to find the control. Says whether it got there."""
        for tried in range(tries):
            if is_done():
                return True
            if points := [point for words, point, _ in self._spots() if is_wanted(words)]:
                await self._hands.stroke(self._random.choice(points))
            elif self._front.overlay.children and self._random.random() < 0.3:
                self._hands.key(keys.ESCAPE)
            else:
                await self._scroll(is_back=tried // SWEEP % 2 == 1)
            await self._hands.settle()
        return is_done()

    async def _hold_up(self, code):
        """It stays in front of the camera until something else is put there."""
        before = self._bus.last_code
        self._venue.camera.scene = qr(code, scale=5)
        self._bus.skip(2)  # Long enough for the same code to count as a new showing.
        if code != before and self._venue.camera.plugged:
            await self._hands.wait_until(lambda: self._bus.last_code == code, HOLDING_SECONDS)

    async def _scroll(self, *, is_back=False):
        """Mostly onwards, or mostly back."""
        width, height = self._window.size
        points = [(width * 0.4, height * share) for share in (0.35, 0.5, 0.7)]
        is_onwards = (self._random.random() < 0.75) != is_back
        await self._hands.stroke(*(points if is_onwards else reversed(points)))

    @property
    def _front(self):
        return self._screen._screen

    def _tr(self, words):
        return self._screen._style.tr(words)

    def _spots(self):
        """The words and the middle of each control in sight, and whether it is in the bar."""

        def under(widget, is_tool, low, high):
            if isinstance(widget, Scroller):
                foot = widget.to_window(*widget.pos)[1]
                low, high = max(low, foot), min(high, foot + widget.height)
            is_tool = is_tool or isinstance(widget, Bar)
            for spot in widget.focus_targets() if hasattr(widget, "focus_targets") else ():
                left, bottom, width, height = spot.rects[0]
                x, y = widget.to_window(widget.x + left + width / 2, widget.y + bottom + height / 2)
                if 0 < x < self._window.width and low < y < high:
                    yield spot.spoken or _words_in(widget), (x, y), is_tool
            for child in widget.children:
                yield from under(child, is_tool, low, high)

        return list(under(self._front.top_layer(), False, 0, self._window.height))

    def _some_control(self):
        return self._random.choice([point for _, point, _ in self._spots()] or [self._anywhere()])

    def _anywhere(self):
        return tuple(self._random.uniform(0, side - 1) for side in self._window.size)


def _words_in(widget):
    return next(filter(None, (getattr(each, "text", "") for each in widget.walk())), "")
