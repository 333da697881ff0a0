"""Plays a story by doing at random anything that it allows."""

from collections import Counter
from collections.abc import Callable, Iterator
from enum import Enum
from functools import lru_cache, partial
from random import Random
from typing import NamedTuple

from kiosk.authoring.explore.candidate_inputs import CandidateInputs
from kiosk.authoring.explore.inspectable_reading import InspectableReading, Step, Stop
from kiosk.engine.values.geometry import Point, Shape, point_inside
from kiosk.engine.values.types import show
from kiosk.engine.view import Hand
from kiosk.rea.expressions import Expression
from kiosk.rea.instructions import AwaitInput, Wait

PATIENCE = 40
"""How many steps in a row a usual visitor takes with nothing new."""
LONGEST_VISIT = 5_000
_STEPS_AFTER_THE_END = 8
"""Triggers still work after the last line."""
_WAITS = (10, 60, 600, 3_600, 86_400, 30 * 86_400)
_FAR_AWAY = [-48.9, -123.4]
_HARDEST_SHAKE = 5

_point_inside = lru_cache(1024)(point_inside)


class AllowedInputs(Enum):
    """What a visitor may use."""

    SCREEN = 1
    STAND_INS = 2
    """Also the screen's ways of doing without a device, such as typing a label's code."""
    SENSORS = 3


class _Move(NamedTuple):
    """Something to do, which is made into a step only if it is chosen."""

    name: object
    weight: float
    step: Callable[[], Step]


class RandomVisitor:
    """A made-up visitor, who favours what they have not yet tried at each pause."""

    def __init__(
        self,
        reading: InspectableReading,
        candidates: CandidateInputs,
        allowed: AllowedInputs,
        random: Random,
    ) -> None:
        self._reading, self._candidates, self._allowed, self._random = (
            reading,
            candidates,
            allowed,
            random,
        )
        # Some scan everything in the room and others hardly look up, so that both are tried.
        self._curiosity = random.choice((0.2, 1, 4))
        self._done: Counter[tuple[Stop, object]] = Counter()
        self.stops = {reading.stop}
        self.story_stops = {reading.story_stop}

    def play(self, patience: int, until: Callable[[], bool] = lambda: False) -> None:
        """Plays to the end, or until `patience` steps in a row have found no new pause."""
        reading, left = self._reading, patience
        for _ in range(LONGEST_VISIT):
            if reading.has_finished:
                left = min(left, _STEPS_AFTER_THE_END)
            # A card that is woken after the end gets time to return.
            grace = patience if reading.has_finished and not reading.is_at_the_end else 0
            if left + grace <= 0 or until() or not (moves := list(self._moves())):
                return
            weights = [move.weight / (1 + self._done[reading.stop, move.name]) for move in moves]
            [move] = self._random.choices(moves, weights)
            self._done[reading.stop, move.name] += 1
            reading.apply(move.step())
            left = left - 1 if reading.stop in self.stops else patience
            self.stops.add(reading.stop)
            self.story_stops.add(reading.story_stop)

    def _moves(self) -> Iterator[_Move]:
        yield from self._on_screen()
        if self._reading.engine.state.watches() or self._reading.view.countdown:
            yield _Move("wait", 0.3, lambda: {"advance": self._random.choice(_WAITS)})
        if self._allowed is not AllowedInputs.SCREEN:
            yield from self._inputs()
        if self._allowed is AllowedInputs.SENSORS:
            yield from self._sensors()

    def _on_screen(self) -> Iterator[_Move]:
        view, choose = self._reading.view, self._random.choice
        for number, label in enumerate(view.choices):
            is_plain = view.choices.index(label) == number
            yield _fixed(1, choose=label if is_plain else number)
        if hand := view.hand:
            yield _Move("pick", 2, lambda: self._pick(hand))
        if view.question:
            yield _Move("answer", 1, lambda: {"answer": self._answer()})
        if self._reading.is_at_a_result:
            yield _fixed(1, go_on=True)
        elif view.waiting == "game":
            # What matters here is the story after each result. `world sim` plays the game itself.
            yield from (_fixed(1, skip="won"), _fixed(1, skip="lost"), _fixed(0.5, give_up=True))
        for link in view.links:
            yield _fixed(0.5, follow=link.label)
        if view.fenced or view.interrupted:
            return
        if view.bag:
            yield _Move("bag", 0.3 * self._curiosity, lambda: {"bag": choose(view.bag)})
        for card in self._candidates.cards_with_links:
            if card in self._reading.engine.state.met:
                yield _Move(("read", card), 0.1, partial(self._follow_on, card))

    def _pick(self, hand: Hand) -> Step:
        count = self._random.randint(hand.least, hand.most)
        return {"pick": self._random.sample(hand.cards, count)}

    def _answer(self) -> str:
        described = [option.label for option in self._reading.options]
        for option in self._reading.options:
            if card := self._reading.engine.card(option.offer.action or ""):
                described.append(card.name)
        return self._random.choice(described or self._candidates.guesses)

    def _follow_on(self, card_id: str) -> Step:
        card = self._reading.engine.card(card_id)
        if not (card and card.links):
            return {"card": card_id}
        return {"follow": self._random.choice(card.links).label, "on": card_id}

    def _inputs(self) -> Iterator[_Move]:
        reading, candidates = self._reading, self._candidates
        for watch in reading.engine.state.watches():
            if isinstance(watch, AwaitInput):
                target = watch.target and show(reading.engine.evaluate(watch.target))
                values = [target] if target else candidates.fitting(watch.pattern)
                yield from self._input(watch, 1, watch.kind, [values])
        for option in reading.options:
            card = candidates.program.cards.get(option.offer.action or "")
            for kind, pattern in card.activations.items() if card else ():
                yield from self._input(option.offer, 1, kind, [candidates.fitting(pattern)])
        if not (reading.view.fenced or reading.view.interrupted):
            for kind, wanted in candidates.inputs.items():
                if wanted and kind in reading.view.listening_for:
                    yield from self._input(kind, self._curiosity, kind, wanted)

    def _input(
        self, name: object, weight: float, kind: str, wanted: list[list[str]]
    ) -> Iterator[_Move]:
        def step() -> Step:
            if kind == "shake":
                return {"input": kind, "intensity": _HARDEST_SHAKE}
            return {"input": kind, "value": self._random.choice(self._random.choice(wanted))}

        if kind != "location" or self._allowed is AllowedInputs.SENSORS:
            yield _Move(name, weight, step)

    def _sensors(self) -> Iterator[_Move]:
        candidates, choose = self._candidates, self._random.choice
        for watch in self._reading.engine.state.watches():
            if isinstance(watch, Wait) and watch.place:
                yield _fixed(1, **self._go_to(watch.place[1]))
        if candidates.areas:
            yield _Move("walk", self._curiosity, lambda: self._go_to(choose(candidates.areas)))
            yield _fixed(0.2 * self._curiosity, location=_FAR_AWAY)
        if candidates.measured:
            yield _Move(
                "measure",
                self._curiosity,
                lambda: {
                    "measure": {path: choose(candidates.numbers) for path in candidates.measured}
                },
            )

    def _go_to(self, place: Expression) -> Step:
        area = self._reading.engine.evaluate(place)
        spot = _point_inside(area) if isinstance(area, Shape) else area
        if not isinstance(spot, Point):
            return {"location": _FAR_AWAY}
        return {"location": [round(spot.latitude, 7), round(spot.longitude, 7)], "accuracy": 5}


def _fixed(weight: float, **step: object) -> _Move:
    return _Move(str(step), weight, lambda: step)
