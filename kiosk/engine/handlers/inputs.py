"""What the world does to a reading: inputs, positions, and whatever they bring due."""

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
from kiosk.engine.handlers.url_prefix import as_meant
from kiosk.engine.instructions import choices, jumps
from kiosk.engine.presenters.places import places_ahead
from kiosk.engine.state.model import ActiveWait, CallFrame, ChoiceOption, ReadingState, frames_on
from kiosk.engine.state.sensors import LastFix, SensorState
from kiosk.engine.state.step_log import Triggered
from kiosk.engine.values.geometry import Point, on_globe, point_inside
from kiosk.engine.view import Block, LinkView, Span
from kiosk.engine.vm import places
from kiosk.engine.vm.machine import Machine
from kiosk.rea.definitions import CardDefinition
from kiosk.rea.input_kinds import SUPPLIED
from kiosk.rea.instructions import AwaitInput, StartWait, Wait
from kiosk.rea.labels import KINDS
from kiosk.rea.patterns.pattern import Unmatchable
from kiosk.rea.program import spoken_name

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


def hear(progress: Stepper, signal: commands.Input) -> None:
    machine = progress.machine
    progress.witness(signal)
    signal = replace(signal, kind=signal.kind.lower(), value=checked_text(signal.value))
    signal, chance = as_meant(machine, signal), replace(machine.state.chance)
    match taker := triggers.taker_of(machine, signal):
        case triggers.AwaitedBlock(frame, block):
            with _finding(progress):
                triggers.count_towards_cooldowns(machine, signal)
                progress.return_to(frame, block.extent.end.index)
                triggers.answer_block(machine, block, signal)
        case ChoiceOption(offer):
            if offer.action:
                machine.step_log.triggered.append(Triggered(signal.kind, offer.action))
            with _finding(progress, progress.remember()):
                triggers.count_towards_cooldowns(machine, signal)
                choices.choose(machine, offer)
        case CardDefinition():
            machine.step_log.triggered.append(Triggered(signal.kind, taker.id))
            before = replace(progress.remember(), chance=chance)
            with _finding(progress, before, interrupts=True):
                triggers.wake(machine, taker, signal)
        case list():
            with _finding(progress, progress.remember(), interrupts=True):
                triggers.count_towards_cooldowns(machine, signal)
                machine.push(taker)
        case _:
            if taker == "no_match":
                triggers.count_towards_cooldowns(machine, signal)
            raise DeclinedError(result=taker)


@contextmanager
def _finding(
    progress: Stepper, undo_to: ReadingState | None = None, *, interrupts: bool = False
) -> Iterator[None]:
    """A move that an input or an arrival makes."""
    with progress.move(undo_to=undo_to, interrupts=interrupts):
        progress.machine.state.finds += 1
        progress.machine.state.idle = 0
        yield


def locate(progress: Stepper, command: commands.Locate) -> None:
    if not on_globe(command.latitude, command.longitude):
        raise DeclinedError("that position is not on the globe")
    if command.accuracy is not None and not 0 <= command.accuracy < math.inf:
        raise DeclinedError("an accuracy is a number of metres")
    world = progress.machine.world
    world.fix = LastFix(Point(command.latitude, command.longitude), command.accuracy, world.elapsed)


def type_code(progress: Stepper, command: commands.TypeCode) -> None:
    machine, typed = progress.machine, checked_text(command.code).strip()
    meanings = machine.bindings.meant_by(typed, machine.program)
    signals = [commands.Input(*each) for each in meanings or [(kind, typed) for kind in KINDS]]

    def interest(signal: commands.Input) -> tuple[bool, ...]:
        return triggers.interest_in(machine, as_meant(machine, signal))

    hear(progress, max(signals, key=interest))


def arrive(progress: Stepper, command: commands.Arrive) -> None:
    area = places_ahead(progress.machine).get(command.place)
    if not (area and (spot := point_inside(area))):
        raise DeclinedError("there is no such place to arrive at now")
    locate(progress, commands.Locate(spot.latitude, spot.longitude))


def catch_up(progress: Stepper) -> None:
    """After every command: whatever has fallen due, and is free to happen, happens."""
    for _ in range(MOST_MOVES):
        for name in zones.track(progress.machine):
            if _must_wait(progress.machine):
                progress.witness(commands.Input("location", name))
        waits = end_meeting, _end_wait, _offer_skip, _expire_timer
        if not any(due(progress) for due in (_cross_zone, *waits, run_due_handler)):
            return
    _stop_clocks(progress.machine)


def _stop_clocks(machine: Machine) -> None:
    """Breaks a ring of timers or escapes of no length, each of which starts the next."""
    for frame in machine.state.frames:
        if frame.timer and frame.timer.left <= 0:
            machine.reporter.add("flow/iteration-limit", frame.timer.start.extent.position)
            frame.timer = replace(frame.timer, left=1)
        if frame.vigil and frame.vigil.escape == 0:
            machine.reporter.add("flow/iteration-limit", frame.vigil.watch.extent.position)
            frame.vigil = replace(frame.vigil, escape=None)


