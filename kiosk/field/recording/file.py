"""Writes and reads a recorded walk's file. One cut at any byte gives all before the cut."""

import codecs
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cache, cached_property
from pathlib import Path
from typing import Any, BinaryIO

from pydantic import TypeAdapter

from hardware.gps import Fix
from kiosk.engine import commands
from kiosk.engine.protocol import read_command, write_action
from kiosk.field.recording import entries
from kiosk.field.recording.entries import (
    Fired,
    Given,
    Located,
    Moment,
    Note,
    ReceiverStarted,
    Restarted,
    Stopped,
    WalkEntry,
)
from kiosk.field.tracks import Track, TrackError
from kiosk.storage.files import in_words

SUFFIX = ".walk"
_HEADING_BYTES = 4096
FORMAT = 1
KIND = "wayside-walk"

_TYPES: dict[str, type] = {
    "visit": entries.VisitBegun,
    "fix": entries.Located,
    "receiver": entries.ReceiverStarted,
    "dropped": entries.Dropped,
    "fired": entries.Fired,
    "paused": entries.Paused,
    "resumed": entries.Resumed,
    "restarted": entries.Restarted,
    "note": entries.Note,
    "stopped": entries.Stopped,
    "view": commands.Command,
    "choose": commands.Choose,
    "pick": commands.Pick,
    "bag": commands.PlayFromBag,
    "input": commands.Input,
    "measure": commands.Measure,
    "equip": commands.Equip,
    "locate": commands.Locate,
    "follow": commands.Follow,
    "answer": commands.Answer,
    "undo": commands.Undo,
    "look": commands.Look,
    "code": commands.TypeCode,
    "arrive": commands.Arrive,
    "give_up": commands.GiveUp,
    "go_on": commands.GoOn,
    "skip": commands.SkipGame,
}
_NAMES = {kind: name for name, kind in _TYPES.items()}
_ACT = "act"
"""Written as `wayside play --json` reads it, since its kinds of action have like fields."""
_LONGEST = 1e9
"""Seconds. No walk is longer, and a date can still be worked out from it."""


@dataclass(frozen=True)
class Heading:
    began: Moment
    story: str
    """The id of the story that it began with."""
    title: str


_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def heading_line(heading: Heading) -> bytes:
    return _line({"kind": KIND, "format": FORMAT} | _plain(heading))


def entry_line(entry: WalkEntry) -> bytes:
    subject = entry.command if isinstance(entry, Given) else entry
    if isinstance(subject, commands.Act):
        act = {"act": write_action(subject.action), "at": subject.at}
        return _line({"t": round(entry.at, 3), "is": _ACT} | act)
    fields = _plain(subject)
    if subject is entry:
        del fields["at"]
    return _line({"t": round(entry.at, 3), "is": _NAMES[type(subject)]} | fields)


def heading_from(fields: object) -> Heading:
    """Validates the fields of the first line. Raises `ValueError`."""
    heading: Heading = _adapter(Heading).validate_python(fields)
    return heading


def entry_from(line: bytes) -> WalkEntry | None:
    """Parses a line, or gives None if it is cut short or damaged."""
    try:
        fields = json.loads(line)
        at, name = float(fields["t"]), fields["is"]
        if not 0 <= at < _LONGEST:
            return None
        if name == _ACT:
            return Given(at, read_command(fields))
        kind = _TYPES[name]
        if issubclass(kind, commands.Command):
            return Given(at, _adapter(kind).validate_python(fields))
        entry: WalkEntry = _adapter(kind).validate_python(fields | {"at": at})
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        return None
    return entry


def _plain(subject: object) -> dict[str, Any]:
    fields: dict[str, Any] = _adapter(type(subject)).dump_python(subject, exclude_defaults=True)
    return fields


def _line(fields: dict[str, Any]) -> bytes:
    return json.dumps(fields, separators=(",", ":"), default=_as_json).encode() + b"\n"


def _as_json(value: datetime | frozenset[str]) -> object:
    return value.isoformat() if isinstance(value, datetime) else sorted(value)


