"""What a reading shows. Views are immutable, and every string in them is plain text."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeVar, dataclass_transform

from kiosk.engine.group.operations import Request
from kiosk.engine.values.geometry import Point, Shape
from kiosk.rea.instructions import Media as Media
from kiosk.rea.instructions import Origin
from kiosk.rea.instructions import Voice as Voice

if TYPE_CHECKING:
    from kiosk.worlds.model import World
    from kiosk.worlds.view import BoardView


T = TypeVar("T")

Side = Literal["low", "high"]
Size = Literal["small", "large"]

Preview = Mapping[str, Size]
"""By the id of each meter that a choice would change."""


@dataclass(frozen=True)
class MeterView:
    """One meter of swipe play, at its present level."""

    id: str
    name: str
    icon: str | None
    value: float
    min: float
    max: float


@dataclass(frozen=True)
class Speaker:
    """A character who speaks on cards."""

    id: str
    name: str
    image: str | None = None
    blink: str | None = None
    """The same picture with the eyes shut."""
    stress: int = 0
    met: bool = True


@dataclass(frozen=True)
class ObjectiveView:
    """One objective of swipe play."""

    id: str
    name: str
    description: str | None = None
    achieved: bool = False


@dataclass(frozen=True)
class Death:
    """A meter at one of its bounds. The title, picture and epitaph are its ending card's."""

    meter: str
    meter_name: str
    side: Side
    card: str | None = None
    name: str | None = None
    image: str | None = None
    description: str | None = None
    seen: bool = True


@dataclass(frozen=True)
class Ending:
    """How a reign ended."""

    number: int
    """1 for the reading's first."""
    length: int
    unit: str
    death: Death | None
    """None if the deck ran out."""


@dataclass(frozen=True)
class Chronicle:
    """All of a reading's reigns. What is still to be found is listed too, and marked so."""

    objectives: tuple[ObjectiveView, ...]
    deaths: tuple[Death, ...]
    characters: tuple[Speaker, ...]
    cards_found: int
    cards_total: int
    longest: tuple[Ending, ...]
    """At most four, the longest first."""
    reigns: int
    """How many have ended."""


PlaceKind = Literal["zone", "waypoint", "bound"]
PlaceState = Literal["not open yet", "waiting", "inside", "done"]


@dataclass(frozen=True)
class CollectionSection:
    """One deck, room or set of the Collection, or with no name the cards that are in none."""

    name: str
    cards: tuple[str, ...]
    met: frozenset[str]
    """Those that this reader has been dealt, has held, played or read of."""
    back: str | None = None
    has_photographs: bool = False
    has_finds: bool = False
    """Whether the reader has found any of them, and so can read it again."""


@dataclass(frozen=True)
class PinView:
    """A point on a map, in fractions of it from its left and its top, which may be off it."""

    label: str
    x: float
    y: float
    visited: bool = False


@dataclass(frozen=True)
class MapView:
    """A story's `{map}`."""

    image: str | None
    caption: str
    pins: tuple[PinView, ...]
    reader: PinView | None
    metres_wide: float
    metres_high: float


@dataclass(frozen=True)
class MapExtent:
    """Where a `{map}` lies on the globe."""

    image: str | None
    north_west: Point
    south_east: Point


@dataclass(frozen=True)
class NextWaypoint:
    """The waypoint that the story is waiting at, or else the nearest stop still to be visited.

    With no fix, there is no distance or bearing.
    """

    name: str
    metres: float | None
    """To its edge."""
    bearing: float | None
    """Degrees clockwise from north."""
    pin: PinView | None
    is_nearest: bool = False
    """Another stop may take its place as the reader walks."""
    has_hint: bool = False
    """The last paragraph that the story printed is this waypoint's hint."""


@dataclass(frozen=True)
class Tally:
    """How many labels have been found, or stops visited, of all that there are."""

    found: int
    total: int


