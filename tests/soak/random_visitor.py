"""A visitor who does anything at all, and then leaves. Import it once the window is open."""

from itertools import count
from operator import methodcaller

from hardware.events import Control, Measurement, TriggerEvent
from kiosk.engine.values.geometry import point_inside
from kiosk.rea.labels import survey
from kiosk.site.languages import language_name
from kiosk.ui.base.preferences import AccessSheet, LanguageSheet
from kiosk.ui.lobby.screen import Lobby
from kiosk.ui.shell import keys
from kiosk.ui.shell.idle import FINDING_SECONDS, WARNING_SECONDS
from kiosk.ui.staff.base.frame import StaffFrame
from kiosk.ui.story.media import ClipCaption
from kiosk.ui.story.photograph import PhotoViewer
from kiosk.ui.visit.screen import VisitScreen
from tests.rigs.random_commands import any_command
from tests.soak.person import STRAYS, SWEEP, TRIES, Person, StrandedError
from tests.soak.venue import TICKETS

KEYS = [keys.BACKSPACE, *(key for key, move in keys.MOVES.items() if move != "staff")]
CONTROLS = ("next", "select", "presence", "talk", "left", "right")
KINDS = ("scan", "nfc", "shake", "listen", "text", "prop")
USUAL_DEEDS, LONG_DEEDS, LONG_SHARE = 5, 80, 0.02
"""Most visits are short. A few are by keen players, who get far."""


