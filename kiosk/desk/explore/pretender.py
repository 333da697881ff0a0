"""A made-up ruler, who answers every card by the toss of a coin and scans nothing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from kiosk.desk.explore.clues import Clues
from kiosk.desk.explore.scout import Scout
from kiosk.desk.explore.wanderer import PATIENCE, Means, Wanderer
from kiosk.engine.court import Ending

REIGNS_IN_A_VISIT = 5
LONGEST_REIGN = 500
_WAYS_BACK = (Means.SCREEN,) * 6 + (Means.SENSORS,) * 2
"""One for each try at the way to the next reign."""
_MOST_ENDLESS = 3


@dataclass
class Dynasty:
    """The reigns of one visit."""

    endings: list[Ending] = field(default_factory=list)
    is_endless: bool = False
    """Whether one more was given up."""
    decks: set[str] = field(default_factory=set)
    played: Counter[str] = field(default_factory=Counter)
    achieved: set[str] = field(default_factory=set)
    lopsided: set[str] = field(default_factory=set)
    """The cards that came up with one choice, or with more than two."""


def are_endless(dynasties: Sequence[Dynasty]) -> bool:
    """An endless reign takes long to give up, so there is no use in more if most meet one."""
    endless = sum(dynasty.is_endless for dynasty in dynasties)
    return endless >= max(_MOST_ENDLESS, len(dynasties) / 2)


class Pretender:
    def __init__(self, scout: Scout, clues: Clues, random: Random) -> None:
        self._scout, self._clues, self._random = scout, clues, random

    def rule(self) -> Dynasty:
        scout, dynasty = self._scout, Dynasty()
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
        bookmark = scout.bookmark()

        def has_ruled() -> bool:
            """A reign with nothing to deal is over as soon as it begins."""
            return bool(scout.reign) or len(scout.trodden.reigns) > len(bookmark.trodden.reigns)

        for means in _WAYS_BACK:
            scout.return_to(bookmark)
            wanderer = Wanderer(scout, self._clues, means, self._random)
            wanderer.wander(PATIENCE, until=lambda: has_ruled() or scout.is_at_the_end)
            if has_ruled():
                return True
        return False

    def _reign(self, dynasty: Dynasty) -> bool:
        """Whether it came to an end."""
        scout = self._scout
        ended = len(scout.trodden.reigns)

        def is_over() -> bool:
            return len(scout.trodden.reigns) > ended or not scout.reign

        for _ in range(LONGEST_REIGN):
            if not scout.answers:
                wanderer = Wanderer(scout, self._clues, Means.SCREEN, self._random)
                wanderer.wander(PATIENCE, until=lambda: is_over() or scout.answers > 0)
            if is_over() or not scout.answers:
                break
            if scout.answers != 2 and (card := scout.standing.card):
                dynasty.lopsided.add(card)
            scout.choose(self._random.randrange(scout.answers))
        return is_over()
