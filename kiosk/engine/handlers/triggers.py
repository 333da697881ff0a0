"""Decides what one input does: it has one effect, or none."""

import re
from dataclasses import replace
from typing import Literal, NamedTuple

from kiosk.engine.bindings import is_only_chosen, spellings, uid_spellings
from kiosk.engine.commands import Input
from kiosk.engine.explanation import Misfit
from kiosk.engine.instructions.control import assign
from kiosk.engine.presenters.story import name_of, property_of
from kiosk.engine.state.model import CallFrame, ChoiceOption, Choosing
from kiosk.engine.values.types import Value, tidy, to_number
from kiosk.engine.vm import card_moves
from kiosk.engine.vm.machine import Machine, option_naming
from kiosk.engine.vm.matching import matcher_for
from kiosk.rea.definitions import CardDefinition
from kiosk.rea.instructions import AwaitInput
from kiosk.rea.patterns.pattern import (
    ExactValue,
    Pattern,
    compile_target,
    folded,
    trimmed,
    words_in,
)

_LEAST_OVERLAP = 0.5
_SMALL_WORDS = frozenset("a an the to at of in on into for and i my it is".split())


class AwaitedBlock(NamedTuple):
    """A `{scan}`, `{nfc}` or `{listen}` block that the story is stopped at."""

    frame: CallFrame
    block: AwaitInput


InputTarget = (
    AwaitedBlock
    | ChoiceOption
    | CardDefinition
    | list[CallFrame]
    | Literal["fenced", "busy", "no_match"]
)


def taker_of(machine: Machine, signal: Input) -> InputTarget:
    """Finds what takes an input, or why nothing does. Only the random stream changes."""
    if stop := block_for(machine, signal):
        return stop
    if signal.behind_fence or machine.state.fenced:
        return "fenced"
    if option := option_for(machine, signal):
        return option
    if machine.frame.is_busy:
        return "busy"
    with machine.sensing(event_of(signal)):
        card = machine.selector.one_of(_cards_for(machine, signal))
    return card or handlers_for(machine, signal) or "no_match"


def interest_in(machine: Machine, signal: Input) -> tuple[bool, ...]:
    """Whether a block, an option, a card, a handler and an old find fit an input, in order."""
    return (
        bool(block_for(machine, signal)),
        bool(option_for(machine, signal)),
        any(machine.state.is_drawable(card.id) for card in _cards_for(machine, signal)),
        bool(handlers_for(machine, signal)),
        bool(found_before(machine, signal)),
    )


def found_before(machine: Machine, signal: Input) -> str | None:
    """The card that this code or tag has woken already."""
    findable = machine.input_index.findable.get(signal.kind, ())
    for card in _cards_for(machine, signal):
        if card.id in findable and card.id in machine.state.found:
            return card.id
    return None


def bound_card(machine: Machine, signal: Input) -> CardDefinition | None:
    card = machine.bindings.card_for(signal.kind, signal.value, signal.details)
    return machine.program.cards[card] if card else None


def misfit(card: CardDefinition, signal: Input, bound: CardDefinition | None) -> Misfit | None:
    """Why an input is not meant for a card. One that is `bound` is for that card alone."""
    if card is bound:
        return None
    if wakes(card, signal) or _activates(card, signal):
        return "bound elsewhere" if bound else None
    has_pattern = card.trigger == signal.kind or signal.kind in card.activations
    return "pattern" if has_pattern else "not bound"


def fits(pattern: Pattern | None, signal: Input) -> bool:
    """Whether an input fits a pattern, as any does if there is none. A tag's UID counts too."""
    if isinstance(pattern, ExactValue) and _is_another_spelling(pattern, signal):
        return True
    return pattern is None or any(map(pattern.search, spellings(signal.kind, signal.value)))


def _is_another_spelling(target: ExactValue, signal: Input) -> bool:
    """Whether a target is a tag's UID, or a phrase but for punctuation, which nobody can say."""
    if signal.kind == "listen":
        return words_in(target.text) == words_in(signal.value) != []
    return any(map(target.search, _uids(signal)))


def _uids(signal: Input) -> tuple[str, ...]:
    uid = str(signal.details.get("uid", signal.value))
    return uid_spellings(uid) if signal.kind == "nfc" else (uid,)


def wakes(card: CardDefinition, signal: Input) -> bool:
    return card.trigger == signal.kind and fits(card.match, signal)


def _activates(card: CardDefinition, signal: Input) -> bool:
    return signal.kind in card.activations and fits(card.activations[signal.kind], signal)


def _cards_for(machine: Machine, signal: Input) -> list[CardDefinition]:
    if bound := bound_card(machine, signal):
        return [] if is_only_chosen(bound) else [bound]
    if signal.kind not in machine.program.triggered:
        return []
    if signal.kind == "listen":  # There are few, and the index knows no other spelling.
        return [card for card in machine.program.triggered["listen"] if wakes(card, signal)]
    values = {*spellings(signal.kind, signal.value), *_uids(signal)}
    cards = matcher_for(machine.program, signal.kind).cards(values)
    return cards if len(values) == 1 else [card for card in cards if wakes(card, signal)]


