"""What a reading is stopped for, and what would move it on. Looking changes nothing."""

import re
from collections.abc import Collection, Hashable, Iterator, Mapping
from dataclasses import dataclass

from kiosk.engine.commands import Answer, Choose, Command, GoOn, Input, Pick, SkipGame
from kiosk.engine.state.model import ChoiceOption, Choosing, Playing
from kiosk.engine.values.geometry import Shape
from kiosk.engine.view import Hand, Question
from kiosk.engine.vm.machine import Machine
from kiosk.engine.vm.places import area_of
from kiosk.rea.instructions import AwaitInput, JumpUnless, Wait
from kiosk.rea.patterns.examples import samples
from kiosk.rea.patterns.pattern import Pattern

_MADE_UP = "walker"
_MOST_GUESSES = 20

PossibleCommand = tuple[Hashable, Command]
"""With a name that is the same each time that the story comes back to it."""


@dataclass(frozen=True)
class WaitingFor:
    """Where a reading is paused, and which places could move it on."""

    stop: Hashable
    zones: Collection[str]
    """Those that are open."""
    waypoints: Mapping[str, Shape | None]
    """Those that it waits at, also under an interruption."""
    awaits_place: bool


def waiting_for(machine: Machine) -> WaitingFor:
    state, frame = machine.state, machine.frame
    waits = (each.wait.watch for each in state.frames if each.wait)
    awaited = (wait.place for wait in waits if isinstance(wait, Wait) and wait.place)
    return WaitingFor(
        (frame.routine.name, frame.index),
        state.zones.keys(),
        {name: area_of(machine, name, written) for name, written in awaited},
        _awaits_place(machine),
    )


def possible_commands(machine: Machine) -> Iterator[PossibleCommand]:
    """Yields the commands that could move the story on, the likeliest first."""
    for watch in machine.state.watches():
        if isinstance(watch, AwaitInput):
            value = machine.fill((watch.target,)) if watch.target else _fitting(watch.pattern)
            yield watch, Input(watch.kind, value)
    match machine.frame.pause:
        case Choosing() as pause:
            yield from ((each.offer, Choose(n)) for n, each in enumerate(pause.visible))
            for option in pause.options:
                if option.offer.hidden:
                    yield from ((option.offer, each) for each in _takers(machine, pause, option))
        case Hand(cards=cards, least=least, most=most):
            count = min(most, max(1, least))
            for first, card in enumerate(cards):
                yield card, Pick((cards[first:] + cards[:first])[:count])
            if not least:
                yield None, Pick(())
        case Question(type=kind):
            guesses = ["1" if kind == "number" else _MADE_UP, *_compared_with(machine)]
            yield from ((guess, Answer(guess)) for guess in guesses[:_MOST_GUESSES])
        case Playing(game=game) if game.over:
            yield None, GoOn()
        case Playing():
            yield from ((won, SkipGame(won)) for won in (True, False))


def _awaits_place(machine: Machine) -> bool:
    frame, bindings = machine.frame, machine.bindings
    # What a wait reads may be set by a zone's handler, which cannot run under an interruption.
    has_places = bool(machine.state.zones or bindings.places) and not frame.aside
    for watch in machine.state.watches():
        if isinstance(watch, Wait) and ("location" in watch.needs or has_places):
            return True
    options = frame.pending if has_places else ()
    cards = (machine.program.cards.get(option.offer.action or "") for option in options)
    bound = bindings.cards.get("location", ())
    return any(card and (card.id in bound or "location" in card.activations) for card in cards)


def _takers(machine: Machine, pause: Choosing, option: ChoiceOption) -> Iterator[Command]:
    if card := machine.program.cards.get(option.offer.action or ""):
        yield from (Input(kind, _fitting(wanted)) for kind, wanted in card.activations.items())
        yield from (Input(b.kind, b.value) for b in machine.bindings if b.card == card.id)
    if pause.question:
        yield Answer(option.label)


def _fitting(pattern: Pattern | None) -> str:
    return next(samples(pattern), _MADE_UP) if pattern else _MADE_UP


def _compared_with(machine: Machine) -> Iterator[str]:
    """The words and numbers in the tests that follow, one of which may answer a riddle."""
    frame = machine.frame
    for step in frame.routine.code[frame.index :] + frame.routine.code[: frame.index]:
        if isinstance(step, JumpUnless):
            for words, number in re.findall(r'["“](.+?)["”]|\b(\d+)\b', step.condition.source):
                yield words or number
