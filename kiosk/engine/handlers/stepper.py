"""A reading's steps: their count, their page, and the way back through them."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from kiosk.engine.commands import Input
from kiosk.engine.instructions import swipe
from kiosk.engine.instructions.choices import ask_again, refresh_options
from kiosk.engine.instructions.dealing import drop_unavailable
from kiosk.engine.instructions.prose import relabelled
from kiosk.engine.instructions.waits import drop_left_blocks
from kiosk.engine.state.model import CallFrame, Find, ReadingState
from kiosk.engine.view import Block, Result
from kiosk.engine.vm import group_sync
from kiosk.engine.vm.finds import FindRecorder
from kiosk.engine.vm.machine import Machine
from kiosk.engine.vm.paragraphs import ParagraphBuilder, is_too_long
from kiosk.engine.vm.places import is_over
from kiosk.rea.instructions import Meet, Wait
from kiosk.rea.source import Position

UNDO_STEPS = 10


class DeclinedError(Exception):
    """Raised for a command that does not move the story."""

    def __init__(
        self, reason: str | None = None, result: Result = "refused", found_again: str | None = None
    ) -> None:
        self.reason = reason
        self.result = result
        self.found_again = found_again


class Stepper:
    """Moves the story from pause to pause, perhaps several times in a command, and undoes."""

    def __init__(self, machine: Machine, step: int, history: list[ReadingState]) -> None:
        self.machine = machine
        self.step = step
        self.history = deque(history, UNDO_STEPS)
        self.on_input: Callable[[Input], None] = lambda _: None
        """Is shown each input before anything is done about it."""
        self.too_late = False
        self.decided: str | None = None
        self._added: tuple[Block, ...] = ()

    def begin_turn(self, **as_it_was: Any) -> None:
        """Counts the move to come as a turn, and keeps the state that undo will return to.

        The arguments are any fields of the state that the command has changed already.
        """
        state = self.machine.state
        if self.history.maxlen:
            past = state.copy()
            past.page, past.membership = state.page + self._added, None
            self.history.append(replace(past, **as_it_was) if as_it_was else past)
        state.turns += 1

    @property
    def offers_undo(self) -> bool:
        """Whether there is a step back that takes away no find and no arrival."""
        if not self.history:
            return False
        past, state = self.history[-1], self.machine.state
        # Back into a card that is over would take away what it gave after its last choice.
        reopens_find = past.find and past.frames[-1].aside and not state.frames[-1].aside
        return past.finds == state.finds and not reopens_find

    def return_to(self, frame: CallFrame, index: int) -> None:
        """Drops whatever a frame was doing or waiting for, and has it go on from `index`."""
        while self.machine.frame is not frame:
            self.machine.pop()
        frame.index, frame.pause = index, None

    @contextmanager
    def move(self, *, interrupts: bool = False, find: Find | None = None) -> Iterator[None]:
        """Runs the story on from what is done inside. An interruption keeps the page under it."""
        state, frame = self.machine.state, self.machine.frame
        could_undo, page, wait = state.may_undo, state.page, frame.wait
        state.page = tuple([b for b in page if not b.aside]) if interrupts or frame.aside else ()
        self.step += 1
        recorder = FindRecorder(self.machine, is_new_page=not self._added)
        yield
        self.run()
        recorder.record(find)
        if wait and isinstance(wait.watch, Meet) and self.machine.frame.wait is wait:
            # The question stays in sight until everyone has voted.
            self.machine.state.page = tuple(block for block in page if not block.aside)
        if self.history and not (could_undo and self.machine.state.may_undo):
            self.history.clear()

    def run(self) -> None:
        machine = self.machine
        drop_unavailable(machine)
        while True:
            beneath, was_interrupted = machine.frame, machine.frame.aside
            if was_interrupted:
                beneath = next((f for f in reversed(machine.state.frames) if not f.aside), beneath)
            pause = beneath.pause
            machine.run()
            if was_interrupted and machine.frame is beneath and beneath.pause is pause:
                ask_again(machine)
            swipe.review(machine, was_interrupted=was_interrupted)
            drop_unavailable(machine)
            if machine.frame.pause:
                break
        drop_left_blocks(machine)
        self._added += machine.output.finish()
        if is_too_long(self._added):
            machine.reporter.add("flow/page-too-long", _position(machine.frame))
        machine.output, machine.question = ParagraphBuilder(), None

    def refresh_choices(self) -> None:
        """Brings the waiting choices up to date after a change that ran none of the story."""
        self.step += refresh_options(self.machine)

    def undo(self) -> None:
        if not self.history:
            raise DeclinedError("there is nothing to undo")
        zones, past = self.machine.state.zones, self.history.pop().copy()
        holding = self.machine.state.holding
        # The story forgets what it was told, but the reader is still where they are.
        zones = {n: replace(z, inside=zones.get(n, z).inside) for n, z in past.zones.items()}
        at_places, membership = self.machine.state.at_places, self.machine.state.membership
        self.machine.state = replace(
            past, page=(), zones=zones, at_places=at_places, membership=membership
        )
        group_sync.align(self.machine)
        self.machine.state.holding = holding
        waypoints = (each for each in past.watches() if isinstance(each, Wait) and each.place)
        if any(is_over(self.machine, waypoint) for waypoint in waypoints):
            self.machine.sensors.fix = None  # Or else the arrival would at once be made again.
        self._added = past.page
        self.step += 1
        self.run()

    def finish(self) -> tuple[Block, ...]:
        """Ends a command, and gives what it added to the page."""
        state, added, self._added = self.machine.state, self._added, ()
        if state.labels:
            labels = self.machine.labels
            state.page, added = relabelled(state.page, labels), relabelled(added, labels)
        state.page += added
        return added

    def check_may_interrupt(self) -> None:
        if self.machine.state.fenced:
            raise DeclinedError(result="fenced")
        if self.machine.frame.aside:
            raise DeclinedError(result="busy")


def _position(frame: CallFrame) -> Position:
    """Gives the position of the last instruction passed that has one."""
    passed = (getattr(each, "position", None) for each in frame.routine.code[: frame.index][::-1])
    return next(filter(None, passed), frame.routine.position)
