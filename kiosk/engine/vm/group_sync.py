"""Keeps a reading's own state and its group alike.

The story plays on its own state, as it does alone. `align` copies the group into that state, and
`record` turns what the story has since changed there into deeds.
"""

from dataclasses import replace

from kiosk.engine.group.membership import Membership
from kiosk.engine.group.model import CardLocation, Claim, Group, Place, Seat
from kiosk.engine.group.operations import (
    Enter,
    Finish,
    Move,
    Operation,
    Preset,
    SetPosition,
    TakeRole,
)
from kiosk.engine.state.model import Awaiting, Ended, ReadingState
from kiosk.engine.vm.machine import Machine
from kiosk.rea.definitions import CardDefinition
from kiosk.rea.instructions import Meet
from kiosk.rea.syntax.lexical import identifier


def do(machine: Machine, *done: Operation) -> None:
    if party := machine.state.party:
        machine.budget.spend(len(done) * len(party.owed) // 8)
        machine.state.party = party.doing(*done)


def join(machine: Machine, seat: Seat) -> None:
    party, reader = machine.state.party, seat.reader
    if not party or party.reader != reader:
        _bring_along(machine, replace(seat, name=seat.name or reader))
    see(machine, seat.group)


def see(machine: Machine, group: Group) -> None:
    state = machine.state
    party = state.party
    if party and party.reader in party.group.members.keys() - group.members.keys():
        # The group has been begun anew.
        _bring_along(machine, Seat(party.reader, group, party.name))
    if state.party:
        party = state.party = replace(state.party.seeing(group), apart=False)
        if not party.expected.member(party.reader).present:
            do(machine, Enter(party.name))
        align(machine)


def _bring_along(machine: Machine, seat: Seat) -> None:
    """What the reader has so far is offered to the group, which keeps what it has already."""
    state, done = machine.state, seat.group.member(seat.reader).done
    state.party = Membership(seat.reader, seat.name, serial=done, heard=seat.group.last_message)
    for card in [card for card, where in state.away.items() if where == "elsewhere"]:
        del state.away[card]
    shared = (each for each in state.variables.values.items() if each[0].startswith("shared."))
    do(machine, Enter(seat.name), *(Preset(path, value) for path, value in shared))
    record(machine)


def align(machine: Machine) -> None:
    state = machine.state
    if not (party := state.party):
        return
    group = party.expected
    for card in _moved_cards(machine, group):
        _put(state, card.id, group.spot(card.id), party.reader)
    show_shared(state)
    state.role = group.member(party.reader).role


def show_shared(state: ReadingState) -> None:
    if party := state.party:
        state.variables.clear("shared")
        for path, value in party.expected.shared.items():
            state.variables.set(path, value)


def put_out_of_reach(machine: Machine) -> None:
    """Until the next `align`, since others may be taking these cards unseen."""
    state, program = machine.state, machine.program
    for card in program.cards.values():
        if program.is_group_deck(card.deck) and card.id not in state.bag:
            state.away.setdefault(card.id, "elsewhere")


def _put(state: ReadingState, card: str, spot: CardLocation, reader: str) -> None:
    (state.spent.add if spot.spent else state.spent.discard)(card)
    state.cooling.pop(card, None)
    if spot.cooling:
        state.cooling[card] = spot.cooling
    is_mine = spot.holder == reader
    if is_mine and spot.place == "Bag":
        if card not in state.bag and spot.spent:
            state.drawn.add(card)
        state.bag[card] = 1
        state.met.add(card)
    else:
        state.bag.pop(card, None)
    playing = [frame for frame in state.frames if frame.card == card]
    state.away.pop(card, None)
    if is_mine:
        if playing:
            state.away[card] = "in play"
        elif spot.place == "in play":
            # It was cut short by a fresh start, so `record` gives it back as never drawn.
            state.spent.discard(card)
        return
    for frame in playing:
        frame.card = None  # It plays to its end, but is no longer this reader's to put away.
    if spot.holder:
        state.away[card] = "elsewhere"
    elif spot.place in ("set aside", "gone"):
        state.away[card] = "gone" if spot.place == "gone" else "set aside"


def record(machine: Machine) -> None:
    state = machine.state
    if not (party := state.party):
        return
    reader, group = party.reader, party.expected
    member, operations = group.member(reader), list[Operation]()
    new_role = state.role if state.role != member.role else None
    for card in _moved_cards(machine, group):
        was, to = group.spot(card.id), _spot(machine, card, reader)
        if was != to and was.holder in (None, reader):
            role = new_role if card.role == new_role else None
            operations.append(Move(card.id, was, to, role))
    if new_role and not any(isinstance(deed, Move) and deed.role for deed in operations):
        operations.append(TakeRole(new_role))
    if not any(f.is_inside(block) for block in machine.program.exclusives for f in state.frames):
        operations += [
            Finish(name) for name, claim in group.claims.items() if claim == Claim(reader)
        ]
    stand = SetPosition(_waiting_at(state), isinstance(state.frames[0].pause, Ended))
    if stand != SetPosition(member.at, member.finished):
        operations.append(stand)
    do(machine, *operations)


def take_vacant_role(machine: Machine) -> None:
    """Where no card gives a role, readers fill the roles in the order of their definition."""
    state, program = machine.state, machine.program
    if not state.party or state.role or not program.roles:
        return
    if any(card.role for card in program.cards.values()):
        return
    for name, role in program.roles.items():
        deed = TakeRole(name, role.most)
        if deed.fits(state.party.expected, state.party.reader):
            do(machine, deed)
            state.role = name
            return


def meeting_name(state: ReadingState, step: Meet) -> str:
    """Of the round that this reader is in, or was last in."""
    return f"{step.name}@{state.counters.get(step.name, 0)}"


def _waiting_at(state: ReadingState) -> str | None:
    for frame in reversed(state.frames):
        watch = frame.vigil and frame.vigil.watch
        if isinstance(watch, Meet) and isinstance(frame.pause, Awaiting):
            return meeting_name(state, watch)
    return None


def _moved_cards(machine: Machine, group: Group) -> list[CardDefinition]:
    """The group's cards that either side has anywhere but simply in their deck."""
    state, program = machine.state, machine.program
    ids = dict.fromkeys((*group.cards, *state.bag, *sorted(state.away), *state.cooling))
    cards = filter(None, map(program.cards.get, (*ids, *sorted(state.spent - ids.keys()))))
    return [card for card in cards if program.is_group_deck(card.deck)]


def _spot(machine: Machine, card: CardDefinition, reader: str) -> CardLocation:
    state = machine.state
    away = state.away.get(card.id)
    place: Place = "Bag" if card.id in state.bag else "deck"
    if place == "deck" and away and away != "elsewhere":
        place = away
    spot = CardLocation(place, card.id in state.spent, state.cooling.get(card.id, 0))
    if place not in ("Bag", "in play"):
        return spot
    reclaim = machine.program.decks[card.deck or ""].reclaim
    return replace(spot, holder=reader, reclaim=reclaim, role=card.role)


def is_for_me(machine: Machine, to: str | None) -> bool:
    party, role = machine.state.party, machine.state.role
    return to is None or identifier(to) == role or bool(party and to in (party.reader, party.name))