class RandomVisitor(Person):
    def __init__(self, *arguments):
        super().__init__(*arguments)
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
            self._show_something: 4,
            self._show_label: 5,
            self._show_ticket: 2,
            self._change_language: 3,
            self._switch_reading_aloud: 1,
            self._walk: 3,
            self._dawdle: 2,
        }
        self._turns = count()
        self._labels = {}

    async def visit(self, interrupt=None):
        """`interrupt` is awaited in the middle of it."""
        random = self._random
        await self._begin()
        if self._codes() and random.random() < 0.7:
            await self._do(self._show_label)
            await self._hands.settle()
            await self._do(
                random.choice([self._look_closer, self._play_clip, self._change_language])
            )
        is_long = random.random() < LONG_SHARE
        deeds = random.randint(1, 2 * (LONG_DEEDS if is_long else USUAL_DEEDS))
        for number in range(deeds):
            if interrupt and number == deeds // 2:
                await interrupt()
            if self._is_reading():
                await self._do_something(is_keen=is_long and random.random() < 0.7)
                # An impatient visitor does not wait for the screen.
                await (self._hands.frame() if random.random() < 0.2 else self._hands.settle())
        self._venue.camera.scene = None
        await self._hands.settle()
        if self._is_reading() and random.random() < 0.5:
            await self._finish()
        self._tally[
            "visits left to the idle reset" if self._is_reading() else "visits finished"
        ] += 1
        await self.go_away()

    async def go_away(self):
        """Until the lobby is as the kiosk began it."""
        visitor = self._kiosk._visitor
        self._venue.camera.scene = None
        for _ in range(TRIES):
            is_fresh = visitor.preferences == visitor.usual and not self._front.overlay.children
            if isinstance(self._front, Lobby) and is_fresh:
                return
            self._bus.skip(self._data.settings.visit.idle_after + FINDING_SECONDS + WARNING_SECONDS)
            await self._hands.settle()
            # A sound holds the reset, and staff mode looks at the clock, in real time.
            await self._hands.wait_until(lambda: not self._is_held(), 0.2)
        raise StrandedError("The idle reset never came", self._screen)

    async def _do_something(self, *, is_keen=False):
        [deed] = self._random.choices(list(self._deeds), self._deeds.values())
        if visit := self._display.visit:
            view = visit.view
            play = "at a table" if view.game else "in a reign" if view.meters else "on a page"
            self._tally[f"deeds {play}"] += 1
            if is_keen:
                by_hand = self._swipe if self._front.swipe else self._tap_story
                deed = self._random.choice([by_hand, self._take_short_cut, self._take_short_cut])
        await self._do(deed)

    async def _begin(self):
        """Each story has its turn, so that even a short run meets them all."""
        while self._random.random() < 0.15:
            await self._do_something()
            await self._hands.settle()
        if isinstance(self._front, StaffFrame):
            await self.go_away()
        editions = self._kiosk._flow.lobby.editions
        title = editions[next(self._turns) % len(editions)].story.package.title

        def way_in(company):
            return methodcaller("startswith", (title, self._tr(company), self._tr("Begin")))

        if self._random.random() < 0.3:
            await self._tap_until(self._is_reading, way_in("Start a group"), SWEEP)
        if not await self._tap_until(self._is_reading, way_in("Read alone")):
            raise StrandedError(f"{title} would not begin", self._screen)
        first = self._data.live_library.library.in_first_language(self._display.visit.story)
        self._tally[f"visits to {first.package.title}"] += 1
        self._tally["visits in a group"] += bool(self._kiosk._flow._membership.seat)

    async def _finish(self):
        await self._use_menu(lambda: not self._is_reading(), self._tr("Finish"))

    async def _use_menu(self, is_done, words):
        """The control may be in the bar, or folded into its menu."""

        def is_wanted(found):
            is_in_sight = any(each == words for each, _, _ in self._spots())
            return found == (words if is_in_sight else self._tr("Menu"))

        return await self._tap_until(is_done, is_wanted, SWEEP)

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
        self._bus.skip(self._random.choice([5, 40, 125, 1000]))

    async def _show_label(self):
        await self._hold_up(self._random.choice(self._codes() or ["NOT OURS"]))

    async def _show_ticket(self):
        await self._hold_up(self._random.choice(TICKETS))
        self._venue.camera.scene = None

    async def _look_closer(self):
        words = self._tr("Look closer")
        if any(each.startswith(words) for each, _, _ in self._spots()):
            is_open = await self._tap_until(
                lambda: self._is_under(PhotoViewer), lambda each: each.startswith(words), 3
            )
            self._tally["photographs opened"] += is_open

    async def _play_clip(self):
        sound, words = self._display.sound, f"{self._tr('Play')}: "
        if any(isinstance(each, ClipCaption) for each in self._front.walk()):
            await self._tap_until(lambda: sound.holds_visit, lambda each: each.startswith(words), 6)

    async def _change_language(self):
        visitor, visit = self._kiosk._visitor, self._display.visit
        story, before = visit and visit.story, visitor.preferences.language
        if not await self._use_menu(lambda: self._is_under(LanguageSheet), language_name(before)):
            return
        name = language_name(self._random.choice(self._data.languages))
        await self._tap_until(lambda: not self._is_under(LanguageSheet), name.__eq__, SWEEP)
        if visit and visit is self._display.visit:
            self._tally["changes of language in a story"] += visitor.preferences.language != before
            self._tally["changes to a story's translation"] += visit.story is not story

    async def _switch_reading_aloud(self):
        visitor = self._kiosk._visitor
        before, words = visitor.preferences, self._tr("Read aloud")
        if await self._use_menu(lambda: self._is_under(AccessSheet), self._tr("Access")):
            await self._tap_until(
                lambda: visitor.preferences != before or not self._is_under(AccessSheet),
                lambda each: each.startswith(words),
                SWEEP,
            )
            self._hands.key(keys.ESCAPE)

    # Looking

    def _is_reading(self):
        return isinstance(self._front, VisitScreen)

    def _is_under(self, sheet):
        return isinstance(self._front.top_layer(), sheet)

    def _is_held(self):
        return self._display.sound.holds_visit or isinstance(self._front, StaffFrame)

    def _codes(self):
        """Those on the labels of the story that is being read."""
        if not (visit := self._display.visit):
            return []
        if (name := visit.story.package.id) not in self._labels:
            codes = survey(visit.story.program).codes
            self._labels[name] = [value for kind, value in codes if kind == "scan"]
        return self._labels[name]

    def _words(self):
        return self._random.choice(self._random.choice([self._codes() or STRAYS, STRAYS]))
