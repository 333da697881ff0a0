"""The moves that effects and turns are made of, for the length of one action."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from kiosk.worlds.actions import Play, Sort
from kiosk.worlds.model import MAX_CARDS, RARITY_WEIGHTS, Hook, World
from kiosk.worlds.state import BoonOffer, GameCard, GameState, Resource
from kiosk.worlds.view import Cause, EventKind

if TYPE_CHECKING:
    from kiosk.worlds.effects import Effect

Place = Literal["hand", "playerDiscard", "playerDrawTop", "worldDraw", "worldDrawTop"]
# When an effect runs. Only "play" makes choices; "auto" is the passive, or a played card's gate.
Moment = Hook | Literal["play", "auto"]

MAX_FOLLOW_UPS = 1000
# Hooks can feed one another for ever. Past either limit, further effects do nothing.
MAX_DEPTH = 150
MAX_WORK = 100_000
MAX_NOTES = 500

# An offer is all that a player may answer, so they must come to an end.
MAX_OFFERS = 100
MAX_PICKS = 100


class GameOver(Exception):  # noqa: N818
    """Raised at a game's first result, to stop everything that is still to run."""


class EffectContext(NamedTuple):
    """Why an effect is running."""

    moment: Moment
    hazard: GameCard | None = None  # Whose hook it is.
    play: Play | None = None

    def chosen(self, sort: Sort, cards: list[GameCard]) -> list[GameCard]:
        """The chosen cards that are still among `cards`, in the order chosen."""
        serials = self.play.chosen(sort) if self.play else ()
        there = {card.serial: card for card in cards}
        return [there[serial] for serial in serials if serial in there]


