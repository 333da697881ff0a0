"""Turns what happens on a walk into entries, and touches no disk."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from hardware.gps import Fix, FixFilter
from hardware.gps.adapter import LOST_SECONDS
from kiosk.engine.commands import Advance, Command, Equip, GroupCommand, Input, Locate, Measure
from kiosk.engine.state.step_log import StepEvent, StepLog, Triggered
from kiosk.field.movement import MovementDetector
from kiosk.field.recording.entries import (
    Dropped,
    Fired,
    Given,
    Located,
    Note,
    Paused,
    ReceiverStarted,
    Resumed,
    SiteChanges,
    VisitBegun,
    WalkEntry,
)
from kiosk.visit.visit import Visit, local_time

LONGEST_HOURS = 8
STILL_MINUTES = 30
"""A device that is neither touched nor carried for so long has been put down."""
STILL_METRES = 100
CONFIRM_MINUTES = 10
"""After a restart, anybody may be holding the device."""

_OF_A_FIX = frozenset({"location.alt", "speed", "heading"})


class Walk:
    """A walk being recorded, `seconds` in already. `hurry` asks for its entries to be written."""

    def __init__(
        self, path: Path, clock: Callable[[], float], hurry: Callable[[], None], seconds: float = 0
    ) -> None:
        self.path, self._clock, self._hurry = path, clock, hurry
        self._began_at = clock() - seconds
        self.unwritten: list[WalkEntry] = []
        self.notes: dict[int, Note] = {}
        self.confirm_by: float | None = None
        """Set after a restart, until staff have shown that they still hold the device."""
        self._filter = FixFilter()
        self._believed: Located | None = None
        self._on_its_way: Fix | None = None
        self._lately: deque[tuple[float, float]] = deque(maxlen=8)
        self._last_command: Command | None = None
        self._opening = StepLog()
        self._is_paused = True
        self._stirred_at = seconds
        self._movement = MovementDetector(STILL_METRES)

    @property
    def seconds(self) -> float:
        return self._clock() - self._began_at

    @property
    def fix(self) -> Fix | None:
        """The last fix that was believed, while it is fresh."""
        last = self._believed
        return last.fix if last and self.seconds - last.at <= LOST_SECONDS else None

    @property
    def why_it_must_stop(self) -> str | None:
        now = self.seconds
        if self.confirm_by is not None and now > self.confirm_by:
            return "It stopped because nobody entered the PIN after a restart."
        if now > LONGEST_HOURS * 3600:
            return f"It stopped after {LONGEST_HOURS} hours."
        if now - self._stirred_at > STILL_MINUTES * 60:
            return f"It stopped because the device lay still for {STILL_MINUTES} minutes."
        return None

    def confirm(self) -> None:
        self.confirm_by = None
        self.stir()

    def stir(self) -> None:
        self._stirred_at = self.seconds

    def begin_visit(self, visit: Visit, kinds: frozenset[str], save: object) -> None:
        """Records a visit that has just been made, with these kinds, from this save."""
        package, self._is_paused = visit.story.package, False
        self.release_fix()
        entry = VisitBegun(
            self.seconds,
            package.id,
            package.language,
            visit.seed,
            local_time(),
            kinds,
            _site_of(visit),
            save if isinstance(save, dict) else None,
        )
        self.add(entry)
        self._opening = visit.opening
        self._add_fired(visit.opening.cards, visit.opening.triggered)

    def pause(self) -> None:
        self._is_paused = True
        self.add(Paused(self.seconds))
        self.release_fix()

    def resume(self, visit: Visit) -> None:
        self._is_paused = False
        self.add(Resumed(self.seconds, _site_of(visit)))

    def hear_receiver_start(self) -> None:
        self.release_fix()
        self._filter = FixFilter()
        self.unwritten.append(ReceiverStarted(self.seconds))

    def hear_fix(self, fix: Fix) -> None:
        """Notes a fix. One bound for the story is held until it arrives, as a tap may be first."""
        self.release_fix()
        self._on_its_way = fix
        self._lately.append((fix.lat, fix.lng))
        if believed := self._filter.admit(fix):
            self._believed = Located(self.seconds, believed)
            if self._movement.is_passed_at(fix.lat, fix.lng):
                self.stir()
        if self._is_paused or not believed:
            self.release_fix()

    def release_fix(self) -> None:
        if self._on_its_way:
            self.unwritten.append(Located(self.seconds, self._on_its_way))
            self._on_its_way = None

    def hear_command(self, command: Command) -> None:
        self._last_command = command
        match command:
            case Locate(latitude, longitude) if (latitude, longitude) in self._lately:
                if (latitude, longitude) == self._lately[-1]:
                    self.release_fix()
            case Advance() | GroupCommand():
                pass
            case Measure(values) if values.keys() <= _OF_A_FIX:
                pass
            case Measure() | Locate() | Equip():
                self.unwritten.append(Given(self.seconds, command))
            case _:
                self.stir()
                self.add(Given(self.seconds, command))

    def observe(self, event: StepEvent) -> None:
        command, step_log = event.command, event.step_log
        if isinstance(command, Input) and command is not self._last_command:
            self.add(Dropped(self.seconds, command.kind))
        # The first happening tells of the opening again.
        told, self._opening = self._opening, StepLog()
        self._add_fired(
            step_log.cards[len(told.cards) :], step_log.triggered[len(told.triggered) :]
        )

    def drop_note(self) -> Note:
        place = (fix.lat, fix.lng) if (fix := self.fix) else None
        note = Note(self.seconds, max(self.notes, default=0) + 1, place=place)
        self.notes[note.number] = note
        self.stir()
        self.add(note)
        return note

    def give_words(self, note: Note, words: str) -> None:
        self.notes[note.number] = replace(note, words=words)
        self.add(Note(self.seconds, note.number, words))

    def add(self, entry: WalkEntry) -> None:
        self.unwritten.append(entry)
        self._hurry()

    def _add_fired(self, cards: list[str], triggered: list[Triggered]) -> None:
        if cards or triggered:
            pairs = tuple((kind, card) for kind, card in triggered)
            self.add(Fired(self.seconds, tuple(cards), pairs))


def _site_of(visit: Visit) -> SiteChanges:
    return SiteChanges(tuple(visit.bindings), visit.bindings.url_prefix, dict(visit.overrides))
