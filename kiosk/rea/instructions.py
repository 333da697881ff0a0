"""The instructions that a story is compiled to. The engine has one handler for each.

A `key` names something that a save remembers. Keys are made of anchors and card ids, never of
line numbers, so that they survive edits elsewhere in the story.
"""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, dataclass_transform

from kiosk.rea.expressions import Expression, Template, Variable
from kiosk.rea.patterns.pattern import Pattern
from kiosk.rea.source import Position

SHOWN_PROPERTIES = frozenset({"name", "title", "description", "credit", "alt", "room"})
"""The properties of a card that are words for the visitor, and so are translated."""


@dataclass(frozen=True)
class Media:
    """How a picture, a sound or a film is to be played."""

    autoplay: bool = False
    loop: bool = False
    volume: float = 1
    name: str | None = None
    """What a `{stop}` calls it."""
    fallback: str | None = None
    """Another asset, if this one cannot be used."""
    poster: str | None = None
    subtitles: str | None = None
    credit: str | None = None


@dataclass(frozen=True)
class Voice:
    """Words to be spoken. The numbers run from 1 to 9."""

    speaker: str = "narrator"
    speed: int = 5
    pitch: int = 5
    volume: int = 5


@dataclass_transform(field_specifiers=(field,))
class Instruction:
    """The base of all instructions. Each subclass is a dataclass."""

    def __init_subclass__(cls, *, eq: bool = True) -> None:
        dataclass(eq=eq)(cls)


@dataclass(slots=True, eq=False)
class JumpTarget:
    """A place in a routine's code."""

    index: int = -1


@dataclass(slots=True, eq=False)
class Routine:
    """The code of a part, a card, a handler or a function, or of a fragment such as a label."""

    name: str
    kind: Literal["part", "card", "handler", "function", "fragment"]
    position: Position
    code: list[Instruction] = field(default_factory=list)
    anchors: dict[str, "Anchor"] = field(default_factory=dict)
    stops: dict[int, str] = field(default_factory=lambda: {0: "start"})
    """Every index at which a saved frame can stand, with its name."""
    options: dict[str, "Offer"] = field(default_factory=dict)
    extents: dict[str, "StartWait | StartTimer"] = field(default_factory=dict)
    locks: list["Extent"] = field(default_factory=list)
    opening: list["Set"] = field(default_factory=list)
    """The `{set}`s that a part begins with, which also run when it is entered further down."""


# Prose


@dataclass(slots=True, eq=False)
class LinkTarget:
    """Where a link leads. All the pieces of its label share one."""

    target: str
    position: Position


class Origin(NamedTuple):
    """Where printed words came from, so that they can be shown again in another language."""

    passage: str
    piece: int
    """It rises through one printing of the passage."""
    alternatives: tuple[str, ...] = ()
    """Those of the varying text that the words stand in."""
    expression: str = ""
    value: str = ""
    """What the expression gave, untranslated."""


@dataclass(slots=True, frozen=True)
class Style:
    marks: tuple[str, ...] = ()
    color: str | None = None
    link: LinkTarget | None = None
    note: str | None = None
    hints: tuple[tuple[int, str], ...] = ()
    card: str | None = None
    label: str | None = None
    voice: Voice | None = None
    origin: Origin | None = None


class Write(Instruction):
    text: str
    style: Style


class Print(Instruction):
    value: Expression
    style: Style


class Mention(Instruction):
    card: str
    style: Style
    position: Position


class BeginLine(Instruction):
    align: Literal["left", "center", "right"] | None = None
    indent: int = 0
    quote: int = 0
    speaker: str | None = None
    heading: int = 0


class Break(Instruction):
    paragraph: bool


class Show(Instruction):
    """Shows a rule, a block of code or a piece of media."""

    kind: Literal["rule", "code", "image", "audio", "video"]
    text: Template = ()
    level: int = 0
    source: str | None = None
    media: Media | None = None
    credit: Template = ()
    passage: str = ""


class Caption(Instruction):
    text: Template
    origin: Origin | None = None


class StopSound(Instruction):
    name: str


class Relabel(Instruction):
    label: str
    value: Expression


class Cycle(Instruction):
    key: str
    variable: Variable
    options: tuple[str, ...]
    style: Style
    position: Position


class UseVerbs(Instruction):
    menu: Routine


class Verb(Instruction):
    verb: str