@dataclass(frozen=True)
class Trail:
    """The map, the next waypoint, and the state of the GPS."""

    chart: MapView | None
    goal: NextWaypoint | None
    has_fix: bool
    accuracy: float | None
    heading: float | None
    places: tuple[str, ...]
    """What `Arrive` takes now: the goal, then the other places that the reader is not in."""
    tally: Tally = Tally(0, 0)


@dataclass(frozen=True)
class PlaceView:
    """A zone, a waypoint or a bound place, and how it stands."""

    name: str
    kind: PlaceKind
    area: Shape | None
    """With its override. None if it cannot be worked out yet."""
    state: PlaceState
    """A zone can always fire again, so it is never done."""
    written: Shape | None
    """As the story or the binding has it."""


TOO_LATE = "Someone else was a moment quicker and took that card."

Awaited = Literal["server", "readers", "votes"]


@dataclass(frozen=True)
class ReaderView:
    """One reader of a group."""

    id: str
    name: str
    role: str | None
    """The role's name, for people to read."""
    is_me: bool
    is_awaited: bool
    """They have yet to come to the wait, or to vote."""


@dataclass(frozen=True)
class MessageView:
    """A message from another reader."""

    number: int
    sender: str
    """Their name."""
    paragraphs: tuple[str, ...]
    is_whisper: bool


@dataclass(frozen=True)
class GroupView:
    """The reader's group, and what it is waiting for."""

    readers: tuple[ReaderView, ...]
    """Those who are present, in the order of joining."""
    request: Request | None = None
    """For the host to put to the group. It stays until a `Sync` shows what came of it."""
    waiting_for: Awaited | None = None
    """While this is set, `GoAlone` is a way on."""
    arrived: int = 0
    needed: int = 0
    """How many are at the wait or have voted, and how many it takes."""
    voting: bool = False
    """The choices are the options of a vote or a race. Its time is the view's `countdown`."""
    apart: bool = False
    """Going on alone, until the next `Sync`."""
    messages: tuple[MessageView, ...] = ()
    """The latest from other readers. Each is also in `blocks` once, and never on the page."""
    too_late: bool = False
    """A pick has just lost its race. `TOO_LATE` is in `blocks`, and not on the page."""
    decided: str | None = None
    """The label of the option that has just won a vote or a race."""


Result = Literal["ok", "no_match", "fenced", "busy", "refused"]
Waiting = Literal["choice", "hand", "answer", "world", "game", "end"]
BlockKind = Literal["paragraph", "heading", "code", "rule", "image", "audio", "video", "card"]
QuestionType = Literal["text", "number", "action"]
Align = Literal["left", "center", "right"]


@dataclass(frozen=True)
class LinkView:
    """A way on. It can be followed while it is among the `links` of the view or of a card."""

    label: str
    target: str
    origin: str = ""
    """The part, card or function that printed it, where its target is looked for first."""
    depth: int = 0
    """How many side paths were open when it was printed."""


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def _read_only(cls: type[T]) -> type[T]:
    """Makes a dataclass whose fields mypy lets nothing assign.

    A `frozen` one takes several times as long to build, and each step builds many of these.
    """
    return dataclass(cls, slots=True, unsafe_hash=True)


@_read_only
class Span:
    """A run of text in one style. A single line break is a `\\n` in `text`."""

    text: str
    styles: tuple[str, ...] = ()
    """Any of `italic`, `bold`, `underline`, `strike` and `mono`."""
    color: str | None = None
    link: LinkView | None = None
    note: str | None = None
    """A footnote."""
    hints: tuple[tuple[int, str], ...] = ()
    """Hints as (level, text), the gentlest first."""
    card: str | None = None
    """The id of the card that these words name."""
    label: str | None = None
    """The name by which a `{replace}` or a `{cycle}` finds these words again."""
    origin: Origin | None = field(default=None, compare=False, repr=False)