def escapes_in(machine: Machine, vigil: ActiveWait) -> float:
    """Seconds until a wait is given up, as things stand."""
    if vigil.escape is not None:
        return vigil.escape - vigil.waited
    silence = _silence_that_counts(vigil.watch, machine.world)
    return math.inf if silence is None else round(PATIENCE - min(vigil.waited, silence), 6)


def _silence_that_counts(watch: StartWait, world: SensorState) -> float | None:
    """The longest of the sensors that a wait would give up on, or None if there are none."""
    if isinstance(watch, Wait):
        dead = (watch.needs & SUPPLIED) - world.kinds
        return max(map(world.silence, watch.needs if watch.has_way_out else dead), default=None)
    if isinstance(watch, AwaitInput) and isinstance(watch.pattern, Unmatchable):
        return math.inf
    if isinstance(watch, AwaitInput) and watch.kind not in world.kinds:
        # A code can always be typed, but the keyboard lacks the letters of many a phrase.
        return math.inf if watch.has_way_out or watch.kind == "listen" else None
    return None


def _end_wait(progress: Stepper) -> bool:
    machine = progress.machine
    for frame in machine.state.foreground():
        if not (vigil := frame.vigil):
            continue
        watch = vigil.watch
        if isinstance(watch, Wait) and places.is_over(machine, watch):
            with progress.move(undo_to=progress.remember() if watch.place else None):
                frame.vigil = None
                progress.return_to(frame, watch.extent.end.index)
            return True
        if escapes_in(machine, vigil) <= 0:
            _escape(progress, frame, watch)
            return True
    return False


def _escape(
    progress: Stepper, frame: CallFrame, watch: StartWait, undo_to: ReadingState | None = None
) -> None:
    with progress.move(undo_to=undo_to):
        frame.vigil = None
        progress.return_to(frame, watch.escaped.index)
        if isinstance(watch, Wait) and watch.place:
            name = spoken_name(watch.place[0])
            progress.machine.typesetter.add(skipped(name, aside=frame.aside))


def _offer_skip(progress: Stepper) -> bool:
    machine = progress.machine
    for frame in machine.state.foreground():
        vigil = frame.vigil
        if not (vigil and isinstance(vigil.watch, Wait) and vigil.watch.place) or vigil.may_skip:
            continue
        if min(vigil.waited, machine.world.silence("location")) >= PATIENCE:
            with progress.move(interrupts=True):
                frame.vigil = replace(vigil, may_skip=True)
                machine.typesetter.add(skip_offer(aside=frame.aside))
            return True
    return False


def follow(progress: Stepper, command: commands.Follow) -> None:
    """The link past a waypoint is the engine's own. All the others are the story's."""
    link = touch.link_of(progress.machine, command)
    if link != SKIP:
        touch.follow(progress, link, is_on_card=command.on is not None)
        return
    for frame in progress.machine.state.foreground():
        if frame.vigil and frame.vigil.may_skip:
            _escape(progress, frame, frame.vigil.watch, progress.remember())
            return
    raise DeclinedError("there is no stop to skip now")


def _expire_timer(progress: Stepper) -> bool:
    machine = progress.machine
    for frame in machine.state.foreground():
        if not frame.timer or frame.timer.left > 0:
            continue
        start, frame.timer = frame.timer.start, None
        divert, origin = start.on_expire, start.extent.routine
        anchor = jumps.find_anchor(machine, divert.anchor, origin) if divert else None
        if anchor and not start.is_block and anchor.routine.kind != "part":
            anchor = None
        only_rings = not (anchor or start.is_block)
        with progress.move(interrupts=only_rings):
            if not only_rings:
                progress.return_to(frame, start.extent.end.index if start.is_block else frame.index)
            if anchor:
                jumps.go_to(machine, anchor)
            machine.push(frames_on(machine.program, "timer", aside=only_rings))
        return True
    return False


def _must_wait(machine: Machine) -> bool:
    return machine.state.fenced or machine.frame.aside


def _cross_zone(progress: Stepper) -> bool:
    machine = progress.machine
    if _must_wait(machine):
        return False
    match zones.next_news(machine):
        case None:
            return False
        case str(name):
            with suppress(DeclinedError):
                hear(progress, commands.Input("location", name))
        case [*handlers] if handlers and machine.state.zones[str(handlers[0].event["zone"])].inside:
            before = progress.remember()
            before.zones = {name: replace(z, owes_input=False) for name, z in before.zones.items()}
            with _finding(progress, before, interrupts=True):
                machine.push(handlers)
        case [*handlers] if handlers:
            with progress.move(interrupts=True):
                machine.push(handlers)
    return True
