"""What is counted of one visit, until it is over and joins its day."""

from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum

from kiosk.rea.definitions import CountedQuestion

FORMAT = 1
UNDATED = ""
"""The day of a visit on which the clock cannot have been right."""
OTHERS = "*"
"""The subject that stands for all those there was no room for."""
START = "start:"
"""Where a visit stands until its first step."""
MOST_SUBJECTS = 500
"""Of one measure, in a visit or in a day."""
MOST_MISSES = 50
"""Of one kind in one visit, so that a stuck sensor does not drown the rest."""
LONGEST_NAME = 200
LENGTH_BANDS = (0, 1, 2, 5, 10, 20, 40)
"""The minutes at which each begins."""

_EARLIEST = date(2025, 1, 1)


class Metric(StrEnum):
    """What is counted: visits, but for `SECONDS`, `MISSED` and `GAME`. The values are stored."""

    VISITS = "visits"
    FINISHED = "finished"
    SECONDS = "seconds"
    LENGTH = "length"
    """By the minute at which its band begins."""
    STOPPED = "stopped"
    """By `kind:name`, of a `card`, a `passage` or a `part`, or by the number of a `reign` or of
    the one that a `death` ended, or of the world of a `game`. Only unfinished visits."""
    CARD = "card"
    TRIGGER = "trigger"
    """By `kind:card`. With no card, the story itself took the input."""
    MISSED = "missed"
    """Inputs that did nothing, by `result:kind`."""
    GAME = "game"
    """Games that were `won`, `lost` or that the visitor `gave up`, by `result:world`."""
    ANSWER = "answer"
    """By the card, the question and the answer, in their written words and parted by tabs."""
    LANGUAGE = "language"
    """By the code of the one that the visitor chose last."""
    CONTINUED = "continued"
    """Those of the visits that a token took up from an earlier one."""
    TOTALS_ONLY = "totals only"
    """Those of the visits whose `DETAILS` have been dropped to make room."""


DETAILS = Metric.CARD, Metric.TRIGGER, Metric.STOPPED, Metric.ANSWER
"""These grow with the story. The other measures are a few rows a day, and are kept for ever."""


def day_of(today: date) -> str:
    return today.isoformat() if today >= _EARLIEST else UNDATED


def subject(kind: str, name: str) -> str:
    return f"{plain(kind).replace(':', ' ')}:{plain(name)}"


def plain(text: str) -> str:
    """One short line that the database will take, whatever a story calls its files."""
    return " ".join(text[:LONGEST_NAME].encode(errors="replace").decode().split())


@dataclass(frozen=True)
class Outline:
    """What a story offered to a visit."""

    id: str
    title: str
    names: dict[str, str]
    """Of cards, by id."""
    triggers: list[str]


@dataclass
class VisitCounts:
    story: Outline
    day: str
    """The day on which it began."""
    stop: str = START
    seconds: float = 0
    finished: bool = False
    cards: list[str] = field(default_factory=list)
    triggers: list[str] = field(default_factory=list)
    misses: dict[str, int] = field(default_factory=dict)
    format: int = FORMAT
    games: dict[str, int] = field(default_factory=dict)
    continued: bool = False
    language: str = ""
    answers: list[str] = field(default_factory=list)

    def play(self, card: str) -> None:
        _add_once(self.cards, plain(card))

    def trigger(self, kind: str, card: str) -> None:
        _add_once(self.triggers, subject(kind, card))

    def miss(self, result: str, kind: str) -> None:
        key = subject(result, kind)
        if key in self.misses or len(self.misses) < MOST_SUBJECTS:
            self.misses[key] = min(self.misses.get(key, 0) + 1, MOST_MISSES)

    def end_game(self, result: str, world: str) -> None:
        key = subject(result, world)
        self.games[key] = self.games.get(key, 0) + 1

    def answer(self, question: CountedQuestion, place: int) -> None:
        """Counts an answer. A second try is left out, since it would hide what people thought."""
        asked = f"{plain(question.card or '')}\t{plain(question.text)}\t"
        if question.takes_several or not any(each.startswith(asked) for each in self.answers):
            _add_once(self.answers, asked + plain(question.answers[place]))

    def counts(self) -> dict[Metric, dict[str, int]]:
        band = max(minutes for minutes in LENGTH_BANDS if minutes * 60 <= max(self.seconds, 0))
        ending = {Metric.FINISHED: {"": 1}} if self.finished else {Metric.STOPPED: {self.stop: 1}}
        return {
            Metric.VISITS: {"": 1},
            Metric.SECONDS: {"": round(self.seconds)},
            Metric.LENGTH: {str(band): 1},
            Metric.CARD: dict.fromkeys(self.cards, 1),
            Metric.TRIGGER: dict.fromkeys(self.triggers, 1),
            Metric.MISSED: self.misses,
            Metric.GAME: self.games,
            Metric.LANGUAGE: {self.language: 1} if self.language else {},
            Metric.ANSWER: dict.fromkeys(self.answers, 1),
            Metric.CONTINUED: {"": 1} if self.continued else {},
            **ending,
        }


def _add_once(subjects: list[str], new: str) -> None:
    if new not in subjects and len(subjects) < MOST_SUBJECTS:
        subjects.append(new)
