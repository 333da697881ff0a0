"""Finds a deal with no `{empty}` that can come after its deck's last card is taken."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from kiosk.rea import instructions as op
from kiosk.rea.definitions import EVERY_CARD, CardDefinition, DeckDefinition
from kiosk.rea.diagnostics import Reporter
from kiosk.rea.expressions import Expression, fixed_name, number_in
from kiosk.rea.lint.flow import FlowNode, StoryFlow
from kiosk.rea.lint.graphs import leading_to, rings
from kiosk.rea.lint.loop_bounds import Changes, LoopBounds


def check_decks(flow: StoryFlow, reporter: Reporter) -> None:
    deals: dict[str | None, list[op.Deal]] = defaultdict(list)
    for step in flow.program.steps():
        if isinstance(step, op.Deal) and not step.dealing.card:
            deals[fixed_name(step.dealing.deck)].append(step)
    demand = _Demand(flow)
    for deck in flow.program.decks.values():
        own = deals[deck.id]
        pools = (flow.pool(deal.dealing) for deal in own if not deal.has_fallback)
        for pool in {id(pool): pool for pool in pools}.values():
            cards = set(pool)
            draws = [
                deal
                for deal in own
                if (other := flow.pool(deal.dealing)) is pool or cards.issuperset(other)
            ]
            if _lasts(pool, draws):
                continue
            for deal, taken in demand.before(deck, draws, len(pool)):
                if taken >= len(pool) and flow.pool(deal.dealing) is pool and not deal.has_fallback:
                    reporter.add("link/deck-no-empty", deal.dealing.position, deck.id)


def _lasts(pool: Sequence[CardDefinition], draws: Sequence[op.Deal]) -> bool:
    """Whether some card always comes back. Two conditions may between them cover every case."""
    back = [card for card in pool if card.repeatable and card.play == "reusable"]
    if not back or any(deal.dealing.to_bag for deal in draws):
        return False
    has_cover = len(back) > 1 or not back[0].when
    return has_cover and len(back) > min(card.cooldown for card in back)


class _Demand:
    """The most cards that can have been taken from a deck, along any one way through the story."""

    def __init__(self, flow: StoryFlow) -> None:
        self._flow = flow
        self._rounds: dict[FlowNode, LoopBounds] = {}

    def before(
        self, deck: DeckDefinition, draws: Sequence[op.Deal], size: int
    ) -> Iterator[tuple[op.Deal, float]]:
        """The deals with the most that is taken before each. Empty if `size` is plainly enough."""
        takes = {spot: _takes(deck, deal) for deal in draws for spot in self._deals[id(deal)]}
        minded = {*self._minding[deck.id], *self._minding[None]}
        if any(spot.aside for spot in minded):
            return  # A side path may mind the deck at any time.
        if not any(spot.aside for spot in takes):
            most = sum(
                n * self._passes(spot, self._ring_of[spot]) for spot, n in takes.items() if n
            )
            if most - min(takes.values(), default=0) < size:
                return
        relevant = leading_to(takes, self._ways)
        groups = [ring for ring in self._rings if ring[0] in relevant]
        costs, ahead = self._costs(groups, takes)
        taken: dict[FlowNode, float] = defaultdict(float, dict.fromkeys(self._endless, math.inf))
        for ring in reversed(groups):
            is_minded = not minded.isdisjoint(ring)
            total = 0 if is_minded else max(taken[spot] for spot in ring) + ahead[ring[0]]
            for spot in ring:
                earlier = max(0, total - costs[spot])
                if isinstance(deal := spot.step, op.Deal) and spot in takes and not is_minded:
                    yield deal, earlier
                for entry in self._calls.get(spot, ()):
                    taken[entry] = max(taken[entry], earlier)
                for to in self._flow.graph.onward[spot]:
                    taken[to] = max(taken[to], total)

    def _costs(
        self, groups: Sequence[list[FlowNode]], takes: dict[FlowNode, float]
    ) -> tuple[dict[FlowNode, float], dict[FlowNode, float]]:
        """What one pass of each spot takes, its side paths included, and what each ring does."""
        costs: dict[FlowNode, float] = {}
        of_ring: dict[FlowNode, float] = {}
        to_the_end: dict[FlowNode, float] = {}
        for ring in groups:
            for spot in ring:
                called = (to_the_end.get(entry, 0) for entry in self._calls.get(spot, ()))
                costs[spot] = takes.get(spot, 0) + max(called, default=0)
            of_ring[ring[0]] = sum(costs[s] * self._passes(s, ring) for s in ring if costs[s])
            after = (to_the_end.get(to, 0) for spot in ring for to in self._flow.graph.onward[spot])
            to_the_end |= dict.fromkeys(ring, of_ring[ring[0]] + max(after, default=0))
        return costs, of_ring

    def _passes(self, spot: FlowNode, ring: list[FlowNode]) -> float:
        if len(ring) == 1:
            return 1
        if ring[0] not in self._rounds:
            self._rounds[ring[0]] = LoopBounds(ring, self._ways, self._changes)
        return self._rounds[ring[0]].at(spot)

    @cached_property
    def _calls(self) -> dict[FlowNode, list[FlowNode]]:
        """The calls that each spot can repeat, which leaves out cards that are dealt once."""
        once = {card.body for card in self._flow.program.cards.values() if not card.repeatable}
        return {
            spot: [entry for entry in called if entry.routine not in once or entry.section]
            if isinstance(spot.step, op.LayOut) and not spot.step.dealing.card
            else called
            for spot, called in self._flow.graph.calls.items()
        }

    @cached_property
    def _ways(self) -> dict[FlowNode, list[FlowNode]]:
        return {s: to + self._calls.get(s, []) for s, to in self._flow.graph.onward.items()}

    @cached_property
    def _endless(self) -> list[FlowNode]:
        """The interruptions that can come again and again."""
        program = self._flow.program
        cards = (card for cards in program.triggered.values() for card in cards)
        handlers = (each for kind in program.handled_kinds for each in program.handlers[kind, None])
        return [
            *(
                FlowNode(c.body)
                for c in cards
                if c.repeatable and c.play == "reusable" and not c.when
            ),
            *(FlowNode(handler.body) for handler in handlers if not handler.when),
        ]

    @cached_property
    def _rings(self) -> list[list[FlowNode]]:
        return rings(self._ways)

    @cached_property
    def _ring_of(self) -> dict[FlowNode, list[FlowNode]]:
        return {spot: ring for ring in self._rings for spot in ring}

    @cached_property
    def _deals(self) -> dict[int, list[FlowNode]]:
        spots = defaultdict(list)
        for spot in self._ways:
            if isinstance(spot.step, op.Deal):
                spots[id(spot.step)].append(spot)
        return spots

    @cached_property
    def _minding(self) -> dict[str | None, list[FlowNode]]:
        """The spots where the story refills a deck or asks what is left, by deck. None is any."""
        spots = defaultdict(list)
        for spot in self._ways:
            for deck in self._minded_by(spot.step):
                spots[deck].append(spot)
        return spots

    def _minded_by(self, step: op.Instruction) -> Iterator[str | None]:
        cards = self._flow.program.cards
        tests: Sequence[Expression | None] = ()
        match step:
            case op.PutBack(card, deck):
                if (name := fixed_name(card)) in cards:
                    yield cards[name].deck or ""
                elif deck or not name:
                    yield fixed_name(deck)
            case op.JumpUnless(test) | op.Switch(test) | op.Guard(test) | op.Set(_, test):
                tests = [test]
            case op.NextTurn(condition=condition) | op.BeginLoop(_, condition):
                tests = [condition]
            case op.Offer(conditions=conditions):
                tests = conditions
            case op.BeginCard(name):
                tests = [cards[name].when]
        for test in filter(None, tests):
            paths = (variable.path for variable in test.variables)
            yield from (p[2] for p in paths if p[1] == "deck" and p[3:] == ("remaining",))
            calls = (call for call in test.calls if call.name == "eligible" and call.arguments)
            yield from (fixed_name(call.arguments[0]) for call in calls)

    @cached_property
    def _changes(self) -> Changes:
        return Changes(self._flow.program)


def _takes(deck: DeckDefinition, deal: op.Deal) -> float:
    def quantity(value: Expression | None, default: int) -> float:
        if not value:
            return default
        return EVERY_CARD if fixed_name(value) == "all" else number_in(value.term) or 1

    dealing = deal.dealing
    hand = min(quantity(dealing.pick, deck.pick), quantity(dealing.deal, deck.deal))
    return hand * quantity(dealing.count, 1)
