"""Whether a card can be played, and what must be chosen. This both decides and explains."""

from dataclasses import replace

from kiosk.worlds.actions import SORTS, Need, Play, Sort
from kiosk.worlds.effects.base import NO_HAZARD, UNPLAYABLE, Step
from kiosk.worlds.state import GameCard, GameState
from kiosk.worlds.view import PlayOption

_LACKING: dict[Sort, str] = {
    "target": NO_HAZARD,
    "discard": "You have no other card to discard.",
    "returned": "There are not enough hazards to send back.",
    "destroyed": "You have too few cards to destroy.",
    "thawed": "You have no frozen card.",
    "recalled": "You have too few discards.",
}


def plans_of(card: GameCard) -> dict[int | None, list[Step] | None]:
    effect = card.template.effect
    return effect.plans if effect and not card.hazard else {}


def hindrance(state: GameState, card: GameCard, *, free: bool = False) -> str | None:
    """What stops a held player card, whatever its effect. With `free`, energy is no matter."""
    if card.serial in state.frozen:
        return "This card is frozen."
    if not free and card.template.energy_cost > state.energy:
        return f"This needs {card.template.energy_cost} energy. You have {state.energy}."
    return None


def ways(state: GameState, card: GameCard, *, free: bool = False) -> tuple[PlayOption, ...]:
    stopped = hindrance(state, card, free=free)
    return tuple(
        PlayOption(branch, "", stopped) if stopped else _way(state, card, branch)
        for branch in plans_of(card)
    )


def _way(state: GameState, card: GameCard, branch: int | None) -> PlayOption:
    plan = plans_of(card)[branch]
    if plan is None:
        return PlayOption(branch, "", UNPLAYABLE)
    needs: dict[Sort, Need] = {}
    for effect, leading in plan:
        if leading and (obstacle := effect.obstacle(state)):
            return PlayOption(branch, "", obstacle)
        need = effect.need(state, card)
        if need is None:
            continue
        if need.sort == "thawed" and need.candidates and not need.most:
            return PlayOption(branch, "", "You need more Heat.")
        if need.sort in needs:
            need = _shared(needs[need.sort], need)
        if need.least > min(need.most, len(need.candidates)):
            return PlayOption(branch, "", _LACKING[need.sort])
        needs[need.sort] = need
    return PlayOption(branch, "", None, tuple(need for need in needs.values() if need.most))


def _shared(first: Need, second: Need) -> Need:
    """Merges the needs of one sort into one selection, of which each step takes what it may."""
    both = tuple(serial for serial in first.candidates if serial in second.candidates)
    least = max(first.least, second.least)
    most = min(len(both), max(least, min(first.most, second.most)))
    return replace(first, least=least, most=most, candidates=both)


def play_refusal(state: GameState, play: Play) -> str | None:
    card = state.held(play.card)
    if card is None:
        return "That card is not in your hand."
    plans = plans_of(card)
    if not plans:
        return UNPLAYABLE
    if stopped := hindrance(state, card):
        return stopped
    if play.branch not in plans:
        return "This card has no options." if None in plans else "Choose one of its options."
    way = _way(state, card, play.branch)
    if way.why_not:
        return way.why_not
    needs = {need.sort: need for need in way.needs}
    for sort in SORTS:
        chosen, need = play.chosen(sort), needs.get(sort)
        if need is None:
            if chosen:
                return "This card does not take that choice."
        elif not need.least <= len(chosen) <= need.most or len(set(chosen)) < len(chosen):
            return need.prompt
        elif not set(chosen).issubset(need.candidates):
            return "That card cannot be chosen."
    return None


def pause(state: GameState) -> str | None:
    """Why no card at all can be played now."""
    if state.result:
        return "The game is over."
    return "Pick your new card first." if state.offers else None
