"""Plays reigns by the toss of a coin, and adds them up into a `Balance`."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

from kiosk.authoring.explore.candidate_inputs import CandidateInputs
from kiosk.authoring.explore.inspectable_reading import InspectableReading
from kiosk.authoring.explore.random_visitor import PATIENCE, AllowedInputs, RandomVisitor
from kiosk.authoring.explore.result import (
    Achievement,
    Balance,
    Cause,
    HistogramBar,
    Lengths,
    SourceRef,
)
from kiosk.engine.view import Ending, Side
from kiosk.rea.lint.flow import StoryFlow
from kiosk.rea.program import Program

REIGNS_IN_A_VISIT = 5
LONGEST_REIGN = 500
_WAYS_BACK = (AllowedInputs.SCREEN,) * 6 + (AllowedInputs.SENSORS,) * 2
"""One for each try at the way to the next reign."""
_MOST_ENDLESS = 3
_BAR_WIDTHS = (1, 2, 5, 10, 20, 50, 100)
_MOST_BARS = 10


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
            reading.apply({"choose": self._random.randrange(reading.answers)})
        return is_over()


def balance_of(program: Program, runs: Sequence[ReignRun]) -> Balance:
    lengths = sorted(ending.length for run in runs for ending in run.endings)
    played = Counter[str]()
    for run in runs:
        played.update(run.played)
    achieved = Counter(name for run in runs for name in run.achieved)
    lopsided = {card for run in runs for card in run.lopsided}
    decks = StoryFlow(program).reign_decks.union(*(run.decks for run in runs))
    cards = [card for card in program.cards.values() if card.deck in decks]
    return Balance(
        len(runs),
        len(lengths),
        sum(run.is_endless for run in runs),
        _lengths(lengths) if lengths else None,
        sorted(_causes(program, runs), key=lambda cause: -cause.reigns),
        [
            Achievement(name, achieved[name], _share(achieved[name], len(runs)))
            for name in program.objectives
        ],
        [SourceRef.at(card.position, card.id) for card in cards if not played[card.id]],
        [SourceRef.at(card.position, card.id) for card in cards if card.id in lopsided],
        {card.id: played[card.id] for card in cards},
    )


def _lengths(ordered: Sequence[int]) -> Lengths:
    lower, median, upper = (ordered[math.ceil(len(ordered) * n / 4) - 1] for n in (1, 2, 3))
    # The last bar takes in the rare long ones, which would squeeze all the rest into the first.
    first, usual, longest = ordered[0], ordered[len(ordered) * 49 // 50], ordered[-1]
    fitting = (width for width in _BAR_WIDTHS if usual // width - first // width < _MOST_BARS)
    width = next(fitting, _BAR_WIDTHS[-1])
    last = usual // width
    counts = Counter(min(length // width, last) for length in ordered)
    bars = [
        HistogramBar(
            max(first, n * width), longest if n == last else (n + 1) * width - 1, counts[n]
        )
        for n in range(first // width, last + 1)
    ]
    return Lengths(first, (lower, median, upper), longest, bars)


def _causes(program: Program, runs: Sequence[ReignRun]) -> Iterator[Cause]:
    deaths = (ending.death for run in runs for ending in run.endings)
    counts: Counter[tuple[str | None, Side | None]] = Counter(
        (death.meter, death.side) if death else (None, None) for death in deaths
    )
    total = counts.total()

    def cause(meter: str | None, side: Side | None, card: str | None) -> Cause:
        reigns = counts[meter, side]
        return Cause(meter, side, card, reigns, _share(reigns, total), reigns > total / 3)

    for meter in program.meters.values():
        yield from (cause(meter.id, "low", meter.low), cause(meter.id, "high", meter.high))
    yield cause(None, None, None)


def _share(part: int, whole: int) -> float:
    return round(part / whole, 4) if whole else 0
