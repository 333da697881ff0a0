"""One game of one world: actions in, views out."""

from contextlib import suppress
from typing import Any

from kiosk.worlds import choices, presenter, saves, turns
from kiosk.worlds.actions import (
    Action,
    ChooseBoon,
    Discard,
    EndTurn,
    GrantBoon,
    IllegalActionError,
    Play,
)
from kiosk.worlds.model import Boon, World
from kiosk.worlds.operations import MAX_OFFERS, EffectContext, GameOperations, GameOver
from kiosk.worlds.rng import Rng
from kiosk.worlds.state import GameCard, GameState
from kiosk.worlds.view import BoardView, PlayOption


class Game:
    """A game in progress. The same world, seed and actions give the same game."""

    def __init__(self, world: World, state: GameState) -> None:
        self.world = world
        self.state = state

    @classmethod
    def start(cls, world: World, seed: int) -> "Game":
        state = GameState(Rng(seed % 2**64))
        with suppress(GameOver):
            turns.set_up(GameOperations(world, state))
        return cls(world, state)

    @classmethod
    def restore(cls, world: World, save: object) -> "Game":
        """Resumes a saved game. Raises GameSaveError if it is damaged or no longer fits."""
        return cls(world, saves.load(world, save))

    def save(self) -> dict[str, Any]:
        return saves.dump(self.world, self.state)

    def copy(self) -> "Game":
        return Game(self.world, self.state.copy())

    def view(self) -> BoardView:
        return presenter.present(self.world, self.state)

    @property
    def over(self) -> bool:
        return self.state.result is not None

    @property
    def won(self) -> bool:
        return self.state.result == "survived"

    def ways(self, card: GameCard) -> tuple[PlayOption, ...]:
        """How a held card could be played, without the cost of a view: no text, no previews."""
        return choices.ways(self.state, card)

    def refusal(self, action: Action) -> str | None:
        """Why the action is illegal, or None."""
        state = self.state
        if self.over:
            return choices.pause(state)
        match action:
            case GrantBoon():
                return self._grant_refusal(action.boon)
            case ChooseBoon() if not state.offers:
                return "Nothing is on offer."
            case ChooseBoon():
                offered = 0 <= action.index < len(state.offers[0].cards)
                return None if offered else "That card is not on offer."
            case _ if state.offers:
                return choices.pause(state)
            case Play():
                return choices.play_refusal(state, action)
            case Discard():
                card = state.held(action.card)
                if card is None or not card.hazard:
                    return "That is not a hazard in your hand."
                return None if card.template.discardable else "This hazard cannot be discarded."
        return None

    def apply(self, action: Action) -> None:
        """Takes an action. Raises IllegalActionError, with nothing changed, if it is refused."""
        if reason := self.refusal(action):
            raise IllegalActionError(reason)
        self.state.notes = []
        operations = GameOperations(self.world, self.state)
        with suppress(GameOver):
            match action:
                case Play():
                    _play(operations, action)
                case Discard():
                    _discard(operations, action)
                case EndTurn():
                    turns.end_turn(operations)
                case ChooseBoon():
                    _choose(operations, action)
                case GrantBoon():
                    _grant(operations, self._boons()[action.boon])

    def _boons(self) -> dict[str, Boon]:
        return {boon.id: boon for boon in self.world.boons}

    def _grant_refusal(self, name: str) -> str | None:
        boon = self._boons().get(name)
        if boon is None:
            return "This world has no such gift."
        if boon.once and name in self.state.granted:
            return "You have already found this one."
        return "Pick your new cards first." if len(self.state.offers) >= MAX_OFFERS else None


def _play(operations: GameOperations, play: Play) -> None:
    card = operations.state.held(play.card)
    assert card
    operations.note("played", card)
    if card.template.exhaust:
        operations.remove(card, "exhausted")
    else:
        operations.state.hand.remove(card)
        operations.state.discard.append(card)
    operations.change("energy", -card.template.energy_cost)
    operations.perform(card.template.effect, EffectContext("play", play=play))
    operations.follow_up()


def _discard(operations: GameOperations, discard: Discard) -> None:
    hazard = operations.state.held(discard.card)
    assert hazard
    operations.remove(hazard, "discarded")
    operations.fire(hazard, "onDiscarded")
    operations.follow_up()


def _choose(operations: GameOperations, choice: ChooseBoon) -> None:
    offers = operations.state.offers
    offer = offers.pop(0)
    if offer.picks > 1:
        offers.insert(0, offer._replace(picks=offer.picks - 1))
    operations.add(offer.cards[choice.index], "playerDiscard" if offer.to_discard else "hand")


def _grant(operations: GameOperations, boon: Boon) -> None:
    if boon.id not in operations.state.granted:
        operations.state.granted += (boon.id,)
    operations.offer(boon.name, boon.cards, boon.offered_count, boon.choose_count, boon.to_discard)
