"""Finds a block of choices that an interruption can open, with commands that it would then skip."""

from kiosk.rea import instructions as op
from kiosk.rea.diagnostics import Reporter
from kiosk.rea.program import Program


def check_live_choices(program: Program, reporter: Reporter) -> None:
    interruptions = [card.body for cards in program.triggered.values() for card in cards]
    for kind in program.handled_kinds:
        interruptions += (handler.body for handler in program.handlers[kind, None])
    changed = {s.target.path for body in interruptions for s in body.code if isinstance(s, op.Set)}
    for routine in program.routines.values() if interruptions else ():
        for group in routine.code:
            if isinstance(group, op.AwaitChoice):
                _check_group(routine.code, group.start.index, changed, reporter)


def _check_group(
    code: list[op.Instruction], index: int, changed: set[tuple[str, ...]], reporter: Reporter
) -> None:
    live_until, command = 0, None
    while index < len(code):
        match step := code[index]:
            case op.JumpUnless(condition, to) if isinstance(last := code[to.index - 1], op.Jump):
                if any(variable.path in changed for variable in condition.variables):
                    live_until = max(live_until, last.to.index)
            case op.Set(value=value) | op.Transfer(item=value) if index < live_until:
                command = command or value.position
            case op.Offer() if command and index < live_until:
                reporter.add("style/command-before-live-choice", command)
            case op.AwaitChoice():
                return
        index = step.end.index + 1 if isinstance(step, op.Offer) else index + 1
