"""Instructions that deal and play cards, and that give and take items and coins.

A deal is made before its prompt is printed and laid out after it. In between, the hand is kept
in the frame's tally, with the number of deals that are still to come.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from kiosk.engine.state.model import CallFrame, LoopCounter
from kiosk.engine.values.types import show, to_number
from kiosk.engine.view import Block, Hand
from kiosk.engine.vm import card_moves, meters
from kiosk.engine.vm.machine import InstructionHandler, Machine
from kiosk.engine.vm.selector import LOOSE_CARDS
from kiosk.rea import instructions as op
from kiosk.rea.definitions import EVERY_CARD, DeckDefinition
from kiosk.rea.expressions import Expression
from kiosk.rea.syntax.lexical import identifier, split_tags


class _Terms(NamedTuple):
    """A deal's own attributes, laid over its deck's."""

    deck: str | None
    size: int
    pick: int
    face_down: bool
    optional: bool


def id_from(machine: Machine, value: Expression | None) -> str:
    return identifier(show(machine.evaluate(value))) if value else ""


def quantity(machine: Machine, value: Expression | None, default: int) -> int:
    if not value:
        return default
    written = machine.evaluate(value)
    amount = EVERY_CARD if written == "all" else to_number(written)
    return default if amount is None else min(EVERY_CARD, max(0, int(amount)))


def drop_unavailable(machine: Machine) -> None:
    """Drops from the waiting hand the cards that an interruption or another reader took."""
    frame = machine.frame
    if isinstance(hand := frame.pause, Hand):
        cards = tuple(filter(machine.state.is_drawable, hand.cards))
        if _is_contested(machine, hand.cards) and len(cards) < max(1, hand.most):
            deal_afresh(machine)
            return
        least, most = min(hand.least, len(cards)), min(hand.most, len(cards))
        if not cards:
            frame.pause = None
        elif (cards, least, most) != (hand.cards, hand.least, hand.most):
            frame.pause = replace(hand, cards=cards, least=least, most=most)


def lost_to_others(machine: Machine, cards: Sequence[str]) -> bool:
    """Whether the group has taken any of these cards since this reader was shown them."""
    state = machine.state
    lost = [card for card in cards if not (state.is_drawable(card) or card in state.bag)]
    return _is_contested(machine, [card for card in lost if card in state.met])


def _is_contested(machine: Machine, cards: Sequence[str]) -> bool:
    if not machine.state.membership:
        return False
    program = machine.program
    decks = (program.cards[card].deck for card in cards if card in program.cards)
    return any(map(program.is_group_deck, decks))


def deal_afresh(machine: Machine) -> None:
    """Makes again the deal that the story has just laid out, with no second prompt."""
    frame = machine.frame
    frame.pause, step = None, frame.routine.code[frame.index - 1]
    if not isinstance(step, op.LayOut):
        return
    dealing = step.dealing
    left = frame.loop_counter(dealing.key).count
    hand = _make_hand(machine, dealing)
    frame.keep(dealing.key, LoopCounter(left, hand) if hand else None)
    if hand:
        frame.index -= 1
    elif left + 1 >= quantity(machine, dealing.count, 1):
        deals = (each for each in frame.routine.code if isinstance(each, op.Deal))
        frame.index = next(deal for deal in deals if deal.dealing is dealing).empty.index


def _terms(machine: Machine, dealing: op.Dealing) -> _Terms:
    name = id_from(machine, dealing.deck)
    deck = machine.program.decks.get(name) or DeckDefinition(LOOSE_CARDS, dealing.position)
    face = show(machine.evaluate(dealing.face)).lower() if dealing.face else None
    optional = machine.evaluate(dealing.optional) if dealing.optional else deck.optional
    return _Terms(
        deck.id if deck.id or not dealing.deck else None,
        quantity(machine, dealing.deal, deck.deal),
        quantity(machine, dealing.pick, deck.pick),
        face == "down" if face in ("up", "down") else deck.face_down,
        bool(optional) and optional != "false",
    )


def _make_hand(machine: Machine, dealing: op.Dealing) -> tuple[str, ...]:
    state, cards = machine.state, machine.program.cards
    if dealing.card:
        card = id_from(machine, dealing.card)
        is_held_already = dealing.to_bag and card in state.bag
        return (card,) if card in cards and card not in state.away and not is_held_already else ()
    terms = _terms(machine, dealing)
    if terms.deck is None:
        return ()
    tags = split_tags(id_from(machine, dealing.tags)) if dealing.tags else frozenset()
    if terms.face_down:
        hand = machine.selector.face_down(terms.deck, tags, terms.size, terms.pick)
    else:
        hand = machine.selector.face_up(terms.deck, tags, terms.size)
    deck = terms.deck or None
    card_moves.cool(machine, [id for id in state.cooling if id in cards and cards[id].deck == deck])
    return tuple(card.id for card in hand)


def _deal(machine: Machine, frame: CallFrame, step: op.Deal) -> None:
    count = quantity(machine, step.dealing.count, 1)
    hand = _make_hand(machine, step.dealing) if count else ()
    if hand or not count:
        frame.keep(step.dealing.key, LoopCounter(count - 1, hand))
    else:
        frame.index = step.empty.index


def _lay_out(machine: Machine, frame: CallFrame, step: op.LayOut) -> None:
    dealing, state = step.dealing, machine.state
    dealt = list(map(show, frame.loop_counter(dealing.key).items))
    is_available = (lambda card: card not in state.away) if dealing.card else state.is_drawable
    cards = tuple(card for card in dealt if card in machine.program.cards and is_available(card))
    if not cards:
        if _is_contested(machine, dealt):
            deal_afresh(machine)
        return
    if dealing.card or (terms := _terms(machine, dealing)).face_down:
        card_moves.take(machine, cards, (), to_bag=dealing.to_bag)
        return
    most = min(terms.pick, len(cards))
    hand = Hand(
        terms.deck or LOOSE_CARDS, cards, 0 if terms.optional else most, most, dealing.to_bag
    )
    for card in cards:
        state.met.add(card)
    machine.pause(hand, dealing.position)


def _deal_again(machine: Machine, frame: CallFrame, step: op.DealAgain) -> None:
    dealing = step.dealing
    left = frame.loop_counter(dealing.key).count
    hand = left > 0 and machine.may_repeat(step, dealing.position) and _make_hand(machine, dealing)
    frame.keep(dealing.key, LoopCounter(left - 1, hand) if hand else None)
    if hand:
        frame.index = step.lay_out.index


def _begin_card(machine: Machine, frame: CallFrame, step: op.BeginCard) -> None:
    machine.state.taken.pop(frame.routine.name, None)
    machine.step_log.cards.append(step.card)
    card, reign = machine.program.cards[step.card], machine.state.ruling()
    if card.speaker:
        machine.state.met.add(card.speaker)
    if reign and not reign.cause and card.deck == reign.deck:
        meters.add(machine, meters.LENGTH, 1)
    machine.output.add(Block("card", source=step.card, aside=frame.aside))
    machine.push(card_moves.announce(machine, "use", step.card))


def _put_back(machine: Machine, _: CallFrame, step: op.PutBack) -> None:
    deck = machine.program.decks.get(id_from(machine, step.deck))
    cards = [card.id for card in deck.cards] if deck else []
    if step.card:
        cards.append(id_from(machine, step.card))
    machine.budget.spend(len(cards))
    machine.push(card_moves.put_back(machine, cards))


def _transfer(machine: Machine, _: CallFrame, step: op.Transfer) -> None:
    if item := id_from(machine, step.item):
        move = card_moves.give if step.gives else card_moves.lose
        machine.push(move(machine, item, quantity(machine, step.count, 1)))


def _pay(machine: Machine, _: CallFrame, step: op.Pay) -> None:
    counts = {coin: quantity(machine, amount, 0) for coin, amount in step.amounts.items()}
    wallet = machine.state.wallet
    amount = sum(count * wallet.worth(coin) for coin, count in counts.items())
    total = wallet.total + (amount if step.earns else -amount)
    if total < 0:
        machine.reporter.add("flow/insufficient-funds", step.position)
    else:
        machine.state.wallet = replace(wallet, total=total)


def _set_coinage(machine: Machine, _: CallFrame, step: op.SetCoinage) -> None:
    wallet, settings = machine.state.wallet, step.settings
    machine.state.wallet = replace(
        wallet,
        silver_per_gold=quantity(machine, settings.get("silver_per_gold"), 0)
        or wallet.silver_per_gold,
        bronze_per_silver=quantity(machine, settings.get("bronze_per_silver"), 0)
        or wallet.bronze_per_silver,
        names={
            coin: show(machine.evaluate(settings[coin])) if coin in settings else name
            for coin, name in wallet.names.items()
        },
    )


HANDLERS: dict[type, InstructionHandler] = {
    op.Deal: _deal,
    op.LayOut: _lay_out,
    op.DealAgain: _deal_again,
    op.BeginCard: _begin_card,
    op.PutBack: _put_back,
    op.Transfer: _transfer,
    op.Pay: _pay,
    op.SetCoinage: _set_coinage,
}
