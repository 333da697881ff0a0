"""A visitor who does anything at all, and then leaves. Import it once the window is open."""

import asyncio
from collections import Counter, deque
from itertools import count

from hardware.events import Control, Measurement, TriggerEvent
from kiosk.engine.values.geometry import point_inside
from kiosk.ui.base.bar import Bar
from kiosk.ui.lobby.screen import Lobby
from kiosk.ui.shell import keys
from kiosk.ui.shell.idle import FINDING_SECONDS, WARNING_SECONDS
from kiosk.ui.staff.base.frame import StaffFrame
from kiosk.ui.toolkit.widgets.scroller import Scroller
from kiosk.ui.visit.screen import VisitScreen
from tests.rigs.random_commands import any_command

KEYS = [keys.BACKSPACE, *(key for key, move in keys.MOVES.items() if move != "staff")]
CONTROLS = ("next", "select", "presence", "talk", "left", "right")
CODES = [*(f"LOST-40{n}" for n in range(1, 8)), *(f"WHALE-{n}" for n in range(1, 4))]
STRAYS = ("", " ", "hello", "yes", "{x} [b]", "مرحبا", "こんにちは", "🐳\u200d\x00", "W" * 300)
KINDS = ("scan", "scan", "scan", "nfc", "shake", "listen", "text", "prop")
USUAL_DEEDS, LONG_DEEDS, LONG_SHARE = 5, 120, 0.02
"""Most visits are short. A few are by keen players, who get far."""
TRIES, SWEEP = 600, 30
"""A visitor who cannot find something scrolls one way so many times, and then the other."""


class StrandedError(Exception):
    """A visit could not be begun, or ended."""

    def __init__(self, what, screen):
        super().__init__(f"{what}, under {[w.text for w in screen.walk() if hasattr(w, 'text')]}")


