"""Reads a recorded walk. One that is cut at any byte gives all that came before the cut."""

import codecs
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from hardware.gps import Fix
from kiosk.field.recording_entries import (
    Entry,
    Fired,
    Located,
    Note,
    ReceiverStarted,
    Restarted,
    Stopped,
)
from kiosk.field.recording_lines import FORMAT, KIND, Heading, entry_from, heading_from
from kiosk.field.tracks import Track, TrackError
from kiosk.station.disk import in_words

SUFFIX = ".walk"
_HEADING_BYTES = 4096


@dataclass(frozen=True)
class Recording:
    heading: Heading
    entries: tuple[Entry, ...]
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
        """Those that played on the day."""
        return [card for each in self.entries if isinstance(each, Fired) for card in each.cards]

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        """Each where and when it was dropped, with its latest words."""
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
    """By its first line, whatever its name."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return _begins_as_one(file.readline(_HEADING_BYTES))
    return False


def read_recording(path: Path) -> Recording:
    """Raises `TrackError`."""
    with _opened(path) as file:
        heading = _heading(file.readline(), path)
        found = [entry_from(line) for line in file if line.strip()]
    entries = tuple(_in_order(filter(None, found)))
    return Recording(heading, entries, len(found) - len(entries))


def read_heading(path: Path) -> Heading:
    """Raises `TrackError`."""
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


def _in_order(entries: Iterable[Entry]) -> Iterator[Entry]:
    latest = 0.0
    for entry in entries:
        latest = max(latest, entry.at)
        yield entry if entry.at == latest else replace(entry, at=latest)


def _on_one_clock(entries: Iterable[Entry]) -> Iterator[Fix]:
    """A receiver's clock starts anywhere, and may start again."""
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
