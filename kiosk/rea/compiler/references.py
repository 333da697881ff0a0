"""Checks that every name in a story names something."""

from collections import ChainMap
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from kiosk.rea import instructions as op
from kiosk.rea.builtins import ARITY
from kiosk.rea.compiler.emitter import DeferredChecks
from kiosk.rea.definitions import BUILT_IN_SETS
from kiosk.rea.diagnostics import Reporter
from kiosk.rea.durations import seconds_in
from kiosk.rea.expressions import Expression, fixed_name
from kiosk.rea.program import Program
from kiosk.rea.source import Position
from kiosk.rea.syntax.lexical import identifier

Problem = tuple[str, Position, str, Iterable[str]]
"""A code, its place, the name that is wrong, and the names that would be right."""

_NAME_NOTHING = frozenset({op.Break, op.Jump, op.Leave, op.Offer, op.Set, op.AwaitChoice})
"""Most of any story. Passing over them only saves time."""


def check_references(program: Program, reporter: Reporter, findings: DeferredChecks) -> None:
    for code, position, name, among in _problems(program, findings):
        reporter.add(code, position, name, among=among)


def _problems(program: Program, findings: DeferredChecks) -> Iterator[Problem]:
    owners = [(routine, routine) for routine in program.routines.values()]
    for routine, owner in owners + findings.fragments:
        for instruction in routine.code:
            if type(instruction) not in _NAME_NOTHING:
                yield from _in_instruction(program, instruction, owner)
    for expression in findings.expressions:
        yield from _in_calls(program, expression)
    steps = [step for step in program.steps() if type(step) not in _NAME_NOTHING]
    yield from _in_handlers(program, findings, steps)
    yield from _in_named_things(program, findings, steps)


def _in_instruction(
    program: Program, instruction: op.Instruction, owner: op.Routine
) -> Iterator[Problem]:
    match instruction:
        case op.Write(_, style) | op.Print(_, style) if style.link:
            yield from _in_link(program, style.link, owner)
        case op.Divert(anchor, position, tunnel) if not program.find_anchor(anchor, owner):
            code = "link/undefined-tunnel-target" if tunnel else "link/undefined-anchor"
            yield code, position, anchor, ChainMap(owner.anchors, program.anchors)
        case op.StartTimer(on_expire=op.Divert() as divert):
            yield from _in_instruction(program, divert, owner)
        case op.Gate(target, position):
            yield from _in_part(program, target, position, "link/missing-gate-target")
        case op.Deal(op.Dealing(card=card, deck=deck)) | op.PutBack(card, deck):
            if card and (name := fixed_name(card)) and name not in program.cards:
                yield "link/unknown-card", card.position, name, program.cards
            if deck and (name := fixed_name(deck)) and name not in program.decks:
                yield "link/unknown-deck", deck.position, name, program.decks
        case op.BeginReign(deck) if (name := fixed_name(deck)) and name not in program.decks:
            yield "link/unknown-deck", deck.position, name, program.decks
        case op.PlayWorld(world) if (name := fixed_name(world)) and not program.find_world(name):
            is_broken = name in program.broken_worlds
            ids = [] if is_broken else [each.id for each in program.worlds.values()]
            yield program.fault_of_world(name), world.position, name, ids
        case op.Transfer(_, item) if (name := fixed_name(item)) and name not in program.cards:
            yield "link/undefined-item", item.position, name, program.cards
        case op.Mention(name, _, position) if name not in program.cards:
            yield "link/undefined-item", position, name, program.cards


def _in_named_things(
    program: Program, findings: DeferredChecks, steps: list[op.Instruction]
) -> Iterator[Problem]:
    checkpoints = {step.name for step in steps if isinstance(step, op.Checkpoint)}
    events = {
        (event, subject[1].partition(".")[0]) for event, subject in program.handlers if subject
    }
    for step in steps:
        match step:
            case op.Relabel(label, value) if label not in findings.labels:
                yield "link/undefined-replace-target", value.position, label, findings.labels
            case op.Restore(name, _, position) if name not in checkpoints:
                yield "link/unknown-checkpoint", position, name, checkpoints
            case op.Trigger(machine, event, position) if (event, machine) not in events:
                yield "link/unknown-machine-event", position, f"{machine}.{event}", ()
            case op.EnterState(name, state, position) if state:
                if state not in (states := program.machines[name].states):
                    yield "link/undefined-state-target", position, state, states


def _in_handlers(
    program: Program, findings: DeferredChecks, steps: list[op.Instruction]
) -> Iterator[Problem]:
    given = {fixed_name(step.item) or "" for step in steps if isinstance(step, op.Transfer)}
    known: dict[str, tuple[str, Collection[str]]] = {
        "card": ("link/unknown-card", given | findings.targets | program.cards.keys()),
        "deck": ("link/unknown-deck", program.decks),
        "set": ("link/unknown-set", {"card", *BUILT_IN_SETS, *program.sets}),
        "zone": ("link/unknown-place", program.places),
    }
    for (_, subject), handlers in program.handlers.items():
        if subject and subject[0] in known and subject[1] not in known[subject[0]][1]:
            code, names = known[subject[0]]
            yield from ((code, handler.body.position, subject[1], names) for handler in handlers)


def _in_link(program: Program, link: op.LinkTarget, owner: op.Routine) -> Iterator[Problem]:
    scheme, _, name = link.target.partition(":")
    if scheme in ("cycle", "target", "event"):
        if scheme == "event" and (name, None) not in program.handlers:
            yield "link/unhandled-action", link.position, name, ()
    elif scheme == "reast":
        yield "meta/above-conformance-level", link.position, "A link to another story", ()
    elif not link.target.startswith("#"):
        yield from _in_part(program, link.target, link.position, "link/missing-part")
    elif not program.find_anchor(link.target[1:], owner):
        anchors = ChainMap(owner.anchors, program.anchors)
        yield "link/undefined-anchor", link.position, link.target[1:], anchors


def _in_part(program: Program, target: str, position: Position, code: str) -> Iterator[Problem]:
    part, scene = program.find_part(target)
    if not part:
        yield code, position, target.partition(":")[0].strip(), program.parts
    elif scene and scene not in part.anchors:
        yield "link/missing-part-anchor", position, scene, part.anchors


def _in_calls(program: Program, expression: Expression) -> Iterator[Problem]:
    position = expression.position
    for call in expression.calls:
        name = identifier(fixed_name(call.arguments[0]) or "") if call.arguments else ""
        if call.name not in ARITY:
            if not program.find_function(call.name, position.file.path):
                known = ChainMap[str, Any](ARITY, program.functions)
                yield "link/undefined-function", position, call.name, known
        elif not ARITY[call.name][0] <= len(call.arguments) <= ARITY[call.name][1]:
            yield "link/builtin-arity", position, call.name, ()
        elif name and call.name == "drawn" and name not in program.cards:
            yield "link/unknown-card", position.at_word(name), name, program.cards
        elif name and call.name == "achieved" and name not in program.objectives:
            yield "link/unknown-objective", position.at_word(name), name, program.objectives
        elif name and call.name == "duration" and seconds_in(name) is None:
            yield "eval/invalid-duration", position, name, ()
        elif call.name == "within" and (place := fixed_name(call.arguments[1])):
            if place not in program.places:
                yield "link/unknown-place", position.at_word(place), place, program.places
        elif name and call.name == "eligible" and name not in program.decks:
            yield "link/unknown-deck", position.at_word(name), name, program.decks
