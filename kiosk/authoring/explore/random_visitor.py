"""Plays a story by doing at random anything that it allows."""

from bisect import bisect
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


def _fixed(weight: float, command: str, value: object) -> _Move:
    return (command, value), weight, {command: value}


# What matters here is the story after each result. `world sim` plays the game itself.
_IN_A_GAME = _fixed(1, "skip", "won"), _fixed(1, "skip", "lost"), _fixed(0.5, "give_up", True)
_AFTER_A_GAME = (_fixed(1, "go_on", True),)


class RandomVisitor:
    """A made-up visitor, who favours what they have not yet tried at each pause."""

    def __init__(
        self,
        reading: InspectableReading,
        candidates: CandidateInputs,
        allowed: AllowedInputs,
        random: Random,
    ) -> None:
        self._reading, self._candidates, self._random = reading, candidates, random
        self._gives_inputs = allowed is not AllowedInputs.SCREEN
        self._has_sensors = allowed is AllowedInputs.SENSORS
        self._tries = defaultdict[Stop, dict[object, int]](dict)
        self.stops = {reading.stop}
        self.story_stops = {reading.story_stop}

        # Some scan everything in the room and others hardly look up, so that both are tried.
        curiosity = random.choice((0.2, 1, 4))
        # These moves are the same at every pause that allows them.
        self._bag_move: _Move = "bag", 0.3 * curiosity, self._play_from_bag
        self._wait_move: _Move = "wait", 0.3, lambda: {"advance": random.choice(_WAITS)}
        self._card_moves: dict[str, _Move] = {
            card: (("read", card), 0.1, partial(self._follow_on, card))
            for card in candidates.cards_with_links
        }
        self._input_moves: dict[str, _Move] = {
            kind: (kind, curiosity, partial(self._input, kind, wanted))
            for kind, wanted in candidates.inputs.items()
            if wanted and self._may_give(kind)
        }
        self._sensor_moves = list(self._sensors(curiosity))

    def play(self, patience: int, until: Callable[[], bool] = lambda: False) -> None:
        """Plays to the end, or until `patience` steps in a row have found no new pause."""
        reading, left = self._reading, patience
        moves: list[_Move] = []
        for _ in range(LONGEST_VISIT):
            if reading.has_finished:
                left = min(left, _STEPS_AFTER_THE_END)
            # A card that is woken after the end gets time to return.
            grace = patience if reading.has_finished and not reading.is_at_the_end else 0
            if left + grace <= 0 or until() or not (moves := moves or self._moves()):
                return
            if reading.apply(self._step_from(moves)):
                moves = []
            left = left - 1 if reading.stop in self.stops else patience
            self.stops.add(reading.stop)
            self.story_stops.add(reading.story_stop)

    def _step_from(self, moves: list[_Move]) -> Step:
        """Draws a move by its weight, which falls each time that it is tried at this pause."""
        tries, total, bounds = self._tries[self._reading.stop], 0.0, []
        for name, weight, _ in moves:
            total += weight / (1 + tries.get(name, 0))
            bounds.append(total)
        name, _, step = moves[bisect(bounds, self._random.random() * total, hi=len(moves) - 1)]
        tries[name] = tries.get(name, 0) + 1
        return step() if callable(step) else step

    def _moves(self) -> list[_Move]:
        reading, state = self._reading, self._reading.engine.state
        watches, is_free = state.watches(), not (state.fenced or reading.frame.aside)
        moves = self._on_the_page()
        if is_free and state.bag:
            moves.append(self._bag_move)
        if is_free:
            moves += [move for card, move in self._card_moves.items() if card in state.met]
        if watches or any(frame.timer for frame in state.frames):
            moves.append(self._wait_move)
        if self._gives_inputs:
            for name, kind, values in self._awaited_inputs(watches):
                if self._may_give(kind):
                    moves.append((name, 1, partial(self._input, kind, [values])))
        if is_free and self._input_moves:
            listening_for = reading.engine.listening_for()
            moves += [move for kind, move in self._input_moves.items() if kind in listening_for]
        if self._has_sensors:
            moves += self._to_waypoints(watches)
            moves += self._sensor_moves
        return moves

    def _on_the_page(self) -> list[_Move]:
        frame, moves = self._reading.frame, []
        choices, pause = frame.choices, frame.pause
        for number, label in enumerate(choices):
            moves.append(_fixed(1, "choose", label if choices.index(label) == number else number))
        if isinstance(pause, Hand):
            moves.append(("pick", 2, partial(self._pick, pause)))
        if frame.question:
            moves.append(("answer", 1, lambda: {"answer": self._answer()}))
        if isinstance(pause, Playing):
            moves += _AFTER_A_GAME if pause.game.over else _IN_A_GAME
        for link in self._reading.engine.links():
            moves.append(_fixed(0.5, "follow", link.label))
        return moves

    def _may_give(self, kind: str) -> bool:
        return self._has_sensors if kind == "location" else self._gives_inputs

    def _play_from_bag(self) -> Step:
        return {"bag": self._random.choice([*self._reading.engine.state.bag])}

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

    def _awaited_inputs(self, watches: list[StartWait]) -> Iterator[tuple[object, str, list[str]]]:
        """Yields a name for each that a block or an option wants, with its kind and its values."""
        reading, candidates = self._reading, self._candidates
        for watch in watches:
            if isinstance(watch, AwaitInput):
                target = watch.target and show(reading.engine.evaluate(watch.target))
                yield watch, watch.kind, [target] if target else candidates.fitting(watch.pattern)
        for option in reading.frame.pending:
            if option.offer.action and (card := candidates.program.cards.get(option.offer.action)):
                for kind, pattern in card.activations.items():
                    yield option.offer, kind, candidates.fitting(pattern)

    def _input(self, kind: str, wanted: list[list[str]]) -> Step:
        if kind == "shake":
            return {"input": kind, "intensity": _HARDEST_SHAKE}
        return {"input": kind, "value": self._random.choice(self._random.choice(wanted))}

    def _to_waypoints(self, watches: list[StartWait]) -> Iterator[_Move]:
        for watch in watches:
            if isinstance(watch, Wait) and watch.place:
                step = self._go_to(watch.place[1])
                yield str(step), 1, step

    def _sensors(self, curiosity: float) -> Iterator[_Move]:
        candidates, choose = self._candidates, self._random.choice
        if candidates.areas:
            yield "walk", curiosity, lambda: self._go_to(choose(candidates.areas))
            yield str(_FAR_AWAY), 0.2 * curiosity, _FAR_AWAY
        if candidates.measured:
            yield "measure", curiosity, self._measure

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
