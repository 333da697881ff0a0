"""Tells a visit that could not finish from one that only gave up, and cuts its steps short."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from random import Random
from typing import NamedTuple

from kiosk.authoring.explore.candidate_inputs import CandidateInputs
from kiosk.authoring.explore.inspectable_reading import Coverage, InspectableReading, Step, Stop
from kiosk.authoring.explore.random_visitor import AllowedInputs, RandomVisitor
from kiosk.authoring.explore.result import CommandRoute, DeadEnd, SourceRef
from kiosk.engine.state.model import Playing
from kiosk.engine.view import Hand


class Search(NamedTuple):
    """How hard to look for an ending: so many tries, each of so many fruitless steps."""

    tries: int
    patience: int


THOROUGH = Search(tries=8, patience=250)
_QUICK = Search(tries=2, patience=30)
_LONGEST_TO_THIN = 60
_EXAMINED_AT_A_STOP = 4
_MOST_EXAMINED = 40


@dataclass(frozen=True)
class Trap:
    """A route after which no ending could be found."""

    route: CommandRoute
    stops: frozenset[Stop]
    """All that can still be reached from it."""
    is_loop: bool
    at: SourceRef
    """Where the route ends."""


class EndingSearch:
    """Searches for a way to the end from where a visit stopped."""

    def __init__(self, inputs: CandidateInputs, coverage: Coverage, deadline: float) -> None:
        self._inputs, self._coverage, self._deadline = inputs, coverage, deadline
        self._unfinished: dict[Stop, list[tuple[CommandRoute, Stop]]] = defaultdict(list)
        self.has_finished = False

    def note_unfinished(self, route: CommandRoute, stop: Stop, story_stop: Stop) -> None:
        self._unfinished[story_stop].append((route, stop))

    def traps(self, search: Search) -> Iterator[Trap]:
        """Yields the routes that cannot finish, looking first where most visits stopped."""
        known: set[Stop] = set()
        left = _MOST_EXAMINED
        for stop, routes in sorted(self._unfinished.items(), key=lambda each: -len(each[1])):
            fresh = (route for route, last_stop in routes if last_stop not in known)
            for route in islice(fresh, _EXAMINED_AT_A_STOP):
                if stop in known or left == 0:
                    break
                left -= 1
                if trap := self._examine(route, search):
                    known |= trap.stops
                    yield trap

    def _examine(self, route: CommandRoute, search: Search) -> Trap | None:
        """Plays on from a route. Gives None if the story ends, or one reign follows another."""
        stops: set[Stop] = set()
        is_loop = False
        for attempt in range(search.tries):
            reading = self._replay(route)
            at = SourceRef.at(reading.source_position)
            visitor = RandomVisitor(reading, self._inputs, AllowedInputs.SENSORS, Random(attempt))
            visitor.play(search.patience, until=reading.has_gone_round)
            if reading.has_finished or reading.has_gone_round():
                self.has_finished |= reading.has_finished
                return None
            stops |= visitor.stops
            is_loop |= len(visitor.story_stops) > 1 or _offers_a_touch(reading)
        return Trap(route, frozenset(stops), is_loop, at)

    def shorten(self, trap: Trap, search: Search) -> DeadEnd:
        """Reports a trap, with as few steps as still lead there."""
        steps = trap.route.steps
        length = bisect_left(range(len(steps)), True, key=lambda n: self._leads_in(trap, steps[:n]))
        steps = steps[:length]
        for index in reversed(range(length if length <= _LONGEST_TO_THIN else 0)):
            if self._leads_in(trap, fewer := [*steps[:index], *steps[index + 1 :]]):
                steps = fewer
        if not self._leads_in(trap, steps, search):
            steps = trap.route.steps
        reading = self._replay(replace(trap.route, steps=steps))
        return DeadEnd(
            SourceRef.at(reading.source_position),
            trap.is_loop,
            replace(trap.route, steps=reading.steps),
        )

    def _leads_in(self, trap: Trap, steps: Sequence[Step], search: Search = _QUICK) -> bool:
        route = replace(trap.route, steps=steps)
        found = self._replay(route).stop in trap.stops and self._examine(route, search)
        return isinstance(found, Trap) and found.stops <= trap.stops

    def _replay(self, route: CommandRoute) -> InspectableReading:
        reading = InspectableReading(
            self._inputs.program, route.seed, self._coverage, self._deadline
        )
        for step in route.steps:
            reading.apply(step)
        reading.has_finished = reading.is_at_the_end
        reading.log.reigns.clear()
        reading.log.games.clear()
        return reading


def _offers_a_touch(reading: InspectableReading) -> bool:
    frame = reading.frame
    return not frame.aside and bool(
        frame.choices or frame.question or isinstance(frame.pause, Hand | Playing)
    )