@dataclass(frozen=True)
class Recording:
    heading: Heading
    entries: tuple[WalkEntry, ...]
    """In the order in which they happened."""
    damaged: int = 0
    """How many lines could not be read."""

    @property
    def seconds(self) -> float:
        return self.entries[-1].at if self.entries else 0.0

    @property
    def stopped(self) -> Stopped | None:
        return next((each for each in reversed(self.entries) if isinstance(each, Stopped)), None)

    @property
    def cards(self) -> list[str]:
        """The cards that played on the day."""
        return [card for each in self.entries if isinstance(each, Fired) for card in each.cards]

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        """The notes, each where and when it was dropped, with its latest words."""
        notes: dict[int, Note] = {}
        for each in self.entries:
            if isinstance(each, Note):
                notes[each.number] = replace(notes.get(each.number, each), words=each.words)
        return tuple(notes.values())

    @cached_property
    def track(self) -> Track:
        """A fix for each `Located`, with the receiver's intervals, from the walk's beginning."""
        fixes = tuple(_on_one_clock(self.entries))
        return Track(fixes, self.time_of(fixes[0].at if fixes else 0), tuple(self._remarks()))

    def time_of(self, at: float) -> datetime:
        return self.heading.began + timedelta(seconds=at)

    def _remarks(self) -> Iterator[str]:
        if self.damaged:
            lines = "1 line was" if self.damaged == 1 else f"{self.damaged} lines were"
            yield f"{lines} cut short or damaged, and left out."
        if restarts := sum(isinstance(each, Restarted) for each in self.entries):
            times = "once" if restarts == 1 else f"{restarts} times"
            yield f"The kiosk restarted {times} during the walk."
        if not (stopped := self.stopped):
            yield "The recording ends without having been stopped."
        elif stopped.why:
            yield stopped.why


def is_recording(path: Path) -> bool:
    """Tells a recorded walk by its first line, whatever its name."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return _begins_as_one(file.readline(_HEADING_BYTES))
    return False


def read_recording(path: Path) -> Recording:
    """Reads a whole walk, and counts its damaged lines. Raises `TrackError`."""
    with _opened(path) as file:
        heading = _heading(file.readline(), path)
        found = [entry_from(line) for line in file if line.strip()]
    entries = tuple(_in_order(filter(None, found)))
    return Recording(heading, entries, len(found) - len(entries))


def read_heading(path: Path) -> Heading:
    """Reads only the first line of a walk. Raises `TrackError`."""
    with _opened(path) as file:
        return _heading(file.readline(), path)


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise TrackError(f"{path.name} cannot be read: {in_words(error)}.") from error


def _begins_as_one(start: bytes) -> bool:
    return start.removeprefix(codecs.BOM_UTF8).startswith(b"{") and f'"{KIND}"'.encode() in start


def _heading(line: bytes, path: Path) -> Heading:
    if not _begins_as_one(line):
        raise TrackError(f"{path.name} is not a recorded walk.")
    try:
        fields = json.loads(line)
        if fields["format"] > FORMAT:
            raise TrackError(f"{path.name} is from a newer Wayside. Update this one first.")
        return heading_from(fields)
    except (ValueError, KeyError, TypeError, RecursionError):
        raise TrackError(f"The first line of {path.name} is damaged or cut short.") from None


def _in_order(entries: Iterable[WalkEntry]) -> Iterator[WalkEntry]:
    latest = 0.0
    for entry in entries:
        latest = max(latest, entry.at)
        yield entry if entry.at == latest else replace(entry, at=latest)


def _on_one_clock(entries: Iterable[WalkEntry]) -> Iterator[Fix]:
    """Puts the fixes on the walk's clock. A receiver's starts anywhere, and may start again."""
    offset: float | None = None
    latest = 0.0
    for entry in entries:
        if isinstance(entry, ReceiverStarted | Restarted):
            offset = None
        elif isinstance(entry, Located):
            fix = entry.fix
            if offset is None or not latest <= fix.at + offset <= max(latest, entry.at) + 60:
                offset = max(latest, entry.at) - fix.at
            latest = max(latest, fix.at + offset)
            yield replace(fix, at=latest)
