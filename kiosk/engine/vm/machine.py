"""Runs a program's instructions on a reading's state, until it pauses.

A tunnel, a card, a handler and a function are each one more frame on the stack. Several that
must play in turn are pushed together, last first. So the whole position of a story is that
stack, which is plain data at every pause.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from typing import Any

from kiosk.engine.bindings import NO_BINDINGS, Bindings
from kiosk.engine.expressions.evaluator import Closure, compile_term
from kiosk.engine.overrides import NO_OVERRIDES
from kiosk.engine.state.model import CallFrame, ChoiceOption, Pause, ReadingState
from kiosk.engine.state.sensors import SensorState
from kiosk.engine.state.step_log import StepLog
from kiosk.engine.state.zone_cache import ZoneCache
from kiosk.engine.values.types import UNKNOWN, FaultError, Value, show
from kiosk.engine.view import Block, Question
from kiosk.engine.vm.input_index import InputIndex
from kiosk.engine.vm.paragraphs import ParagraphBuilder
from kiosk.engine.vm.per_program import per_program
from kiosk.engine.vm.selector import Selector
from kiosk.rea import limits
from kiosk.rea.builtins import ARITY, RANDOM
from kiosk.rea.definitions import CardDefinition, DeckDefinition, Handler
from kiosk.rea.diagnostics import Reporter
from kiosk.rea.expressions import Expression, Template
from kiosk.rea.instructions import Routine
from kiosk.rea.program import Program
from kiosk.rea.source import Position

TURNS_OF_GRACE = 100


class Budget:
    """The instructions that one step may still run.

    Once it is spent, each loop, jump and call gets a few more turns and is then refused. So the
    one that ran away is cut short, and the rest of the story still plays as written.
    """

    def __init__(self) -> None:
        self.left = limits.INSTRUCTIONS_PER_STEP
        self._turns: dict[int, int] = {}

    def spend(self, instructions: int) -> None:
        self.left -= instructions

    def allows(self, cause: object) -> bool:
        if self.left > 0:
            return True
        turns = self._turns[id(cause)] = self._turns.get(id(cause), 0) + 1
        return turns <= TURNS_OF_GRACE


InstructionHandler = Callable[["Machine", CallFrame, Any], object]

_WITHOUT_EFFECT = ARITY.keys() - RANDOM

# What dearer things count for against a step's budget, in instructions.
_FRAME_COST = 10
COPY_COST = 50

_MOST_DERIVED = 20
"""How many values may be waiting on others to be worked out."""


@per_program
def _closures_of(_: Program) -> dict[Expression, Closure]:
    """Each is compiled when it is first needed."""
    return {}


class Machine:
    """A program, a state and the sensors, with the operations that instructions are made of."""

    def __init__(
        self,
        program: Program,
        state: ReadingState,
        sensors: SensorState,
        handlers: Mapping[type, InstructionHandler],
    ) -> None:
        self.program: Program = program
        self.state: ReadingState = state
        self.sensors: SensorState = sensors
        self.bindings = NO_BINDINGS
        self.input_index = InputIndex(program, NO_BINDINGS)
        self.overrides = NO_OVERRIDES
        self.zone_cache = ZoneCache()
        self.step_log = StepLog()
        self.reporter = Reporter()
        self.selector = Selector(self)
        self.budget = Budget()
        self.output = ParagraphBuilder()
        self.returned: Value = None
        self.question: Question | None = None
        """An `{input type="action"}`, on its way to the choices that follow it."""
        self.vibration: tuple[int, ...] = ()
        self.stopped: tuple[str, ...] = ()
        self.evaluated: set[Expression] = set()
        """Every expression that has been worked out so far."""
        self._handlers = handlers
        self._closures = _closures_of(program)
        self._inner_runs = 0
        self._guesses = 0
        self._being_worked_out: set[str] = set()

    @property
    def frame(self) -> CallFrame:
        return self.state.frames[-1]

    def bind(self, bindings: Bindings) -> None:
        self.bindings = bindings.within(self.program)
        self.input_index, self.zone_cache = InputIndex(self.program, self.bindings), ZoneCache()

    def copy(self) -> "Machine":
        """A copy to ask questions of, which nothing that happens here can change."""
        sensors = replace(self.sensors, measurements=self.sensors.measurements.copy())
        copy = Machine(self.program, self.state.copy(), sensors, self._handlers)
        copy.bindings, copy.input_index = self.bindings, self.input_index
        copy.overrides = self.overrides
        return copy

    def run(self) -> None:
        """Does as `execute` until the story pauses, and spares each instruction a call."""
        handlers, budget = self._handlers, self.budget
        while (frame := self.state.frames[-1]).pause is None:
            instruction = frame.routine.code[frame.index]
            frame.index += 1
            budget.left -= 1
            handlers[type(instruction)](self, frame, instruction)

    def execute(self, frame: CallFrame) -> None:
        instruction = frame.routine.code[frame.index]
        frame.index += 1
        self.budget.left -= 1
        self._handlers[type(instruction)](self, frame, instruction)

    # Frames

    def push(self, frames: Sequence[CallFrame]) -> bool:
        """Queues frames to run in the order given, before the present one goes on."""
        if not frames:
            return True
        first = frames[0].routine
        self.budget.spend(_FRAME_COST * len(frames) + len(self.state.frames) // 4)
        side_paths = len(self.state.frames) - 1
        if side_paths + len(frames) > limits.FRAMES:
            self.reporter.add("flow/tunnel-overflow", first.position)
            return False
        if not self.may_repeat(first, first.position):
            return False
        caller = self.frame
        for frame in frames:
            frame.aside |= caller.aside
            frame.event = {**caller.event, **frame.event}
        self.state.frames.extend(reversed(frames))
        return True

    def pop(self) -> None:
        frame = self.state.frames.pop()
        if frame.kind == "function":
            self.output.leave_call()
        elif frame.card:
            self.output.end_card(frame.card)
            self.settle(frame.card, played=frame.index > 0)
            # A reign checks for itself, once it has clamped its meters.
            reign = self.state.ruling()
            if not (self._inner_runs or (reign and reign.depth == len(self.state.frames) - 1)):
                self.check_objectives()

    def unwind_to(self, depth: int) -> CallFrame:
        while len(self.state.frames) > depth + 1:
            self.pop()
        return self.frame

    def settle(self, card_id: str, *, played: bool) -> None:
        """Sends a card that has played to where its `play=` says."""
        card, state = self.program.cards.get(card_id), self.state
        state.away.pop(card_id, None)
        if card and not card.body.anchors:
            # Its next play starts afresh, and no link can lead back into this one.
            state.taken.pop(card.body.name, None)
        if played and card and card.play != "reusable" and card_id not in state.bag:
            state.away[card_id] = "gone" if card.play == "consumed" else "set aside"

    def check_objectives(self) -> None:
        """Marks the objectives that now hold, one of which may be what another waited for."""
        while achieved := [
            each.id
            for each in self.program.objectives.values()
            if each.id not in self.state.achieved and each.when and self.holds(each.when)
        ]:
            self.state.achieved += tuple(achieved)
            self.step_log.achieved += achieved

    def pause(self, pause: Pause, position: Position) -> bool:
        if allowed := self.may_leave(position):
            self.frame.pause = pause
        return allowed

    def may_leave(self, position: Position) -> bool:
        """Whether the story may pause or jump, as it cannot in the middle of an expression."""
        if self._inner_runs:
            self.reporter.add("flow/pause-in-expression", position)
        return not self._inner_runs

    def may_repeat(self, cause: object, position: Position) -> bool:
        if not (allowed := self.budget.allows(cause)):
            self.reporter.add("flow/iteration-limit", position)
            self.output.cut_runaway()
        return allowed

    # Expressions

    def evaluate(self, expression: Expression) -> Value:
        self.evaluated.add(expression)
        closure = self._closures.get(expression)
        if not closure:
            closure = self._closures[expression] = compile_term(
                expression.term, expression.position
            )
        return closure(self)

    def peek(self, expression: Expression) -> Value:
        """Evaluates an expression with none of its effects."""
        if not expression.calls or all(call.name in _WITHOUT_EFFECT for call in expression.calls):
            return self.evaluate(expression)
        with self.trial():
            return self.evaluate(expression)

    def holds(self, when: Expression) -> bool:
        return bool(self.ask(when))

    def may_run(self, handler: Handler) -> bool:
        is_spent = handler.once is not None and handler.once in self.state.counters
        return not is_spent and (handler.when is None or self.holds(handler.when))

    def ask(self, when: Expression) -> bool | None:
        """Tests a condition with no effects. Gives None if it rests on a silent sensor."""
        guesses = self._guesses
        value = self.peek(when)
        is_certain, self._guesses = self._guesses == guesses, guesses
        return bool(value) if is_certain and value is not UNKNOWN else None

    def assume(self, value: Value) -> Value:
        """Passes on a value that is acted on even if unknown, so that no `when` rests on it."""
        self._guesses += value is UNKNOWN
        return value

    def fill(self, template: Template) -> str:
        """Fills in placeholders. Like a `when`, that changes nothing."""
        if not template:
            return ""
        if len(template) == 1 and isinstance(template[0], str):
            return template[0]
        if all(isinstance(piece, str) for piece in template):
            return "".join(map(str, template))
        with self.trial():
            return "".join(
                piece if isinstance(piece, str) else self.wording(show(self.evaluate(piece)))
                for piece in template
            )

    def wording(self, value: str) -> str:
        """A value as it is printed in the story's language."""
        return self.program.wording.get(value, value)

    @property
    def labels(self) -> Mapping[str, str]:
        """The words of each label that has been replaced, and of each cycle."""
        return {name: self.wording(value) for name, value in self.state.labels.items()}

    def recover(self, fault: FaultError, position: Position) -> Value:
        self.reporter.add(fault.code, position)
        return fault.fallback

    def remaining(self, deck: DeckDefinition) -> int:
        """Counts the cards that are still in a deck."""
        state, ids = self.state, self.program.deck_cards[deck.id]
        return len(deck.cards) - len(ids.intersection(chain(state.spent, state.away, state.bag)))

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Runs whatever happens inside on a copy of the state, and prints none of it."""
        outside = self.state, self.output, self.step_log, self.vibration, self.stopped
        self.state, self.output, self.step_log = self.state.copy(), ParagraphBuilder(), StepLog()
        self.budget.spend(COPY_COST)
        try:
            yield
        finally:
            self.state, self.output, self.step_log, self.vibration, self.stopped = outside

    @contextmanager
    def sensing(self, event: Mapping[str, Value]) -> Iterator[None]:
        """Lets conditions see an event that has woken nothing yet."""
        frame = self.frame
        outer, frame.event = frame.event, event
        try:
            yield
        finally:
            frame.event = outer

    @contextmanager
    def working_out(self, name: str) -> Iterator[None]:
        """Guards a derived value against being defined in terms of itself."""
        pending = self._being_worked_out
        if name in pending or len(pending) > _MOST_DERIVED or self.budget.left < 0:
            raise FaultError("eval/depth-exceeded")
        pending.add(name)
        try:
            yield
        finally:
            pending.remove(name)

    # Functions and fragments

    def enter_function(
        self, name: str, arguments: list[Value], named: dict[str, Value], position: Position
    ) -> CallFrame | None:
        self.returned = None
        function = self.program.find_function(name, position.file.path)
        if not function:
            return None
        frames = self.state.frames
        if (
            len(frames) > limits.NESTING
            and sum(f.kind == "function" for f in frames) >= limits.NESTING
        ):
            self.reporter.add("flow/call-depth-exceeded", position)
            return None
        parameters = (parameter for parameter, _ in function.parameters)
        values = dict(zip(parameters, arguments, strict=False)) | named
        frame = CallFrame("function", function.body, arguments=values)
        if not self.push([frame]):
            return None
        self.output.enter_call()
        for parameter, default in function.parameters:
            if default and parameter not in values:
                values[parameter] = self.evaluate(default)
        return frame

    def call(
        self, name: str, arguments: list[Value], named: dict[str, Value], position: Position
    ) -> Value:
        """Calls an author's function from the middle of an expression."""
        depth = len(self.state.frames)
        try:
            if self.enter_function(name, arguments, named, position):
                self._run_above(depth)
        except RecursionError:
            # Deep expressions in deep calls can reach Python's limit before either of ours.
            self.reporter.add("flow/call-depth-exceeded", position)
            self.unwind_to(depth - 1)
            return None
        return self.returned

    def render(self, fragment: Routine) -> tuple[Block, ...]:
        """What a label, a face or a detail prints, away from the page."""
        output, self.output = self.output, ParagraphBuilder()
        depth, outer = len(self.state.frames), self.frame
        self.state.frames.append(
            CallFrame("handler", fragment, event=outer.event, arguments=outer.arguments)
        )
        try:
            self._run_above(depth)
            return self.output.finish()
        finally:
            self.output = output

    def _run_above(self, depth: int) -> None:
        self._inner_runs += 1
        try:
            while len(self.state.frames) > depth:
                self.execute(self.state.frames[-1])
        finally:
            self._inner_runs -= 1


def option_naming(machine: Machine, card: CardDefinition) -> ChoiceOption | None:
    return next((each for each in machine.frame.pending if each.offer.action == card.id), None)