@_read_only
class Block:
    """A paragraph, or something that stands where one would.

    The spans of a picture or sound are its alt text or caption. A `card` block has none: it
    marks where the card named by `source` began to play.
    """

    kind: BlockKind = "paragraph"
    spans: tuple[Span, ...] = ()
    level: int = 0
    """A heading's depth, a rule's lightness or a paragraph's indent."""
    align: Align = "left"
    quote: int = 0
    speaker: str | None = None
    """The name of who says this."""
    source: str | None = None
    """An asset's path, or a card's id."""
    aside: bool = False
    """Printed by an interruption, not by the story that it interrupted."""
    media: Media | None = None
    voice: Voice | None = None
    forced_left: bool = False
    """On the left even in a script that runs from the right."""
    origin: str = field(default="", compare=False, repr=False)
    """In a story with translations, a speaker's id, or the passage of a piece of media."""

    @property
    def text(self) -> str:
        return "".join([span.text for span in self.spans])


def paragraphs(blocks: tuple[Block, ...]) -> list[str]:
    """The prose of some blocks, as plain strings."""
    return [block.text for block in blocks if block.kind in ("paragraph", "heading", "code")]


@dataclass(frozen=True)
class FaceView:
    """Text printed on a card. Positions are percentages from its top and its left.

    With no `vertical` it goes in the default band under the art. With no `horizontal` it is a
    band across the card, and with one it is a label centred on that point.
    """

    blocks: tuple[Block, ...]
    vertical: float | None = None
    horizontal: float | None = None


@dataclass(frozen=True)
class LayerView:
    """A picture over a card's art, centred on its point (by default the middle).

    `width` is a percentage of the card's, and the height follows the picture. With none, the
    layer is as large as the card.
    """

    image: str
    vertical: float | None = None
    horizontal: float | None = None
    width: float | None = None


@dataclass(frozen=True)
class CardView:
    """A card, with all that is printed on it."""

    id: str
    name: str
    description: str | None = None
    image: str | None = None
    back: str | None = None
    """Its deck's back, which it turns over to."""
    faces: tuple[FaceView, ...] = ()
    layers: tuple[LayerView, ...] = ()
    detail: tuple[Block, ...] = ()
    links: tuple[LinkView, ...] = ()
    """Those in its faces and detail."""
    held: int = 0
    """How many of it are in the Bag."""
    playable: bool = False
    """Whether playing it would do anything. A keepsake with no body and no handler is not."""
    alt: str | None = None
    credit: str | None = None
    """These two are its image's."""
    is_named: bool = True
    """False if the story gives it no name, so that `name` only stands in for one."""

    @property
    def is_photograph(self) -> bool:
        """Whether its image is a thing to look at in itself, and not a card's art."""
        return bool(self.image and (self.alt or self.credit)) and not (self.faces or self.layers)


@dataclass(frozen=True)
class DeckView:
    """A deck, with how many cards it has left."""

    name: str
    remaining: int
    size: int
    back: str | None = None
    description: str | None = None


@dataclass(frozen=True)
class Hand:
    """Cards laid out face up, of which the reader takes from `least` to `most`."""

    deck: str
    cards: tuple[str, ...]
    least: int
    most: int
    to_bag: bool = False
    """Whether a picked card goes into the Bag, instead of playing."""


@dataclass(frozen=True)
class Question:
    """An `{input}` that wants an answer."""

    type: QuestionType = "text"
    placeholder: str = ""


@dataclass(frozen=True)
class Coins:
    """So many of one kind of coin, under the story's name for it."""

    name: str
    count: int


@dataclass(frozen=True)
class FindView:
    """A find or an arrival, with what it has put in the Bag."""

    card: str | None
    stop: str | None
    """The name of the stop that the reader has arrived at, for people to read."""
    tally: Tally | None
    items: tuple[str, ...] = ()
    coins: tuple[Coins, ...] = ()
    aside: bool = True
    """Whether its words are an interruption's, and not the story's own."""


@dataclass(frozen=True)
class Countdown:
    """A running `{timer}`, in seconds, as it stood when the view was made."""

    left: float
    total: float


