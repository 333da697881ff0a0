"""Which cards and places are there to be found, and what is kept of each find."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import replace
from weakref import WeakKeyDictionary

from kiosk.engine.bindings import is_only_chosen
from kiosk.engine.state.model import Find, ReadingState
from kiosk.engine.view import Block
from kiosk.engine.vm.machine import Machine
from kiosk.engine.vm.matching import matcher_for
from kiosk.rea.definitions import CardDefinition, Handler
from kiosk.rea.expressions import Constant
from kiosk.rea.input_kinds import LABELLED
from kiosk.rea.instructions import Deal, Wait
from kiosk.rea.program import Program

Stops = dict[str, str | None]
"""The names of places, each with the id of the card that it plays, if it has one."""

MOST_BLOCKS = 200
"""Of one card, since a visitor may go round its choices for ever."""

_STOPS: WeakKeyDictionary[Program, Stops] = WeakKeyDictionary()


def label_kinds(machine: Machine, card: CardDefinition) -> set[str]:
    """Gives the kinds of input, of codes and tags, that have a value for this very card."""
    bound = machine.bindings.cards
    kinds = {kind for kind in LABELLED if card.id in bound.get(kind, ())}
    if card.match and card.trigger in LABELLED:
        kinds.add(card.trigger)
    return set() if is_only_chosen(card) else kinds


def labels(machine: Machine) -> dict[str, Hashable]:
    """Gives each card's label, which two may share. A card of low priority is only a fallback."""
    return {
        card.id: card.match.source.casefold() if card.match else card
        for card in machine.program.loose_cards
        if card.priority >= 0 and label_kinds(machine, card)
    }


def stops(machine: Machine) -> Stops:
    """Gives the places of the trail: the story's own, and those that staff have tied to cards."""
    program = machine.program
    if program not in _STOPS:
        _STOPS[program] = _waypoints(program) or dict(_zones_with_arrivals(program))
    bound = (each for each in machine.bindings if each.kind == "location")
    return _STOPS[program] | {
        each.value: each.card
        for each in bound
        if (each.place or each.value in program.places)
        and not is_only_chosen(program.cards[each.card])
    }


def visited(machine: Machine) -> list[str]:
    """Gives the stops that the reader has been to, or whose card they have had in another way."""
    state = machine.state
    return [
        name
        for name, card in stops(machine).items()
        if name in state.reached or name in state.entered or card in state.drawn
    ]


def _waypoints(program: Program) -> Stops:
    """Where a story has any, its zones are only passed on the way."""
    openers = (each for routine in program.routines.values() for each in routine.extents.values())
    return {each.place[0]: None for each in openers if isinstance(each, Wait) and each.place}


def _zones_with_arrivals(program: Program) -> Iterator[tuple[str, str | None]]:
    for name in program.places:
        woken = [card.id for card in matcher_for(program, "location").cards([name])]
        handlers = program.handlers.get(("enter", ("zone", name)), [])
        if woken or handlers or ("enter", None) in program.handlers:
            cards = [*woken, *(card for each in handlers for card in _played_by(each))]
            yield name, next((card for card in cards if card in program.cards), None)


def _played_by(handler: Handler) -> Iterator[str]:
    for step in handler.body.code:
        card = step.dealing.card if isinstance(step, Deal) else None
        if card and isinstance(card.term, Constant):
            yield str(card.term.value)


class FindRecorder:
    """Follows one move of the story, and keeps what a find printed and gave during it."""

    def __init__(self, state: ReadingState, *, is_new_page: bool) -> None:
        self._is_continued = state.frames[-1].aside
        if is_new_page and not self._is_continued:
            state.find = None
        self._state, self._find = state, state.find
        self._bag, self._coins = Counter(state.bag), state.wallet.total

    def record(self, state: ReadingState, begun: Find | None, printed: tuple[Block, ...]) -> None:
        """`begun` is the find that the move was made for, which counts if it printed anything."""
        asides = tuple(block for block in printed if block.aside)
        if state is not self._state:  # A checkpoint has been restored.
            state.find = None
            return
        if begun and asides:
            mark = next((block for block in asides if block.kind == "card"), None)
            state.find = replace(begun, card=mark.source if mark else None)
        find = state.find
        if not find or (find is self._find and not self._is_continued):
            return
        state.find = replace(
            find,
            items=tuple(dict.fromkeys([*find.items, *(Counter(state.bag) - self._bag)])),
            coins=find.coins + max(0, state.wallet.total - self._coins),
        )
        if find.card:
            earlier = state.found.get(find.card, ()) if find is self._find else ()
            words = (b for b in asides if not (b.kind == "card" and b.source == find.card))
            state.found[find.card] = (*earlier, *words)[:MOST_BLOCKS]
