"""What exploring has found, as plain data."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from kiosk.authoring.explore.inspectable_reading import Coverage, Step, start_of
from kiosk.diagnostics import Diagnostic
from kiosk.engine.view import Side
from kiosk.rea.instructions import (
    Anchor,
    Break,
    Chapter,
    Exclusive,
    Instruction,
    Jump,
    Leave,
    Meet,
    Offer,
)
from kiosk.rea.lint.flow import StoryFlow
from kiosk.rea.program import Program
from kiosk.rea.source import Position

_SILENT = (Break, Chapter, Leave)


@dataclass(frozen=True)
class SourceRef:
    """A named line of the story's source."""

    name: str
    file: str
    line: int

    @classmethod
    def at(cls, position: Position, name: str = "") -> "SourceRef":
        """Refers to a position. With no name, the text of its line stands in."""
        file, line = position.file, position.line
        text = file.text[file.line_starts[line - 1] : file.line_starts[line]]
        return cls(name or text.strip(), file.path, line)


@dataclass(frozen=True)
class HistogramBar:
    """How many reigns had a length in one range."""

    shortest: int
    longest: int
    reigns: int


@dataclass(frozen=True)
class Lengths:
    """How the lengths of the reigns are spread."""

    shortest: int
    quartiles: tuple[int, int, int]
    longest: int
    histogram: Sequence[HistogramBar]


@dataclass(frozen=True)
class Cause:
    """One way for a reign to end, and how often it did."""

    meter: str | None
    """None, with no side and no card, if the deck ran out."""
    side: Side | None
    card: str | None
    reigns: int
    share: float
    is_too_common: bool


@dataclass(frozen=True)
class Achievement:
    """How many visits achieved one objective."""

    objective: str
    visits: int
    share: float


@dataclass(frozen=True)
class Balance:
    """The statistics of a story's reigns, over many visits."""

    visits: int
    reigns: int
    endless: int
    """The reigns that were given up, which count for nothing else."""
    lengths: Lengths | None
    causes: Sequence[Cause]
    """All that there could be, the commonest first."""
    objectives: Sequence[Achievement]
    never_dealt: Sequence[SourceRef]
    lopsided: Sequence[SourceRef]
    """The cards that came up with one choice, or with more than two."""
    dealt: Mapping[str, int]
    """How often each card of a reign's deck was played."""


@dataclass(frozen=True)
class CommandRoute:
    """The seed, time and steps with which `wayside play --json` repeats a visit."""

    seed: int
    now: str
    steps: Sequence[Step]

    @classmethod
    def of(cls, seed: int, steps: Sequence[Step]) -> "CommandRoute":
        return cls(seed, start_of(seed).isoformat(timespec="minutes"), steps)


@dataclass(frozen=True)
class DeadEnd:
    """A line from which the story cannot be finished, with a route to it."""

    at: SourceRef
    is_loop: bool
    """Whether the visitor can go round and round, as against do nothing at all."""
    route: CommandRoute


@dataclass(frozen=True)
class RuntimeFault:
    """A diagnostic that came up in play, with the shortest route that was found to it."""

    record: Diagnostic
    """Named for its key in the JSON report."""
    route: CommandRoute


@dataclass(frozen=True)
class Touch:
    """Whether the story can be finished with the screen alone."""

    can_finish: bool
    stand_ins: Sequence[str] = ()
    """The kinds of input that must be given through the screen, as by typing a label's code."""
    stopped_at: SourceRef | None = None


@dataclass(frozen=True)
class ExplorationResult:
    """All that exploring found. Its fields are the keys of the JSON report."""

    visits: int
    finished: int
    can_finish: bool
    touch: Touch
    unreached_cards: Sequence[SourceRef]
    unreached_passages: Sequence[SourceRef]
    unoffered_choices: Sequence[SourceRef]
    dead_ends: Sequence[DeadEnd]
    faults: Sequence[RuntimeFault]
    goes_round: bool = False
    """Whether one reign, or one game of worlds with no story, was seen to follow another."""
    balance: Balance | None = None
    """None for a story with no reign."""
    out_of_time: bool = False
    """Whether the visits, or the search for dead ends, stopped for lack of time."""


def has_ending(program: Program, coverage: Coverage) -> bool:
    """Whether only a condition bars the last line, or nothing leads to the last passage."""
    *_, last = program.parts.values()
    anchors = [step for step in last.code if isinstance(step, Anchor)]
    return not all(map(coverage.has, anchors[-1:])) or any(
        isinstance(spot.step, Leave) and not spot.aside for spot in StoryFlow(program).graph.onward
    )


def unreached_cards(program: Program, coverage: Coverage) -> list[SourceRef]:
    cards = (card for card in program.cards.values() if card.id not in coverage.cards)
    return [SourceRef.at(card.position, card.id) for card in cards]


def unreached_passages(program: Program, coverage: Coverage) -> Iterator[SourceRef]:
    """Yields the parts and anchors that no visit reached, less those inside another finding."""
    for path, part in program.parts.items():
        if path not in coverage.parts and not all(isinstance(step, _SILENT) for step in part.code):
            yield SourceRef.at(part.position, path)
    for step in _reachable_code(program, coverage):
        if isinstance(step, Anchor) and not coverage.has(step):
            yield SourceRef.at(step.position, next(iter(step.names), ""))


def unoffered_choices(program: Program, coverage: Coverage) -> Iterator[SourceRef]:
    if program.is_only_worlds:
        return  # No author wrote their choices.
    in_sight = True
    for step in _reachable_code(program, coverage):
        if step is None or isinstance(step, Anchor):
            in_sight = step is None or coverage.has(step)
        elif in_sight and isinstance(step, Offer) and step.label and not coverage.has(step):
            yield SourceRef.at(step.position)


def _reachable_code(program: Program, coverage: Coverage) -> Iterator[object]:
    """Yields the instructions of what was played, with None at the start of each routine."""
    unplayed = {card.body for card in program.cards.values() if card.id not in coverage.cards}
    unentered = {part for path, part in program.parts.items() if path not in coverage.parts}
    for routine in program.routines.values():
        if routine not in unplayed and routine not in unentered:
            yield from (None, *_for_a_lone_reader(routine.code))


def _for_a_lone_reader(code: Sequence[Instruction]) -> list[Instruction]:
    """Leaves out each `{else}` that is for those who lose to another reader."""
    others: set[int] = set()
    for step in code:
        match step:
            case Exclusive(taken=start) | Meet(kind="vote" | "race", escaped=start):
                if isinstance(past := code[start.index - 1], Jump):
                    others.update(range(start.index, past.to.index))
    return [step for index, step in enumerate(code) if index not in others]
