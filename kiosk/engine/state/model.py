"""All that a reading has done so far. A save is this and the clock, and nothing else."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import TYPE_CHECKING, Literal, NamedTuple

from kiosk.engine.explanation import Unavailable
from kiosk.engine.state.growing_set import GrowingSet
from kiosk.engine.values.geometry import Shape
from kiosk.engine.values.types import Value
from kiosk.engine.values.variables import Variables
from kiosk.engine.view import Block, Hand, Question, Side
from kiosk.rea.definitions import COINS
from kiosk.rea.instructions import (
    Anchor,
    AwaitChoice,
    Extent,
    Instruction,
    Offer,
    ReignTurn,
    Routine,
    StartTimer,
    StartWait,
)
from kiosk.rea.program import Program
from kiosk.worlds.rng import Rng

if TYPE_CHECKING:
    from kiosk.engine.group.membership import Membership
    from kiosk.worlds.game import Game


@dataclass(frozen=True)
class Wallet:
    """The reader's coins. Only the total in bronze is kept, so change is always given."""

    total: int = 0
    silver_per_gold: int = 10
    bronze_per_silver: int = 10
    names: Mapping[str, str] = field(default_factory=lambda: {coin: coin for coin in COINS})

    def worth(self, coin: str) -> int:
        silver = self.bronze_per_silver
        return {"gold": self.silver_per_gold * silver, "silver": silver, "bronze": 1}[coin]

    def coins(self) -> dict[str, int]:
        in_silver, bronze = divmod(self.total, self.bronze_per_silver)
        gold, silver = divmod(in_silver, self.silver_per_gold)
        return {"gold": gold, "silver": silver, "bronze": bronze}


FrameKind = Literal["story", "tunnel", "card", "handler", "function"]
Away = Literal["in play", "set aside", "gone", "elsewhere"]
"""A card is elsewhere while another reader of the group holds it."""
Bound = tuple[str, Side]
"""One end of a meter."""


class ChoiceOption(NamedTuple):
    """One option of a pending choice, with its label as it was worked out."""

    offer: Offer
    label: str
    before: Block | None = None
    """Its offer's `before`, as it was worked out."""


@dataclass(frozen=True, slots=True)
class Choosing:
    """A pause at a choice."""

    options: tuple[ChoiceOption, ...]
    question: Question | None = None
    settled: Mapping[str, bool] = field(default_factory=dict)
    """By key, whether an offer was reached, if its own block has since changed the way to it."""

    @property
    def visible(self) -> list[ChoiceOption]:
        return [option for option in self.options if not option.offer.hidden]


@dataclass(frozen=True, slots=True)
class Ended:
    """The pause after the story's last line."""


@dataclass(frozen=True, slots=True)
class Awaiting:
    """A pause for an input, a place, a time or a group, with nothing to choose."""


@dataclass(frozen=True, slots=True)
class Playing:
    """A pause at a game, or at its result. An action replaces the game, so copies share it."""

    world: str
    game: Game
    moves: int = 0


Pause = Choosing | Hand | Question | Awaiting | Playing | Ended


@dataclass(frozen=True, slots=True)
class Timer:
    """A running `{timer}`. It counts what is left, so no change of the clock can upset it."""

    start: StartTimer
    left: float
    total: float
    has_paused: bool = False


@dataclass(frozen=True, slots=True)
class ActiveWait:
    """A wait in force. Its prompt may offer choices meanwhile."""

    watch: StartWait
    escape: float | None = None
    waited: float = 0
    may_skip: bool = False
    """Whether the reader has been offered a way past its waypoint."""


@dataclass(frozen=True, slots=True)
class Zone:
    """An open zone, and whether the reader is in it."""

    area: Shape
    inside: bool = False
    told_inside: bool = False
    """What the story last heard. It lags behind the fence, and during an interruption."""
    owes_input: bool = False
    """Its handlers have run, and its `location` input is still to come."""


@dataclass(frozen=True, slots=True)
class LoopCounter:
    """How far a loop, a menu or a run of deals has got, and what it is going through."""

    count: int = 0
    items: tuple[Value, ...] = ()


@dataclass(frozen=True, slots=True)
class Reign:
    """One reign of swipe play, in progress or finished."""

    number: int
    deck: str
    unit: str
    depth: int
    """Of the frame that rules it."""
    answered: bool = False
    strained: frozenset[str] = frozenset()
    """The meters that its own card has taken to a bound, for which no interruption is to blame."""
    cause: Bound | None = None
    """Known from when its last card begins."""
    length: int = 0
    """Known once it is over."""


