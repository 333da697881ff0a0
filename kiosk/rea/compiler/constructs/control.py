"""Compiles variables, conditions, loops and jumps."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from kiosk.rea import instructions as op
from kiosk.rea.builtins import ARITY, MUTATORS
from kiosk.rea.compiler.attributes import Attributes
from kiosk.rea.compiler.constructs.prose import emit_prose
from kiosk.rea.compiler.emitter import Compile, Emitter, write_refusal
from kiosk.rea.expressions import (
    Call,
    Constant,
    Expression,
    InfixOperation,
    Returned,
    Term,
    Variable,
)
from kiosk.rea.syntax import nodes
from kiosk.rea.syntax.weave import arms, opens_with_choice

CompileArm = Callable[[list[nodes.Node], str | None], None]
"""Compiles one arm of a block, given the `{once}` key that a choice in it spends, if any."""

_COUNTER = re.compile(r",\s*([^\s,()\[\]\"=]+)\s*$")
_SET = re.compile(r"([^=]+)=(.*)", re.DOTALL)
_FOR = re.compile(r"\s*(\S+)\s+in\b(.*)", re.DOTALL)


def print_expression(emitter: Emitter, command: nodes.Command) -> None:
    if not (value := emitter.try_expression(command.source, emitter.at(command.offset))):
        return
    if target := _mutated(value):
        emitter.program.usage.written.add(target.path)
        emitter.emit(op.Set(target, value))
    else:
        emit_prose(emitter, op.Print(_invoked(emitter, value, command.alone), emitter.here.style))


def _mutated(value: Expression) -> Variable | None:
    call = value.term
    if isinstance(call, Call) and call.name in MUTATORS and call.arguments:
        first = call.arguments[0]
        return first if isinstance(first, Variable) and not write_refusal(first) else None
    return None


def _invoked(emitter: Emitter, value: Expression, alone: bool = False) -> Expression:
    """Moves a plain call of an author's function out of its expression, so that it may pause."""
    call, position = value.term, value.position
    if not isinstance(call, Call) or call.name in ARITY:
        return value
    arguments = tuple(Expression(term, position) for term in call.arguments)
    named = tuple((name, Expression(term, position)) for name, term in call.named)
    emitter.emit_stop(op.Invoke(call.name, arguments, named, position, alone), "call")
    return Expression(Returned(), position)


def _set(emitter: Emitter, command: nodes.Command) -> None:
    position = emitter.at(command.offset)
    if not (match := _SET.fullmatch(command.rest)):
        emitter.report("eval/invalid-expression", command.offset, command.source)
    elif (target := emitter.writable(match[1], position)) and (
        value := emitter.try_expression(match[2], position)
    ):
        path, met = ".".join(target.path), emitter.findings.overridden
        if emitter.is_top_level and path in emitter.program.presets and path not in met:
            met.add(path)  # It was the default, which `reast.json` has overridden.
            return
        _count_from_zero(target, value.term)
        if emitter.is_top_level and not (command.once or emitter.here.is_past_opening):
            emitter.here.routine.opening.append(op.Set(target, value))
        emitter.emit(op.Set(target, _invoked(emitter, value)))


def _count_from_zero(target: Variable, term: Term) -> None:
    """Makes the unset counter in `{set story.n = story.n + 1}` start at zero."""
    while (
        isinstance(term, InfixOperation) and term.operator in ("+", "-") and len(term.operands) == 2
    ):
        if term.operands[0] == target:
            term.operator += "="
        term = term.operands[0]


@contextmanager
def common_attributes(emitter: Emitter, command: nodes.Command) -> Iterator[None]:
    """Applies a command's `once` and `name` to what is compiled inside."""
    done = op.JumpTarget()
    if command.once:
        kind = "once" if command.name == "if" else f"once {command.name}"
        emitter.emit(op.Once(emitter.key(kind), done))
    if command.name != "if":
        count_execution(emitter, command)
    yield
    if command.once:
        emitter.place(done)


def _if(emitter: Emitter, command: nodes.Command, compile_arm: CompileArm) -> None:
    done = op.JumpTarget()
    for arguments, body in _arms(emitter, command, ("else", "elseif")):
        source = (
            re.sub(r"^\s*if\b", "", arguments.rest) if arguments.name == "else" else arguments.rest
        )
        next_arm = op.JumpTarget()
        if arguments.name != "else" or arguments.rest.strip():
            emitter.emit(
                op.JumpUnless(emitter.expression(source, emitter.at(arguments.offset)), next_arm)
            )
        count_execution(emitter, arguments)
        compile_arm(body, None)
        emitter.emit(op.Jump(done))
        emitter.place(next_arm)
    emitter.place(done)


def count_execution(emitter: Emitter, command: nodes.Command) -> None:
    if not (name := command.counted_as):
        return
    position = emitter.at(command.offset)
    count, last_time = (Variable(("executed", name, fact)) for fact in ("count", "last_time"))
    emitter.emit(op.Set(count, Expression(InfixOperation("+=", (count, Constant(1))), position)))
    emitter.emit(op.Set(last_time, Expression(Call("now", ()), position)))


