"""Many visits to one story, and what they add up to."""

import math
import time
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing

from kiosk.authoring.explore import result
from kiosk.authoring.explore.balance import ReignRun, are_endless, balance_of
from kiosk.authoring.explore.candidate_inputs import CandidateInputs
from kiosk.authoring.explore.dead_ends import THOROUGH, EndingSearch, Search, Trap
from kiosk.authoring.explore.inspectable_reading import Coverage, OutOfTimeError
from kiosk.authoring.explore.result import (
    DeadEnd,
    ExplorationResult,
    RuntimeFault,
    SourceRef,
    Touch,
)
from kiosk.authoring.explore.visits import PlayOutcome, VisitOutcome, VisitPlayer
from kiosk.progress import phase
from kiosk.rea.program import Program
from kiosk.workers import on_all_cores

_SHARE_FOR_VISITS = 0.75
"""Of the time. The rest is kept for the search for dead ends."""
_PLAYED_HERE = 20
"""These first visits show whether the story runs away, before every core is set to work on it."""
_VISITS_IN_A_BATCH = 5
_MOST_RUNAWAYS = 3


class Exploration:
    """Random visits to one story, for at most so many seconds.

    Unless those run out, the same story and seed give the same findings, on any number of cores.
    """

    def __init__(self, program: Program, seed: int = 0, seconds: float = math.inf) -> None:
        inputs, now = CandidateInputs(program), time.monotonic()
        self._program, self._coverage = program, Coverage()
        self._player = VisitPlayer(inputs, seed, now + seconds * _SHARE_FOR_VISITS)
        self._endings = EndingSearch(inputs, self._coverage, now + seconds)
        self.has_reigns = self._player.has_reigns
        self._visits = self._finished = self._runaways = 0
        self._faults: dict[tuple[str, str, int], RuntimeFault] = {}
        self._fewest_stand_ins: set[str] | None = None
        self._touch_stopped_at: Counter[SourceRef] = Counter()
        self._reign_runs: list[ReignRun] = []
        self._goes_round = self._is_out_of_time = False

    def visit(self, count: int) -> None:
        """Plays up to `count` visits."""
        with phase("Visiting", count) as add_done, closing(self._outcomes(count)) as outcomes:
            for outcome in outcomes:
                self._add_visit(outcome)
                add_done(1)
                if self._is_out_of_time or self.is_bogged_down:
                    return

    @property
    def is_bogged_down(self) -> bool:
        """Whether too many visits met a loop with no pause, which is slow to cut short."""
        return self._runaways >= _MOST_RUNAWAYS

    def findings(self, search: Search = THOROUGH) -> ExplorationResult:
        program, coverage, endings = self._program, self._coverage, self._endings
        traps = [] if self.is_bogged_down else list(self._traps(search))
        can_finish = endings.has_finished or self._finished > 0
        # A story with no ending goes round on purpose.
        should_end = can_finish or result.has_ending(program, coverage)
        dead_ends = [self._dead_end(t, search) for t in traps if should_end or not t.is_loop]
        return ExplorationResult(
            self._visits,
            self._finished,
            can_finish,
            self._touch(),
            result.unreached_cards(program, coverage),
            list(result.unreached_passages(program, coverage)),
            list(result.unoffered_choices(program, coverage)),
            dead_ends,
            list(self._faults.values()),
            self._goes_round,
            balance_of(program, self._reign_runs) if self.has_reigns else None,
            self._is_out_of_time,
        )

    def _outcomes(self, count: int) -> Generator[VisitOutcome, None, None]:
        """Plays visits on every core, and yields their outcomes in order."""
        numbers = range(self._visits, self._visits + count)
        yield from map(self._player.play, numbers[:_PLAYED_HERE])
        yield from on_all_cores(self._player.play, numbers[_PLAYED_HERE:], _VISITS_IN_A_BATCH)

    def _add_visit(self, outcome: VisitOutcome) -> None:
        if not self._add_play(outcome):
            return
        self._visits += 1
        self._finished += outcome.has_finished
        self._runaways += any(f.record.code == "flow/iteration-limit" for f in outcome.faults)
        if outcome.unfinished:
            self._endings.note_unfinished(*outcome.unfinished)
        if outcome.touch_stopped_at:
            self._touch_stopped_at[outcome.touch_stopped_at] += 1
        used, fewest = outcome.stand_ins, self._fewest_stand_ins
        if used is not None and (fewest is None or len(used) < len(fewest)):
            self._fewest_stand_ins = used
        if self._player.samples_reigns and outcome.reigns and self._add_play(outcome.reigns):
            self._reign_runs.append(outcome.reigns.run)
            self._player.samples_reigns = not are_endless(self._reign_runs)

    def _add_play(self, outcome: PlayOutcome) -> bool:
        """Adds what any reading shows, and says whether it was played to its end."""
        self._coverage.update(outcome.coverage)
        for fault in outcome.faults:
            each = fault.record
            known = self._faults.get(place := (each.code, each.file, each.line))
            if not known or len(fault.route.steps) < len(known.route.steps):
                self._faults[place] = fault
        self._goes_round |= outcome.goes_round
        self._is_out_of_time |= outcome.is_out_of_time
        return not outcome.is_out_of_time

    def _traps(self, search: Search) -> Iterator[Trap]:
        try:
            yield from self._endings.traps(search)
        except OutOfTimeError:
            self._is_out_of_time = True

    def _dead_end(self, trap: Trap, search: Search) -> DeadEnd:
        try:
            return self._endings.shorten(trap, search)
        except OutOfTimeError:
            self._is_out_of_time = True
            return DeadEnd(trap.at, trap.is_loop, trap.route)

    def _touch(self) -> Touch:
        if self._fewest_stand_ins is not None:
            return Touch(True, sorted(self._fewest_stand_ins))
        stops = self._touch_stopped_at
        return Touch(False, stopped_at=max(stops, key=stops.__getitem__, default=None))
