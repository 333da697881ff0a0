"""Instructions that run a reign.

The frame that began it stands at its `ReignTurn` while each card plays, and comes back to it after.
"""

from dataclasses import replace

from kiosk.engine.instructions.dealing import id_from
from kiosk.engine.presenters.swipe import present_ending
from kiosk.engine.state.model import CallFrame, Reign
from kiosk.engine.view import Side
from kiosk.engine.vm import card_moves, meters
from kiosk.engine.vm.machine import InstructionHandler, Machine
from kiosk.rea import instructions as op
from kiosk.rea.definitions import CardDefinition

LONGEST_KEPT = 4

_DEAL_COST = 100
"""In instructions, so that a deck of cards that never pause is soon cut short."""


def review(machine: Machine, *, was_interrupted: bool) -> None:
    """Closes a reign that the story has left, and ends one that a side path broke."""
    state = machine.state
    if not (reign := state.ruling()):
        _close(machine)
    elif not (reign.cause or machine.frame.aside):
        reached = frozenset(meters.at_bounds(machine))
        if was_interrupted and reached - reign.strained:
            state.page = ()
            machine.unwind_to(reign.depth)
        else:
            state.reign = replace(reign, strained=reached)


def _begin(machine: Machine, _: CallFrame, step: op.BeginReign) -> None:
    if not machine.may_leave(step.position):
        return
    _leave_cards(machine, step)
    _close(machine)
    state, deck = machine.state, id_from(machine, step.deck)
    for meter in machine.program.meters.values():
        meters.set_level(machine, meter, meter.start)
    state.variables.set(meters.LENGTH, 0)
    state.variables.set(meters.CAUSE, None)
    number, unit = meters.count_at(machine, meters.COUNT) + 1, machine.fill(step.unit) or "year"
    machine.state.reign = reign = Reign(number, deck, unit, len(state.frames) - 1)
    machine.output.end_block()
    _go_on(machine, reign, step)


def _leave_cards(machine: Machine, step: op.BeginReign) -> None:
    """Ends each card that has diverted to a reign, so that it may come up in it."""
    state = machine.state
    if reign := state.ruling():
        ruler = state.frames[reign.depth]
        rule = ruler.routine.code[ruler.index]
        # Begun again, it takes its own place, or side paths would pile up with every reign.
        if isinstance(rule, op.ReignTurn) and rule.reign is step:
            machine.unwind_to(reign.depth)
        machine.check_objectives()
    for frame in state.frames:
        if frame.card and frame.section:
            machine.settle(frame.card, played=True)
            frame.card = None


def _rule(machine: Machine, frame: CallFrame, step: op.ReignTurn) -> None:
    reign = machine.state.reign
    if not reign or reign.depth != len(machine.state.frames) - 1:
        return
    reached = meters.clamp(machine)
    machine.check_objectives()
    if reign.cause:
        _close(machine)
        return
    frame.index -= 1
    if reached:
        _fall(machine, reign, *next(iter(reached.items())))
    else:
        _go_on(machine, reign, step.reign)


def _go_on(machine: Machine, reign: Reign, step: op.BeginReign) -> None:
    machine.budget.spend(_DEAL_COST)
    if machine.may_repeat(step, step.position) and (card := _deal(machine, reign.deck)):
        card_moves.take(machine, [card.id], (), to_bag=False)
        return
    meters.add(machine, meters.COUNT, 1)
    machine.check_objectives()
    _record(machine, reign)
    machine.state.reign = None


def _deal(machine: Machine, deck: str) -> CardDefinition | None:
    """Deals the next card. If all are cooling down, the deals they wait for pass at once."""
    state, cards = machine.state, machine.program.cards
    if deck not in machine.program.decks:
        return None
    hand = machine.selector.face_down(deck, frozenset(), 1, 1)
    cooling = [cards[id] for id in state.cooling if id in cards and cards[id].deck == deck]
    waits = [] if hand else [state.cooling[c.id] for c in cooling if _only_cools(machine, c)]
    card_moves.cool(machine, [card.id for card in cooling], by=min(waits, default=1))
    return _deal(machine, deck) if waits else next(iter(hand), None)


def _only_cools(machine: Machine, card: CardDefinition) -> bool:
    is_cooling = machine.state.obstacle(card.id) == "cooldown"
    return is_cooling and (card.when is None or machine.holds(card.when))


def _fall(machine: Machine, reign: Reign, meter: str, side: Side) -> None:
    """Ends a reign at a meter's bound, and plays its last card, which can read the cause."""
    state = machine.state
    state.reign = replace(reign, cause=(meter, side))
    state.variables.set(meters.CAUSE, meter)
    meters.add(machine, meters.COUNT, 1)
    card = machine.program.cards.get(machine.program.meters[meter].ending(side) or "")
    if card and card.id not in state.away:
        card_moves.take(machine, [card.id], (), to_bag=False)


def _close(machine: Machine) -> None:
    """Records a reign that has fallen. One that the story left earlier leaves no trace."""
    reign, machine.state.reign = machine.state.reign, None
    if reign and reign.cause:
        machine.state.deaths |= {reign.cause}
        _record(machine, reign)


def _record(machine: Machine, reign: Reign) -> None:
    state, reign = machine.state, replace(reign, length=meters.count_at(machine, meters.LENGTH))
    ranked = sorted((*state.longest, reign), key=lambda each: -each.length)
    state.longest = tuple(ranked[:LONGEST_KEPT])
    machine.step_log.reigns.append(present_ending(machine, reign))


HANDLERS: dict[type, InstructionHandler] = {op.BeginReign: _begin, op.ReignTurn: _rule}
