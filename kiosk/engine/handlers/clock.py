"""Lets time pass, stopping at each moment when something falls due."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from kiosk.engine import commands
from kiosk.engine.handlers import ambient_events, inputs
from kiosk.engine.handlers.stepper import DeclinedError, Stepper
from kiosk.engine.instructions.dealing import drop_unavailable, lost_to_others
from kiosk.engine.presenters.story import reads_clock
from kiosk.engine.view import Hand
from kiosk.engine.vm import places
from kiosk.engine.vm.machine import Machine
from kiosk.rea.expressions import Constant
from kiosk.rea.instructions import Wait

_LAST_DAY = datetime(9998, 12, 31)
_STRIDES = ((1, 120), (60, 8 * 24 * 60), (3_600, 366 * 24))
"""How a long stretch is searched for a wait's moment: so many looks, so many seconds apart."""


def advance(stepper: Stepper, command: commands.Advance) -> None:
    sensors = stepper.machine.sensors
    furthest = (_LAST_DAY - sensors.now.replace(tzinfo=None)).total_seconds()
    if not 0 <= command.seconds < furthest:
        raise DeclinedError("time can only move forwards, and not past the year 9998")
    hand = stepper.machine.frame.pause
    if isinstance(hand, Hand) and lost_to_others(stepper.machine, hand.cards):
        with stepper.move(interrupts=True):
            drop_unavailable(stepper.machine)
    let_pass(stepper, command.seconds)
    sensors.set_clock(command.now or sensors.now)


def let_pass(stepper: Stepper, seconds: float, *, timers_run: bool = True) -> None:
    machine = stepper.machine
    for _ in range(inputs.MOST_MOVES):
        stretch = _until_something_is_due(machine, seconds, timers_run)
        if stretch >= seconds:
            break
        _tick(machine, stretch, timers_run)
        seconds -= stretch
        inputs.catch_up(stepper)
    _tick(machine, seconds, timers_run)


def _until_something_is_due(machine: Machine, most: float, timers_run: bool) -> float:
    frames = machine.state.foreground()
    active = [frame.wait for frame in frames if frame.wait]
    most = min([most, *(frame.timer.left for frame in frames if frame.timer and timers_run)])
    most = max(0, min([most, *(inputs.escapes_in(machine, wait) for wait in active)]))
    waits = [each.watch for each in active if isinstance(each.watch, Wait)]
    waits = [w for w in waits if reads_clock(w.until) and not isinstance(w.until.term, Constant)]
    times = ambient_events.time_matches(machine) if timers_run else []
    most = min(most, ambient_events.seconds_until_idle(machine)) if timers_run else most
    if not (waits or times):
        return most
    # An hour that came and went in the meantime still counts.
    sensors = machine.sensors
    now, elapsed = sensors.now, sensors.elapsed
    try:
        for offset in _looks(most):
            sensors.now, sensors.elapsed = now + timedelta(seconds=offset), elapsed + offset
            if machine.budget.left > 0 and any(places.is_over(machine, wait) for wait in waits):
                return offset
            if times and ambient_events.time_matches(machine) != times:
                return offset
        return most
    finally:
        sensors.now, sensors.elapsed = now, elapsed


def _looks(most: float) -> Iterator[int]:
    offset = 0
    for stride, count in _STRIDES:
        for _ in range(count):
            if (offset := offset + stride) >= most:
                return
            yield offset


def _tick(machine: Machine, seconds: float, timers_run: bool) -> None:
    machine.sensors.now += timedelta(seconds=seconds)
    machine.sensors.elapsed += seconds
    if timers_run:
        ambient_events.count_idle_time(machine, seconds)
    for frame in machine.state.frames:
        if frame.wait:
            frame.wait = replace(frame.wait, waited=round(frame.wait.waited + seconds, 6))
        if frame.timer and timers_run:
            frame.timer = replace(frame.timer, left=max(0, round(frame.timer.left - seconds, 6)))
