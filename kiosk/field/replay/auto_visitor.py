"""Stands in for the visitor, so that a story which wants a tap does not stop the trail."""

from collections import Counter
from collections.abc import Hashable

from kiosk.engine import Reading
from kiosk.engine.commands import Answer, Choose, Command, Follow, Input, Pick, SkipGame
from kiosk.engine.presenters.waiting import PossibleCommand
from kiosk.engine.view import View
from kiosk.rea.input_kinds import input_kind
from kiosk.rea.program import Program

MOST_REPEATS = 60
"""Of ways already tried, with nothing gained."""
REPEATS_FOR_A_PLACE = 6
"""A place that fires may have unlocked something, so a hub gets a few more."""


class _Memory:
    def __init__(self) -> None:
        self.tried: Counter[Hashable] = Counter()
        self.stops: set[Hashable] = set()
        self.repeats = MOST_REPEATS


class AutoVisitor:
    """Taps for the visitor: the first way on or, back at the same stop, the least tried."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._story, self._interruption = _Memory(), _Memory()
        self._fired: set[str] = set()

    def arrived(self, place: str) -> None:
        self._fired.add(place)
        self._interruption = _Memory()
        self._story.repeats = max(self._story.repeats, REPEATS_FOR_A_PLACE)

    def next_move(self, reading: Reading) -> Command | None:
        view, waiting = reading.view, reading.waiting_for()
        if not view.interrupted:
            self._interruption = _Memory()
        memory = self._interruption if view.interrupted else self._story
        if waiting.awaits_place:
            memory.stops.clear()
            return None
        links: list[PossibleCommand] = [(link, Follow(link.label)) for link in view.links]
        if not (ways := reading.possible_commands() or links):
            return None
        name, command = min(ways, key=lambda way: memory.tried[waiting.stop, way[0]])
        is_repeat = memory.tried[waiting.stop, name] > 0
        if is_repeat and not memory.repeats:
            return None
        is_optional = waiting.stop in memory.stops or isinstance(command, Follow)
        has_zones_left = not self._fired.issuperset(waiting.zones)
        is_free = (is_optional or has_zones_left) and not (view.interrupted or view.fenced)
        if (
            is_free
            and not _has_more_to_open(reading)
            and (is_optional or self._closes_fence(reading, command))
        ):
            return None
        memory.repeats -= is_repeat and waiting.stop in memory.stops
        memory.tried[waiting.stop, name] += 1
        memory.stops.add(waiting.stop)
        return command

    def _closes_fence(self, reading: Reading, command: Command) -> bool:
        """Tries whether a command turns triggers off, which alone shuts a zone."""
        trial = Reading.restore(self._program, reading.save(), bindings=reading.bindings)
        return trial.apply(command).fenced


def _has_more_to_open(reading: Reading) -> bool:
    return any(place.state == "not open yet" for place in reading.places())


def in_words(command: Command, view: View) -> str:
    """Describes a command for this view, in words that follow "The walker"."""
    match command:
        case Choose(choice):
            is_index = isinstance(choice, int) and 0 <= choice < len(view.choices)
            return f"chose {_quoted(view.choices[int(choice)] if is_index else choice)}"
        case Pick(cards):
            return f"picked {', '.join(cards) or 'no card'}"
        case Answer(text):
            return f"answered {_quoted(text)}"
        case Follow(link):
            return f"followed {_quoted(link)}"
        case SkipGame(won):
            return f"skipped the game, as if {'won' if won else 'lost'}"
        case Input(kind, value):
            return f"{input_kind(kind).verb or f'gave the {kind}'} {_quoted(value)}"
    return "touched the screen"


def _quoted(words: object) -> str:
    """Puts words in quotation marks, unless they have their own."""
    return str(words) if str(words).startswith(tuple('"“„«»「')) else f"“{words}”"