def block_for(machine: Machine, signal: Input) -> AwaitedBlock | None:
    """The block that the story is stopped at, if it wants just this."""
    for frame in machine.state.waiting_frames():
        block = frame.wait and frame.wait.watch
        if isinstance(block, AwaitInput) and _is_wanted(machine, block, signal):
            return AwaitedBlock(frame, block)
    return None


def _is_wanted(machine: Machine, block: AwaitInput, signal: Input) -> bool:
    if block.kind != signal.kind or not fits(block.pattern, signal):
        return False
    return not block.target or fits(ExactValue(trimmed(machine.fill((block.target,)))), signal)


def answer_block(machine: Machine, block: AwaitInput, signal: Input) -> None:
    frame = machine.frame
    frame.wait, frame.event = None, event_of(signal) if block.shows_event else frame.event
    if block.into:
        assign(machine, block.into, signal.value, block.extent.position)


def option_for(machine: Machine, signal: Input) -> ChoiceOption | None:
    """The pending option that this input takes."""
    pause = machine.frame.pause
    if not isinstance(pause, Choosing):
        return None
    if bound := bound_card(machine, signal):
        with machine.sensing(event_of(signal)):
            is_allowed = bound.when is None or machine.holds(bound.when)
        return option_naming(machine, bound) if is_allowed else None
    for option in pause.options:
        card = option.offer.action and machine.program.cards.get(option.offer.action)
        if card and _activates(card, signal):
            return option
    return described_option(machine, pause, signal.value) if signal.kind == "text" else None


def described_option(machine: Machine, pause: Choosing, text: str) -> ChoiceOption | None:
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


def handlers_for(machine: Machine, signal: Input) -> list[CallFrame]:
    if signal.kind not in machine.program.handled_kinds or bound_card(machine, signal):
        return []
    intensity = to_number(signal.details.get("intensity", signal.value))
    with machine.sensing(event := event_of(signal)):
        return [
            CallFrame("handler", handler.body, aside=True, event=event)
            for handler in machine.program.handlers.get((signal.kind, None), ())
            if (handler.value is None or fits(compile_target(handler.value), signal))
            and fits(handler.match, signal)
            and (intensity is None or intensity >= handler.threshold)
            and machine.may_run(handler)
        ]


def count_towards_cooldowns(machine: Machine, signal: Input) -> None:
    """Counts an input that woke no card towards the cooldowns of those that it fits."""
    if cooling := _cooling(machine):
        bound = bound_card(machine, signal)
        fitting = [card for card in cooling if (card is bound if bound else wakes(card, signal))]
        card_moves.cool(machine, [card.id for card in fitting])


def wake(machine: Machine, card: CardDefinition, signal: Input) -> None:
    card_moves.cool(machine, [cooling.id for cooling in _cooling(machine)])
    card_moves.mark_drawn(machine, card)
    card_moves.play(machine, [card], aside=True, event=event_of(signal))


def event_of(signal: Input) -> dict[str, Value]:
    details = {key: v if isinstance(v, str) else tidy(v) for key, v in signal.details.items()}
    return {**details, "kind": signal.kind, "value": signal.value}


def _cooling(machine: Machine) -> list[CardDefinition]:
    cards = map(machine.program.cards.get, machine.state.cooling)
    bound = machine.bindings.cards.values()
    return [
        card
        for card in cards
        if card and not card.deck and (card.trigger or any(card.id in ids for ids in bound))
    ]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", folded(text))) - _SMALL_WORDS


def as_meant(machine: Machine, signal: Input) -> Input:
    """Strips the site's URL prefix from an input, unless the story knows only the whole URL."""
    if (value := trimmed(signal.value)) != signal.value:
        signal = replace(signal, value=value)
    if not machine.bindings.url_prefix:
        return signal
    bare = replace(signal, value=machine.bindings.bare(signal.kind, signal.value))
    if bare == signal or _is_known(machine, bare) or not _is_known(machine, signal):
        return bare
    return bare if bound_card(machine, signal) else signal


def _is_known(machine: Machine, signal: Input) -> bool:
    """Whether the story knows a value. A word that is only in the site's address does not count."""
    prefix, stop = machine.bindings.url_prefix, block_for(machine, signal)
    handlers = machine.program.handlers.get((signal.kind, None), ())
    patterns = matcher_for(machine.program, signal.kind).patterns(signal.value)
    if stop and stop.block.pattern and stop.block.pattern.search(signal.value):
        patterns.append(stop.block.pattern)
    return (
        bool(stop and stop.block.target)
        or any(each.value and folded(each.value) == folded(signal.value) for each in handlers)
        or any("/" in pattern.source or not pattern.search(prefix) for pattern in patterns)
    )
