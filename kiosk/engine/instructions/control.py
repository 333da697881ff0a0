"""Instructions that set, test, loop and call."""

from kiosk.engine.state.model import CallFrame, Ended, LoopCounter
from kiosk.engine.values.types import Array, FaultError, Value, equal
from kiosk.engine.vm.group_sync import share
from kiosk.engine.vm.machine import InstructionHandler, Machine
from kiosk.rea import instructions as op
from kiosk.rea.expressions import Expression, Variable
from kiosk.rea.source import Position


def assign(
    machine: Machine,
    target: Variable,
    value: Value,
    position: Position,
    source: Expression | None = None,
) -> None:
    variables, path = machine.state.variables, ".".join(target.path)
    is_shared = target.path[0] == "shared"
    old = variables.get(path) if is_shared else None
    try:
        variables.set(path, machine.assume(value))
    except FaultError as fault:
        machine.recover(fault, position)
    else:
        if is_shared:
            share(machine, target, old, source)


def _set(machine: Machine, _: CallFrame, step: op.Set) -> None:
    assign(machine, step.target, machine.evaluate(step.value), step.value.position, step.value)


def _jump(_: Machine, frame: CallFrame, step: op.Jump) -> None:
    frame.index = step.to.index


def _jump_unless(machine: Machine, frame: CallFrame, step: op.JumpUnless) -> None:
    if not machine.assume(machine.evaluate(step.condition)):
        frame.index = step.to.index


def _switch(machine: Machine, frame: CallFrame, step: op.Switch) -> None:
    subject = machine.assume(machine.evaluate(step.subject))
    fitting = (label for case, label in step.cases if equal(subject, machine.evaluate(case)))
    frame.index = next(fitting, step.default).index


def _once(machine: Machine, frame: CallFrame, step: op.Once) -> None:
    if step.key in machine.state.counters:
        frame.index = step.seen.index
        # Choices that are asked again must know which arm was taken.
        machine.state.counters[step.key] = 2
    elif not step.spent_by_choice:
        machine.state.counters[step.key] = 1


def _begin_loop(machine: Machine, frame: CallFrame, step: op.BeginLoop) -> None:
    items = machine.evaluate(step.items) if step.items else None
    if step.items and items is not None and not isinstance(items, Array):
        machine.reporter.add("flow/for-non-array", step.items.position)
    frame.keep(step.key, LoopCounter(0, items.values() if isinstance(items, Array) else ()))


def _next_turn(machine: Machine, frame: CallFrame, step: op.NextTurn) -> None:
    counter = frame.loop_counter(step.key)
    goes_on = (
        machine.evaluate(step.condition) if step.condition else counter.count < len(counter.items)
    )
    if not (goes_on and machine.may_repeat(step, step.position)):
        frame.keep(step.key, None)
        frame.index = step.done.index
        return
    frame.keep(step.key, LoopCounter(counter.count + 1, counter.items))
    if step.item:
        assign(machine, step.item, counter.items[counter.count], step.position)
    if step.counter:
        assign(machine, step.counter, counter.count, step.position)


def _invoke(machine: Machine, _: CallFrame, step: op.Invoke) -> None:
    arguments = [machine.evaluate(argument) for argument in step.arguments]
    named = {name: machine.evaluate(argument) for name, argument in step.named}
    function = machine.program.find_function(step.name, step.position.file.path)
    frame = machine.enter_function(step.name, arguments, named, step.position)
    if function and frame:
        # A function that only works out a value can have been called only to print it.
        frame.discards_result = step.alone and function.acts


def _leave(machine: Machine, frame: CallFrame, step: op.Leave) -> None:
    if frame.kind == "story":
        frame.pause = Ended()
        return
    value = machine.evaluate(step.value) if step.value else None
    machine.returned = None if frame.discards_result else value
    machine.pop()


def _guard(machine: Machine, _: CallFrame, step: op.Guard) -> None:
    if not machine.holds(step.when):
        machine.pop()


def _set_switch(machine: Machine, frame: CallFrame, step: op.SetSwitch) -> None:
    if step.switch == "triggers":
        machine.state.fenced = not step.on
        return
    if step.lock:
        frame.keep(step.lock.key, None if step.on else LoopCounter())
    if step.on or not step.lock:
        machine.state.undo_allowed = step.on


HANDLERS: dict[type, InstructionHandler] = {
    op.Set: _set,
    op.Jump: _jump,
    op.JumpUnless: _jump_unless,
    op.Switch: _switch,
    op.Once: _once,
    op.BeginLoop: _begin_loop,
    op.NextTurn: _next_turn,
    op.Invoke: _invoke,
    op.Leave: _leave,
    op.Guard: _guard,
    op.SetSwitch: _set_switch,
}
