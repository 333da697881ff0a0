"""Chooses which cards come up. Only the random stream changes; `card_moves` records a draw."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, islice
from typing import TYPE_CHECKING

from kiosk.engine.explanation import Ineligible
from kiosk.engine.vm.per_program import per_program
from kiosk.rea.definitions import CardDefinition
from kiosk.rea.program import Program
from kiosk.worlds.rng import Rng

if TYPE_CHECKING:
    from kiosk.engine.vm.machine import Machine

LOOSE_CARDS = ""
"""Stands for the deck of the cards that have none."""

_MISSES_BEFORE_LOOKING_AT_ALL = 64

Accepts = Callable[[CardDefinition], bool]


class WeightedPool:
    """Some cards, ready to be drawn by weight."""

    def __init__(self, cards: Iterable[CardDefinition]) -> None:
        self.cards = list(cards)
        self._weighted = [card for card in self.cards if card.weight > 0]
        self._bounds = list(accumulate(card.weight for card in self._weighted))

    def draw(self, rng: Rng, accepts: Accepts = lambda _: True) -> Iterator[CardDefinition]:
        """The accepted cards in a random order by weight, with those of no weight last.

        It draws first and asks afterwards, which gives the same odds as asking every card first,
        and seldom has to ask more than a few.
        """
        asked: set[CardDefinition] = set()
        misses = 0
        most_misses = min(_MISSES_BEFORE_LOOKING_AT_ALL, len(self._weighted) // 4)
        while misses < most_misses:
            ticket = rng.fraction() * self._bounds[-1]
            card = self._weighted[bisect_right(self._bounds, ticket, hi=len(self._bounds) - 1)]
            is_new = card not in asked
            asked.add(card)
            if is_new and accepts(card):
                yield card
            else:
                misses += 1
        rest = [card for card in self._weighted if card not in asked and accepts(card)]
        yield from sorted(rest, key=lambda card: rng.waiting_time(card.weight))
        yield from rng.shuffled([c for c in self.cards if not c.weight and accepts(c)])


@dataclass
class _Pool:
    whole: WeightedPool
    alone: list[WeightedPool]
    mandatory: list[CardDefinition]
    others: list[WeightedPool]


@per_program
def _pools_of(_: Program) -> dict[str, _Pool]:
    """By deck. Each is made when it is first dealt from."""
    return {}


class Selector:
    """Deals hands from decks, and picks one card of those that an input fits."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._pools = _pools_of(machine.program)

    def is_eligible(self, card: CardDefinition) -> bool:
        return not self.obstacle(card)

    def obstacle(self, card: CardDefinition) -> Ineligible | None:
        """Says why a card is not eligible. Deals, triggers and explanations all ask here."""
        machine = self._machine
        machine.budget.left -= 1
        if unavailable := machine.state.obstacle(card.id):
            return unavailable
        return None if card.when is None or machine.ask(card.when) else "when"

    def eligible(self, deck: str, tags: frozenset[str]) -> list[CardDefinition]:
        if deck != LOOSE_CARDS and deck not in self._machine.program.decks:
            return []  # A story may ask after any name, and pools for those must not pile up.
        return list(filter(self._accepts(tags), self._pool(deck).whole.cards))

    def face_up(self, deck: str, tags: frozenset[str], size: int) -> list[CardDefinition]:
        pool, accepts = self._pool(deck), self._accepts(tags)
        hand = self._alone(pool, accepts) or self._filled(pool, accepts, size)
        return sorted(hand, key=lambda card: (-card.priority, card.order))

    def face_down(
        self, deck: str, tags: frozenset[str], size: int, pick: int
    ) -> list[CardDefinition]:
        """Deals the top of the hand that `face_up` would give, shuffled."""
        pool, accepts, rng = self._pool(deck), self._accepts(tags), self._machine.state.rng
        if hand := self._alone(pool, accepts):
            return hand[:pick]
        if size >= len(pool.whole.cards) and pick == 1:
            return list(islice(pool.whole.draw(rng, accepts), pick))
        return self._drawn(self._filled(pool, accepts, size), pick)

    def one_of(self, cards: Sequence[CardDefinition]) -> CardDefinition | None:
        """Picks from cards in order of falling priority: the highest eligible, then by weight."""
        for _, equals in groupby(cards, key=lambda card: card.priority):
            if eligible := list(filter(self.is_eligible, equals)):
                return self._drawn(eligible, 1)[0]
        return None

    def _drawn(self, cards: list[CardDefinition], count: int) -> list[CardDefinition]:
        rng = self._machine.state.rng
        if len(cards) == count == 1:
            rng.bits()  # As a draw of one card would, or every seed would deal otherwise.
            return cards
        return list(islice(WeightedPool(cards).draw(rng), count))

    def _alone(self, pool: _Pool, accepts: Accepts) -> list[CardDefinition]:
        if not pool.alone:
            return []
        rng = self._machine.state.rng
        return list(islice((card for tier in pool.alone for card in tier.draw(rng, accepts)), 1))

    def _filled(self, pool: _Pool, accepts: Accepts, size: int) -> list[CardDefinition]:
        hand = list(filter(accepts, pool.mandatory))
        for tier in pool.others:
            room = size - len(hand)
            if room <= 0:
                break
            if room >= len(tier.cards):
                cards = list(filter(accepts, tier.cards))
            else:
                cards = list(islice(tier.draw(self._machine.state.rng, accepts), room))
            hand += [card for card in cards if card.weight] or cards
        return hand

    def _accepts(self, tags: frozenset[str]) -> Accepts:
        if not tags:
            return self.is_eligible
        return lambda card: not tags.isdisjoint(card.tags) and self.is_eligible(card)

    def _pool(self, deck: str) -> _Pool:
        if deck not in self._pools:
            program = self._machine.program
            cards = program.decks[deck].cards if deck in program.decks else []
            if deck == LOOSE_CARDS:
                loose = (card for card in program.loose_cards if card.set == "card")
                cards = [card for card in loose if card.tags or not card.trigger]
            self._pools[deck] = _Pool(
                WeightedPool(cards),
                _tiers(card for card in cards if card.alone),
                [card for card in cards if card.mandatory and not card.alone],
                _tiers(card for card in cards if not (card.mandatory or card.alone)),
            )
        return self._pools[deck]


def _tiers(cards: Iterable[CardDefinition]) -> list[WeightedPool]:
    return [WeightedPool(equals) for _, equals in groupby(cards, key=lambda card: card.priority)]