class GameOperations:
    """The changes that effects and turns can make to a game, during one action."""

    def __init__(self, world: World, state: GameState) -> None:
        self.world = world
        self.state = state
        self._follow_ups: list[tuple[Literal["drawn", "marked"], GameCard]] = []
        self._depth = 0
        self.work = 0  # Roughly, in effects run. Going through many cards counts for more.

    def perform(self, effect: Effect | None, context: EffectContext) -> None:
        if effect is None or self._depth >= MAX_DEPTH or self.spent:
            return
        self.work += 1 + self.state.card_count() // 100
        if effect.acts_at(context.moment):
            self._depth += 1
            effect.run(self, context)
            self._depth -= 1

    def fire(self, hazard: GameCard, hook: Hook) -> None:
        effect = hazard.template.hooks.get(hook)
        if effect is not None and effect.kind != "None":
            self.note("hook", hazard, detail=hook)
            self.perform(effect, EffectContext(hook, hazard))

    def follow_up(self) -> None:
        """Run what waited, in the order it arose. What each causes comes before the next."""
        waiting: list[tuple[str, GameCard]] = []
        for _ in range(MAX_FOLLOW_UPS):
            waiting += reversed(self._follow_ups)
            self._follow_ups.clear()
            if not waiting:
                return
            why, hazard = waiting.pop()
            if hazard not in self.state.hand:
                continue
            if why == "drawn":
                self.fire(hazard, "onDraw")
            elif self.state.remaining(hazard) <= 0:
                self._clear(hazard)

    def note(
        self, kind: EventKind, card: GameCard | None = None, amount: int = 0, detail: str = ""
    ) -> None:
        notes = self.state.notes
        if len(notes) >= MAX_NOTES:
            return
        if card is None:
            notes.append((kind, None, None, amount, detail))
        elif not self.state.concealed(card):
            notes.append((kind, card.serial, card.template.id, amount, detail))
        elif kind != "keyword":
            notes.append((kind, card.serial, None, 0, detail))

    def finish(self, cause: Cause) -> None:
        self.state.result = cause
        self.state.offers.clear()
        self.state.notes.append(("won" if cause == "survived" else "lost", None, None, 0, cause))
        raise GameOver

    def change(self, resource: Resource, amount: int) -> None:
        before = getattr(self.state, resource)
        after = before + amount if resource == "hp" else max(0, before + amount)
        if after != before:
            setattr(self.state, resource, after)
            self.note(resource, amount=after - before)
        if self.state.hp <= 0:
            self.finish("health")

    def advance(self, hazard: GameCard, amount: int) -> None:
        """One application of progress to a held hazard."""
        state = self.state
        self.work += 1 + len(state.hand) // 2
        state.progress[hazard.serial] = state.progress.get(hazard.serial, 0) + amount
        state.progress_this_turn += amount
        self.note("progress", hazard, amount)
        if state.remaining(hazard) <= 0:
            self._clear(hazard)
        else:
            self.fire(hazard, "onPartialClear")

    @property
    def spent(self) -> bool:
        return self.work >= MAX_WORK

    def _clear(self, hazard: GameCard) -> None:
        self.remove(hazard, "cleared")
        self.fire(hazard, "onCleared")

    def remove(self, card: GameCard, how: EventKind, pile: list[GameCard] | None = None) -> None:
        """Take a card out of the game, from the hand unless a pile is given."""
        state = self.state
        (state.hand if pile is None else pile).remove(card)
        for by_serial in (state.progress, state.frozen, state.applied):
            by_serial.pop(card.serial, None)
        self.note(how, card)

    def discard(self, card: GameCard) -> None:
        """Move a player card from the hand to the top of the discard."""
        self.state.hand.remove(card)
        self.state.frozen.pop(card.serial, None)
        self.state.discard.append(card)
        self.note("discarded", card)

    def mint(self, template: str) -> GameCard:
        self.state.serial += 1
        return GameCard(self.state.serial, self.world.catalogue[template])

    def add(self, template: str | None, place: Place, by: GameCard | None = None) -> None:
        state = self.state
        if template is None or template not in self.world.catalogue:
            return
        if state.card_count() >= MAX_CARDS:
            return
        card = self.mint(template)
        piles = {"hand": state.hand, "playerDiscard": state.discard}
        piles["playerDrawTop"] = state.player_deck
        piles.get(place, state.world_deck).append(card)
        unseen = card.hazard and by is not None and state.concealed(by)
        self.note("added", None if unseen else card, detail=place)
        if place == "worldDraw":
            self.shuffle_world_deck()

    def shuffle_world_deck(self) -> None:
        self.work += len(self.state.world_deck) // 4
        self.state.world_deck = self.state.rng.shuffled(self.state.world_deck)

    def sample(self, cards: list[GameCard], count: int) -> list[GameCard]:
        """Take up to `count` cards out of the list, at random."""
        between = self.state.rng.between
        return [cards.pop(between(0, len(cards) - 1)) for _ in range(min(count, len(cards)))]

    def draw_player_cards(self, count: int) -> int:
        """Draws player cards into the hand, and returns how many there were."""
        state = self.state
        for drawn in range(count):
            if not state.player_deck:
                if not state.discard:
                    return drawn
                state.player_deck, state.discard = state.rng.shuffled(state.discard), []
                self.note("shuffled")
            state.hand.append(state.player_deck.pop())
            self.note("drawn", state.hand[-1])
        return max(0, count)

    def draw_hazards(self, count: int) -> None:
        state = self.state
        for _ in range(count):
            while not state.world_deck:
                if not any(state.waiting_acts):
                    return
                self.next_act()
            hazard = state.world_deck.pop()
            state.hand.append(hazard)
            self.note("drawn", hazard)
            for keyword, value in state.queued.items():
                self.mark(hazard, keyword, value)
            state.queued.clear()
            self._follow_ups.append(("drawn", hazard))

    def next_act(self) -> None:
        self.state.world_deck += self.state.waiting_acts.pop(0)
        self.shuffle_world_deck()
        self.state.act += 1
        self.note("act", amount=self.state.act)

    def mark(self, card: GameCard, keyword: str, value: int) -> None:
        """Apply a keyword to a held card. The larger value is kept."""
        self.work += 1
        marks = self.state.applied.setdefault(card.serial, {})
        marks[keyword] = max(1, value, marks.get(keyword, 0))
        self._marked(card, keyword, marks[keyword])

    def unmark(self, card: GameCard, keyword: str) -> None:
        marks = self.state.applied[card.serial]
        del marks[keyword]
        if not marks:
            del self.state.applied[card.serial]
        self._marked(card, keyword, 0)

    def _marked(self, card: GameCard, keyword: str, value: int) -> None:
        self.note("keyword", card, value, keyword)
        if card.hazard:
            self._follow_ups.append(("marked", card))

    def roll(self, pool: Sequence[str], count: int) -> list[str]:
        """Picks up to `count` different player cards: a rarity by weight, then a card evenly."""
        rng = self.state.rng
        self.work += len(pool) // 20
        by_rarity: dict[str, list[str]] = {}
        for name in dict.fromkeys(pool):
            template = self.world.catalogue.get(name)
            if template and template.kind == "player":
                by_rarity.setdefault(template.rarity, []).append(name)
        rolled: list[str] = []
        while by_rarity and len(rolled) < count:
            rarity = min(by_rarity, key=lambda each: rng.waiting_time(RARITY_WEIGHTS[each]))
            names = by_rarity[rarity]
            rolled.append(names.pop(rng.between(0, len(names) - 1)))
            if not names:
                del by_rarity[rarity]
        return rolled

    def offer(
        self, name: str, pool: Sequence[str], count: int, picks: int, to_discard: bool
    ) -> None:
        offers = self.state.offers
        if picks > 0 and len(offers) < MAX_OFFERS and (cards := self.roll(pool, count)):
            offers.append(BoonOffer(name, tuple(cards), min(picks, MAX_PICKS), to_discard))
            self.note("offer", detail=name)
