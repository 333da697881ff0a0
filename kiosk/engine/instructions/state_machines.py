"""Instructions for state machines, checkpoints and chapters."""

from dataclasses import replace

from kiosk.engine.state.model import CallFrame, frames_on
from kiosk.engine.values.types import show
from kiosk.engine.vm import group_sync
from kiosk.engine.vm.machine import COPY_COST, InstructionHandler, Machine
from kiosk.rea import instructions as op


def _state_of(machine: Machine, name: str) -> str:
    written = machine.state.variables.get(f"story.{name}.state")
    return show(written) or machine.program.machines[name].initial


def _enter_state(machine: Machine, _: CallFrame, step: op.EnterState) -> None:
    state = step.state or _state_of(machine, step.machine)
    if routine := machine.program.machines[step.machine].states.get(state):
        machine.state.variables.set(f"story.{step.machine}.state", state)
        machine.push([CallFrame("handler", routine)])


def _trigger(machine: Machine, _: CallFrame, step: op.Trigger) -> None:
    if step.machine in machine.program.machines:
        subject = "state", f"{step.machine}.{_state_of(machine, step.machine)}"
        for handler in machine.program.handlers.get((step.event, subject), ()):
            if machine.may_run(handler):
                machine.push([CallFrame("handler", handler.body)])
                return


def _checkpoint(machine: Machine, _: CallFrame, step: op.Checkpoint) -> None:
    if machine.may_leave(machine.frame.routine.position):
        machine.budget.spend(COPY_COST)
        kept = replace(machine.state.copy(), checkpoints={}, page=(), membership=None)
        machine.state.checkpoints[step.name] = machine.sensors.steady_milliseconds, kept


def _restore(machine: Machine, _: CallFrame, step: op.Restore) -> None:
    checkpoints = machine.state.checkpoints
    if step.name not in checkpoints or not machine.may_leave(step.position):
        return
    saved_at, kept = checkpoints[step.name]
    with machine.sensing({"saved_at": saved_at}):
        if step.when and not machine.holds(step.when):
            return
    if machine.may_repeat(step, step.position):
        machine.budget.spend(COPY_COST)
        machine.output.end_block()
        group_sync.record(machine)
        at_places, membership = machine.state.at_places, machine.state.membership
        machine.state = replace(
            kept.copy(), checkpoints=checkpoints, at_places=at_places, membership=membership
        )
        group_sync.align(machine)


def _chapter(machine: Machine, frame: CallFrame, step: op.Chapter) -> None:
    if frame.kind == "story" and (step.title or machine.state.chapter):
        event = "chapter_start" if step.title else "chapter_end"
        machine.state.chapter = step.title or machine.state.chapter
        machine.push(frames_on(machine.program, event))


HANDLERS: dict[type, InstructionHandler] = {
    op.EnterState: _enter_state,
    op.Trigger: _trigger,
    op.Checkpoint: _checkpoint,
    op.Restore: _restore,
    op.Chapter: _chapter,
}
