"""A world as data. Nothing here changes during a game."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from kiosk.worlds.effects import Effect

WALKER, DOOR, SUMMON_DOOR, PANIC = "The Walker", "Door", "Summon Door", "Panic"

Kind = Literal["player", "world"]
Hook = Literal["onDraw", "onEndOfTurn", "onPartialClear", "onCleared", "onDiscarded"]
HOOKS: tuple[Hook, ...] = ("onDraw", "onEndOfTurn", "onPartialClear", "onCleared", "onDiscarded")
RARITY_WEIGHTS = {"common": 80, "uncommon": 40, "rare": 20, "legendary": 10, "signature": 160}
MAX_CARDS = 6000  # In one game at one time. No more are made.


@dataclass(frozen=True, slots=True, kw_only=True)
class Template:
    """A player card (`kind` "player") or a hazard (`kind` "world")."""

    id: str
    kind: Kind
    name: str
    keywords: Mapping[str, int] = field(default_factory=dict)  # 0 for a bare one.
    inset_key: str | None = None
    rarity: str = "common"
    can_exile: bool = True
    fx: Mapping[str, str] = field(default_factory=dict)  # Sound keys, by cue: Play, Clear, …
    # A player card's:
    effect: Effect | None = None
    energy_cost: int = 0
    exhaust: bool = False
    can_destroy: bool = True
    # A hazard's:
    cost: int = 0
    discardable: bool = False
    hooks: Mapping[Hook, Effect] = field(default_factory=dict)  # A missing one does nothing.


@dataclass(frozen=True, slots=True)
class CardCopies:
    """Some copies of a card, in a deck or an act."""

    template: str
    count: int = 1


@dataclass(frozen=True, slots=True, kw_only=True)
class Boon:
    """Cards that something in the real world offers, such as a scanned object."""

    id: str
    name: str  # Shown over the offer.
    cards: tuple[str, ...]  # A pool of template ids.
    trigger: str = "scan"  # The kind of input.
    match: str | None = None  # The value that it must have.
    hint: str = ""  # Where to find it.
    offered_count: int = 3
    choose_count: int = 1
    to_discard: bool = False
    once: bool = True  # In each game.


@dataclass(frozen=True, slots=True, kw_only=True)
class World:
    id: str
    catalogue: Mapping[str, Template]
    acts: tuple[tuple[CardCopies, ...], ...]
    starter: tuple[CardCopies, ...]
    pools: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    threat: str | None = None
    passive: Effect | None = None
    start_light: int = 0
    start_heat: int = 0
    theme: Mapping[str, Any] = field(default_factory=dict)  # Empty for the starter look.
    meta: Mapping[str, Any] = field(default_factory=dict)  # meta.json.
    boons: tuple[Boon, ...] = ()

    @property
    def name(self) -> str:
        display = self.meta.get("display")
        name = display.get("name") if isinstance(display, Mapping) else None
        return name if isinstance(name, str) and name else self.id.replace("-", " ").title()

    def name_of(self, template: str) -> str:
        return self.catalogue[template].name if template in self.catalogue else template
