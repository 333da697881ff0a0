"""Compiles state machines and checkpoints."""

from dataclasses import replace

from kiosk.rea import instructions as op
from kiosk.rea.compiler.attributes import Attributes
from kiosk.rea.compiler.emitter import Compile, Emitter
from kiosk.rea.definitions import StateMachine
from kiosk.rea.syntax.lexical import identifier
from kiosk.rea.syntax.nodes import Command


def _state_machine(emitter: Emitter, command: Command) -> None:
    arguments = emitter.arguments(command)
    name = arguments.take_name() or ""
    states = [n for n in command.body or () if isinstance(n, Command) and n.name == "state"]
    machine = StateMachine(identifier(arguments.text("initial") or ""))
    if emitter.program.machines.setdefault(name, machine) is not machine:
        emitter.report("link/duplicate-definition", command.offset, "state machine", name)
        return
    for state in states:
        state_name = emitter.arguments(state).take_name() or ""
        if state_name not in machine.states:
            routine = op.Routine(f"state:{name}.{state_name}", "handler", emitter.at(state.offset))
            machine.states[state_name] = routine
            with emitter.inside(routine) as body:
                body.state = name, state_name
                emitter.body(state.body)
    if machine.initial not in machine.states:
        emitter.report("link/undefined-initial-state", command.offset, machine.initial)
    emitter.emit_stop(op.EnterState(name, None, emitter.at(command.offset)), "state")


def transition(emitter: Emitter, command: Command) -> None:
    """Compiles `{-> name}`, which outside a state machine is an ordinary divert."""
    target = identifier(command.source.strip().removeprefix("->").strip())
    position = emitter.at(command.offset)
    if emitter.here.state:
        emitter.emit_stop(op.EnterState(emitter.here.state[0], target, position), "state")
    else:
        emitter.emit(op.Divert(target, position))


def _trigger(emitter: Emitter, command: Command) -> None:
    machine, _, event = identifier(command.rest.strip()).partition(".")
    emitter.emit_stop(op.Trigger(machine, event, emitter.at(command.offset)), "trigger")


def _checkpoint(emitter: Emitter, command: Command) -> None:
    arguments = emitter.arguments(command)
    emitter.emit_stop(
        op.Checkpoint(arguments.text("name") or arguments.take_name() or ""), "checkpoint"
    )


def _restore(emitter: Emitter, command: Command) -> None:
    scope = emitter.here.scope
    emitter.here.scope = replace(scope, domains={**scope.domains, "checkpoint": "event"})
    arguments = emitter.arguments(command)
    when = Attributes(emitter, arguments).when()
    emitter.here.scope = scope
    name = arguments.text("name") or arguments.take_name() or ""
    emitter.emit(op.Restore(name, when, emitter.at(command.offset)))


COMMANDS: dict[str, Compile] = {
    "state_machine": _state_machine,
    "trigger": _trigger,
    "checkpoint": _checkpoint,
    "restore": _restore,
    # Saving is automatic, so there is no button for this to hide.
    "save": Emitter.arguments,
}
