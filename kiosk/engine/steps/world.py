"""Instructions that set the story waiting for the world. `kiosk.engine.world` ends the wait."""

import re

from kiosk.engine.language.dates import MILLISECONDS, parse_duration
from kiosk.engine.language.geography import Shape
from kiosk.engine.language.values import Array, Duration, FaultError, show, to_number
from kiosk.engine.machine import Machine, Step
from kiosk.engine.state import Awaiting, Frame, Timer, Zone
from kiosk.rea import instructions as op
from kiosk.rea.expressions import Expression

LONGEST_BUZZ = 5_000
MOST_BUZZES = 40

_WITH_UNIT = re.compile(r"([0-9.]+)\s*(ms|s|m|h|d)")


def _seconds(machine: Machine, length: Expression) -> float:
    """A plain number is seconds, but arithmetic on a `duration()` gives milliseconds."""
    value = machine.evaluate(length)
    amount, unit = to_number(value), "s"
    if isinstance(value, Duration) or any(call.name == "duration" for call in length.calls):
        unit = "ms"
    elif match := _WITH_UNIT.fullmatch(show(value)):
        amount, unit = to_number(match[1]), match[2]
    if amount is None:
        try:
            amount, unit = parse_duration(value).milliseconds, "ms"
        except FaultError as fault:
            machine.recover(fault, length.position)
            return 0
    return min(max(0, amount), 1e15) * MILLISECONDS[unit] / 1000


def _skip_if(machine: Machine, frame: Frame, step: op.SkipIf) -> None:
    if machine.holds(step.when):
        frame.index = step.to.index


def _wait(machine: Machine, _: Frame, step: op.Wait) -> None:
    machine.pause(Awaiting(_seconds(machine, step.escape) if step.escape else None), step.position)


def _reach(machine: Machine, _: Frame, step: op.Reach) -> None:
    machine.state.reached |= {step.waypoint}


def _open_zone(machine: Machine, _: Frame, step: op.OpenZone) -> None:
    area, zones = machine.evaluate(step.area), machine.state.zones
    if not isinstance(area, Shape):
        machine.reporter.add("eval/invalid-area", step.area.position)
    elif step.zone not in zones or zones[step.zone].area != area:
        zones[step.zone] = Zone(area)


def _start_timer(machine: Machine, frame: Frame, step: op.StartTimer) -> None:
    seconds = _seconds(machine, step.duration)
    # A side path has a clock of its own, and must not stop the one that it interrupted.
    for other in machine.state.frames:
        if other.timer and other.aside == frame.aside:
            machine.reporter.add("flow/timer-replaced", step.duration.position)
            other.timer = None
    frame.timer = Timer(step, seconds, seconds)


def _stop_timer(_: Machine, frame: Frame, __: op.StopTimer) -> None:
    frame.timer = None


def _vibrate(machine: Machine, _: Frame, step: op.Vibrate) -> None:
    value = machine.evaluate(step.pattern)
    lengths = value.items[:MOST_BUZZES] if isinstance(value, Array) else (value,)
    machine.vibration = tuple(int(min(LONGEST_BUZZ, max(0, to_number(ms) or 0))) for ms in lengths)


STEPS: dict[type, Step] = {
    op.SkipIf: _skip_if,
    op.Wait: _wait,
    op.AwaitInput: lambda machine, _, step: machine.pause(Awaiting(), step.position),
    op.Reach: _reach,
    op.OpenZone: _open_zone,
    op.StartTimer: _start_timer,
    op.StopTimer: _stop_timer,
    op.Vibrate: _vibrate,
}
