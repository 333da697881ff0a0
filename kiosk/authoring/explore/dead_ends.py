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
from kiosk.authoring.explore.result import CommandRoute, DeadEnd
from kiosk.authoring.explore.source_ref import SourceRef


class Search(NamedTuple):
    tries: int
    patience: int


THOROUGH = Search(tries=8, patience=250)
_QUICK = Search(tries=2, patience=30)
_LONGEST_TO_THIN = 60
_EXAMINED_AT_A_STOP = 4
_MOST_EXAMINED = 40


@dataclass(frozen=True)
class Trap:
    route: CommandRoute
    stops: frozenset[Stop]
    """All that can still be reached from it."""
    is_loop: bool


class EndingSearch:
    """Searches for a way to the end from where a visit stopped."""

    def __init__(self, clues: CandidateInputs, coverage: Coverage) -> None:
        self._clues, self._coverage = clues, coverage
        self._unfinished: dict[Stop, list[tuple[CommandRoute, Stop]]] = defaultdict(list)
        self.has_finished = False

    def note_unfinished(self, scout: InspectableReading, route: CommandRoute) -> None:
        self._unfinished[scout.story_stop].append((route, scout.stop))

    def traps(self, search: Search) -> Iterator[Trap]:
        """It looks first where most visits stopped."""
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
        """None if it finds one, or if one reign follows another, as they are meant to."""
        stops: set[Stop] = set()
        is_loop = False
        for attempt in range(search.tries):
            scout = self._replay(route)
            wanderer = RandomVisitor(scout, self._clues, AllowedInputs.SENSORS, Random(attempt))
            wanderer.wander(search.patience, until=scout.has_gone_round)
            if scout.has_finished or scout.has_gone_round():
                self.has_finished |= scout.has_finished
                return None
            stops |= wanderer.stops
            is_loop |= len(wanderer.story_stops) > 1 or _offers_a_touch(scout)
        return Trap(route, frozenset(stops), is_loop)

    def describe(self, trap: Trap, search: Search) -> DeadEnd:
        """With as few steps as still lead there."""
        steps = trap.route.steps
        length = bisect_left(range(len(steps)), True, key=lambda n: self._leads_in(trap, steps[:n]))
        steps = steps[:length]
        for index in reversed(range(length if length <= _LONGEST_TO_THIN else 0)):
            if self._leads_in(trap, fewer := [*steps[:index], *steps[index + 1 :]]):
                steps = fewer
        if not self._leads_in(trap, steps, search):
            steps = trap.route.steps
        scout = self._replay(replace(trap.route, steps=steps))
        return DeadEnd(
            SourceRef.at(scout.source_position),
            trap.is_loop,
            replace(trap.route, steps=scout.steps),
        )

    def _leads_in(self, trap: Trap, steps: Sequence[Step], search: Search = _QUICK) -> bool:
        route = replace(trap.route, steps=steps)
        found = self._replay(route).stop in trap.stops and self._examine(route, search)
        return isinstance(found, Trap) and found.stops <= trap.stops

    def _replay(self, route: CommandRoute) -> InspectableReading:
        scout = InspectableReading.set_out(self._clues.program, route.seed, self._coverage)
        for step in route.steps:
            scout.take(step)
        scout.has_finished = scout.is_at_the_end
        scout.trodden.reigns.clear()
        scout.trodden.games.clear()
        return scout


def _offers_a_touch(scout: InspectableReading) -> bool:
    view = scout.view
    return not view.interrupted and bool(
        view.choices or view.hand or view.question or view.waiting == "game"
    )
