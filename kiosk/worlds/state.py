"""Everything that changes in a game, and what can be read from it."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from kiosk.worlds.keywords import CONCEALED, COST_MODIFIERS
from kiosk.worlds.model import Template
from kiosk.worlds.rng import Rng
from kiosk.worlds.view import Cause, EventKind

Resource = Literal["hp", "energy", "light", "heat", "brace", "guard", "pending_destroys"]
# An event as it is kept: its kind, a serial, a template id if the card was seen, amount, detail.
Note = tuple[EventKind, int | None, str | None, int, str]


class GameCard:
    """One copy of a template. What happens to it is kept in the state, by serial."""

    __slots__ = ("hazard", "serial", "template")

    def __init__(self, serial: int, template: Template) -> None:
        self.serial = serial
        self.template = template
        self.hazard = template.kind == "world"

    def __repr__(self) -> str:
        return f"<{self.template.id} #{self.serial}>"


class BoonOffer(NamedTuple):
    name: str
    cards: tuple[str, ...]
    picks: int
    to_discard: bool


@dataclass(slots=True)
class GameState:
    """All that changes in a game. The top of each pile is the end of its list."""

    rng: Rng
    turn: int = 0
    act: int = 0
    hp: int = 10
    energy: int = 0
    light: int = 0
    heat: int = 0
    brace: int = 0
    guard: int = 0
    pending_destroys: int = 0
    progress_this_turn: int = 0
    serial: int = 0  # The last one given out.
    hand: list[GameCard] = field(default_factory=list)
    player_deck: list[GameCard] = field(default_factory=list)
    discard: list[GameCard] = field(default_factory=list)
    world_deck: list[GameCard] = field(default_factory=list)
    waiting_acts: list[tuple[GameCard, ...]] = field(default_factory=list)
    progress: dict[int, int] = field(default_factory=dict)
    frozen: dict[int, int] = field(default_factory=dict)
    applied: dict[int, dict[str, int]] = field(default_factory=dict)
    queued: dict[str, int] = field(default_factory=dict)  # Keywords for the next hazard drawn.
    offers: list[BoonOffer] = field(default_factory=list)
    granted: tuple[str, ...] = ()
    result: Cause | None = None
    notes: list[Note] = field(default_factory=list)

    def copy(self) -> "GameState":
        return replace(
            self,
            rng=Rng(self.rng.state),
            hand=self.hand.copy(),
            player_deck=self.player_deck.copy(),
            discard=self.discard.copy(),
            world_deck=self.world_deck.copy(),
            waiting_acts=self.waiting_acts.copy(),
            progress=self.progress.copy(),
            frozen=self.frozen.copy(),
            applied={serial: marks.copy() for serial, marks in self.applied.items()},
            queued=self.queued.copy(),
            offers=self.offers.copy(),
            notes=self.notes.copy(),
        )

    def piles(self) -> list[GameCard]:
        """Every card that is not in hand."""
        waiting = [card for act in self.waiting_acts for card in act]
        return self.player_deck + self.discard + self.world_deck + waiting

    def card_count(self) -> int:
        piles = self.hand, self.player_deck, self.discard, self.world_deck, *self.waiting_acts
        return sum(map(len, piles))

    def held(self, serial: int | None) -> GameCard | None:
        for card in self.hand:
            if card.serial == serial:
                return card
        return None

    def hazards(self) -> list[GameCard]:
        return [card for card in self.hand if card.hazard]

    def player_cards(self) -> list[GameCard]:
        return [card for card in self.hand if not card.hazard]

    def any_hazard(self) -> bool:
        return bool(self.world_deck or any(self.waiting_acts) or self.hazards())

    def concealed(self, card: GameCard) -> bool:
        return card.hazard and card.template.keywords.get(CONCEALED, 0) > self.light

    def has_applied(self, card: GameCard, keyword: str) -> bool:
        return keyword in self.applied.get(card.serial, ())

    def carries(self, card: GameCard, keyword: str) -> bool:
        return keyword in card.template.keywords or self.has_applied(card, keyword)

    def value(self, card: GameCard, keyword: str) -> int:
        """The authored value plus the applied one, each at least 1 when present."""
        sources = card.template.keywords, self.applied.get(card.serial, {})
        return sum(max(1, source[keyword]) for source in sources if keyword in source)

    def costs(self, hand: list[GameCard] | None = None) -> dict[int, int]:
        """The effective cost of each hazard in the hand, by serial. It has no floor."""
        levied, own = 0, {}
        for card in self.hand if hand is None else hand:
            cost, names = card.template.cost, card.template.keywords
            if card.serial in self.applied:
                names = {**names, **self.applied[card.serial]}
            for name in names:
                if modifier := COST_MODIFIERS.get(name):
                    value = self.value(card, name)
                    levied += modifier.on_others(value)
                    cost += modifier.on_carrier(value) - modifier.on_others(value)
            if card.hazard:
                own[card.serial] = cost
        return {serial: cost + levied for serial, cost in own.items()} if levied else own

    def remaining(self, hazard: GameCard) -> int:
        """The progress that a held hazard still needs."""
        return self.costs()[hazard.serial] - self.progress.get(hazard.serial, 0)