class Vary(Instruction):
    """Jumps to one alternative of varying text."""

    key: str
    mode: str
    alternatives: tuple[JumpTarget, ...]
    done: JumpTarget


# Control


class Set(Instruction):
    target: Variable
    value: Expression


class Jump(Instruction):
    to: JumpTarget


class JumpUnless(Instruction):
    condition: Expression
    to: JumpTarget


class Switch(Instruction):
    subject: Expression
    cases: tuple[tuple[Expression, JumpTarget], ...]
    default: JumpTarget


class Once(Instruction):
    """Jumps to `seen` if the block that follows has been played."""

    key: str
    seen: JumpTarget
    spent_by_choice: bool = False
    """A block of choices stays until one of them is taken."""


class BeginLoop(Instruction):
    key: str
    items: Expression | None = None


class NextTurn(Instruction):
    """Starts a loop's next turn: while `condition` holds, or else with the next item."""

    key: str
    done: JumpTarget
    position: Position
    condition: Expression | None = None
    item: Variable | None = None
    counter: Variable | None = None


class Invoke(Instruction):
    """Calls an author's function in a frame of its own, so that it may pause."""

    name: str
    arguments: tuple[Expression, ...]
    named: tuple[tuple[str, Expression], ...]
    position: Position
    alone: bool


class Leave(Instruction):
    """Ends the frame: a function's `{return}`, or the last line of any routine."""

    value: Expression | None = None


class Anchor(Instruction, eq=False):
    names: tuple[str, ...]
    routine: Routine
    index: int
    position: Position
    heading: int
    """The heading's depth, or 0 for `[#anchor]`."""
    content_before: int
    """Equal for anchors with nothing between them."""
    own_depth: int = 0
    """The depth of the heading that opens this anchor's section, or 0 if none does."""

    def ends_section_of(self, start: "Anchor") -> bool:
        is_subsection = 0 < start.own_depth < self.heading
        return self.content_before > start.content_before and not is_subsection


class Divert(Instruction):
    anchor: str
    position: Position
    tunnel: bool = False


class LeaveTunnel(Instruction):
    position: Position


class Gate(Instruction):
    """Goes on to another part."""

    target: str
    position: Position


class Chapter(Instruction):
    """The start of a chapter or, with no title, the end of the one before."""

    title: str = ""


class EnterState(Instruction):
    """Plays a state's own words: the new state's, or with none given the present one's."""

    machine: str
    state: str | None
    position: Position


class Trigger(Instruction):
    """Sends an event to a state machine."""

    machine: str
    event: str
    position: Position


class Checkpoint(Instruction):
    name: str


class Restore(Instruction):
    name: str
    when: Expression | None
    position: Position


# Choices and answers


class Offer(Instruction, eq=False):
    """Adds an option to the group that is being gathered."""

    key: str
    position: Position
    label: Routine | None
    """None for a fallback."""
    branch: JumpTarget
    sticky: bool = False
    hidden: bool = False
    conditions: tuple[Expression, ...] = ()
    action: str | None = None
    spends: tuple[str, ...] = ()
    """The `{once}` blocks around it."""
    ballot: bool = False
    """Whether taking it decides a `{vote}` or a `{race}`."""
    end: JumpTarget = field(default_factory=JumpTarget)
    """Of its branch."""
    before: Routine | None = None
    """The words for both the button and the page, if they vary. `label` then has the rest."""
    gap: str = ""
    """What stands between those two on the button."""
    answer: tuple[int, int] | None = None
    """If it is counted: its question's place in the program, and its own among the answers."""


class WriteChosen(Instruction):
    """Prints an offer's `before` as it was worked out for the button."""

    offer: Offer
    style: Style


class AwaitChoice(Instruction):
    start: JumpTarget
    nothing_to_choose: JumpTarget
    position: Position
    menu: str | None = None
    offers: frozenset[Offer] = frozenset()
    shuffled: bool = False
    optional: bool = False
    """Whether an interruption that waits here gives way to the next."""


class RepeatMenu(Instruction):
    key: str
    select: Expression
    again: JumpTarget


class Ask(Instruction):
    type: Literal["text", "number", "action"]
    position: Position
    placeholder: Template = ()
    target: Variable | None = None
    least: Expression | None = None
    most: Expression | None = None


