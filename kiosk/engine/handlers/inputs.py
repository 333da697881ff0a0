"""Applies inputs and positions to a reading, and then whatever they bring due."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from kiosk.engine import commands
from kiosk.engine.handlers import touch, triggers, zones
from kiosk.engine.handlers.ambient_events import run_due_handler
from kiosk.engine.handlers.barriers import end_meeting
from kiosk.engine.handlers.stepper import DeclinedError, Stepper
from kiosk.engine.handlers.touch import checked_text
from kiosk.engine.instructions import choices, jumps
from kiosk.engine.presenters.places import places_ahead
from kiosk.engine.state.model import (
    ActiveWait,
    CallFrame,
    ChoiceOption,
    Find,
    frames_on,
)
from kiosk.engine.state.sensors import LastFix, SensorState
from kiosk.engine.state.step_log import Triggered
from kiosk.engine.values.geometry import Point, on_globe, point_inside
from kiosk.engine.view import Block, LinkView, Span
from kiosk.engine.vm import places
from kiosk.engine.vm.machine import Machine
from kiosk.rea.definitions import CardDefinition
from kiosk.rea.input_kinds import LABELLED, SUPPLIED
from kiosk.rea.instructions import AwaitInput, StartWait, Wait
from kiosk.rea.patterns.pattern import Unmatchable
from kiosk.rea.program import spoken_name
from kiosk.worlds.rng import Rng

SKIP = LinkView("Skip this stop", "skip:")
"""The way past a waypoint."""
SKIP_OFFER, SKIPPED = "notice:skip", "notice:skipped"


def skip_offer(*, aside: bool) -> Block:
    return Block(spans=(Span(SKIP.label, link=SKIP, label=SKIP_OFFER),), aside=aside)


def skipped(name: str, *, aside: bool) -> Block:
    span = Span(f"This stop was skipped: {name}", ("italic",), label=SKIPPED)
    return Block(spans=(span,), source=name, aside=aside)


MOST_MOVES = 200
"""For one command, so that timers which start each other cannot run for ever."""

PATIENCE = 300
"""Seconds of silence after which a wait with no `escape` gives up on its sensor.

