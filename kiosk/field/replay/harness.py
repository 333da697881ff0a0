"""The kiosk's own filter, bus and visit, on a clock that moves only when it is told to."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from hardware.bus import Bus
from hardware.events import Measurement
from hardware.gps import Fix, FixFilter
from hardware.gps.filter import LEAST_INTERVAL
from kiosk.engine.commands import Command
from kiosk.engine.presenters.waiting import WaitingFor
from kiosk.engine.state.step_log import StepLog
from kiosk.engine.values.geometry import Shape
from kiosk.engine.view import MapExtent, PlaceView
from kiosk.field.outcome import PlaceFiring, PlayedCard, WalkNote
from kiosk.field.replay.auto_visitor import AutoVisitor, in_words
from kiosk.package.story import Story
from kiosk.visit.visit import Message, Tick, Visit

TICK_SECONDS = 5.0
MOST_TICKS = 200
"""In one stretch with no fix. The engine times things exactly anyway: ticks only date them."""
MOST_MOVES = 500
"""By the `AutoVisitor` at one moment."""


@dataclass(frozen=True)
class Phase:
    """How the story stood, from the believed fix with this number on."""

    first: int
    waiting: WaitingFor | None
    """None while no story was being read."""
    fenced: bool = False
    interrupted: bool = False


class ReplayHarness:
    """Plays visits of a story on a simulated clock, and notes what happens.

    `on_moved` is called when the story has moved and come to rest. The default is `stand_in`.
    """

    def __init__(
        self, story: Story, *, now: float = 0, on_moved: Callable[[], None] | None = None
    ) -> None:
        self.story = story
        self.now = self.start = now
        self.visit: Visit | None = None
        self.is_paused = False
        self.believed: list[Fix] = []
        self.refused: list[Fix] = []
        self.entries: defaultdict[str, list[PlaceFiring]] = defaultdict(list)
        self.cards: list[PlayedCard] = []
        self.choices: list[WalkNote] = []
        self.maps: tuple[MapExtent, ...] = ()
        self.phases = [Phase(0, None)]
        self._on_moved = on_moved or self.stand_in
        self._places: dict[tuple[str, str], PlaceView] = {}
        self._awaited: dict[str, Shape | None] = {}
        self._bus = Bus(clock=lambda: self.now)
        self._filter = FixFilter()
        self._auto_visitor = AutoVisitor(self.story.program)
        self._last_epoch = -float("inf")
        self._noted_step = self._settled_step = -1

    def begin(self, wall: datetime, save: object | None = None, **options: Any) -> None:
        """Begins a visit. The options are those of `Visit`."""
        self.end()
        since = self.now
        options["wall_clock"] = lambda: wall + timedelta(seconds=self.now - since)
        self.visit = Visit(self.story, save, self._bus, **options)
        self.is_paused, self._auto_visitor = False, AutoVisitor(self.story.program)
        self._noted_step = self._settled_step = -1
        self._note(self.visit, self.visit.opening)
        self._settle()

    def end(self) -> None:
        for place in self.visit.places() if self.visit else ():
            if place.area or (place.kind, place.name) not in self._places:
                self._places[place.kind, place.name] = place
        self.maps = self.visit.reading.maps() if self.visit else self.maps
        self.visit = None
        self.phases.append(Phase(len(self.believed), None))

    @property
    def places(self) -> list[PlaceView]:
        """The places as ended visits left them, with a waypoint where it was last awaited."""
        return [
            replace(place, area=self._awaited.get(place.name) or place.area)
            if place.kind == "waypoint"
            else place
            for place in self._places.values()
        ]

    def pause(self) -> None:
        if self.visit and not self.is_paused:
            self.visit.pause()
            self.is_paused = True
            self.phases.append(Phase(len(self.believed), None))

    def carry_on(self) -> None:
        if self.visit:
            self.visit.carry_on()
            self.is_paused, self._noted_step = False, -1
            self._note(self.visit, StepLog())

    def restart_receiver(self) -> None:
        self._filter = FixFilter()

    def wait_until(self, moment: float) -> None:
        """Moves the clock on. The story catches up on the last seconds at its next message."""
        stride = max(TICK_SECONDS, (moment - self.now) / MOST_TICKS)
        while self.now + stride < moment:
            self.now += stride
            self.tick()
        self.now = max(self.now, moment)

    def tick(self) -> None:
        if self.visit and not self.is_paused:
            self._handle(self.visit, Tick())
            self._settle()

    def locate(self, raw: Fix, fix: Fix) -> None:
        """Passes a `raw` fix through the filter. `fix` is the same one, as the track has it."""
        is_repeat = abs(raw.at - self._last_epoch) < LEAST_INTERVAL
        self._last_epoch = self._last_epoch if is_repeat else raw.at
        if not (believed := self._filter.admit(raw)):
            self.refused += [] if is_repeat else [fix]
            self.tick()
            return
        visit = None if self.is_paused else self.visit
        self.believed.append(fix)
        if visit:
            self._bus.measure(Measurement("location", believed.values, "gps", self.now))
            while arrival := self._bus.take():
                self._handle(visit, arrival)
            self._settle()

    def give(self, command: Command) -> None:
        if self.visit:
            self._handle(self.visit, command)

    def stand_in(self, is_wanted: Callable[[], bool] = lambda: True) -> None:
        for _ in range(MOST_MOVES):
            visit = self.visit
            if not (
                visit and is_wanted() and (move := self._auto_visitor.next_move(visit.reading))
            ):
                return
            self.choices.append(self.remark(f"The walker {in_words(move, visit.view)}."))
            self.give(move)

    def remark(self, text: str) -> WalkNote:
        return WalkNote(self.now - self.start, text, self.believed[-1] if self.believed else None)

    def _settle(self) -> None:
        if self.visit and self.visit.view.step != self._settled_step:
            self._on_moved()
            self._settled_step = self.visit.view.step

    def _handle(self, visit: Visit, message: Message) -> None:
        for due in visit.commands_for(message):
            visit.publish(step := visit.apply(due))
            if step.step_log.places or visit.view.step != self._noted_step:
                self._note(visit, step.step_log)

    def _note(self, visit: Visit, step_log: StepLog) -> None:
        at, view = self.now - self.start, visit.view
        self.cards += [PlayedCard(at, card) for card in step_log.cards]
        for name in step_log.places:
            fix = self.believed[-1] if self.believed else None
            self.entries[name].append(PlaceFiring(at, fix))
            self._auto_visitor.arrived(name)
            self._settled_step = -1
        self._noted_step = view.step
        waiting = visit.reading.waiting_for()
        self._awaited.update(waiting.waypoints)
        self.phases.append(Phase(len(self.believed), waiting, view.fenced, view.interrupted))
