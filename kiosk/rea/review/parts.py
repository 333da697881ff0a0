"""Finds a `part.` variable that is read in one part and set only in others, which clear it."""

from collections import defaultdict
from collections.abc import Iterator

from kiosk.rea import instructions as op
from kiosk.rea.expressions import Expression, Variable
from kiosk.rea.records import Reporter
from kiosk.rea.review.flow import Flow


def check_part_variables(flow: Flow, reporter: Reporter) -> None:
    program = flow.program
    set_in: dict[str, set[op.Routine]] = defaultdict(set)
    for routine in program.routines.values():
        for step in routine.code:
            for target in _written_by(step):
                if target and target.path[0] == "part":
                    set_in[target.path[1]].add(routine)
    parts = set(program.parts.values())
    if len(parts) < 2 or not set_in:
        return
    # A side path into a part runs with the variables of the part that it came from.
    borrowed = {spot.routine for spot in flow.graph.onward if spot.aside}
    domain = program.usage.domains.get("part", "part")
    for spot in flow.graph.onward:
        for expression in () if spot.aside else _read_by(spot.step):
            for first, name, *rest in (variable.path for variable in expression.variables):
                setters = set_in.get(name) if first == "part" else None
                if setters and setters <= parts - borrowed - {spot.routine}:
                    path = ".".join((domain, name, *rest))
                    reporter.add(
                        "link/set-in-another-part", expression.position.at_word(path), path
                    )


def _written_by(step: op.Instruction) -> Iterator[Variable | None]:
    match step:
        case op.Set(target=to) | op.Ask(target=to) | op.AwaitInput(into=to) | op.Cycle(variable=to):
            yield to
        case op.NextTurn(item=item, counter=counter):
            yield from (item, counter)


def _read_by(step: op.Instruction) -> tuple[Expression, ...]:
    match step:
        case op.Print(value) | op.JumpUnless(value) | op.Switch(value) | op.Set(_, value):
            return (value,)
        case op.Offer(conditions=conditions):
            return conditions
    return ()