It does so if it has an `escape_to`, or if the device is missing or broken. At any waypoint, the
reader is by then offered a way past.
"""


def apply_input(stepper: Stepper, signal: commands.Input) -> None:
    machine = stepper.machine
    stepper.on_input(signal)
    kind, value = signal.kind.lower(), checked_text(signal.value)
    if (kind, value) != (signal.kind, signal.value):
        signal = replace(signal, kind=kind, value=value)
    signal, rng = triggers.as_meant(machine, signal), Rng(machine.state.rng.state)
    find = Find(place=signal.value if signal.kind == "location" else None)
    match taker := triggers.taker_of(machine, signal):
        case triggers.AwaitedBlock(frame, block):
            if not frame.aside:
                _end_interruption(machine)
            with _finding(stepper):
                triggers.count_towards_cooldowns(machine, signal)
                stepper.return_to(frame, block.extent.end.index)
                triggers.answer_block(machine, block, signal)
        case ChoiceOption(offer):
            if offer.action:
                machine.step_log.triggered.append(Triggered(signal.kind, offer.action))
            stepper.begin_turn()
            with _finding(stepper):
                triggers.count_towards_cooldowns(machine, signal)
                choices.choose(machine, offer)
        case CardDefinition():
            machine.step_log.triggered.append(Triggered(signal.kind, taker.id))
            stepper.begin_turn(rng=rng)
            with _finding(stepper, find):
                triggers.wake(machine, taker, signal)
        case list():
            stepper.begin_turn()
            with _finding(stepper, find):
                triggers.count_towards_cooldowns(machine, signal)
                machine.push(taker)
        case _:
            if taker != "no_match":
                raise DeclinedError(result=taker)
            triggers.count_towards_cooldowns(machine, signal)
            raise DeclinedError(result=taker, found_again=triggers.found_before(machine, signal))


@contextmanager
def _finding(stepper: Stepper, interruption: Find | None = None) -> Iterator[None]:
    """Moves the story for an input or an arrival, which counts as a find."""
    with stepper.move(interrupts=bool(interruption), find=interruption):
        stepper.machine.state.finds += 1
        stepper.machine.state.idle = 0
        if interruption:
            _end_interruption(stepper.machine)
        yield


def _end_interruption(machine: Machine) -> None:
    """Makes way for the next one. Only one that waits at an optional menu can still be running."""
    while machine.frame.aside:
        machine.pop()


def locate(stepper: Stepper, command: commands.Locate) -> None:
    if not on_globe(command.latitude, command.longitude):
        raise DeclinedError("that position is not on the globe")
    if command.accuracy is not None and not 0 <= command.accuracy < math.inf:
        raise DeclinedError("an accuracy is a number of metres")
    sensors = stepper.machine.sensors
    sensors.fix = LastFix(
        Point(command.latitude, command.longitude), command.accuracy, sensors.elapsed
    )


def type_code(stepper: Stepper, command: commands.TypeCode) -> None:
    machine, typed = stepper.machine, checked_text(command.code).strip()
    meanings = machine.bindings.meant_by(typed, machine.program)
    signals = [commands.Input(*each) for each in meanings or [(kind, typed) for kind in LABELLED]]

    def interest(signal: commands.Input) -> tuple[bool, ...]:
        return triggers.interest_in(machine, triggers.as_meant(machine, signal))

    apply_input(stepper, max(signals, key=interest))


def arrive(stepper: Stepper, command: commands.Arrive) -> None:
    area = places_ahead(stepper.machine).get(command.place)
    if not (area and (spot := point_inside(area))):
        raise DeclinedError("there is no such place to arrive at now")
    locate(stepper, commands.Locate(spot.latitude, spot.longitude))


def catch_up(stepper: Stepper) -> None:
    """Runs whatever has fallen due and is free to happen. Every command ends with this."""
    for _ in range(MOST_MOVES):
        for name in zones.track(stepper.machine):
            if _must_wait(stepper.machine):
                stepper.on_input(commands.Input("location", name))
        if not (_cross_zone(stepper) or _end_a_wait_or_timer(stepper) or run_due_handler(stepper)):
            return
    _stop_clocks(stepper.machine)


def _end_a_wait_or_timer(stepper: Stepper) -> bool:
    if not [frame for frame in stepper.machine.state.frames if frame.wait or frame.timer]:
        return False
    dues = end_meeting, _end_wait, _reach_past_question, _offer_skip, _expire_timer
    return any(due(stepper) for due in dues)


def _stop_clocks(machine: Machine) -> None:
    """Breaks a ring of timers or escapes of no length, each of which starts the next."""
    for frame in machine.state.frames:
        if frame.timer and frame.timer.left <= 0:
            machine.reporter.add("flow/iteration-limit", frame.timer.start.extent.position)
            frame.timer = replace(frame.timer, left=1)
        if frame.wait and frame.wait.escape == 0:
            machine.reporter.add("flow/iteration-limit", frame.wait.watch.extent.position)
            frame.wait = replace(frame.wait, escape=None)


def escapes_in(machine: Machine, wait: ActiveWait) -> float:
    """Seconds until a wait is given up, as things stand."""
    if wait.escape is not None:
        return wait.escape - wait.waited
    silence = _silence_that_counts(wait.watch, machine.sensors)
    return math.inf if silence is None else round(PATIENCE - min(wait.waited, silence), 6)


def _silence_that_counts(watch: StartWait, sensors: SensorState) -> float | None:
    """The longest of the sensors that a wait would give up on, or None if there are none."""
    if isinstance(watch, Wait):
        dead = (watch.needs & SUPPLIED) - sensors.kinds
        return max(map(sensors.silence, watch.needs if watch.has_way_out else dead), default=None)
    if isinstance(watch, AwaitInput) and isinstance(watch.pattern, Unmatchable):
        return math.inf
    if isinstance(watch, AwaitInput) and watch.kind not in sensors.kinds:
        # A code can always be typed, but the keyboard lacks the letters of many a phrase.
        return math.inf if watch.has_way_out or watch.kind == "listen" else None
    return None


def _end_wait(stepper: Stepper) -> bool:
    machine = stepper.machine
    for frame in machine.state.foreground():
        if not (wait := frame.wait):
            continue
        watch = wait.watch
        if isinstance(watch, Wait) and places.is_over(machine, watch):
            if watch.place:
                stepper.begin_turn()
            with stepper.move():
                frame.wait = None
                stepper.return_to(frame, watch.extent.end.index)
            return True
        if escapes_in(machine, wait) <= 0:
            _escape(stepper, frame, watch)
            return True
    return False


def _reach_past_question(stepper: Stepper) -> bool:
    """Ends a card's optional question once the reader has walked on to the story's waypoint."""
    machine = stepper.machine
    if not machine.frame.aside or _must_wait(machine):
        return False
    waypoints = (each for each in machine.state.watches() if isinstance(each, Wait) and each.place)
    if is_there := any(places.is_over(machine, each) for each in waypoints):
        _end_interruption(machine)
    return is_there


def _escape(stepper: Stepper, frame: CallFrame, watch: StartWait) -> None:
    with stepper.move():
        frame.wait = None
        stepper.return_to(frame, watch.escaped.index)
        if isinstance(watch, Wait) and watch.place:
            name = spoken_name(watch.place[0])
            stepper.machine.output.add(skipped(name, aside=frame.aside))


def _offer_skip(stepper: Stepper) -> bool:
    machine = stepper.machine
    for frame in machine.state.foreground():
        wait = frame.wait
        if not (wait and isinstance(wait.watch, Wait) and wait.watch.place) or wait.may_skip:
            continue
        if wait.waited < PATIENCE:
            continue
        is_lost = machine.sensors.silence("location") >= PATIENCE
        if is_lost or not places.area_of(machine, *wait.watch.place):
            with stepper.move(interrupts=True):
                frame.wait = replace(wait, may_skip=True)
                machine.output.add(skip_offer(aside=frame.aside))
            return True
    return False


def follow(stepper: Stepper, command: commands.Follow) -> None:
    """Follows a link: the engine's own way past a waypoint, or one of the story's."""
    link = touch.link_of(stepper.machine, command)
    if link != SKIP:
        touch.follow(stepper, link, is_on_card=command.on is not None)
        return
    for frame in stepper.machine.state.foreground():
        if frame.wait and frame.wait.may_skip:
            stepper.begin_turn()
            _escape(stepper, frame, frame.wait.watch)
            return
    raise DeclinedError("there is no stop to skip now")


def _expire_timer(stepper: Stepper) -> bool:
    machine = stepper.machine
    for frame in machine.state.foreground():
        if not frame.timer or frame.timer.left > 0:
            continue
        start, frame.timer = frame.timer.start, None
        divert, origin = start.on_expire, start.extent.routine
        anchor = jumps.find_anchor(machine, divert.anchor, origin) if divert else None
        if anchor and not start.is_block and anchor.routine.kind != "part":
            anchor = None
        only_rings = not (anchor or start.is_block)
        with stepper.move(interrupts=only_rings):
            if not only_rings:
                stepper.return_to(frame, start.extent.end.index if start.is_block else frame.index)
            if anchor:
                jumps.go_to(machine, anchor)
            machine.push(frames_on(machine.program, "timer", aside=only_rings))
        return True
    return False


def _must_wait(machine: Machine) -> bool:
    state = machine.state
    if state.fenced or machine.frame.is_busy:
        return True
    # Stops may overlap, so a question stays up for as long as the reader is at its own.
    if not (machine.frame.aside and state.find and (place := state.find.place)):
        return False
    return place in state.at_places or (place in state.zones and state.zones[place].inside)


def _cross_zone(stepper: Stepper) -> bool:
    machine = stepper.machine
    if not (machine.state.zones or machine.state.at_places) or _must_wait(machine):
        return False
    match zones.next_event(machine):
        case None:
            return False
        case str(name):
            with suppress(DeclinedError):
                apply_input(stepper, commands.Input("location", name))
        case [*handlers] if handlers and machine.state.zones[str(handlers[0].event["zone"])].inside:
            opened = machine.state.zones.items()
            stepper.begin_turn(zones={name: replace(z, owes_input=False) for name, z in opened})
            with _finding(stepper, Find(place=str(handlers[0].event["zone"]))):
                machine.push(handlers)
        case [*handlers] if handlers:
            _end_interruption(machine)  # First, or the handler's words would join the card's find.
            with stepper.move(interrupts=True):
                machine.push(handlers)
    stepper.refresh_choices()
    return True
