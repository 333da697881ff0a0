"""Counts what is left in each deck, looking only at the cards that have moved since last time."""

from collections import defaultdict
from collections.abc import Mapping

from kiosk.engine.state.ledger import Ledger, Roll
from kiosk.engine.state.model import Away, ReadingState
from kiosk.rea.definitions import CardDefinition, DeckDefinition


class DeckCounts:
    def __init__(self, cards: Mapping[str, CardDefinition]) -> None:
        self._cards = cards
        self._missing: defaultdict[str | None, set[str]] = defaultdict(set)
        self._spent = Roll()
        self._away: Ledger[Away] = Ledger()
        self._bag: set[str] = set()

    def remaining(self, deck: DeckDefinition, state: ReadingState) -> int:
        """For any state of the reading: a later one, an earlier one, or a trial."""
        spent, away, bag = state.spent.copy(), state.away.copy(), set(state.bag)
        moved = spent.differences(self._spent) | away.differences(self._away) | bag ^ self._bag
        self._spent, self._away, self._bag = spent, away, bag
        for card in filter(None, map(self._cards.get, moved)):
            if card.id in bag or card.id in away or card.id in spent:
                self._missing[card.deck].add(card.id)
            else:
                self._missing[card.deck].discard(card.id)
        return len(deck.cards) - len(self._missing[deck.id])
