"""Adds up random reigns into a `Balance`."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from kiosk.authoring.explore.random_swiper import ReignRun
from kiosk.authoring.explore.result import (
    Achievement,
    Balance,
    Cause,
    HistogramBar,
    Lengths,
    SourceRef,
)
from kiosk.engine.view import Side
from kiosk.rea.lint.flow import Flow
from kiosk.rea.program import Program

_BAR_WIDTHS = (1, 2, 5, 10, 20, 50, 100)
_MOST_BARS = 10


def balance_of(program: Program, runs: Sequence[ReignRun]) -> Balance:
    lengths = sorted(ending.length for run in runs for ending in run.endings)
    played = Counter[str]()
    for run in runs:
        played.update(run.played)
    achieved = Counter(name for run in runs for name in run.achieved)
    lopsided = {card for run in runs for card in run.lopsided}
    decks = Flow(program).reign_decks.union(*(run.decks for run in runs))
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
