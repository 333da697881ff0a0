"""A recording's lines. Each is a JSON object: first a heading, and then an entry to a line."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import TypeAdapter

from kiosk.engine import commands
from kiosk.engine.game_protocol import write_action
from kiosk.engine.protocol import ProtocolError, read_command
from kiosk.field import recording_entries as entries
from kiosk.field.recording_entries import Entry, Given, Moment

FORMAT = 1
KIND = "wayside-walk"

_TYPES: dict[str, type] = {
    "visit": entries.Visit,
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


_ADAPTERS: dict[type, TypeAdapter[Any]] = {kind: TypeAdapter(kind) for kind in (Heading, *_NAMES)}


def heading_line(heading: Heading) -> bytes:
    return _line({"kind": KIND, "format": FORMAT} | _plain(heading))


def entry_line(entry: Entry) -> bytes:
    subject = entry.command if isinstance(entry, Given) else entry
    if isinstance(subject, commands.Act):
        act = {"act": write_action(subject.action), "at": subject.at}
        return _line({"t": round(entry.at, 3), "is": _ACT} | act)
    fields = _plain(subject)
    if subject is entry:
        del fields["at"]
    return _line({"t": round(entry.at, 3), "is": _NAMES[type(subject)]} | fields)


def heading_from(fields: object) -> Heading:
    """Raises `ValueError`."""
    heading: Heading = _ADAPTERS[Heading].validate_python(fields)
    return heading


def entry_from(line: bytes) -> Entry | None:
    """None if it is cut short or damaged."""
    try:
        fields = json.loads(line)
        at, name = float(fields["t"]), fields["is"]
        if not 0 <= at < _LONGEST:
            return None
        if name == _ACT:
            return Given(at, read_command(fields))
        kind = _TYPES[name]
        if issubclass(kind, commands.Command):
            return Given(at, _ADAPTERS[kind].validate_python(fields))
        entry: Entry = _ADAPTERS[kind].validate_python(fields | {"at": at})
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError, ProtocolError):
        return None
    return entry


def _plain(subject: object) -> dict[str, Any]:
    fields: dict[str, Any] = _ADAPTERS[type(subject)].dump_python(subject, exclude_defaults=True)
    return fields


def _line(fields: dict[str, Any]) -> bytes:
    return json.dumps(fields, separators=(",", ":"), default=_as_json).encode() + b"\n"


def _as_json(value: datetime | frozenset[str]) -> object:
    return value.isoformat() if isinstance(value, datetime) else sorted(value)
