"""Decides what one input from the world does. It has one effect, or none."""

import re
from unicodedata import normalize

from kiosk.engine import moves
from kiosk.engine.commands import Input
from kiosk.engine.language.values import Value, tidy, to_number
from kiosk.engine.machine import Machine
from kiosk.engine.presenter import name_of, property_of
from kiosk.engine.state import Choosing, Frame, Option
from kiosk.engine.steps.control import assign
from kiosk.rea.definitions import Card
from kiosk.rea.instructions import AwaitInput

_LEAST_OVERLAP = 0.5
_SMALL_WORDS = frozenset("a an the to at of in on into for and i my it is".split())


def interest_in(machine: Machine, signal: Input) -> tuple[bool, ...]:
    """Whether a block, an option, a card and a handler could take it, in their order of rank."""
    cards = machine.program.triggered.get(signal.kind, ())
    return (
        bool(block_for(machine, signal)),
        bool(option_for(machine, signal)),
        any(_fits(card, signal) and machine.state.is_drawable(card.id) for card in cards),
        bool(handlers_for(machine, signal)),
    )


def block_for(machine: Machine, signal: Input) -> tuple[Frame, AwaitInput] | None:
    """The block that the story is stopped at, if it wants just this."""
    for frame in machine.state.foreground():
        block = frame.vigil and frame.vigil.watch
        if isinstance(block, AwaitInput) and _is_wanted(machine, block, signal):
            return frame, block
    return None


def _is_wanted(machine: Machine, block: AwaitInput, signal: Input) -> bool:
    if block.kind != signal.kind or (block.pattern and not block.pattern.search(signal.value)):
        return False
    names = signal.value, str(signal.details.get("uid", signal.value))
    return not block.target or _folded(machine.fill((block.target,))) in map(_folded, names)


def answer_block(machine: Machine, block: AwaitInput, signal: Input) -> None:
    frame = machine.frame
    frame.vigil, frame.event = None, _event(signal) if block.shows_event else frame.event
    if block.into:
        assign(machine, block.into, signal.value, block.extent.position)


def option_for(machine: Machine, signal: Input) -> Option | None:
    """The pending option that this input takes."""
    pause = machine.frame.pause
    if not isinstance(pause, Choosing):
        return None
    for option in pause.options:
        card = machine.program.cards.get(option.offer.action or "")
        if card and (pattern := card.activations.get(signal.kind)) and pattern.search(signal.value):
            return option
    return described_option(machine, pause, signal.value) if signal.kind == "text" else None


def described_option(machine: Machine, pause: Choosing, text: str) -> Option | None:
    """The option that shares most of its words with what the reader typed."""
    typed = _words(text)
    best, best_score = None, 0.0
    for option in pause.options:
        action = option.offer.action
        phrases = [option.label] if action or pause.question else []
        if action:
            phrases += [
                name_of(machine, action),
                *property_of(machine, action, "description").split(";"),
            ]
        for words in filter(None, map(_words, phrases)):
            score = len(words & typed) / len(words)
            if score > _LEAST_OVERLAP and score + len(words & typed) > best_score:
                best, best_score = option, score + len(words & typed)
    return best


def card_for(machine: Machine, signal: Input) -> Card | None:
    cards = [card for card in machine.program.triggered.get(signal.kind, ()) if _fits(card, signal)]
    with machine.sensing(_event(signal)):
        return machine.selector.one_of(cards)


def handlers_for(machine: Machine, signal: Input) -> list[Frame]:
    if signal.kind not in machine.program.handled_kinds:
        return []
    intensity = to_number(signal.details.get("intensity", signal.value))
    with machine.sensing(event := _event(signal)):
        return [
            Frame("handler", handler.body, aside=True, event=event)
            for handler in machine.program.handlers.get((signal.kind, None), ())
            if (handler.value is None or _folded(handler.value) == _folded(signal.value))
            and (handler.match is None or handler.match.search(signal.value))
            and (intensity is None or intensity >= handler.intensity)
            and (handler.when is None or machine.holds(handler.when))
        ]


def count_towards_cooldowns(machine: Machine, signal: Input) -> None:
    """For an input that woke no card: it counts only for those that it would have fitted."""
    moves.cool(machine, [card.id for card in _cooling(machine) if _fits(card, signal)])


def wake(machine: Machine, card: Card, signal: Input) -> None:
    moves.cool(machine, [cooling.id for cooling in _cooling(machine)])
    moves.mark_drawn(machine, card)
    moves.play(machine, [card], aside=True, event=_event(signal))


def _event(signal: Input) -> dict[str, Value]:
    details = {key: v if isinstance(v, str) else tidy(v) for key, v in signal.details.items()}
    return {**details, "kind": signal.kind, "value": signal.value}


def _cooling(machine: Machine) -> list[Card]:
    cards = map(machine.program.cards.get, machine.state.cooling)
    return [card for card in cards if card and card.trigger and not card.deck]


def _fits(card: Card, signal: Input) -> bool:
    return card.trigger == signal.kind and (card.match is None or card.match.search(signal.value))


def _folded(text: str) -> str:
    return normalize("NFKC", text).casefold()


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", _folded(text))) - _SMALL_WORDS