class SetSwitch(Instruction):
    """Turns triggers, or undo, on or off."""

    switch: Literal["triggers", "undo"]
    on: bool
    position: Position | None = field(default=None, compare=False)
    lock: "Extent | None" = None
    """The `{lock}` around an `{undo}`, with whose end it ends."""


# Cards and things


class BeginCard(Instruction):
    """The first instruction of every card."""

    card: str


class Guard(Instruction):
    """Leaves a handler at once unless its `when` holds."""

    when: Expression


@dataclass(slots=True)
class Dealing:
    """A `{draw}` or a `{play}`. What is None here is taken from the deck."""

    key: str
    position: Position
    to_bag: bool
    deck: Expression | None = None
    card: Expression | None = None
    count: Expression | None = None
    deal: Expression | None = None
    pick: Expression | None = None
    face: Expression | None = None
    optional: Expression | None = None
    tags: Expression | None = None


class Deal(Instruction):
    dealing: Dealing
    empty: JumpTarget
    has_fallback: bool = False


class LayOut(Instruction):
    dealing: Dealing


class DealAgain(Instruction):
    dealing: Dealing
    lay_out: JumpTarget


class PutBack(Instruction):
    card: Expression | None
    deck: Expression | None


class Transfer(Instruction):
    """A `{give}` or a `{take}`."""

    gives: bool
    item: Expression
    count: Expression | None


class Pay(Instruction):
    """An `{earn}` or a `{spend}`, with an amount for each kind of coin."""

    earns: bool
    amounts: dict[str, Expression]
    position: Position


class SetCoinage(Instruction):
    settings: dict[str, Expression]


# Swipe play


class BeginReign(Instruction, eq=False):
    deck: Expression
    unit: Template
    position: Position


class ReignTurn(Instruction):
    """Plays a reign's next card or its ending, and is come back to until the reign is over."""

    reign: BeginReign


# Games


class PlayWorld(Instruction, eq=False):
    world: Expression
    position: Position


class OfferBoon(Instruction):
    """The whole body of the card that stands for a world's trigger."""

    world: str
    """Its key."""
    boon: str


# The world


@dataclass(slots=True, eq=False)
class Extent:
    """The block of a wait, a timer or a lock, in force only while the story is inside it."""

    key: str
    routine: Routine
    position: Position
    start: JumpTarget = field(default_factory=JumpTarget)
    end: JumpTarget = field(default_factory=JumpTarget)


class StartWait(Instruction, eq=False):
    """Starts to wait. Its prompt follows, and the story goes on from the extent's end."""

    extent: Extent
    escape: Expression | None
    escaped: JumpTarget
    has_way_out: bool
    """Whether it has an `escape_to`, which is also taken if its sensors stay silent."""


class Wait(StartWait, eq=False):
    until: Expression
    needs: frozenset[str]
    """The sensors that it reads."""
    place: tuple[str, Expression] | None = None
    """A waypoint's name and area."""
    proviso: Expression | None = None
    """A waypoint's own `when`, which `until` includes."""
    has_hint: bool = False


class AwaitInput(StartWait, eq=False):
    """A `{scan}`, `{nfc}` or `{listen}` block."""

    kind: str
    target: Expression | None = None
    pattern: Pattern | None = None
    into: Variable | None = None
    shows_event: bool = False


class Meet(StartWait, eq=False):
    """A wait for readers, a vote or a race. For the last two, `escape` is the timeout."""

    kind: Literal["wait", "vote", "race"]
    readers: Expression | None = None

    @property
    def name(self) -> str:
        return f"{self.extent.routine.name}#{self.extent.key}"


class Exclusive(Instruction, eq=False):
    extent: Extent
    action: Expression | None
    taken: JumpTarget = field(default_factory=JumpTarget)
    """Where a reader goes on if another has the action."""


class Tell(Instruction, eq=False):
    """A `{whisper}`, or with no `to` a `{broadcast}`."""

    extent: Extent
    to: Expression | None


class AwaitOutcome(Instruction):
    """The end of a wait's prompt, or of a timer's block in which nothing was asked."""

    extent: Extent


class ReachWaypoint(Instruction):
    waypoint: str


class OpenZone(Instruction):
    zone: str
    area: Expression


class StartTimer(Instruction, eq=False):
    extent: Extent
    duration: Expression
    on_expire: Divert | None
    is_block: bool
    """One with no block runs on beside the story."""


class Vibrate(Instruction):
    pattern: Expression


class UseMap(Instruction):
    name: str