class Find(NamedTuple):
    """What an input or an arrival has put on the page, and what it has given so far."""

    card: str | None = None
    place: str | None = None
    aside: bool = True
    """Whether it interrupted the story, which a waypoint does not."""
    items: tuple[str, ...] = ()
    coins: int = 0


@dataclass(slots=True)
class CallFrame:
    """A position in the story, on a stack. Those below the top one wait for it to return."""

    kind: FrameKind
    routine: Routine
    index: int = 0
    pause: Pause | None = None
    section: Anchor | None = None
    """The anchor whose section this side path plays, and ends with."""
    card: str | None = None
    aside: bool = False
    """Part of an interruption."""
    event: Mapping[str, Value] = field(default_factory=dict)
    arguments: Mapping[str, Value] = field(default_factory=dict)
    discards_result: bool = False
    loop_counters: Mapping[str, LoopCounter] = field(default_factory=dict)
    options: tuple[ChoiceOption, ...] = ()
    """Those offered so far, while a group is being gathered, and then the one that was chosen."""
    timer: Timer | None = None
    wait: ActiveWait | None = None
    answered: bool = False
    """Only a card's first answer counts towards its speaker's stress."""

    @property
    def is_busy(self) -> bool:
        """Whether it is an interruption that must finish before an input can begin another."""
        stop = self.waiting_at if isinstance(self.pause, Choosing) else None
        return self.aside and not (isinstance(stop, AwaitChoice) and stop.optional)

    @property
    def is_locked(self) -> bool:
        """Whether it is in a block that has turned undo off."""
        locks = self.routine.locks
        return any(self.is_inside(lock) and lock.key in self.loop_counters for lock in locks)

    def is_inside(self, extent: Extent) -> bool:
        is_between = extent.start.index < self.index <= extent.end.index
        return self.routine is extent.routine and is_between

    @property
    def waiting_at(self) -> Instruction | None:
        return self.routine.code[self.index - 1] if self.pause else None

    @property
    def pending(self) -> tuple[ChoiceOption, ...]:
        """The options of the choice that this frame is paused at, with the hidden ones."""
        return self.pause.options if isinstance(self.pause, Choosing) else ()

    @property
    def choices(self) -> tuple[str, ...]:
        """The labels of those that the reader sees."""
        return tuple([option.label for option in self.pending if not option.offer.hidden])

    @property
    def question(self) -> Question | None:
        """What it asks, by itself or beside choices that can be described in words."""
        asked = self.pause.question if isinstance(self.pause, Choosing) else self.pause
        return asked if isinstance(asked, Question) else None

    def loop_counter(self, key: str) -> LoopCounter:
        return self.loop_counters.get(key) or LoopCounter()

    def keep(self, key: str, counter: LoopCounter | None) -> None:
        """Sets or drops a loop counter, in a new mapping, as copies of this frame share the old."""
        self.loop_counters = counters = dict(self.loop_counters)
        counters.pop(key, None)
        if counter:
            counters[key] = counter


