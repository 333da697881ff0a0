"""Many visits to one story, and what they add up to."""

from collections import Counter
from random import Random

from kiosk.authoring.explore import result
from kiosk.authoring.explore.balance import RandomSwiper, ReignRun, are_endless, balance_of
from kiosk.authoring.explore.candidate_inputs import CandidateInputs
from kiosk.authoring.explore.dead_ends import THOROUGH, EndingSearch, Search
from kiosk.authoring.explore.inspectable_reading import Coverage, InspectableReading
from kiosk.authoring.explore.random_visitor import PATIENCE, AllowedInputs, RandomVisitor
from kiosk.authoring.explore.result import (
    CommandRoute,
    ExplorationResult,
    RuntimeFault,
    SourceRef,
    Touch,
)
from kiosk.rea.lint.flow import StoryFlow
from kiosk.rea.program import Program

_INPUTS_IN_TURN = (
    AllowedInputs.SENSORS,
    AllowedInputs.SCREEN,
    AllowedInputs.SENSORS,
    AllowedInputs.STAND_INS,
    AllowedInputs.SENSORS,
)
_LONG_VISIT_EVERY = 41
"""Most visits stop after two reigns. These go on, for what comes only after many."""
_LONG_PATIENCE = 250
_MOST_RUNAWAYS = 3


class Exploration:
    """Random visits to one story. The same story and seed give the same findings."""

    def __init__(self, program: Program, seed: int = 0) -> None:
        self._inputs, self._coverage, self._seed = CandidateInputs(program), Coverage(), seed
        self._visits = self._finished = 0
        self._endings = EndingSearch(self._inputs, self._coverage)
        self._faults: dict[tuple[str, str, int], RuntimeFault] = {}
        self._fewest_stand_ins: set[str] | None = None
        self._touch_stopped_at: Counter[SourceRef] = Counter()
        self._runaways = 0
        self.has_reigns = bool(StoryFlow(program).reigns)
        self._reign_runs: list[ReignRun] = []
        self._goes_round = False

    def visit(self) -> None:
        number = self._visits
        seed, allowed = self._seed + number, _INPUTS_IN_TURN[number % len(_INPUTS_IN_TURN)]
        reading = InspectableReading(self._inputs.program, seed, self._coverage)
        visitor = RandomVisitor(reading, self._inputs, allowed, Random(seed))
        is_long = self.has_reigns and number % _LONG_VISIT_EVERY == 0
        if is_long:
            visitor.play(_LONG_PATIENCE)
        else:
            visitor.play(PATIENCE, until=reading.has_gone_round)
        self._visits += 1
        self._goes_round |= self._inputs.program.is_only_worlds and reading.has_gone_round()
        self._finished += reading.has_finished
        route = CommandRoute.of(seed, reading.steps)
        self._note_faults(reading, route)
        self._runaways += any(
            each.code == "flow/iteration-limit" for each in reading.engine.diagnostics
        )
        if allowed is not AllowedInputs.SENSORS:
            self._note_touch(reading)
        elif not reading.is_at_the_end and (is_long or not reading.has_gone_round()):
            self._endings.note_unfinished(reading, route)
        if self.has_reigns and not are_endless(self._reign_runs):
            self._play_reigns(seed)

    @property
    def is_bogged_down(self) -> bool:
        """Whether too many visits met a loop with no pause, which is slow to cut short."""
        return self._runaways >= _MOST_RUNAWAYS

    def findings(self, search: Search = THOROUGH) -> ExplorationResult:
        program, coverage, endings = self._inputs.program, self._coverage, self._endings
        traps = [] if self.is_bogged_down else list(endings.traps(search))
        can_finish = endings.has_finished or self._finished > 0
        # A story with no ending goes round on purpose.
        should_end = can_finish or result.has_ending(program, coverage)
        dead_ends = [endings.describe(t, search) for t in traps if should_end or not t.is_loop]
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
        )

    def _play_reigns(self, seed: int) -> None:
        """Samples reigns by coin toss, since a `RandomVisitor` scans and favours what is new."""
        reading = InspectableReading(self._inputs.program, seed, self._coverage)
        self._reign_runs.append(RandomSwiper(reading, self._inputs, Random(f"coin {seed}")).play())
        self._goes_round |= reading.has_gone_round()
        self._note_faults(reading, CommandRoute.of(seed, reading.steps))

    def _note_faults(self, reading: InspectableReading, route: CommandRoute) -> None:
        for each in reading.engine.diagnostics:
            known = self._faults.get(place := (each.code, each.file, each.line))
            if not known or len(route.steps) < len(known.route.steps):
                self._faults[place] = RuntimeFault(each, route)

    def _note_touch(self, reading: InspectableReading) -> None:
        if not reading.has_finished:
            self._touch_stopped_at[SourceRef.at(reading.source_position)] += 1
            return
        used = {step["input"] for step in reading.steps if "input" in step}
        if self._fewest_stand_ins is None or len(used) < len(self._fewest_stand_ins):
            self._fewest_stand_ins = used

    def _touch(self) -> Touch:
        if self._fewest_stand_ins is not None:
            return Touch(True, sorted(self._fewest_stand_ins))
        stops = self._touch_stopped_at
        return Touch(False, stopped_at=max(stops, key=stops.__getitem__, default=None))
