"""Checks the names of inputs, events, devices and facts under `context.`.

A plug-in may bring a kind of its own, so a kind is reported only if it looks like a slip.
"""

from collections.abc import Mapping

from kiosk.rea.compiler.constructs.routines import KNOWN_EVENTS
from kiosk.rea.compiler.emitter import DeferredChecks
from kiosk.rea.diagnostics import Reporter
from kiosk.rea.expressions import fixed_name
from kiosk.rea.input_kinds import CONTEXT_FACTS, INPUT_KINDS, SPECIFIED
from kiosk.rea.program import Program
from kiosk.rea.source import Position
from kiosk.text import closest

_KINDS = {
    **dict.fromkeys(("rfid", "uid"), "nfc"),
    **dict.fromkeys(("say", "speak"), "listen"),
    **{
        word: kind.name
        for kind in INPUT_KINDS.values()
        for word in filter(None, (kind.name, kind.noun, *kind.spellings, *kind.features))
    },
}
"""The kind that each word stands for. These tables give the name that works, by what is written."""
_EVENTS = {**_KINDS, "start": "story_start", **{event: event for event in KNOWN_EVENTS}}
_FEATURES = (feature for kind in INPUT_KINDS.values() for feature in kind.features)
_DEVICES = {**_KINDS, **{name: name for name in (*_FEATURES, *SPECIFIED)}}


def check_world_names(program: Program, reporter: Reporter, findings: DeferredChecks) -> None:
    for card, _ in findings.card_arguments:
        if card.trigger:
            _check_kind(reporter, card.trigger, card.position, _KINDS)
    for device in findings.required_devices:
        _check_device(reporter, device.text, device.position)
    for kind in program.handled_kinds:
        for handler in program.handlers[kind, None]:
            _check_kind(reporter, kind, handler.body.position, _EVENTS)
    for expression in findings.expressions:
        for call in expression.calls:
            if call.name == "has" and call.arguments and (name := fixed_name(call.arguments[0])):
                _check_device(reporter, name, expression.position.at_word(name))
        for variable in expression.variables:
            if variable.path[0] == "context" and len(variable.path) > 2:
                _check_fact(reporter, variable.path[1], variable.path[2], expression.position)


def _check_device(reporter: Reporter, name: str, position: Position) -> None:
    _check_kind(reporter, name.lower(), position, _DEVICES)


def _check_fact(reporter: Reporter, source: str, fact: str, position: Position) -> None:
    if source == "device":
        _check_device(reporter, fact, position.at_word(fact))
    elif source in CONTEXT_FACTS and fact not in CONTEXT_FACTS[source]:
        known = [f"{source}.{each}" for each in CONTEXT_FACTS[source]]
        code = "link/unknown-context-source"
        reporter.add(code, position.at_word(fact), f"{source}.{fact}", among=known)


def _check_kind(
    reporter: Reporter, name: str, position: Position, meanings: Mapping[str, str]
) -> None:
    if meanings.get(name) == name:
        return
    word = name.lower()
    alike = (each for each in meanings if each[0] == word[:1])
    if near := closest(word, alike, cutoff=0.75 if len(word) > 3 else 0.66):
        reporter.add("link/unknown-kind", position, name, hint=f"Did you mean `{meanings[near]}`?")
