"""What the world does to a reading: inputs, positions, and whatever they bring due."""

import math
from dataclasses import replace

from kiosk.engine import commands, triggers, zones
from kiosk.engine.actions import checked_text
from kiosk.engine.language.geography import Point, on_globe
from kiosk.engine.machine import Machine
from kiosk.engine.progress import DeclinedError, Progress
from kiosk.engine.state import Awaiting, Frame
from kiosk.engine.steps import choices
from kiosk.engine.surroundings import Fix
from kiosk.rea.instructions import Wait

MOST_MOVES = 200
"""For one command, so that timers which start each other cannot run for ever."""

PATIENCE = 60
"""Seconds that a wait with only an `escape_to` gives a sensor that the host lacks."""


def hear(progress: Progress, signal: commands.Input) -> None:
    """One input has one effect: the first of these that takes it."""
    machine = progress.machine
    signal = replace(signal, kind=signal.kind.lower(), value=checked_text(signal.value))
    if triggers.block_takes(machine, signal):
        with progress.move():
            triggers.count_towards_cooldowns(machine, signal)
            triggers.answer_block(machine, signal)
    elif signal.behind_fence or machine.state.fenced:
        raise DeclinedError(result="fenced")
    elif option := triggers.option_for(machine, signal):
        with progress.move(undo_to=progress.remember()):
            triggers.count_towards_cooldowns(machine, signal)
            choices.choose(machine, option.offer)
    else:
        progress.check_may_interrupt()
        if not _interrupt(progress, signal):
            raise DeclinedError(result="no_match")


def _interrupt(progress: Progress, signal: commands.Input) -> bool:
    machine = progress.machine
    chance = replace(machine.state.chance)
    if card := triggers.card_for(machine, signal):
        with progress.move(undo_to=replace(progress.remember(), chance=chance), interrupts=True):
            triggers.wake(machine, card, signal)
        return True
    if handlers := triggers.handlers_for(machine, signal):
        with progress.move(undo_to=progress.remember(), interrupts=True):
            triggers.count_towards_cooldowns(machine, signal)
            machine.push(handlers)
        return True
    triggers.count_towards_cooldowns(machine, signal)
    return False


def locate(progress: Progress, command: commands.Locate) -> None:
    if not on_globe(command.latitude, command.longitude):
        raise DeclinedError("that position is not on the globe")
    if command.accuracy is not None and not 0 <= command.accuracy < math.inf:
        raise DeclinedError("an accuracy is a number of metres")
    world = progress.machine.world
    world.fix = Fix(Point(command.latitude, command.longitude), command.accuracy, world.elapsed)


def catch_up(progress: Progress) -> None:
    """After every command: whatever has fallen due, and is free to happen, happens."""
    for _ in range(MOST_MOVES):
        zones.track(progress.machine)
        if not (_cross_zone(progress) or _end_wait(progress) or _expire_timer(progress)):
            return
    _stop_clocks(progress.machine)


def _stop_clocks(machine: Machine) -> None:
    """Breaks a ring of timers or escapes of no length, each of which starts the next."""
    for frame in machine.state.frames:
        if frame.timer and frame.timer.left <= 0:
            machine.reporter.add("flow/iteration-limit", frame.timer.start.duration.position)
            frame.timer = None
        if isinstance(wait := frame.waiting_at, Wait) and frame.pause == Awaiting(escape=0):
            machine.reporter.add("flow/iteration-limit", wait.position)
            frame.pause = Awaiting()


def escapes_in(machine: Machine, frame: Frame) -> float | None:
    """Seconds until a frame gives up its wait, if it ever does."""
    pause, wait = frame.pause, frame.waiting_at
    if not (isinstance(pause, Awaiting) and isinstance(wait, Wait)):
        return None
    is_hopeless = wait.has_way_out and not wait.needs <= machine.world.kinds
    limit = PATIENCE if pause.escape is None and is_hopeless else pause.escape
    return None if limit is None else limit - pause.waited


def running_timers(machine: Machine) -> list[Frame]:
    """A timer under an interruption still counts down, but must wait to fire."""
    return [f for f in machine.state.frames if f.timer and f.aside == machine.frame.aside]


def _end_wait(progress: Progress) -> bool:
    machine = progress.machine
    frame, wait = machine.frame, machine.frame.waiting_at
    if not isinstance(wait, Wait):
        return False
    is_over, escape = machine.holds(wait.until), escapes_in(machine, frame)
    if not is_over and (escape is None or escape > 0):
        return False
    with progress.move():
        frame.pause, frame.index = None, frame.index if is_over else wait.escaped.index
    return True


def _expire_timer(progress: Progress) -> bool:
    machine = progress.machine
    for frame in running_timers(machine):
        if not frame.timer or frame.timer.left > 0:
            continue
        start, frame.timer = frame.timer.start, None
        listeners = machine.program.handlers.get(("timer", None), [])
        with progress.move(interrupts=not start.expired):
            if start.expired:
                while machine.frame is not frame:
                    machine.pop()
                frame.routine, frame.index, frame.pause = start.routine, start.expired.index, None
            machine.push([Frame("handler", on.body, aside=not start.expired) for on in listeners])
        return True
    return False


def _cross_zone(progress: Progress) -> bool:
    machine = progress.machine
    if machine.state.fenced or machine.frame.aside:
        return False
    match zones.next_news(machine):
        case None:
            return False
        case str(name):
            signal = commands.Input("location", name)
            if triggers.option_for(machine, signal):
                hear(progress, signal)
            else:
                _interrupt(progress, signal)
        case [*handlers] if handlers:
            with progress.move(interrupts=True):
                machine.push(handlers)
    return True