class Wanderer:
    def __init__(self, window, kiosk, hands, random, skip):
        self._window, self._hands, self._random, self._skip = window, hands, random, skip
        self._data, self._bus = kiosk.data, kiosk.bus
        self._display, self._screen = kiosk.display, kiosk.display.root
        self._deeds = {
            self._tap_story: 40,
            self._tap_control: 10,
            self._tap_anywhere: 5,
            self._drag: 10,
            self._swipe: 6,
            self._use_two_fingers: 4,
            self._press_key: 8,
            self._press_button: 5,
            self._type: 3,
            self._show_something: 6,
            self._walk: 3,
            self._dawdle: 2,
        }
        self._turns = count()
        self.tally = Counter()
        self.lately = deque(maxlen=12)

    async def visit(self):
        random = self._random
        await self._begin()
        self.tally[self._display.visit.story.package.title] += 1
        is_long = random.random() < LONG_SHARE
        for _ in range(random.randint(1, 2 * (LONG_DEEDS if is_long else USUAL_DEEDS))):
            if not self._is_reading():
                break
            await self._do_something(is_keen=is_long and random.random() < 0.7)
            # An impatient visitor does not wait for the screen.
            await (self._hands.frame() if random.random() < 0.2 else self._hands.settle())
        await self._hands.settle()
        self.tally["strayed to the staff's door"] += isinstance(self._front, StaffFrame)
        if self._is_reading() and random.random() < 0.5:
            await self._finish()
        self.tally["left to the idle reset" if self._is_reading() else "finished"] += 1
        await self._go_away()

    async def _do_something(self, *, is_keen=False):
        [deed] = self._random.choices(list(self._deeds), self._deeds.values())
        if is_keen and self._display.visit:
            by_hand = self._swipe if self._front.swipe else self._tap_story
            deed = self._random.choice([by_hand, self._take_short_cut, self._take_short_cut])
        self.lately.append(deed.__name__.strip("_"))
        self.tally["deeds"] += 1
        if visit := self._display.visit:
            view = visit.view
            play = "at a table" if view.game else "in a reign" if view.meters else "on a page"
            self.tally[f"deeds {play}"] += 1
        await deed()

    async def _begin(self):
        """Each story has its turn, so that even a short run meets them all."""
        editions = self._front.editions
        title = editions[next(self._turns) % len(editions)].story.package.title
        while self._random.random() < 0.15:
            await self._do_something()
            await self._hands.settle()
        if isinstance(self._front, StaffFrame):
            await self._go_away()
        if not await self._tap_until(self._is_reading, lambda words: words.startswith(title)):
            raise StrandedError(f"{title} would not begin", self._screen)

    async def _finish(self):
        way_out = [self._screen._style.tr(words) for words in ("Finish", "Menu")]
        await self._tap_until(lambda: not self._is_reading(), way_out.__contains__, 2 * SWEEP)

    async def _tap_until(self, is_done, is_wanted, tries=TRIES):
        """Scrolls, and closes sheets, to find the control. Says whether it got there."""
        for tried in range(tries):
            if is_done():
                self.tally["searches of more than 60 tries"] += tried > 2 * SWEEP
                return True
            if points := [point for words, point, _ in self._spots() if is_wanted(words)]:
                await self._hands.stroke(self._random.choice(points))
            elif self._front.overlay.children and self._random.random() < 0.3:
                self._hands.key(keys.ESCAPE)
            else:
                await self._scroll(is_back=tried // SWEEP % 2 == 1)
            await self._hands.settle()
        return is_done()

    async def _go_away(self):
        for _ in range(TRIES):
            if isinstance(self._front, Lobby):
                return
            self._skip(self._data.settings.visit.idle_after + FINDING_SECONDS + WARNING_SECONDS)
            await self._hands.settle()
            # A sound holds the reset, and staff mode looks at the clock, in real time.
            is_slow = self._display.sound.holds_visit or isinstance(self._front, StaffFrame)
            await asyncio.sleep(0.05 if is_slow else 0)
        raise StrandedError("The idle reset never came", self._screen)

    # Deeds

    async def _tap_story(self):
        points = [point for _, point, is_tool in self._spots() if not is_tool]
        if points and self._random.random() < 0.9:
            await self._hands.stroke(self._random.choice(points))
        else:
            await self._scroll()

    async def _tap_control(self):
        await self._hands.stroke(self._some_control())

    async def _tap_anywhere(self):
        await self._hands.stroke(self._anywhere())

    async def _drag(self):
        start, end = (self._random.choice([self._some_control, self._anywhere])() for _ in "ab")
        await self._hands.stroke(start, ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2), end)

    async def _swipe(self):
        width, height = self._window.size
        x, y = width * self._random.uniform(0.2, 0.6), height * self._random.uniform(0.2, 0.6)
        end = self._random.choice([0, width - 1])
        await self._hands.stroke((x, y), ((x + end) / 2, y), (end, y))

    async def _use_two_fingers(self):
        """One stays down while the screen changes under it."""
        finger = await self._hands.press(self._some_control())
        await self._hands.move(finger, self._some_control())
        await self._random.choice([self._tap_story, self._drag, self._press_key, self._dawdle])()
        await self._hands.settle()
        await self._hands.move(finger, self._some_control())
        await self._hands.lift(finger)

    async def _press_key(self):
        self._hands.key(self._random.choice(KEYS))

    async def _press_button(self):
        self._bus.control(Control(self._random.choice(CONTROLS), "soak"))

    async def _type(self):
        self._hands.type(self._words())
        self._hands.key(keys.ENTER)

    async def _show_something(self):
        kind = self._random.choice(KINDS)
        self._bus.publish(TriggerEvent(kind, self._words(), "soak", self._bus.clock()))

    async def _walk(self):
        places = self._display.visit.places() if self._display.visit else ()
        points = [point_inside(place.area) for place in places if place.area]
        lat, lng = self._random.choice([(0, 0), *((p.latitude, p.longitude) for p in points if p)])
        fix = {"lat": lat, "lng": lng, "acc": self._random.choice([3, 3, 15, 200])}
        self._bus.measure(Measurement("location", fix, "soak", self._bus.clock()))

    async def _take_short_cut(self):
        """A move goes straight to the station. Blind taps seldom get to the end of a game."""
        visit = self._display.visit
        if command := any_command(visit.reading, self._random):
            visit.send(command)
        else:
            await self._walk()

    async def _dawdle(self):
        self._skip(self._random.choice([5, 40, 125, 1000]))

    async def _scroll(self, *, is_back=False):
        """Mostly onwards, or mostly back."""
        width, height = self._window.size
        points = [(width * 0.4, height * share) for share in (0.35, 0.5, 0.7)]
        is_onwards = (self._random.random() < 0.75) != is_back
        await self._hands.stroke(*(points if is_onwards else reversed(points)))

    # Looking

    @property
    def _front(self):
        return self._screen._screen

    def _is_reading(self):
        return isinstance(self._front, VisitScreen)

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
                    yield spot.spoken, (x, y), is_tool
            for child in widget.children:
                yield from under(child, is_tool, low, high)

        return list(under(self._front.top_layer(), False, 0, self._window.height))

    def _some_control(self):
        return self._random.choice([point for _, point, _ in self._spots()] or [self._anywhere()])

    def _anywhere(self):
        return tuple(self._random.uniform(0, side - 1) for side in self._window.size)

    def _words(self):
        return self._random.choice(self._random.choice([CODES, STRAYS]))
