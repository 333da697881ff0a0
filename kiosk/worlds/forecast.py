"""What ending the turn would do, found by ending it in a copy that holds only what is known."""

from collections import Counter
from contextlib import suppress
from typing import get_args

from kiosk.worlds import turns
from kiosk.worlds.keywords import CONCEALED
from kiosk.worlds.model import Hook, Template, World
from kiosk.worlds.operations import GameOperations, GameOver
from kiosk.worlds.rng import Rng
from kiosk.worlds.state import GameCard, GameState, Note, Resource
from kiosk.worlds.view import CardChange, Cause, Intent, TurnForecast

_COUNTED = "frozen", "added", "keyword"
_NEVER_CLEARED = 2**60
_UNDRAWN = Template(id="", kind="world", name="", cost=_NEVER_CLEARED, discardable=True)


def forecast(world: World, state: GameState) -> TurnForecast:
    trial = _ForecastOperations(world, _known(state))
    with suppress(GameOver):
        turns.end_turn(trial)
    return TurnForecast(
        hp=trial.state.hp - state.hp,
        places=turns.HAND_SIZE,
        hazards=len(trial.state.hazards()),
        draws=trial.draws,
        loss=trial.loss,
        partial=any(map(state.concealed, state.hand)),
        intents=tuple(trial.intents),
    )


def _known(state: GameState) -> GameState:
    """A copy with a random stream of its own, in which unseen hazards are blank."""
    known = state.copy()
    known.rng, known.notes = Rng(0), []
    known.hand = [_concealed(card) if state.concealed(card) else card for card in state.hand]
    for card in filter(state.concealed, state.hand):
        known.applied.pop(card.serial, None)
        known.progress.pop(card.serial, None)
    known.player_deck.sort(key=lambda card: card.serial)
    known.world_deck = list(map(_undrawn, state.world_deck))
    known.waiting_acts = [tuple(map(_undrawn, act)) for act in state.waiting_acts]
    return known


def _concealed(card: GameCard) -> GameCard:
    blank = Template(
        id="",
        kind="world",
        name="",
        keywords={CONCEALED: card.template.keywords[CONCEALED]},
        cost=_NEVER_CLEARED,
        discardable=card.template.discardable,
    )
    return GameCard(card.serial, blank)


def _undrawn(card: GameCard) -> GameCard:
    return GameCard(card.serial, _UNDRAWN)


class _ForecastOperations(GameOperations):
    """Operations that record what each hazard does, and go on past a loss to find the rest."""

    def __init__(self, world: World, state: GameState) -> None:
        super().__init__(world, state)
        self._turn = state.turn
        self.intents: list[Intent] = []
        self.draws = 0
        self.loss: Cause | None = None

    def fire(self, hazard: GameCard, hook: Hook) -> None:
        start = len(self.state.notes)
        super().fire(hazard, hook)
        if hook == "onEndOfTurn" and (changes := _changes(self.state.notes[start:])):
            self.intents.append(Intent(hazard.serial, changes))

    def mint(self, template: str) -> GameCard:
        card = super().mint(template)
        return _undrawn(card) if card.hazard else card

    def draw_player_cards(self, count: int) -> int:
        drawn = super().draw_player_cards(count)
        if self.state.turn > self._turn:
            self.draws += drawn
        return drawn

    def finish(self, cause: Cause) -> None:
        if cause == "survived":
            raise GameOver
        self.loss = self.loss or cause


def _changes(notes: list[Note]) -> tuple[CardChange, ...]:
    totals: Counter[str] = Counter()
    for kind, _, _, amount, detail in notes:
        if kind in get_args(Resource):
            totals[kind] += amount
        elif kind in _COUNTED:
            is_gift = kind == "added" and detail.startswith("player")
            totals["cards" if is_gift else kind] += 1
    ordered = sorted(totals.items(), key=lambda total: total[0] != "hp")
    return tuple(CardChange(kind, amount) for kind, amount in ordered if amount)