@dataclass(frozen=True)
class ReignView:
    """A reign in progress. Under an interruption, the card that is up is the interrupting one."""

    number: int
    """1 for the reading's first."""
    length: int
    """The deck's cards that it has played, with the one that is up."""
    unit: str
    """What one card counts for, such as `year`."""
    card: str | None
    speaker: Speaker | None
    blocks: tuple[Block, ...]
    """What the card that is up has printed on this page."""
    before: tuple[Block, ...]
    """The words before the reign, or what the last answer or interruption printed."""
    is_first: bool
    """Nothing has been answered in this reign yet."""
    is_last: bool
    """The card is a meter's ending."""
    objectives: tuple[ObjectiveView, ...]
    """The first three that are still open."""
    back: str | None
    """The deck's."""


@dataclass(frozen=True)
class GameView:
    """A game in progress, or one whose result is on show."""

    world: World
    table: BoardView
    moves: int
    """The actions and boons so far. The board's events are those of the last."""
    games: int
    """How many this reading has begun, in any world, with this one."""
    then: Literal["story", "select", "again"]
    """Where going on leads. With no story, giving up always leads to world select."""


@dataclass(frozen=True)
class WorldOffer:
    """A world to select, with how this reading has fared in it."""

    world: World
    games: int
    wins: int


@dataclass(frozen=True)
class View:
    """All that a reading shows after one command."""

    step: int
    waiting: Waiting
    result: Result = "ok"
    reason: str | None = None
    """Why a command was refused. It is for programmers, not for visitors."""
    blocks: tuple[Block, ...] = ()
    """What was added since the last view."""
    page: tuple[Block, ...] = ()
    """All that is on the page: the story since its last pause, then the latest interruption."""
    links: tuple[LinkView, ...] = ()
    choices: tuple[str, ...] = ()
    hand: Hand | None = None
    question: Question | None = None
    """Set while waiting for an answer, and beside choices that can be described in words."""
    decks: Mapping[str, DeckView] = field(default_factory=dict)
    bag: tuple[str, ...] = ()
    wallet: tuple[Coins, ...] = ()
    """Gold, silver and bronze, leaving out those of which there are none."""
    fenced: bool = False
    interrupted: bool = False
    """Whether a woken card, or one from the Bag, is still running."""
    can_undo: bool = False
    """Whether to offer `Undo`, which is never where it would take away a find or an arrival."""
    awaiting: str | None = None
    """While waiting for an input: `scan`, `nfc`, `listen`, `location` or `time`, if known."""
    asks_for: str | None = None
    """`awaiting`, or else `scan` or `location` where one of those is how the story goes on."""
    find: FindView | None = None
    """The find or the arrival that is on the page."""
    found_again: str | None = None
    """With `no_match`, the card of a label that has been found already."""
    listening_for: frozenset[str] = frozenset()
    """The kinds of input that could do something at this pause, conditions aside."""
    countdown: Countdown | None = None
    vibration: tuple[int, ...] = ()
    """Milliseconds on and off in turn, if the story has just asked for any."""
    stopped: tuple[str, ...] = ()
    """The sounds that the story has just stopped, by name. An empty name means all of them."""
    card: CardView | None = None
    """The answer to `Look`."""
    meters: tuple[MeterView, ...] = ()
    previews: tuple[Preview, ...] = ()
    """One for each of `choices`, in a story with meters."""
    achieved: tuple[str, ...] = ()
    """The ids of the objectives achieved, the earliest first."""
    reign: ReignView | None = None
    just_achieved: tuple[ObjectiveView, ...] = ()
    just_ended: Ending | None = None
    """A reign that ended since the last view. The next may have begun already."""
    game: GameView | None = None
    """None while a card that interrupts the game is running."""
    worlds: tuple[WorldOffer, ...] = ()
    """At world select, one for each of `choices`."""
    group: GroupView | None = None
    """None for a reader who is in no group."""


def last_words(view: View) -> str:
    """What the story has just asked, which a keyboard may hide."""
    said = paragraphs(tuple(block for block in view.page if block.aside == view.interrupted))
    return said[-1] if said else ""
