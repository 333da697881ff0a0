"""Which cards and places are there to be found, and what is kept of each find."""

from collections.abc import Iterator

from kiosk.engine.bindings import is_only_chosen
from kiosk.engine.state.model import Find
from kiosk.engine.vm.machine import Machine
from kiosk.engine.vm.matching import matcher_for
from kiosk.engine.vm.per_program import per_program
from kiosk.rea.definitions import Handler
from kiosk.rea.expressions import Constant
from kiosk.rea.instructions import Deal, Wait
from kiosk.rea.program import Program

Stops = dict[str, str | None]
"""The names of places, each with the id of the card that it plays, if it has one."""

MOST_BLOCKS = 200
"""Of one card, since a visitor may go round its choices for ever."""


def stops(machine: Machine) -> Stops:
    """Gives the places of the trail: the story's own, and those that staff have tied to cards."""
    program = machine.program
    bound = (each for each in machine.bindings if each.kind == "location")
    return _own_stops(program) | {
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


@per_program
def _own_stops(program: Program) -> Stops:
    return _waypoints(program) or dict(_zones_with_arrivals(program))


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

    def __init__(self, machine: Machine, *, is_new_page: bool) -> None:
        state, self._is_continued = machine.state, machine.frame.aside
        if is_new_page and not self._is_continued:
            state.find = None
        self._machine, self._output = machine, machine.output
        self._state, self._find = state, state.find
        self._bag, self._coins = state.bag.copy(), state.wallet.total

    def record(self, begun: Find | None) -> None:
        """`begun` is the interruption that the move was made for. It counts if it printed."""
        state = self._machine.state
        if state is not self._state:  # A checkpoint has been restored.
            state.find = None
        if state is not self._state or not (begun or state.find):
            return
        printed = self._output.finish()
        words = [block for block in printed if block.aside]
        find, is_new = state.find, state.find is not self._find
        if begun and words:
            card = next((block.source for block in words if block.kind == "card"), None)
            find, is_new = begun._replace(card=card), True
        if not (find and (is_new or self._is_continued)):
            return
        if not find.aside:
            # A waypoint's card is the one that its body begins with. The story runs on after it.
            card = printed[0].source if is_new and printed and printed[0].kind == "card" else None
            find = find._replace(card=card)
            words = list(printed[: self._output.card_ends.get(card or "")])
        gained = (id for id, count in state.bag.items() if count > self._bag.get(id, 0))
        state.find = find._replace(
            items=tuple(dict.fromkeys([*find.items, *gained])),
            coins=find.coins + max(0, state.wallet.total - self._coins),
        )
        if find.card:
            earlier = () if is_new else state.found.get(find.card, ())
            said = (b for b in words if not (b.kind == "card" and b.source == find.card))
            state.found[find.card] = (*earlier, *said)[:MOST_BLOCKS]
