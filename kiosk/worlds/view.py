"""The board as the player may see it. `dataclasses.asdict` makes plain JSON of it."""

from dataclasses import dataclass
from typing import Literal

from kiosk.worlds.actions import Need
from kiosk.worlds.model import Hook, Kind

Cause = Literal["survived", "health", "no_player_cards", "exhausted", "no_way_out"]
EventKind = Literal[
    # About a card:
    "played",
    "drawn",
    "discarded",  # A hazard that is left behind, or a player card that goes to the discard.
    "progress",  # `amount` of it.
    "cleared",
    "hook",  # `detail` names it, or is "passive" with no card. What follows is its doing.
    "returned",
    "recalled",
    "added",  # `detail` is the place: hand, playerDiscard, playerDrawTop, worldDraw, worldDrawTop.
    "destroyed",
    "exhausted",
    "exiled",
    "frozen",
    "thawed",
    "keyword",  # `detail` is the keyword and `amount` its applied value, 0 when it is lost.
    # About a value, with `amount` as the change:
    "hp",
    "energy",
    "light",
    "heat",
    "brace",
    "guard",
    "pending_destroys",
    # About the game:
    "turn",  # `amount` is the new turn's number.
    "act",  # `amount` is the new act's number.
    "shuffled",
    "offer",
    "won",
    "lost",
]


@dataclass(frozen=True, slots=True)
class Event:
    kind: EventKind
    card: int | None = None
    template: str | None = None  # None for a card that the player cannot see.
    amount: int = 0
    detail: str = ""
    sound: str | None = None  # The asset key of the card's cue.


@dataclass(frozen=True, slots=True)
class KeywordView:
    name: str
    value: int  # 0 for one that is printed without a number.
    applied: bool
    label: str  # "Alarm 2"
    meaning: str


@dataclass(frozen=True, slots=True)
class RuleText:
    """One line of a card's rules."""

    hook: Hook | None  # None on a player card.
    when: str  # "End of turn", or empty.
    text: str

    def __str__(self) -> str:
        return f"{self.when}: {self.text}" if self.when else self.text


@dataclass(frozen=True, slots=True)
class Preview:
    """What a hazard gets if the play is aimed at it, or sweeps it."""

    card: int
    amount: int
    clears: bool


@dataclass(frozen=True, slots=True)
class CardChange:
    """One thing that a card does, as a number.

    `kind` is a value such as `hp`, or `progress`, `progress_all`, or a count of cards: `cards` for
    the player's own, `added` for new hazards, `frozen`, or `keyword` for those that get one.
    """

    kind: str
    amount: int


@dataclass(frozen=True, slots=True)
class Intent:
    """What a held hazard will do as the turn ends."""

    card: int
    changes: tuple[CardChange, ...]  # Health first.


@dataclass(frozen=True, slots=True, kw_only=True)
class TurnForecast:
    """What ending the turn now would do. It leaves out all that unseen hazards would."""

    hp: int  # The change.
    places: int  # In a hand.
    hazards: int  # Held as the next turn starts.
    draws: int  # Of the player's own cards.
    loss: Cause | None
    partial: bool  # A concealed hazard is held.
    intents: tuple[Intent, ...]


@dataclass(frozen=True, slots=True)
class PlayOption:
    """One way to play a card. A card with a Modal has one for each branch, any other just one."""

    branch: int | None
    text: str
    why_not: str | None  # None if it can be played so.
    needs: tuple[Need, ...] = ()  # Only those with something to pick.
    previews: tuple[Preview, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class GameCardView:
    """A card as shown. A concealed hazard has only its serial, kind, depth and way to be let go."""

    serial: int  # 0 for a card that is only shown, as in an offer.
    kind: Kind
    concealed: bool = False
    depth: int = 0  # The Light that shows it.
    template: str | None = None
    name: str = ""
    inset_key: str | None = None
    rarity: str = "common"
    rules: tuple[RuleText, ...] = ()
    keywords: tuple[KeywordView, ...] = ()
    lead: CardChange | None = None  # The first number in a player card's effect, as things stand.
    cost: int = 0  # Energy for a player card. For a hazard, the progress that clears it now.
    base_cost: int = 0
    progress: int = 0
    frozen: int = 0  # Turns until it thaws.
    exhaust: bool = False
    discardable: bool = False
    loop: str | None = None  # The sound to play while it is seen.
    playable: bool = False
    why_not: str | None = None
    ways: tuple[PlayOption, ...] = ()

    @property
    def text(self) -> str:
        return "\n".join(map(str, self.rules))


@dataclass(frozen=True, slots=True)
class OfferView:
    name: str
    cards: tuple[GameCardView, ...]
    picks: int  # Still to make.
    to_discard: bool


@dataclass(frozen=True, slots=True)
class Result:
    won: bool
    cause: Cause
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class BoardView:
    world: str
    turn: int  # From 1.
    act: int  # From 1.
    acts: int
    hp: int
    energy: int
    light: int
    heat: int
    brace: int
    guard: int
    pending_destroys: int
    progress_this_turn: int
    uses_light: bool  # Whether to show that readout.
    uses_heat: bool
    player_deck: int
    world_deck: int
    waiting_hazards: int  # In the acts to come.
    deck: tuple[GameCardView, ...]  # As printed and by name, which keeps their order secret.
    discards: tuple[GameCardView, ...]  # The uppermost first.
    hand: tuple[GameCardView, ...]
    passive: str  # What the world does at the end of each turn, or empty.
    granted: tuple[str, ...]  # The ids of the world's boons that were offered.
    forecast: TurnForecast | None  # None while the turn cannot be ended.
    offer: OfferView | None
    result: Result | None
    events: tuple[Event, ...]  # Of the last action, in order.

    def intent_of(self, hazard: GameCardView) -> tuple[CardChange, ...]:
        intents = self.forecast.intents if self.forecast else ()
        return next((each.changes for each in intents if each.card == hazard.serial), ())
