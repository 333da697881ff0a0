"""Plays a story by doing at random anything that it allows."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from enum import Enum
from functools import lru_cache, partial
from random import Random

from kiosk.authoring.explore.candidate_inputs import CandidateInputs
from kiosk.authoring.explore.inspectable_reading import InspectableReading, Step, Stop
from kiosk.engine.state.model import Playing
from kiosk.engine.values.geometry import Point, Shape, point_inside
from kiosk.engine.values.types import show
from kiosk.engine.view import Hand
from kiosk.rea.expressions import Expression
from kiosk.rea.instructions import AwaitInput, StartWait, Wait

PATIENCE = 40
"""How many steps in a row a usual visitor takes with nothing new."""
LONGEST_VISIT = 5_000
_STEPS_AFTER_THE_END = 8
"""Triggers still work after the last line."""
_WAITS = (10, 60, 600, 3_600, 86_400, 30 * 86_400)
_FAR_AWAY: Step = {"location": [-48.9, -123.4]}
_HARDEST_SHAKE = 5

_point_inside = lru_cache(1024)(point_inside)


class AllowedInputs(Enum):
    """What a visitor may use."""

    SCREEN = 1
    STAND_INS = 2
    """Also the screen's ways of doing without a device, such as typing a label's code."""
    SENSORS = 3


_Move = tuple[object, float, Step | Callable[[], Step]]
"""A name by which tries are counted, a weight, and a step or what makes one if it is chosen."""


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
        self._tries = defaultdict[Stop, dict[object, int]](dict)
        self.stops = {reading.stop}
        self.story_stops = {reading.story_stop}

    def play(self, patience: int, until: Callable[[], bool] = lambda: False) -> None:
        """Plays to the end, or until `patience` steps in a row have found no new pause."""
        reading, left = self._reading, patience
        moves: list[_Move] = []
        for _ in range(LONGEST_VISIT):
            if reading.has_finished:
                left = min(left, _STEPS_AFTER_THE_END)
            # A card that is woken after the end gets time to return.
            grace = patience if reading.has_finished and not reading.is_at_the_end else 0
            if left + grace <= 0 or until() or not (moves := moves or list(self._moves())):
                return
            tries = self._tries[reading.stop]
            weights = [weight / (1 + tries.get(name, 0)) for name, weight, _ in moves]
            [(name, _, step)] = self._random.choices(moves, weights)
            tries[name] = tries.get(name, 0) + 1
            if reading.apply(step() if callable(step) else step):
                moves = []
            left = left - 1 if reading.stop in self.stops else patience
            self.stops.add(reading.stop)
            self.story_stops.add(reading.story_stop)

    def _moves(self) -> Iterator[_Move]:
        state = self._reading.engine.state
        watches, is_free = state.watches(), not (state.fenced or self._reading.frame.aside)
        yield from self._on_the_page()
        if is_free:
            yield from self._among_the_cards()
        if watches or any(frame.timer for frame in state.frames):
            yield "wait", 0.3, lambda: {"advance": self._random.choice(_WAITS)}
        if self._allowed is not AllowedInputs.SCREEN:
            for name, weight, kind, wanted in self._inputs(watches, is_free=is_free):
                if kind != "location" or self._allowed is AllowedInputs.SENSORS:
                    yield name, weight, partial(self._input, kind, wanted)
        if self._allowed is AllowedInputs.SENSORS:
            yield from self._sensors(watches)

    def _on_the_page(self) -> Iterator[_Move]:
        frame = self._reading.frame
        choices, pause = frame.choices, frame.pause
        for number, label in enumerate(choices):
            yield _fixed(1, "choose", label if choices.index(label) == number else number)
        if isinstance(pause, Hand):
            yield "pick", 2, partial(self._pick, pause)
        if frame.question:
            yield "answer", 1, lambda: {"answer": self._answer()}
        if isinstance(pause, Playing) and pause.game.over:
            yield _fixed(1, "go_on", True)
        elif isinstance(pause, Playing):
            # What matters here is the story after each result. `world sim` plays the game itself.
            yield from (_fixed(1, "skip", "won"), _fixed(1, "skip", "lost"))
            yield _fixed(0.5, "give_up", True)
        for link in self._reading.engine.links():
            yield _fixed(0.5, "follow", link.label)

    def _among_the_cards(self) -> Iterator[_Move]:
        state = self._reading.engine.state
        if state.bag:
            yield "bag", 0.3 * self._curiosity, lambda: {"bag": self._random.choice([*state.bag])}
        for card in self._candidates.cards_with_links:
            if card in state.met:
                yield ("read", card), 0.1, partial(self._follow_on, card)

    def _pick(self, hand: Hand) -> Step:
        count = self._random.randint(hand.least, hand.most)
        return {"pick": self._random.sample(hand.cards, count)}

    def _answer(self) -> str:
        options = self._reading.frame.pending
        described = [option.label for option in options]
        for option in options:
            if card := self._reading.engine.card(option.offer.action or ""):
                described.append(card.name)
        return self._random.choice(described or self._candidates.guesses)

    def _follow_on(self, card_id: str) -> Step:
        card = self._reading.engine.card(card_id)
        if not (card and card.links):
            return {"card": card_id}
        return {"follow": self._random.choice(card.links).label, "on": card_id}

    def _inputs(
        self, watches: list[StartWait], *, is_free: bool
    ) -> Iterator[tuple[object, float, str, list[list[str]]]]:
        """Yields a name and a weight for each, with its kind and the values that are wanted."""
        reading, candidates = self._reading, self._candidates
        for watch in watches:
            if isinstance(watch, AwaitInput):
                target = watch.target and show(reading.engine.evaluate(watch.target))
                values = [target] if target else candidates.fitting(watch.pattern)
                yield watch, 1, watch.kind, [values]
        for option in reading.frame.pending:
            if card := candidates.program.cards.get(option.offer.action or ""):
                for kind, pattern in card.activations.items():
                    yield option.offer, 1, kind, [candidates.fitting(pattern)]
        if is_free and candidates.inputs:
            listening_for = reading.engine.listening_for()
            for kind, wanted in candidates.inputs.items():
                if wanted and kind in listening_for:
                    yield kind, self._curiosity, kind, wanted

    def _input(self, kind: str, wanted: list[list[str]]) -> Step:
        if kind == "shake":
            return {"input": kind, "intensity": _HARDEST_SHAKE}
        return {"input": kind, "value": self._random.choice(self._random.choice(wanted))}

    def _sensors(self, watches: list[StartWait]) -> Iterator[_Move]:
        candidates, choose = self._candidates, self._random.choice
        for watch in watches:
            if isinstance(watch, Wait) and watch.place:
                step = self._go_to(watch.place[1])
                yield str(step), 1, step
        if candidates.areas:
            yield "walk", self._curiosity, lambda: self._go_to(choose(candidates.areas))
            yield str(_FAR_AWAY), 0.2 * self._curiosity, _FAR_AWAY
        if candidates.measured:
            yield "measure", self._curiosity, self._measure

    def _measure(self) -> Step:
        numbers = self._candidates.numbers
        return {
            "measure": {path: self._random.choice(numbers) for path in self._candidates.measured}
        }

    def _go_to(self, place: Expression) -> Step:
        area = self._reading.engine.evaluate(place)
        spot = _point_inside(area) if isinstance(area, Shape) else area
        if not isinstance(spot, Point):
            return _FAR_AWAY
        return {"location": [round(spot.latitude, 7), round(spot.longitude, 7)], "accuracy": 5}


def _fixed(weight: float, command: str, value: object) -> _Move:
    return (command, value), weight, {command: value}
