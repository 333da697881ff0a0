"""What a story defines. Definitions hold from the start, wherever they stand."""

from dataclasses import dataclass, field
from typing import Literal

from kiosk.rea.expressions import Constant, Expression, Template
from kiosk.rea.instructions import Routine
from kiosk.rea.patterns.pattern import Pattern
from kiosk.rea.source import Position

Policy = Literal["reusable", "exhausted", "consumed"]
CardEvent = Literal["acquire", "lose", "use", "missed"]

BUILT_IN_SETS = ("character", "item", "action")
COINS = ("gold", "silver", "bronze")
TILTS = {"north": ("x", -1), "south": ("x", 1), "east": ("y", 1), "west": ("y", -1)}
"""By the edge that is lowered, with north at the top: the axis, and the sign of its angle."""
EVERY_CARD = 1 << 30
"""`deal=all` and `pick=all`."""


@dataclass(slots=True)
class FaceDefinition:
    content: Routine
    vertical: float | None
    horizontal: float | None


@dataclass(slots=True)
class LayerDefinition:
    image: Template
    vertical: float | None
    horizontal: float | None
    width: float | None
    when: Expression | None


@dataclass(slots=True, eq=False)
class CardDefinition:
    id: str
    set: str
    """`card` for a plain one, or `character`, `item`, `action` or a set of the author's."""
    position: Position
    body: Routine
    order: int = 0
    has_body: bool = False
    deck: str | None = None
    properties: dict[str, Template | Expression] = field(default_factory=dict)
    faces: list[FaceDefinition] = field(default_factory=list)
    layers: list[LayerDefinition] = field(default_factory=list)
    detail: list[Routine] = field(default_factory=list)
    play: Policy | None = None
    repeatable: bool | None = None
    """`play` and `repeatable` are None until linking gives them their deck's defaults."""
    when: Expression | None = None
    priority: float = 0
    weight: float = 1
    cooldown: int = 0
    tags: frozenset[str] = frozenset()
    mandatory: bool = False
    alone: bool = False
    role: str | None = None
    speaker: str | None = None
    """The id of the character who presents it."""
    trigger: str | None = None
    match: Pattern | None = None
    activations: dict[str, Pattern] = field(default_factory=dict)
    """By kind of input, the values that take an option which names this card."""

    def shut(self) -> None:
        """Keeps it from ever waking, for a mistake in its trigger."""
        self.when = Expression(Constant(False), self.position)

    @property
    def is_keepsake(self) -> bool:
        """Whether the card stays in the Bag when it is used, as an item does."""
        return self.deck is None and self.set != "card" and self.play == "reusable"


@dataclass(slots=True, eq=False)
class DeckDefinition:
    id: str
    position: Position
    name: Template = ()
    description: Template = ()
    back: Template = ()
    scope: Literal["reader", "group"] = "reader"
    reclaim: float | None = 30
    """Seconds until a lost holder's cards come back to a group deck, or None for never."""
    play: Policy | None = None
    repeatable: bool = False
    deal: int = EVERY_CARD
    pick: int = 1
    face_down: bool = False
    optional: bool = False
    cards: list[CardDefinition] = field(default_factory=list)
    """In the order of a face-up hand: by falling priority, then as declared."""


@dataclass(slots=True, eq=False)
class RoleDefinition:
    name: Template
    most: int | None
    """How many readers it has room for, or None for any number."""


@dataclass(slots=True, eq=False)
class MeterDefinition:
    id: str
    position: Position
    name: Template = ()
    icon: Template = ()
    start: float = 50
    min: float = 0
    max: float = 100
    low: str | None = None
    high: str | None = None
    """`low` and `high` are the cards that end a reign at each bound."""

    def ending(self, side: str) -> str | None:
        return self.low if side == "low" else self.high


@dataclass(slots=True, eq=False)
class Objective:
    id: str
    position: Position
    name: Template = ()
    description: Template = ()
    when: Expression | None = None


@dataclass(slots=True, eq=False)
class Handler:
    """An `{on}` block. `subject` is a card, deck, set or zone, as in `("deck", "market")`."""

    event: str
    body: Routine
    subject: tuple[str, str] | None = None
    when: Expression | None = None
    value: str | None = None
    """The exact value that an input must have."""
    match: Pattern | None = None
    threshold: float = 0
    """The gentlest shake, the least tilt or the shortest idle time that it answers."""
    moment: Expression | None = None
    """The pattern of a `time_match`."""
    once: str | None = None
    """The key that counts its runs, if it is to run only once."""
    is_hook: bool = False
    """Written the older way, inside its definition, where a card's replaces its set's."""


@dataclass(slots=True)
class Function:
    body: Routine
    parameters: tuple[tuple[str, Expression | None], ...]
    acts: bool = False
    """Whether it does more than work out a value."""


@dataclass(frozen=True, slots=True)
class CountedQuestion:
    """A `{menu counted}` in its written words, which hold nothing that a visitor gave."""

    card: str | None
    text: str
    answers: tuple[str, ...]
    takes_several: bool


@dataclass(slots=True)
class RouteDefinition:
    waypoints: tuple[str, ...]
    position: Position


@dataclass(slots=True)
class StateMachine:
    initial: str
    states: dict[str, Routine] = field(default_factory=dict)


@dataclass(slots=True)
class MapPin:
    label: Template
    at: Expression
    visible: Expression | None


@dataclass(slots=True)
class MapDefinition:
    image: str | None
    caption: str
    bounds: Expression
    """An array of its north-west and south-east corners."""
    pins: tuple[MapPin, ...]
