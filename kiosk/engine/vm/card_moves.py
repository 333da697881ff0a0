"""What happens to cards: drawn, played, put in the Bag, taken out of it, and returned.

A move changes the state at once, and gives back the frames of the handlers that it sets off.
"""

from collections.abc import Mapping, Sequence

from kiosk.engine.state.model import CallFrame, ReadingState
from kiosk.engine.values.types import Value
from kiosk.engine.vm.machine import Machine
from kiosk.rea.definitions import CardDefinition, CardEvent, Handler
from kiosk.rea.program import Program


def handlers_for(program: Program, event: CardEvent, card_id: str) -> list[Handler]:
    """Gives an event's handlers: for any card, then the set's, the deck's and the card's own."""
    if event not in program.handled_events:
        return []
    card = program.cards.get(card_id)
    subjects = (None, ("set", card.set if card else "item"), ("deck", (card and card.deck) or ""))
    shared: list[Handler] = []
    for subject in subjects:
        shared += program.handlers.get((event, subject), ())
    if not (own := program.handlers.get((event, ("card", card_id)))):
        return shared
    if any(handler.is_hook for handler in own):
        shared = [handler for handler in shared if not handler.is_hook]
    return shared + own


def announce(machine: Machine, event: CardEvent, card_id: str) -> list[CallFrame]:
    if not (handlers := handlers_for(machine.program, event, card_id)):
        return []
    card = machine.program.cards.get(card_id)
    facts: dict[str, Value] = {
        "kind": event,
        **dict.fromkeys(("card", "card_id", "item"), card_id),
        "deck": card.deck if card else None,
        "set": card.set if card else "item",
    }
    return [CallFrame("handler", handler.body, event=facts) for handler in handlers]


def mark_drawn(machine: Machine, card: CardDefinition) -> None:
    state = machine.state
    state.drawn.add(card.id)
    state.met.add(card.id)
    if not card.repeatable:
        state.spent.add(card.id)
    if card.cooldown:
        state.cooling[card.id] = card.cooldown
    state.role = card.role or state.role


def cool(machine: Machine, cards: Sequence[str], by: int = 1) -> None:
    """Counts the deals, or the inputs, that these cards sat out."""
    cooling = machine.state.cooling
    for card in cards:
        cooling[card] -= by
        if cooling[card] <= 0:
            del cooling[card]


def take(machine: Machine, picked: Sequence[str], left: Sequence[str], *, to_bag: bool) -> None:
    """Ends a deal. What was left is missed first, and then what was picked has its turn."""
    cards = [machine.program.cards[card] for card in picked]
    for card in cards:
        mark_drawn(machine, card)
    if to_bag:
        machine.push([frame for card in picked for frame in give(machine, card, 1)])
    else:
        play(machine, cards)
    machine.push([frame for card in left for frame in announce(machine, "missed", card)])


def play(
    machine: Machine,
    cards: Sequence[CardDefinition],
    *,
    aside: bool = False,
    event: Mapping[str, Value] | None = None,
) -> None:
    frames = [CallFrame("card", c.body, card=c.id, aside=aside, event=event or {}) for c in cards]
    if machine.push(frames):
        for card in cards:
            machine.state.away[card.id] = "in play"
            if not card.is_keepsake:
                _take_out(machine, card.id, 1)


def give(machine: Machine, card_id: str, count: int) -> list[CallFrame]:
    state, card = machine.state, machine.program.cards.get(card_id)
    is_unique = bool(card and card.deck)
    if count < 1 or (is_unique and (card_id in state.bag or _is_out_of_reach(state, card_id))):
        return []
    if state.away.get(card_id) != "in play":
        state.away.pop(card_id, None)
    state.met.add(card_id)
    state.bag[card_id] = 1 if is_unique else state.bag.get(card_id, 0) + count
    return announce(machine, "acquire", card_id)


def lose(machine: Machine, card_id: str, count: int) -> list[CallFrame]:
    return announce(machine, "lose", card_id) if _take_out(machine, card_id, count) else []


def put_back(machine: Machine, cards: Sequence[str]) -> list[CallFrame]:
    state = machine.state
    cards = [card for card in cards if not _is_out_of_reach(state, card)]
    state.spent.discard(*cards)
    for card in cards:
        if state.away.get(card) == "set aside":
            del state.away[card]
    return [frame for card in cards for frame in lose(machine, card, state.bag.get(card, 0))]


def _is_out_of_reach(state: ReadingState, card_id: str) -> bool:
    return state.away.get(card_id) in ("gone", "elsewhere")


def _take_out(machine: Machine, card_id: str, count: int) -> bool:
    bag = machine.state.bag
    if count < 1 or card_id not in bag:
        return False
    bag[card_id] -= count
    if bag[card_id] <= 0:
        del bag[card_id]
    return True
