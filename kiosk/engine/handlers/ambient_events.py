"""The events that the engine raises by itself: `idle`, `time_match` and `tilt`.

Each runs its handler once when its condition begins to hold, and again only after it has lapsed.
"""

import math
from collections.abc import Iterator
from contextlib import suppress

from kiosk.engine.handlers.stepper import Stepper
from kiosk.engine.state.model import CallFrame
from kiosk.engine.values.dates import moment_of, parse_moment
from kiosk.engine.values.operators import matches
from kiosk.engine.values.types import FaultError, Value
from kiosk.engine.vm.machine import Machine
from kiosk.rea.definitions import TILTS, Handler

TILT_SLACK = 5
"""Degrees that a tilt must fall back by, so that a trembling hand fires once."""

_EVENTS = ("idle", "time_match", "tilt")


def run_due_handler(stepper: Stepper) -> bool:
    """Runs one handler that is due. A tilt that cannot interrupt is dropped; others wait."""
    machine = stepper.machine
    if machine.program.handled_events.isdisjoint(_EVENTS):
        return False
    for handler in _handlers(machine, *_EVENTS):
        state, name = machine.state, handler.body.name
        if (event := _event(machine, handler)) is None:
            state.holding -= {name}
        elif name not in state.holding:
            with machine.sensing(event):
                runs = not (state.fenced or machine.frame.aside) and machine.may_run(handler)
            if runs or handler.event == "tilt":
                state.holding |= {name}
            if runs:
                with stepper.move(interrupts=True):
                    machine.push([CallFrame("handler", handler.body, aside=True, event=event)])
                return True
    return False


def count_idle_time(machine: Machine, seconds: float) -> None:
    """Counts up to the last timeout only, so an abandoned reading has nothing new to save."""
    longest = max((handler.threshold for handler in _handlers(machine, "idle")), default=0)
    machine.state.idle = min(longest, round(machine.state.idle + seconds, 6))


def seconds_until_idle(machine: Machine) -> float:
    ahead = (handler.threshold - machine.state.idle for handler in _handlers(machine, "idle"))
    return min((seconds for seconds in ahead if seconds > 0), default=math.inf)


def time_matches(machine: Machine) -> list[bool]:
    return [_event(machine, each) is not None for each in _handlers(machine, "time_match")]


def _handlers(machine: Machine, *events: str) -> Iterator[Handler]:
    return (each for event in events for each in machine.program.handlers.get((event, None), ()))


def _event(machine: Machine, handler: Handler) -> dict[str, Value] | None:
    """What the handler reads under `event.`, or None while its condition does not hold."""
    value: str | None = ""
    if handler.event == "tilt":
        value = _tilt(machine, handler)
    elif handler.event == "idle":
        value = "" if machine.state.idle >= handler.threshold else None
    elif not (handler.moment and _is_now(machine, machine.peek(handler.moment))):
        value = None
    return None if value is None else {"kind": handler.event, "value": value}


def _is_now(machine: Machine, pattern: Value) -> bool:
    now = machine.sensors.now
    if isinstance(pattern, str) and "*" in pattern[:40]:
        pattern = parse_moment(pattern[:40], now)
    with suppress(FaultError):
        # A date that cannot be read gives an empty pattern, which would fit every moment.
        return pattern != "" and bool(matches(moment_of(now), pattern))
    return False


def _tilt(machine: Machine, handler: Handler) -> str | None:
    is_holding = handler.body.name in machine.state.holding
    if (
        is_holding
        and machine.sensors.measured("tilt.x") is machine.sensors.measured("tilt.y") is None
    ):
        return ""  # Silence does not end a tilt.
    slack = min(TILT_SLACK, handler.threshold / 2) * is_holding
    for direction, (axis, sign) in TILTS.items():
        degrees = sign * (machine.sensors.measured(f"tilt.{axis}") or 0)
        if handler.value in (None, direction) and degrees >= handler.threshold - slack:
            return direction
    return None
