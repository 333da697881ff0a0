"""A made-up ruler, who answers every card by the toss of a coin and scans nothing."""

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


def are_endless(dynasties: Sequence[ReignRun]) -> bool:
    """An endless reign takes long to give up, so there is no use in more if most meet one."""
    endless = sum(dynasty.is_endless for dynasty in dynasties)
    return endless >= max(_MOST_ENDLESS, len(dynasties) / 2)


class RandomSwiper:
    def __init__(self, scout: InspectableReading, clues: CandidateInputs, random: Random) -> None:
        self._scout, self._clues, self._random = scout, clues, random

    def rule(self) -> ReignRun:
        scout, dynasty = self._scout, ReignRun()
        for _ in range(REIGNS_IN_A_VISIT):
            if not self._take_the_throne():
                break
            if scout.reign:
                dynasty.decks.add(scout.reign.deck)
            if scout.reign and not self._reign(dynasty):
                dynasty.is_endless = True
                break
        dynasty.endings = scout.trodden.reigns
        dynasty.played.update(scout.trodden.cards)
        dynasty.achieved.update(scout.trodden.achieved)
        return dynasty

    def _take_the_throne(self) -> bool:
        """A way that leads out of the story is taken back, so that later reigns count as often."""
        scout = self._scout
        if scout.reign or scout.is_at_the_end:
            return bool(scout.reign)
        bookmark = scout.saved_reading()

        def has_ruled() -> bool:
            """A reign with nothing to deal is over as soon as it begins."""
            return bool(scout.reign) or len(scout.trodden.reigns) > len(bookmark.trodden.reigns)

        for means in _WAYS_BACK:
            scout.return_to(bookmark)
            wanderer = RandomVisitor(scout, self._clues, means, self._random)
            wanderer.wander(PATIENCE, until=lambda: has_ruled() or scout.is_at_the_end)
            if has_ruled():
                return True
        return False

    def _reign(self, dynasty: ReignRun) -> bool:
        """Whether it came to an end."""
        scout = self._scout
        ended = len(scout.trodden.reigns)

        def is_over() -> bool:
            return len(scout.trodden.reigns) > ended or not scout.reign

        for _ in range(LONGEST_REIGN):
            if not scout.answers:
                wanderer = RandomVisitor(scout, self._clues, AllowedInputs.SCREEN, self._random)
                wanderer.wander(PATIENCE, until=lambda: is_over() or scout.answers > 0)
            if is_over() or not scout.answers:
                break
            if scout.answers != 2 and (card := scout.position.card):
                dynasty.lopsided.add(card)
            scout.choose(self._random.randrange(scout.answers))
        return is_over()
