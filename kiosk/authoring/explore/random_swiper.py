"""Plays reigns by answering every card with the toss of a coin, and scanning nothing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from kiosk.authoring.explore.candidate_inputs import CandidateInputs
from kiosk.authoring.explore.inspectable_reading import InspectableReading
from kiosk.authoring.explore.random_visitor import PATIENCE, AllowedInputs, RandomVisitor
from kiosk.engine.view import Ending

REIGNS_IN_A_VISIT = 5
LONGEST_REIGN = 500
_WAYS_BACK = (AllowedInputs.SCREEN,) * 6 + (AllowedInputs.SENSORS,) * 2
"""One for each try at the way to the next reign."""
_MOST_ENDLESS = 3


@dataclass
class ReignRun:
    """The reigns of one visit."""

    endings: list[Ending] = field(default_factory=list)
    is_endless: bool = False
    """Whether one more was given up."""
    decks: set[str] = field(default_factory=set)
    played: Counter[str] = field(default_factory=Counter)
    achieved: set[str] = field(default_factory=set)
    lopsided: set[str] = field(default_factory=set)
    """The cards that came up with one choice, or with more than two."""


def are_endless(runs: Sequence[ReignRun]) -> bool:
    """Whether most visits meet an endless reign, so that more would only waste time."""
    endless = sum(run.is_endless for run in runs)
    return endless >= max(_MOST_ENDLESS, len(runs) / 2)


class RandomSwiper:
    """A made-up visitor who plays several reigns of one reading."""

    def __init__(
        self, reading: InspectableReading, inputs: CandidateInputs, random: Random
    ) -> None:
        self._reading, self._inputs, self._random = reading, inputs, random

    def play(self) -> ReignRun:
        reading, run = self._reading, ReignRun()
        for _ in range(REIGNS_IN_A_VISIT):
            if not self._reach_a_reign():
                break
            if reading.reign:
                run.decks.add(reading.reign.deck)
            if reading.reign and not self._reign(run):
                run.is_endless = True
                break
        run.endings = reading.log.reigns
        run.played.update(reading.log.cards)
        run.achieved.update(reading.log.achieved)
        return run

    def _reach_a_reign(self) -> bool:
        """Finds a way to the next reign. One that leads out of the story is taken back."""
        reading = self._reading
        if reading.reign or reading.is_at_the_end:
            return bool(reading.reign)
        point = reading.return_point()

        def has_ruled() -> bool:
            """Whether a reign has begun. One with nothing to deal is over at once."""
            return bool(reading.reign) or len(reading.log.reigns) > len(point.log.reigns)

        for allowed in _WAYS_BACK:
            reading.return_to(point)
            visitor = RandomVisitor(reading, self._inputs, allowed, self._random)
            visitor.play(PATIENCE, until=lambda: has_ruled() or reading.is_at_the_end)
            if has_ruled():
                return True
        return False

    def _reign(self, run: ReignRun) -> bool:
        """Plays the present reign, and says whether it came to an end."""
        reading = self._reading
        ended = len(reading.log.reigns)

        def is_over() -> bool:
            return len(reading.log.reigns) > ended or not reading.reign

        for _ in range(LONGEST_REIGN):
            if not reading.answers:
                visitor = RandomVisitor(reading, self._inputs, AllowedInputs.SCREEN, self._random)
                visitor.play(PATIENCE, until=lambda: is_over() or reading.answers > 0)
            if is_over() or not reading.answers:
                break
            if reading.answers != 2 and (card := reading.engine.position.card):
                run.lopsided.add(card)
            reading.choose(self._random.randrange(reading.answers))
        return is_over()