@dataclass(slots=True)
class ReadingState:
    """Everything that a reading has done so far, which undo and checkpoints keep copies of.

    A field that is changed in place is declared as a `dict` or a `GrowingSet`, and `copy`
    copies it. Copies share the others. A field is saved by its row in `saves.state`.
    """

    frames: list[CallFrame]
    rng: Rng
    variables: Variables = field(default_factory=Variables)
    page: tuple[Block, ...] = ()
    chapter: str = ""
    turns: int = 0
    anchor_counts: dict[str, int] = field(default_factory=dict)
    counters: dict[str, int] = field(default_factory=dict)
    """How often each `{once}` and each varying text has been reached."""
    taken: dict[str, frozenset[str]] = field(default_factory=dict)
    """The once-only choices that are used up, by routine."""
    away: dict[str, Away] = field(default_factory=dict)
    """A card that is neither here nor in the Bag is in its deck."""
    bag: dict[str, int] = field(default_factory=dict)
    drawn: GrowingSet = field(default_factory=GrowingSet)
    spent: GrowingSet = field(default_factory=GrowingSet)
    """Cards that are not repeatable, and have been drawn since they were last returned."""
    cooling: dict[str, int] = field(default_factory=dict)
    """How many more deals, or inputs, each card sits out."""
    wallet: Wallet = field(default_factory=Wallet)
    role: str | None = None
    fenced: bool = False
    undo_allowed: bool = True
    zones: Mapping[str, Zone] = field(default_factory=dict)
    """Replaced and never changed, so that copies share it and tracking can tell what is new."""
    reached: frozenset[str] = frozenset()
    """The names of waypoints."""
    met: GrowingSet = field(default_factory=GrowingSet)
    labels: dict[str, str] = field(default_factory=dict)
    """The present words of each label that has been replaced, and of each cycle."""
    verbs: str = ""
    map: str = ""
    checkpoints: dict[str, tuple[int, ReadingState]] = field(default_factory=dict)
    """Each with the time when it was passed. Their states are never changed."""
    at_places: Mapping[str, bool] = field(default_factory=dict)
    """The places named by staff that the reader is in, and whether the story has been told."""
    reign: Reign | None = None
    achieved: tuple[str, ...] = ()
    deaths: frozenset[Bound] = frozenset()
    longest: tuple[Reign, ...] = ()
    membership: Membership | None = None
    """Undo and checkpoints leave it as it is."""
    finds: int = 0
    """How many inputs and arrivals have moved the story."""
    find: Find | None = None
    """The one that is on the page."""
    found: dict[str, tuple[Block, ...]] = field(default_factory=dict)
    """What each card printed when it was found, to be read again."""
    entered: frozenset[str] = frozenset()
    """The names of the zones and bound places that the reader has ever been in."""
    idle: float = 0
    """Seconds since the reader last did anything."""
    holding: frozenset[str] = frozenset()
    """The handlers of `ambient_events` whose conditions still hold since they last fired."""

    def copy(self) -> ReadingState:
        """Returns a copy that later changes to this state do not reach."""
        copy = ReadingState(*_STATE_FIELDS(self))
        copy.frames = [CallFrame(*_FRAME_FIELDS(frame)) for frame in self.frames]
        copy.rng, copy.variables = Rng(self.rng.state), self.variables.copy()
        for name in _CHANGED_IN_PLACE:
            setattr(copy, name, getattr(self, name).copy())
        return copy

    def foreground(self) -> list[CallFrame]:
        """Gives the frames that are under no interruption, the innermost first."""
        aside = self.frames[-1].aside
        return [frame for frame in reversed(self.frames) if frame.aside == aside]

    def waiting_frames(self) -> list[CallFrame]:
        """Gives the frames whose waits an input or an arrival can end, the innermost first."""
        is_busy = self.frames[-1].is_busy
        return [f for f in self.frames[::-1] if f.wait and (f.aside or not is_busy)]

    def watches(self) -> list[StartWait]:
        """What the `waiting_frames` are waiting for."""
        return [frame.wait.watch for frame in self.waiting_frames() if frame.wait]

    def ruling(self) -> Reign | None:
        """The reign, unless a gate, a link or a timer has just taken the story out of it."""
        if not self.reign or self.reign.depth >= len(self.frames):
            return None
        frame = self.frames[self.reign.depth]
        is_ruling = not frame.pause and isinstance(frame.routine.code[frame.index], ReignTurn)
        return self.reign if is_ruling else None

    @property
    def may_undo(self) -> bool:
        """Whether undo is allowed. Into or out of a game, it would show the cards to come."""
        for frame in self.frames:
            if isinstance(frame.pause, Playing) or (frame.routine.locks and frame.is_locked):
                return False
        return self.undo_allowed

    def running_game(self, world: str) -> tuple[CallFrame, Playing] | None:
        """Finds the innermost game of this world that has no result yet."""
        for frame in reversed(self.frames):
            pause = frame.pause
            if isinstance(pause, Playing) and pause.world == world and not pause.game.over:
                return frame, pause
        return None

    def is_drawable(self, card: str) -> bool:
        return not self.obstacle(card)

    def obstacle(self, card: str) -> Unavailable | None:
        """What keeps a card from being drawn, its `when` aside."""
        if away := self.away.get(card):
            return "in play" if away == "elsewhere" else away
        if card in self.bag:
            return "in the Bag"
        if card in self.spent:
            return "drawn"
        return "cooldown" if card in self.cooling else None


# Every step makes a copy, and `dataclasses.replace` would take several times as long over it.
_STATE_FIELDS = attrgetter(*(each.name for each in fields(ReadingState)))
_FRAME_FIELDS = attrgetter(*(each.name for each in fields(CallFrame)))
_CHANGED_IN_PLACE = [
    f.name for f in fields(ReadingState) if str(f.type).startswith(("dict", "GrowingSet"))
]
SHARED_FIELDS = {f.name for f in fields(ReadingState)} - {
    "frames",
    "rng",
    "variables",
    *_CHANGED_IN_PLACE,
}
"""Those whose values are replaced, and never changed."""


def frames_on(program: Program, event: str, *, aside: bool = False) -> list[CallFrame]:
    """The handlers of an event of the whole story, such as its start, in the order they run."""
    handlers = program.handlers.get((event, None), ())
    return [CallFrame("handler", handler.body, aside=aside) for handler in handlers]
