"""Instructions that set the story waiting for an input. `handlers.inputs` ends the wait."""

from dataclasses import replace

from kiosk.engine.state.model import ActiveWait, Awaiting, CallFrame, Find, Timer, Zone
from kiosk.engine.values.dates import NO_DURATION
from kiosk.engine.values.geometry import Shape
from kiosk.engine.values.types import Array, Duration, show, to_number
from kiosk.engine.vm.machine import InstructionHandler, Machine
from kiosk.engine.vm.places import is_over
from kiosk.rea import instructions as op
from kiosk.rea.durations import seconds_in
from kiosk.rea.expressions import Expression

LONGEST_BUZZ = 5_000
MOST_BUZZES = 40


def drop_left_blocks(machine: Machine, *, pausing: bool = True) -> None:
    """Stops the wait or timer of each block that was left, by its end or in any other way."""
    for frame in machine.state.frames:
        for lock in frame.routine.locks:
            if lock.key in frame.loop_counters and not frame.is_inside(lock):
                frame.keep(lock.key, None)
        if frame.wait and not frame.is_inside(frame.wait.watch.extent):
            frame.wait = None
        if (timer := frame.timer) and timer.start.is_block:
            is_inside = frame.is_inside(timer.start.extent)
            frame.timer = (
                replace(timer, has_paused=timer.has_paused or pausing) if is_inside else None
            )


def seconds_of(machine: Machine, length: Expression) -> float | None:
    value = machine.evaluate(length)
    if value == NO_DURATION:
        return None
    seconds = value.milliseconds / 1000 if isinstance(value, Duration) else to_number(value)
    if seconds is None:
        seconds = seconds_in(show(value))
    if seconds is None:
        machine.reporter.add("eval/invalid-duration", length.position)
    return seconds and max(0, seconds)


def _watch(machine: Machine, frame: CallFrame, step: op.StartWait) -> None:
    if isinstance(step, op.Wait) and is_over(machine, step):
        frame.index = step.extent.end.index
    else:
        frame.wait = ActiveWait(step, seconds_of(machine, step.escape) if step.escape else None)


def _hold(machine: Machine, frame: CallFrame, step: op.AwaitOutcome) -> None:
    timer = frame.timer if frame.timer and frame.timer.start.extent is step.extent else None
    if (frame.wait and frame.wait.watch.extent is step.extent) or (timer and not timer.has_paused):
        machine.pause(Awaiting(), step.extent.position)
    elif timer:
        frame.timer = None


def _reach(machine: Machine, frame: CallFrame, step: op.ReachWaypoint) -> None:
    machine.state.reached |= {step.waypoint}
    machine.state.finds += 1
    machine.state.find = Find(place=step.waypoint, aside=frame.aside)
    machine.state.idle = 0
    machine.step_log.places.append(step.waypoint)


def _open_zone(machine: Machine, _: CallFrame, step: op.OpenZone) -> None:
    area, zones = machine.evaluate(step.area), machine.state.zones
    if not isinstance(area, Shape):
        machine.reporter.add("eval/invalid-area", step.area.position)
    elif step.zone not in zones or zones[step.zone].area != area:
        machine.state.zones = {**zones, step.zone: Zone(area)}


def _start_timer(machine: Machine, frame: CallFrame, step: op.StartTimer) -> None:
    if (seconds := seconds_of(machine, step.duration)) is None:
        return
    drop_left_blocks(machine, pausing=False)
    holder = frame if step.is_block else machine.state.frames[0]
    # An interruption has a clock of its own, and must not stop the one that it interrupted.
    for other in machine.state.frames:
        if other.timer and other.aside == holder.aside:
            machine.reporter.add("flow/timer-replaced", step.extent.position)
            other.timer = None
    holder.timer = Timer(step, seconds, seconds)


def _use_map(machine: Machine, _: CallFrame, step: op.UseMap) -> None:
    machine.state.map = step.name


def _vibrate(machine: Machine, _: CallFrame, step: op.Vibrate) -> None:
    value = machine.evaluate(step.pattern)
    lengths = value.items[:MOST_BUZZES] if isinstance(value, Array) else (value,)
    machine.vibration = tuple(int(min(LONGEST_BUZZ, max(0, to_number(ms) or 0))) for ms in lengths)


HANDLERS: dict[type, InstructionHandler] = {
    op.Wait: _watch,
    op.AwaitInput: _watch,
    op.AwaitOutcome: _hold,
    op.ReachWaypoint: _reach,
    op.OpenZone: _open_zone,
    op.StartTimer: _start_timer,
    op.UseMap: _use_map,
    op.Vibrate: _vibrate,
}
