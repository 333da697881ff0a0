"""Applies what the reader does on the screen, checking each in full before it changes anything."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar
from unicodedata import normalize

from kiosk.engine import commands
from kiosk.engine.handlers import triggers
from kiosk.engine.handlers.stepper import DeclinedError, Stepper
from kiosk.engine.instructions import choices, jumps
from kiosk.engine.instructions.dealing import deal_afresh, lost_to_others
from kiosk.engine.instructions.prose import is_action, turn_cycle
from kiosk.engine.presenters.story import links_in, open_links, present_card
from kiosk.engine.state.model import CallFrame, Choosing
from kiosk.engine.view import Hand, LinkView, Question
from kiosk.engine.vm import card_moves
from kiosk.engine.vm.machine import Machine
from kiosk.rea import limits
from kiosk.rea.syntax.lexical import identifier

Item = TypeVar("Item")


def choose(stepper: Stepper, command: commands.Choose) -> None:
    pause = stepper.machine.frame.pause
    options = pause.visible if isinstance(pause, Choosing) else []
    option = _select(options, command.choice, lambda option: option.label, "choice")
    stepper.begin_turn()
    with stepper.move():
        choices.choose(stepper.machine, option.offer)


def pick(stepper: Stepper, command: commands.Pick) -> None:
    machine = stepper.machine
    hand, picked = machine.frame.pause, list(map(identifier, command.cards))
    if not isinstance(hand, Hand):
        raise DeclinedError("no hand is laid out")
    if machine.program.is_group_deck(hand.deck) and lost_to_others(machine, picked):
        with stepper.move(interrupts=True):
            deal_afresh(machine)
        stepper.too_late = True
        return
    if len(set(picked)) < len(picked) or not set(picked) <= set(hand.cards):
        raise DeclinedError("each card must be in the hand, and be named once")
    if not hand.least <= len(picked) <= hand.most:
        raise DeclinedError(f"take at least {hand.least} and at most {hand.most}")
    stepper.begin_turn()
    with stepper.move():
        machine.frame.pause = None
        left = [card for card in hand.cards if card not in picked]
        card_moves.take(machine, picked, left, to_bag=hand.to_bag)


def play_from_bag(stepper: Stepper, command: commands.PlayFromBag) -> None:
    machine, card_id = stepper.machine, identifier(command.card)
    if card_id not in machine.state.bag:
        raise DeclinedError("that card is not in the Bag")
    stepper.check_may_interrupt()
    if card_id in machine.state.away:
        raise DeclinedError(result="busy")
    stepper.begin_turn()
    with stepper.move(interrupts=True):
        if card := machine.program.cards.get(card_id):
            card_moves.play(machine, [card], aside=True)
        else:
            frames = card_moves.announce(machine, "use", card_id)
            machine.push([replace(frame, aside=True) for frame in frames])


def link_of(machine: Machine, command: commands.Follow) -> LinkView:
    card = present_card(machine, identifier(command.on)) if command.on else None
    links = open_links(machine) if command.on is None else card.links if card else ()
    return _select(links, command.link, lambda link: link.label, "link")


def follow(stepper: Stepper, link: LinkView, *, is_on_card: bool) -> None:
    """Follows a story's link. One on a card, or left by an interruption, is a side path."""
    machine = stepper.machine
    if is_action(machine, link):
        _act(stepper, link)
        return
    if not (destination := jumps.destination(machine, link)):
        raise DeclinedError("that link leads nowhere")
    on_story_page = link in links_in(block for block in machine.state.page if not block.aside)
    is_side_path = is_on_card or not (machine.frame.aside or on_story_page)
    if is_side_path:
        stepper.check_may_interrupt()
    routine, anchor = destination
    stays_in_part = link.target.startswith("#")
    stepper.begin_turn()
    with stepper.move(interrupts=is_side_path and stays_in_part):
        if not (anchor and stays_in_part):
            jumps.enter_part(machine, routine, anchor)
        elif is_side_path:
            jumps.open_section(machine, anchor, aside=True)
        else:
            story_depth = sum(not frame.aside for frame in machine.state.frames)
            machine.unwind_to(max(link.depth, story_depth if machine.frame.aside else 0))
            jumps.go_to(machine, anchor)


def _act(stepper: Stepper, link: LinkView) -> None:
    machine, program = stepper.machine, stepper.machine.program
    scheme, _, name = link.target.partition(":")
    if scheme == "cycle" and name in program.cycles:
        turn_cycle(machine, program.cycles[name], by=1)
        stepper.refresh_choices()
        stepper.step += 1
        return
    routines = [handler.body for handler in program.handlers.get((name, None), ())]
    if scheme == "target":
        routines = list(filter(None, [program.routines.get(machine.state.verbs)]))
    if not routines:
        raise DeclinedError(result="no_match")
    if machine.frame.aside:
        raise DeclinedError(result="busy")
    stepper.begin_turn()
    with stepper.move(interrupts=True):
        machine.push(
            [CallFrame("handler", each, aside=True, event={scheme: name}) for each in routines]
        )


def answer(stepper: Stepper, command: commands.Answer) -> None:
    machine = stepper.machine
    pause, text = machine.frame.pause, checked_text(command.text)
    if isinstance(pause, Question):
        with stepper.move():
            choices.answer(machine, text)
    elif not (isinstance(pause, Choosing) and pause.question):
        raise DeclinedError("nothing has been asked")
    elif option := triggers.described_option(machine, pause, text):
        stepper.begin_turn()
        with stepper.move():
            choices.choose(machine, option.offer)
    else:
        raise DeclinedError(result="no_match")


def checked_text(value: str) -> str:
    encoded = value.encode(errors="replace")
    if len(encoded) > limits.INPUT_BYTES:
        raise DeclinedError("the value is longer than 8 KB, which is the limit")
    return encoded.decode()


def _select(items: Sequence[Item], key: str | int, label: Callable[[Item], str], noun: str) -> Item:
    if isinstance(key, int) and 0 <= key < len(items):
        return items[key]
    if isinstance(key, str):
        wanted = normalize("NFC", key)
        for item in items:
            if normalize("NFC", label(item)) == wanted:
                return item
    raise DeclinedError(f"there is no such {noun} now")
