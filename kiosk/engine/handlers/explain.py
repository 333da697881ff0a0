"""Asks the selector about an input, on a copy of the reading, and keeps its reasons."""

from dataclasses import replace
from functools import cached_property
from heapq import nsmallest
from itertools import pairwise

from kiosk.engine.bindings import is_only_chosen
from kiosk.engine.commands import Input
from kiosk.engine.explanation import Explanation, Obstacle, Outcome, Verdict
from kiosk.engine.handlers import triggers
from kiosk.engine.handlers.stepper import DeclinedError
from kiosk.engine.handlers.touch import checked_text
from kiosk.engine.presenters.story import name_of
from kiosk.engine.state.model import ChoiceOption
from kiosk.engine.vm.machine import Machine, option_naming
from kiosk.rea.definitions import CardDefinition
from kiosk.rea.expressions import Expression, clauses_of
from kiosk.rea.patterns.pattern import folded

MOST_VERDICTS = 12


class InputTrace:
    """An input with the reading as it found it. Nothing is worked out until it is asked for."""

    def __init__(self, machine: Machine, signal: Input, *, is_dropped: bool = False) -> None:
        self._machine = machine.copy()
        self._signal = signal
        self.kind = signal.kind.lower()
        self.value = None if is_dropped else signal.value

    @cached_property
    def explanation(self) -> Explanation:
        """The outcome and its reasons. Any thread may ask, however far the reading has gone on."""
        machine = self._machine.copy()
        if self.value is None:
            cards = list(_cards_of_kind(machine, self.kind))
            shown = (Verdict(c.id, name_of(machine, c.id), "fenced") for c in cards[:MOST_VERDICTS])
            more = max(0, len(cards) - MOST_VERDICTS)
            return Explanation(self.kind, None, "fenced", verdicts=tuple(shown), more=more)
        try:
            signal = replace(self._signal, kind=self.kind, value=checked_text(self.value))
        except DeclinedError:
            return Explanation(self.kind, self.value, "too long")
        return _explain(machine, triggers.as_meant(machine, signal))


def _explain(machine: Machine, signal: Input) -> Explanation:
    outcome, winner, subject = _outcome(machine, triggers.taker_of(machine, signal))
    bound, wants = triggers.bound_card(machine, signal), _cards_of_kind(machine, signal.kind)
    if winner in machine.program.cards:
        wants.setdefault(machine.program.cards[winner], "")
    misfits = {card: triggers.misfit(card, signal, bound) for card in wants if card.id != winner}
    pairs = set(pairwise(folded(signal.value)))

    def remoteness(card: CardDefinition) -> tuple[bool, bool, int]:
        if not misfits.get(card):
            return card.id != winner, False, 0
        return True, True, -len(pairs.intersection(pairwise(folded(wants[card]))))

    def verdict(card: CardDefinition) -> Verdict:
        name, misfit = name_of(machine, card.id), misfits.get(card)
        if card.id == winner or misfit:
            return Verdict(card.id, name, misfit, wants[card] if misfit else "")
        with machine.sensing(triggers.event_of(signal)):
            return Verdict(card.id, name, *_obstacle(machine, card, signal, outcome))

    verdicts = tuple(map(verdict, nsmallest(MOST_VERDICTS, wants, key=remoteness)))
    orphan = machine.bindings.orphans.card_for(signal.kind, signal.value, signal.details)
    more = len(wants) - len(verdicts)
    return Explanation(signal.kind, signal.value, outcome, winner, subject, verdicts, more, orphan)


def _outcome(machine: Machine, taker: triggers.InputTarget) -> tuple[Outcome, str | None, str]:
    match taker:
        case triggers.AwaitedBlock():
            return "block", None, ""
        case ChoiceOption(offer, label):
            return "option", offer.action, label
        case CardDefinition(id=card):
            return "card", card, name_of(machine, card)
        case list():
            return "handler", None, ""
        case "busy":
            running = (frame.card for frame in machine.state.frames if frame.aside and frame.card)
            return "busy", None, next((name_of(machine, card) for card in running), "")
    return taker, None, ""


def _cards_of_kind(machine: Machine, kind: str) -> dict[CardDefinition, str]:
    """Maps each card that takes this kind of input to its pattern or its bound values."""
    cards, wants = machine.program.cards, dict[CardDefinition, str]()
    for binding in machine.bindings:
        if binding.kind == kind:
            card = cards[binding.card]
            wants[card] = f"{wants[card]}, {binding.value}" if card in wants else binding.value
    for card in machine.program.triggered.get(kind, ()):
        wants[card] = card.match.source if card.match else ""
    for card in cards.values():
        if kind in card.activations:
            wants[card] = card.activations[kind].source
    return wants


def _obstacle(
    machine: Machine, card: CardDefinition, signal: Input, outcome: Outcome
) -> tuple[Obstacle, str]:
    """Says why a card that the input fits did not get it."""
    if outcome in ("block", "option"):
        return "taken", ""
    if outcome == "fenced":
        return "fenced", ""
    is_bound = card is triggers.bound_card(machine, signal)
    if is_only_chosen(card) or not (is_bound or triggers.wakes(card, signal)):
        if card.when and option_naming(machine, card):
            return _failing_clause(machine, card.when)
        return "not offered", ""
    if outcome == "busy":
        return "busy", ""
    obstacle = machine.selector.obstacle(card)
    if obstacle == "when" and card.when:
        return _failing_clause(machine, card.when)
    left = str(machine.state.cooling[card.id]) if obstacle == "cooldown" else ""
    return obstacle or "outranked", left


def _failing_clause(machine: Machine, when: Expression) -> tuple[Obstacle, str]:
    """Finds the clause of a `when` that fails: a false one first, then an unknown one."""
    answers = [(machine.ask(clause), clause.source) for clause in clauses_of(when)]
    for obstacle, failure in _FAILURES:
        for answer, source in answers:
            if answer is failure:
                return obstacle, source
    return "when", when.source


_FAILURES: tuple[tuple[Obstacle, bool | None], ...] = ("when", False), ("unknown", None)
