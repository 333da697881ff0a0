"""Checks that every name in a story names something."""

from collections.abc import Container, Iterator

from kiosk.rea import instructions as op
from kiosk.rea.builtins import ARITY, MUTATORS, RANDOM
from kiosk.rea.compiler.emitter import Findings
from kiosk.rea.definitions import BUILT_IN_SETS
from kiosk.rea.durations import seconds_in
from kiosk.rea.expressions import Constant, Expression, Term
from kiosk.rea.program import Program
from kiosk.rea.records import Reporter
from kiosk.rea.source import Position

Problem = tuple[str, Position, str]


def check_references(program: Program, reporter: Reporter, findings: Findings) -> None:
    owners = [(routine, routine) for routine in program.routines.values()]
    for routine, owner in owners + findings.fragments:
        for instruction in routine.code:
            for problem in _in_instruction(program, instruction, owner):
                reporter.add(*problem)
    for expression in findings.expressions:
        for problem in _in_calls(program, expression):
            reporter.add(*problem)
    for condition in findings.whens:
        if _has_side_effects(program, condition):
            reporter.add("link/when-has-side-effect", condition.position)
    for problem in (*_in_handlers(program, findings), *_in_named_things(program, findings)):
        reporter.add(*problem)


def fixed_name(value: Expression | Term | None) -> str | None:
    """An id that is written out, not worked out."""
    term = value.term if isinstance(value, Expression) else value
    return term.value if isinstance(term, Constant) and isinstance(term.value, str) else None


def _in_instruction(
    program: Program, instruction: op.Instruction, owner: op.Routine
) -> Iterator[Problem]:
    match instruction:
        case op.Write(_, style) | op.Print(_, style) if style.link:
            yield from _in_link(program, style.link, owner)
        case op.Divert(anchor, position, tunnel) if not program.find_anchor(anchor, owner):
            code = "link/undefined-tunnel-target" if tunnel else "link/undefined-anchor"
            yield code, position, anchor
        case op.StartTimer(on_expire=op.Divert() as divert):
            yield from _in_instruction(program, divert, owner)
        case op.Gate(target, position):
            yield from _in_part(program, target, position, "link/missing-gate-target")
        case op.Deal(op.Dealing(card=card, deck=deck)) | op.PutBack(card, deck):
            if card and (name := fixed_name(card)) and name not in program.cards:
                yield "link/unknown-card", card.position, name
            if deck and (name := fixed_name(deck)) and name not in program.decks:
                yield "link/unknown-deck", deck.position, name
        case op.Transfer(_, item) if (name := fixed_name(item)) and name not in program.cards:
            yield "link/undefined-item", item.position, name
        case op.Mention(name, _, position) if name not in program.cards:
            yield "link/undefined-item", position, name


def _in_named_things(program: Program, findings: Findings) -> Iterator[Problem]:
    steps = [step for routine in program.routines.values() for step in routine.code]
    checkpoints = {step.name for step in steps if isinstance(step, op.Checkpoint)}
    events = {
        (event, subject[1].partition(".")[0]) for event, subject in program.handlers if subject
    }
    for step in steps:
        match step:
            case op.Relabel(label, value) if label not in findings.labels:
                yield "link/undefined-replace-target", value.position, label
            case op.Restore(name, _, position) if name not in checkpoints:
                yield "link/unknown-checkpoint", position, name
            case op.Trigger(machine, event, position) if (event, machine) not in events:
                yield "link/unknown-machine-event", position, f"{machine}.{event}"
            case op.EnterState(name, state, position) if state:
                if state not in program.machines[name].states:
                    yield "link/undefined-state-target", position, state


def _in_handlers(program: Program, findings: Findings) -> Iterator[Problem]:
    steps = (step for routine in program.routines.values() for step in routine.code)
    given = {fixed_name(step.item) for step in steps if isinstance(step, op.Transfer)}
    known: dict[str, tuple[str, Container[str | None]]] = {
        "card": ("link/unknown-card", given | findings.targets | program.cards.keys()),
        "deck": ("link/unknown-deck", program.decks),
        "set": ("link/unknown-set", {"card", *BUILT_IN_SETS, *program.sets}),
        "zone": ("link/unknown-place", program.places),
    }
    for (_, subject), handlers in program.handlers.items():
        if subject and subject[0] in known and subject[1] not in known[subject[0]][1]:
            yield known[subject[0]][0], handlers[0].body.position, subject[1]


def _in_link(program: Program, link: op.LinkTarget, owner: op.Routine) -> Iterator[Problem]:
    scheme, _, name = link.target.partition(":")
    if scheme in ("cycle", "target", "event"):
        if scheme == "event" and (name, None) not in program.handlers:
            yield "link/unhandled-action", link.position, name
    elif scheme == "reast":
        yield "meta/above-conformance-level", link.position, "A link to another story"
    elif not link.target.startswith("#"):
        yield from _in_part(program, link.target, link.position, "link/missing-part")
    elif not program.find_anchor(link.target[1:], owner):
        yield "link/undefined-anchor", link.position, link.target[1:]


def _in_part(program: Program, target: str, position: Position, code: str) -> Iterator[Problem]:
    part, scene = program.find_part(target)
    if not part:
        yield code, position, target
    elif scene and scene not in part.anchors:
        yield "link/missing-part-anchor", position, scene


def _in_calls(program: Program, expression: Expression) -> Iterator[Problem]:
    position = expression.position
    for call in expression.calls:
        name = fixed_name(call.arguments[0]) if call.arguments else None
        if call.name not in ARITY:
            if not program.find_function(call.name, position.file.path):
                yield "link/undefined-function", position, call.name
        elif not ARITY[call.name][0] <= len(call.arguments) <= ARITY[call.name][1]:
            yield "link/builtin-arity", position, call.name
        elif name and call.name == "drawn" and name not in program.cards:
            yield "link/unknown-card", position, name
        elif name and call.name == "duration" and seconds_in(name) is None:
            yield "eval/invalid-duration", position, name
        elif call.name == "within" and (place := fixed_name(call.arguments[1])):
            if place not in program.places:
                yield "link/unknown-place", position, place
        elif name and call.name == "eligible" and name not in program.decks:
            yield "link/unknown-deck", position, name


def _has_side_effects(program: Program, expression: Expression) -> bool:
    """Whether it moves the random stream or writes, itself or through the functions it calls."""
    pending, seen = [expression], set[str]()
    while pending:
        for call in (caller := pending.pop()).calls:
            if call.name in RANDOM | MUTATORS:
                return True
            function = program.find_function(call.name, caller.position.file.path)
            if function and function.body.name not in seen:
                seen.add(function.body.name)
                if function.acts:
                    return True
                pending += _expressions_in(function.body)
    return False


def _expressions_in(routine: op.Routine) -> Iterator[Expression]:
    for instruction in routine.code:
        match instruction:
            case (
                op.Leave(Expression() as value)
                | op.JumpUnless(value)
                | op.Switch(value)
                | op.BeginLoop(_, Expression() as value)
                | op.NextTurn(condition=Expression() as value)
            ):
                yield value