def _switch(emitter: Emitter, command: nodes.Command, compile_arm: CompileArm) -> None:
    done = op.JumpTarget()
    branches = [(op.JumpTarget(), *arm) for arm in _arms(emitter, command, ("case", "default"))[1:]]
    cases = tuple(
        (emitter.expression(arguments.rest, emitter.at(arguments.offset)), label)
        for label, arguments, _ in branches
        if arguments.name == "case"
    )
    default = next((label for label, arguments, _ in branches if arguments.name == "default"), done)
    subject = emitter.expression(command.rest, emitter.at(command.offset))
    emitter.emit(op.Switch(subject, cases, default))
    for label, _, body in branches:
        emitter.place(label)
        compile_arm(body, None)
        emitter.emit(op.Jump(done))
    emitter.place(done)


def _once(emitter: Emitter, command: nodes.Command, compile_arm: CompileArm) -> None:
    emitter.arguments(command)
    (_, first), *later = _arms(emitter, command, ("then",))
    once = op.Once(emitter.key("once"), op.JumpTarget(), opens_with_choice(first))
    done = op.JumpTarget()
    emitter.emit(once)
    compile_arm(first, once.key if once.spent_by_choice else None)
    emitter.emit(op.Jump(done))
    emitter.place(once.seen)
    for _, body in later:
        compile_arm(body, None)
    emitter.place(done)


def _lock(emitter: Emitter, command: nodes.Command, compile_arm: CompileArm) -> None:
    attributes = Attributes(emitter, emitter.arguments(command))
    if attributes.arguments.get("key", "type") or not (
        condition := attributes.expression("condition")
    ):
        emitter.skip(command, "An encrypted {lock}")
        return
    here = emitter.here
    lock = op.Extent(emitter.local_key("lock"), here.routine, emitter.at(command.offset))
    here.routine.locks.append(lock)
    emitter.emit(op.JumpUnless(condition, lock.end))
    emitter.place(lock.start)
    outer, here.lock = here.lock, lock
    compile_arm(command.body or [], None)
    here.lock = outer
    emitter.place(lock.end)


def _arms(
    emitter: Emitter, block: nodes.Command, separators: tuple[str, ...]
) -> list[tuple[nodes.Command, list[nodes.Node]]]:
    first, *rest = arms(block)
    kept = [first]
    for arguments, body in rest:
        if arguments.name in separators:
            kept.append((arguments, body))
        else:
            emitter.report("parse/reserved-word-misuse", arguments.offset, arguments.name)
            kept[-1][1].extend(body)
    return kept


CONDITIONALS = {"if": _if, "switch": _switch, "once": _once, "lock": _lock}


def compile_conditional(emitter: Emitter, command: nodes.Command, compile_arm: CompileArm) -> None:
    with common_attributes(emitter, command):
        CONDITIONALS[command.name](emitter, command, compile_arm)


def _conditional(emitter: Emitter, command: nodes.Command) -> None:
    emitter.here.conditionals += 1
    compile_conditional(emitter, command, lambda body, _: emitter.body(body))
    emitter.here.conditionals -= 1


def _loop(emitter: Emitter, command: nodes.Command) -> None:
    position = emitter.at(command.offset)
    source = command.rest
    begin = op.BeginLoop(emitter.local_key("loop"))
    turn = op.NextTurn(begin.key, op.JumpTarget(), position)
    if counter := _COUNTER.search(source):
        turn.counter = emitter.writable(counter[1], position)
        source = source[: counter.start()]
    if command.name == "while":
        turn.condition = emitter.expression(source, position)
    elif header := _FOR.fullmatch(source):
        turn.item = emitter.writable(header[1], position)
        begin.items = emitter.expression(header[2], position)
    else:
        emitter.report("eval/invalid-expression", command.offset, command.source)
    if not (turn.condition or turn.item):
        return
    emitter.emit(begin)
    top = emitter.place(op.JumpTarget())
    emitter.emit(turn)
    emitter.here.loops.append((top, turn.done))
    emitter.body(command.body)
    emitter.here.loops.pop()
    emitter.emit(op.Jump(top))
    emitter.place(turn.done)


def _leave_turn(emitter: Emitter, command: nodes.Command) -> None:
    if command.rest.strip():
        emitter.report("parse/comma-on-no-attribute-command", command.offset, command.name)
    elif not emitter.here.loops:
        emitter.report("flow/break-outside-loop", command.offset, command.name)
    else:
        next_turn, done = emitter.here.loops[-1]
        emitter.emit(op.Jump(done if command.name == "break" else next_turn))


def return_value(emitter: Emitter, command: nodes.Command) -> None:
    if emitter.here.routine.kind != "function":
        emitter.report("flow/return-outside-function", command.offset)
    elif command.rest.strip():
        emitter.emit(op.Leave(emitter.expression(command.rest, emitter.at(command.offset))))
    else:
        emitter.emit(op.Leave())


def _divert(emitter: Emitter, node: nodes.Divert) -> None:
    position = emitter.at(node.offset)
    emitter.line_break()
    if not node.target:
        emitter.emit(op.LeaveTunnel(position))
    elif node.tunnel:
        emitter.emit_stop(op.Divert(node.target, position, tunnel=True), "tunnel")
    else:
        emitter.emit(op.Divert(node.target, position))


NODES: dict[type, Compile] = {
    nodes.Divert: _divert,
    nodes.Gate: lambda emitter, node: emitter.emit(op.Gate(node.target, emitter.at(node.offset))),
}

COMMANDS: dict[str, Compile] = {
    **dict.fromkeys(CONDITIONALS, _conditional),
    "set": _set,
    "for": _loop,
    "while": _loop,
    "break": _leave_turn,
    "continue": _leave_turn,
}
