"""Keeps a reading's own state and its group alike.

The story plays on its own state, as it does alone. `align` copies the group into that state, and
`record` turns what the story has since changed there into operations.
"""

from dataclasses import replace

from kiosk.engine.group.membership import Membership
from kiosk.engine.group.model import CardLocation, Claim, Group, Place, Seat
from kiosk.engine.group.operations import (
    Add,
    Enter,
    Expect,
    Finish,
    Move,
    Operation,
    Prepare,
    Preset,
    SetPosition,
    TakeRole,
    Write,
)
from kiosk.engine.state.model import Awaiting, Ended, ReadingState
from kiosk.engine.values.types import Array, Value, array, tidy
from kiosk.engine.values.variables import Variables
from kiosk.engine.vm.machine import Machine
from kiosk.rea.definitions import CardDefinition
from kiosk.rea.expressions import (
    Call,
    Constant,
    Expression,
    InfixOperation,
    Term,
    Variable,
    parts_of,
)
from kiosk.rea.instructions import Meet
from kiosk.rea.syntax.lexical import identifier


def do(machine: Machine, *done: Operation) -> None:
    if membership := machine.state.membership:
        machine.budget.spend(len(done) * len(membership.owed) // 8)
        machine.state.membership = membership.doing(*done)


def join(machine: Machine, seat: Seat) -> None:
    membership, reader = machine.state.membership, seat.reader
    if not membership or membership.reader != reader:
        _bring_along(machine, replace(seat, name=seat.name or reader))
    see(machine, seat.group)


def see(machine: Machine, group: Group) -> None:
    state = machine.state
    membership = state.membership
    if membership and membership.reader in membership.group.members.keys() - group.members.keys():
        # The group has been begun anew.
        _bring_along(machine, Seat(membership.reader, group, membership.name))
    if state.membership:
        membership = state.membership = replace(state.membership.seeing(group), apart=False)
        if not membership.expected.member(membership.reader).present:
            do(machine, Enter(membership.name))
        align(machine)


def _bring_along(machine: Machine, seat: Seat) -> None:
    """Offers the group what the reader has so far. The group keeps what it has already."""
    state, done = machine.state, seat.group.member(seat.reader).done
    state.membership = Membership(
        seat.reader, seat.name, serial=done, heard=seat.group.last_message
    )
    for card in [card for card, where in state.away.items() if where == "elsewhere"]:
        del state.away[card]
    shared = (each for each in state.variables.values.items() if each[0].startswith("shared."))
    do(machine, Enter(seat.name), *(Preset(path, value) for path, value in shared))
    record(machine)


def align(machine: Machine) -> None:
    state = machine.state
    if not (membership := state.membership):
        return
    group = membership.expected
    for card in _moved_cards(machine, group):
        _put(state, card.id, group.location(card.id), membership.reader)
    show_shared(state)
    state.role = group.member(membership.reader).role


def show_shared(state: ReadingState) -> None:
    if membership := state.membership:
        state.variables.clear("shared")
        for path, value in membership.expected.shared.items():
            state.variables.set(path, value)


def put_out_of_reach(machine: Machine) -> None:
    """Hides the group's cards until the next `align`, as others may be taking them unseen."""
    state, program = machine.state, machine.program
    for card in program.cards.values():
        if program.is_group_deck(card.deck) and card.id not in state.bag:
            state.away.setdefault(card.id, "elsewhere")


def _put(state: ReadingState, card: str, location: CardLocation, reader: str) -> None:
    (state.spent.add if location.spent else state.spent.discard)(card)
    state.cooling.pop(card, None)
    if location.cooling:
        state.cooling[card] = location.cooling
    is_mine = location.holder == reader
    if is_mine and location.place == "Bag":
        if card not in state.bag and location.spent:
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
        elif location.place == "in play":
            # It was cut short by a fresh start, so `record` gives it back as never drawn.
            state.spent.discard(card)
        return
    for frame in playing:
        frame.card = None  # It plays to its end, but is no longer this reader's to put away.
    if location.holder:
        state.away[card] = "elsewhere"
    elif location.place in ("set aside", "gone"):
        state.away[card] = "gone" if location.place == "gone" else "set aside"


def record(machine: Machine) -> None:
    state = machine.state
    if not (membership := state.membership):
        return
    reader, group = membership.reader, membership.expected
    member, operations = group.member(reader), list[Operation]()
    new_role = state.role if state.role != member.role else None
    for card in _moved_cards(machine, group):
        was, to = group.location(card.id), _location_of(machine, card, reader)
        if was != to and was.holder in (None, reader):
            role = new_role if card.role == new_role else None
            operations.append(Move(card.id, was, to, role))
    if new_role and not any(isinstance(each, Move) and each.role for each in operations):
        operations.append(TakeRole(new_role))
    if not any(f.is_inside(block) for block in machine.program.exclusives for f in state.frames):
        operations += [
            Finish(name) for name, claim in group.claims.items() if claim == Claim(reader)
        ]
    position = SetPosition(_waiting_at(state), isinstance(state.frames[0].pause, Ended))
    if position != SetPosition(member.at, member.finished):
        operations.append(position)
    do(machine, *operations)


def take_vacant_role(machine: Machine) -> None:
    """Fills the roles in the order of their definition, where no card gives one."""
    state, program = machine.state, machine.program
    if not state.membership or state.role or not program.roles:
        return
    if any(card.role for card in program.cards.values()):
        return
    for name, role in program.roles.items():
        operation = TakeRole(name, role.most)
        if operation.fits(state.membership.expected, state.membership.reader):
            do(machine, operation)
            state.role = name
            return


def meeting_name(state: ReadingState, step: Meet) -> str:
    """Names the round of a wait, a vote or a race that this reader is in, or was last in."""
    return f"{step.name}@{state.counters.get(step.name, 0)}"


def _waiting_at(state: ReadingState) -> str | None:
    for frame in reversed(state.frames):
        watch = frame.wait and frame.wait.watch
        if isinstance(watch, Meet) and isinstance(frame.pause, Awaiting):
            return meeting_name(state, watch)
    return None


def _moved_cards(machine: Machine, group: Group) -> list[CardDefinition]:
    """The group's cards that either side has anywhere but simply in their deck."""
    state, program = machine.state, machine.program
    ids = dict.fromkeys((*group.cards, *state.bag, *sorted(state.away), *state.cooling))
    cards = filter(None, map(program.cards.get, (*ids, *sorted({*state.spent} - ids.keys()))))
    return [card for card in cards if program.is_group_deck(card.deck)]


def _location_of(machine: Machine, card: CardDefinition, reader: str) -> CardLocation:
    state = machine.state
    away = state.away.get(card.id)
    place: Place = "Bag" if card.id in state.bag else "deck"
    if place == "deck" and away and away != "elsewhere":
        place = away
    location = CardLocation(place, card.id in state.spent, state.cooling.get(card.id, 0))
    if place not in ("Bag", "in play"):
        return location
    reclaim = machine.program.decks[card.deck or ""].reclaim
    return replace(location, holder=reader, reclaim=reclaim, role=card.role)


def is_for_me(machine: Machine, to: str | None) -> bool:
    membership, role = machine.state.membership, machine.state.role
    return (
        to is None
        or identifier(to) == role
        or bool(membership and to in (membership.reader, membership.name))
    )


_DIGITS = 12
"""Beyond these, a difference is only the rounding of sums such as 0.1 + 0.2."""


def share(machine: Machine, target: Variable, old: Value, source: Expression | None) -> None:
    """Tells the group of a write to a `shared.` variable, in a way that loses nobody else's."""
    if not (membership := machine.state.membership):
        return
    path = ".".join(target.path)
    new = machine.state.variables.get(path)
    if membership.is_opening and source and _is_fixed(source.term):
        _prepare(machine, path, new, source)
        return
    if not (source and target in source.variables):
        do(machine, Write(path, new))
        return
    adds = source.variables.count(target) == 1 and _adds_to(source.term, target)
    if adds and (more := _growth(old, new)) is not None:
        do(machine, Add(path, more))
    else:
        do(machine, Expect(path, Variables(membership.expected.shared).get(path)), Write(path, new))


def _prepare(machine: Machine, path: str, value: Value, source: Expression) -> None:
    """Sets a starting value so that a latecomer's opening does not undo what the group did."""
    state, line = machine.state, f"{path} = {source.source}"
    state.counters[line] = state.counters.get(line, 0) + 1
    operation = Prepare(path, value, f"{line}@{state.counters[line]}")
    if state.membership and operation.fits(state.membership.expected, state.membership.reader):
        do(machine, operation)
    show_shared(state)


def _is_fixed(term: Term) -> bool:
    """Whether a term depends neither on the reader nor on anything that has happened."""
    match term:
        case InfixOperation() | Call("[]" | "@" | "random"):
            return all(map(_is_fixed, parts_of(term)))
    return isinstance(term, Constant)


def _adds_to(term: Term, target: Variable) -> bool:
    match term:
        case InfixOperation("+" | "+=", (left, right)):
            return _adds_to(left, target) or _adds_to(right, target)
        case InfixOperation("-" | "-=", (left, _)) | Call("append", (left, _)):
            return _adds_to(left, target)
    return term == target


def _growth(old: Value, new: Value) -> Value:
    match old, new:
        case (None, int() | float() | Array()):
            return new
        case (int() | float() as before, int() | float() as after):
            return tidy(round(after - before, _DIGITS))
        case (Array() as first, Array() as whole):
            return array(whole.items[len(first.items) :])
        case (str(start), str(text)) if start and text.startswith(start):
            return text.removeprefix(start)
    return None
