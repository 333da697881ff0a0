"""One reading of one story."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, TypeVar
from unicodedata import normalize

from kiosk.engine import commands, moves, saves, triggers
from kiosk.engine.budget import Budget
from kiosk.engine.chance import Chance
from kiosk.engine.language.geography import Point, on_globe
from kiosk.engine.machine import Machine
from kiosk.engine.presenter import links_in, present, present_card
from kiosk.engine.state import Choosing, Frame, State
from kiosk.engine.steps import STEPS, choices, dealing, jumps
from kiosk.engine.surroundings import Fix, Surroundings
from kiosk.engine.typesetter import Typesetter
from kiosk.engine.view import Block, CardView, Hand, Question, Result, View
from kiosk.rea import limits
from kiosk.rea.program import Program
from kiosk.rea.records import Record
from kiosk.rea.syntax.lexical import identifier

UNDO_STEPS = 10

Item = TypeVar("Item")


class _DeclinedError(Exception):
    """A command that does not move the story."""

    def __init__(self, reason: str | None = None, result: Result = "refused") -> None:
        self.reason = reason
        self.result = result


class Reading:
    """Commands go in and views come out. The same story, seed and commands give the same views."""

    def __init__(self, program: Program, snapshot: saves.Snapshot) -> None:
        self._machine = Machine(program, snapshot.state, snapshot.world, STEPS)
        self._step = snapshot.step
        self._history = deque(snapshot.history, UNDO_STEPS)
        self._added: tuple[Block, ...] = ()
        self._looked_at: CardView | None = None
        for position in snapshot.lost:
            self._machine.reporter.add("flow/save-position-lost", position)
        self._run()
        self.view = replace(self._present(), blocks=snapshot.state.page)
        """The latest view."""

    @classmethod
    def start(cls, program: Program, seed: int, now: datetime, *, step: int = 0) -> "Reading":
        openers = reversed(program.handlers.get(("story_start", None), []))
        frames = [Frame("story", program.entry), *(Frame("handler", on.body) for on in openers)]
        return cls(program, saves.Snapshot(State(frames, Chance(seed)), Surroundings(now), step))

    @classmethod
    def restore(cls, program: Program, save: object, now: datetime | None = None) -> "Reading":
        """Raises `SaveError` if the save is damaged, or is of another story."""
        snapshot = saves.load(program, save)
        snapshot.world.now = now or snapshot.world.now
        return cls(program, snapshot)

    def save(self) -> dict[str, Any]:
        """Plain JSON data, which shares nothing with the reading."""
        machine = self._machine
        snapshot = saves.Snapshot(machine.state, machine.world, self._step, list(self._history))
        return saves.dump(machine.program, snapshot)

    @property
    def records(self) -> list[Record]:
        """What the author should know of this reading so far."""
        return self._machine.reporter.records

    def card(self, card_id: str) -> CardView | None:
        self._machine.budget = Budget()
        return present_card(self._machine, identifier(card_id))

    def apply(self, command: commands.Command) -> View:
        self._added, self._looked_at = (), None
        self._machine.budget = Budget()
        result: Result = "ok"
        reason = None
        try:
            if command.at is not None and command.at != self._step:
                raise _DeclinedError("the story has moved on")
            _HANDLERS[type(command)](self, command)
        except _DeclinedError as declined:
            result, reason = declined.result, declined.reason
        self.view = replace(
            self._present(), result=result, reason=reason, blocks=self._added, card=self._looked_at
        )
        return self.view

    def _present(self) -> View:
        self._machine.budget = Budget()
        return present(self._machine, self._step, can_undo=bool(self._history))

    def _run(self) -> None:
        machine = self._machine
        dealing.drop_unavailable(machine)
        while machine.frame.pause is None:
            machine.run()
            dealing.drop_unavailable(machine)
        self._added = machine.typesetter.finish()
        machine.typesetter, machine.question = Typesetter(), None
        machine.state.page += self._added

    @contextmanager
    def _move(self, *, interrupts: bool = False, before: State | None = None) -> Iterator[None]:
        """One step of the story. An interruption keeps the page that it will return to."""
        state = self._machine.state
        could_undo = state.undo_allowed
        self._history.append(saves.Past(before or state.copy()))
        keeps_page = interrupts or self._machine.frame.aside
        state.page = tuple(block for block in state.page if keeps_page and not block.aside)
        state.turns += 1
        self._step += 1
        yield
        self._run()
        if not (could_undo and state.undo_allowed):
            self._history.clear()

    def _check_may_interrupt(self) -> None:
        if self._machine.state.fenced:
            raise _DeclinedError(result="fenced")
        if self._machine.frame.aside:
            raise _DeclinedError(result="busy")

    def _choose(self, command: commands.Choose) -> None:
        pause = self._machine.frame.pause
        options = pause.visible if isinstance(pause, Choosing) else []
        option = _select(options, command.choice, lambda option: option.label, "choice")
        with self._move():
            choices.choose(self._machine, option.offer)

    def _pick(self, command: commands.Pick) -> None:
        hand, picked = self._machine.frame.pause, list(map(identifier, command.cards))
        if not isinstance(hand, Hand):
            raise _DeclinedError("no hand is laid out")
        if len(set(picked)) < len(picked) or not set(picked) <= set(hand.cards):
            raise _DeclinedError("each card must be in the hand, and be named once")
        if not hand.least <= len(picked) <= hand.most:
            raise _DeclinedError(f"take at least {hand.least} and at most {hand.most}")
        with self._move():
            self._machine.frame.pause = None
            left = [card for card in hand.cards if card not in picked]
            moves.take(self._machine, picked, left, to_bag=hand.to_bag)

    def _play_from_bag(self, command: commands.PlayFromBag) -> None:
        machine, card_id = self._machine, identifier(command.card)
        if card_id not in machine.state.bag:
            raise _DeclinedError("that card is not in the Bag")
        self._check_may_interrupt()
        if card_id in machine.state.away:
            raise _DeclinedError(result="busy")
        with self._move(interrupts=True):
            if card := machine.program.cards.get(card_id):
                moves.play(machine, [card], aside=True)
            else:
                frames = moves.announce(machine, "use", card_id)
                machine.push([replace(frame, aside=True) for frame in frames])

    def _input(self, signal: commands.Input) -> None:
        machine = self._machine
        signal = replace(signal, kind=signal.kind.lower(), value=_checked(signal.value))
        if signal.behind_fence or machine.state.fenced:
            raise _DeclinedError(result="fenced")
        if option := triggers.option_for(machine, signal):
            with self._move():
                triggers.count_towards_cooldowns(machine, signal)
                choices.choose(machine, option.offer)
            return
        self._check_may_interrupt()
        chance = replace(machine.state.chance)
        if card := triggers.card_for(machine, signal):
            with self._move(interrupts=True, before=replace(machine.state.copy(), chance=chance)):
                triggers.wake(machine, card, signal)
        elif handlers := triggers.handlers_for(machine, signal):
            with self._move(interrupts=True):
                triggers.count_towards_cooldowns(machine, signal)
                machine.push(handlers)
        else:
            triggers.count_towards_cooldowns(machine, signal)
            raise _DeclinedError(result="no_match")

    def _follow(self, command: commands.Follow) -> None:
        """A link on a card, or left behind by an interruption, is a side path of its own."""
        machine = self._machine
        card = self.card(command.on) if command.on else None
        links = self.view.links if command.on is None else card.links if card else ()
        link = _select(links, command.link, lambda link: link.label, "link")
        if not (destination := jumps.destination(machine, link)):
            raise _DeclinedError("that link leads nowhere")
        on_story_page = link in links_in(b for b in machine.state.page if not b.aside)
        is_side_path = bool(card) or not (machine.frame.aside or on_story_page)
        if is_side_path:
            self._check_may_interrupt()
        routine, anchor = destination
        with self._move(interrupts=is_side_path and link.target.startswith("#")):
            if not (anchor and link.target.startswith("#")):
                jumps.enter_part(machine, routine, anchor)
            elif is_side_path:
                jumps.open_section(machine, anchor, aside=True)
            else:
                story_depth = sum(not frame.aside for frame in machine.state.frames)
                machine.unwind_to(max(link.depth, story_depth if machine.frame.aside else 0))
                jumps.go_to(machine, anchor)

    def _answer(self, command: commands.Answer) -> None:
        pause, text = self._machine.frame.pause, _checked(command.text)
        if isinstance(pause, Question):
            with self._move():
                choices.answer(self._machine, text)
        elif not (isinstance(pause, Choosing) and pause.question):
            raise _DeclinedError("nothing has been asked")
        elif option := triggers.described_option(self._machine, pause, text):
            with self._move():
                choices.choose(self._machine, option.offer)
        else:
            raise _DeclinedError(result="no_match")

    def _locate(self, command: commands.Locate) -> None:
        if not on_globe(command.latitude, command.longitude):
            raise _DeclinedError("that position is not on the globe")
        if command.accuracy is not None and not 0 <= command.accuracy < math.inf:
            raise _DeclinedError("an accuracy is a number of metres")
        world = self._machine.world
        world.fix = Fix(Point(command.latitude, command.longitude), command.accuracy, world.elapsed)

    def _advance(self, command: commands.Advance) -> None:
        world = self._machine.world
        if not 0 <= command.seconds < (_LAST_DAY - world.now.replace(tzinfo=None)).total_seconds():
            raise _DeclinedError("time can only move forwards, and not past the year 9998")
        world.now = command.now or world.now + timedelta(seconds=command.seconds)
        world.elapsed += command.seconds

    def _undo(self, _: commands.Undo) -> None:
        if not self._history:
            raise _DeclinedError("there is nothing to undo")
        self._machine.state = self._history.pop().state
        self._step += 1
        self._run()
        self._added = self._machine.state.page

    def _look(self, command: commands.Look) -> None:
        self._looked_at = self.card(command.card)
        if not self._looked_at:
            raise _DeclinedError("there is no such card")


_LAST_DAY = datetime(9998, 12, 31)

_HANDLERS: Mapping[type, Callable[[Reading, Any], None]] = {
    commands.Command: lambda _, __: None,
    commands.Choose: Reading._choose,
    commands.Pick: Reading._pick,
    commands.PlayFromBag: Reading._play_from_bag,
    commands.Input: Reading._input,
    commands.Follow: Reading._follow,
    commands.Answer: Reading._answer,
    commands.Locate: Reading._locate,
    commands.Advance: Reading._advance,
    commands.Undo: Reading._undo,
    commands.Look: Reading._look,
}


def _select(items: Sequence[Item], key: str | int, label: Callable[[Item], str], noun: str) -> Item:
    if isinstance(key, int) and 0 <= key < len(items):
        return items[key]
    for item in items:
        if isinstance(key, str) and normalize("NFC", label(item)) == normalize("NFC", key):
            return item
    raise _DeclinedError(f"there is no such {noun} now")


def _checked(value: str) -> str:
    encoded = value.encode(errors="replace")
    if len(encoded) > limits.INPUT_BYTES:
        raise _DeclinedError("the value is longer than 8 KB, which is the limit")
    return encoded.decode()
