"""Setting up, the change of turn, and the loss checks."""

from kiosk.worlds.choices import ways
from kiosk.worlds.effects.adding import AddWorldCardToDeck
from kiosk.worlds.keywords import PERSISTENT
from kiosk.worlds.model import CardCopies
from kiosk.worlds.operations import EffectContext, GameOperations
from kiosk.worlds.state import GameCard, GameState

HAND_SIZE = 6


def set_up(operations: GameOperations) -> None:
    world, state = operations.world, operations.state
    state.light, state.heat = max(0, world.start_light), max(0, world.start_heat)
    state.player_deck = state.rng.shuffled(_mint(operations, world.starter))
    state.waiting_acts = [tuple(_mint(operations, act)) for act in world.acts]
    if state.waiting_acts:
        operations.next_act()
    _start_turn(operations)


def _mint(operations: GameOperations, entries: tuple[CardCopies, ...]) -> list[GameCard]:
    return [operations.mint(entry.template) for entry in entries for _ in range(entry.count)]


def end_turn(operations: GameOperations) -> None:
    state = operations.state
    for hazard in state.hazards():
        if hazard in state.hand:
            operations.fire(hazard, "onEndOfTurn")
    for card in reversed(state.player_cards()):
        if card.serial not in state.frozen:
            operations.discard(card)
    state.hand = state.hazards() + state.player_cards()
    state.progress.clear()
    state.progress_this_turn = 0
    if operations.world.passive and operations.world.passive.kind != "None":
        operations.note("hook", detail="passive")
    operations.perform(operations.world.passive, EffectContext("auto"))
    if not state.any_hazard():
        operations.add(operations.world.threat, "worldDrawTop")
    drawn = _start_turn(operations)
    if not state.offers:
        _check_losses(operations, drawn)


def _start_turn(operations: GameOperations) -> int:
    """Starts a turn, and returns how many player cards the refill drew."""
    state = operations.state
    state.turn += 1
    operations.note("turn", amount=state.turn)
    operations.change("light", -1)
    if state.frozen or state.applied:
        _wear_off(operations)
    operations.change("energy", 1)
    held = len(state.hazards())
    operations.draw_hazards(2 if held == 0 else 1 if held < HAND_SIZE else 0)
    drawn = operations.draw_player_cards(HAND_SIZE - len(state.hand))
    if state.pending_destroys:
        _settle_destroys(operations)
    operations.follow_up()
    return drawn


def _wear_off(operations: GameOperations) -> None:
    state = operations.state
    for card in state.hand:
        if card.serial in state.frozen:
            state.frozen[card.serial] -= 1
            if state.frozen[card.serial] <= 0:
                del state.frozen[card.serial]
                operations.note("thawed", card)
    for card in state.hand:
        marks = state.applied.get(card.serial, {})
        for keyword in [keyword for keyword in marks if keyword not in PERSISTENT]:
            marks[keyword] -= 1
            if marks[keyword] <= 0:
                operations.unmark(card, keyword)


def _settle_destroys(operations: GameOperations) -> None:
    state = operations.state
    unbraced = state.pending_destroys - state.brace
    operations.change("brace", -state.pending_destroys)
    state.pending_destroys = 0
    exposed = [card for card in state.player_cards() if card.template.can_destroy]
    for card in operations.sample(exposed, unbraced):
        operations.remove(card, "destroyed")


def _check_losses(operations: GameOperations, drawn: int) -> None:
    state = operations.state
    if not drawn:
        operations.finish("no_player_cards")
    if not state.world_deck and not state.piles() and not _can_act(state):
        operations.finish("exhausted")
    if not state.any_hazard() and not any(map(_adds_hazard, state.hand + state.piles())):
        operations.finish("no_way_out")


def _can_act(state: GameState) -> bool:
    return any(hazard.template.discardable for hazard in state.hazards()) or any(
        way.why_not is None for card in state.hand for way in ways(state, card, free=True)
    )


def _adds_hazard(card: GameCard) -> bool:
    effect = card.template.effect
    return bool(effect and any(isinstance(part, AddWorldCardToDeck) for part in effect.ungated()))
