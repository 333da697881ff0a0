"""Plays numbered visits to a story, each of which depends on nothing but its number."""

from dataclasses import dataclass, field
from random import Random

from kiosk.authoring.explore.balance import RandomSwiper, ReignRun
from kiosk.authoring.explore.candidate_inputs import CandidateInputs
from kiosk.authoring.explore.inspectable_reading import (
    Coverage,
    InspectableReading,
    OutOfTimeError,
    Stop,
)
from kiosk.authoring.explore.random_visitor import PATIENCE, AllowedInputs, RandomVisitor
from kiosk.authoring.explore.result import CommandRoute, RuntimeFault, SourceRef
from kiosk.rea.lint.flow import StoryFlow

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


@dataclass
class PlayOutcome:
    """What came of one reading, as plain data that can be sent between processes."""

    coverage: Coverage = field(default_factory=Coverage)
    faults: list[RuntimeFault] = field(default_factory=list)
    goes_round: bool = False
    is_out_of_time: bool = False
    """It was cut short, so only its coverage and its faults count."""


@dataclass
class ReignsOutcome(PlayOutcome):
    """What came of reigns that were played by the toss of a coin."""

    run: ReignRun = field(default_factory=ReignRun)


@dataclass
class VisitOutcome(PlayOutcome):
    """What came of a random visit."""

    has_finished: bool = False
    unfinished: tuple[CommandRoute, Stop, Stop] | None = None
    """For one with sensors that may be stuck: its route, its last stop and the story's."""
    stand_ins: set[str] | None = None
    """For one without sensors that finished: the kinds of input that it gave."""
    touch_stopped_at: SourceRef | None = None
    """For one without sensors that did not."""
    reigns: ReignsOutcome | None = None


class VisitPlayer:
    """Plays any visit of an exploration."""

    def __init__(self, inputs: CandidateInputs, seed: int, deadline: float) -> None:
        self._inputs, self._seed, self._deadline = inputs, seed, deadline
        self.has_reigns = bool(StoryFlow(inputs.program).reigns)
        self.samples_reigns = self.has_reigns

    def play(self, number: int) -> VisitOutcome:
        program, outcome = self._inputs.program, VisitOutcome()
        seed, allowed = self._seed + number, _INPUTS_IN_TURN[number % len(_INPUTS_IN_TURN)]
        is_long = self.has_reigns and number % _LONG_VISIT_EVERY == 0
        reading = InspectableReading(program, seed, outcome.coverage, self._deadline)
        visitor = RandomVisitor(reading, self._inputs, allowed, Random(seed))
        try:
            if is_long:
                visitor.play(_LONG_PATIENCE)
            else:
                visitor.play(PATIENCE, until=reading.has_gone_round)
        except OutOfTimeError:
            outcome.is_out_of_time = True
        route = CommandRoute.of(seed, reading.steps)
        outcome.faults = [RuntimeFault(each, route) for each in reading.engine.diagnostics]
        outcome.goes_round = program.is_only_worlds and reading.has_gone_round()
        outcome.has_finished = reading.has_finished
        if allowed is AllowedInputs.SENSORS:
            if not reading.is_at_the_end and (is_long or not reading.has_gone_round()):
                outcome.unfinished = route, reading.stop, reading.story_stop
        elif reading.has_finished:
            outcome.stand_ins = {step["input"] for step in reading.steps if "input" in step}
        else:
            outcome.touch_stopped_at = SourceRef.at(reading.source_position)
        if self.samples_reigns:
            outcome.reigns = self._play_reigns(seed)
        return outcome

    def _play_reigns(self, seed: int) -> ReignsOutcome:
        """Samples reigns by coin toss, since a `RandomVisitor` scans and favours what is new."""
        outcome = ReignsOutcome()
        reading = InspectableReading(self._inputs.program, seed, outcome.coverage, self._deadline)
        try:
            outcome.run = RandomSwiper(reading, self._inputs, Random(f"coin {seed}")).play()
        except OutOfTimeError:
            outcome.is_out_of_time = True
        route = CommandRoute.of(seed, reading.steps)
        outcome.faults = [RuntimeFault(each, route) for each in reading.engine.diagnostics]
        outcome.goes_round = reading.has_gone_round()
        return outcome
