"""A group as JSON, for whoever stores it, and a reader's side of one, for their save."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from kiosk.engine.group import operations
from kiosk.engine.group.membership import Membership
from kiosk.engine.group.model import (
    Ballot,
    Barrier,
    CardLocation,
    Claim,
    Group,
    GroupMessage,
    Member,
    Place,
)
from kiosk.engine.saves.codecs import (
    FLAG,
    INTEGER,
    NUMBER,
    TEXT,
    Codec,
    dict_of,
    one_of,
    optional,
    record,
    row,
    tuple_of,
)
from kiosk.engine.saves.values import NAMED, VALUE

FORMAT = 1

_NAME, _COUNT = optional(TEXT), optional(INTEGER)
_LOCATION = row(CardLocation, one_of(Place), FLAG, INTEGER, _NAME, optional(NUMBER), _NAME)
_BALLOT = optional(row(Ballot, TEXT, TEXT, NUMBER))
_MESSAGE = record(
    GroupMessage, mark=TEXT, paragraphs=tuple_of(TEXT), to=_NAME, sender=TEXT, number=INTEGER
)
_GROUP = record(
    Group,
    members=dict_of(row(Member, TEXT, _NAME, FLAG, FLAG, _NAME, INTEGER)),
    cards=dict_of(_LOCATION),
    shared=NAMED,
    meetings=dict_of(row(Barrier, _COUNT, dict_of(_BALLOT), FLAG)),
    claims=dict_of(row(Claim, TEXT, FLAG)),
    messages=tuple_of(_MESSAGE),
)


def dump_group(group: Group) -> dict[str, Any]:
    return {"format": FORMAT, **_GROUP.dump(group)}


def load_group(data: Any) -> Group:
    """Reads a stored group. Raises `ValueError` if it is damaged, or from a newer Wayside."""
    if not isinstance(data, Mapping) or not isinstance(data.get("format"), int):
        raise ValueError("this is not a Wayside group")
    if data["format"] > FORMAT:
        raise ValueError(f"the group is in format {data['format']}, from a newer Wayside")
    try:
        group: Group = _GROUP.load(data)
    except Exception as error:  # Whatever is wrong with the data, the answer is the same.
        raise ValueError("the group is damaged") from error
    return group


_OPERATIONS: Mapping[str, type[operations.Operation]] = {
    "enter": operations.Enter,
    "stand": operations.SetPosition,
    "role": operations.TakeRole,
    "move": operations.Move,
    "expect": operations.Expect,
    "write": operations.Write,
    "preset": operations.Preset,
    "prepare": operations.Prepare,
    "add": operations.Add,
    "meet": operations.Meet,
    "close": operations.Close,
    "seize": operations.ClaimExclusive,
    "finish": operations.Finish,
    "say": operations.Say,
}
_KINDS = {operation: kind for kind, operation in _OPERATIONS.items()}
_DETAILS: Mapping[str, Codec] = {
    "value": VALUE,
    "message": _MESSAGE,
    "ballot": _BALLOT,
    "finished": FLAG,
    **dict.fromkeys(("was", "to"), _LOCATION),
    **dict.fromkeys(("at", "role"), _NAME),
    **dict.fromkeys(("most", "need"), _COUNT),
}
"""The codec of each field of an operation that is not text."""


def _dump_operation(operation: operations.Operation) -> tuple[str, dict[str, Any]]:
    details = {f.name: getattr(operation, f.name) for f in fields(operation)}
    return _KINDS[type(operation)], {n: _DETAILS.get(n, TEXT).dump(v) for n, v in details.items()}


def _load_operation(kind: str, details: Mapping[str, Any]) -> operations.Operation:
    return _OPERATIONS[kind](**{n: _DETAILS.get(n, TEXT).load(v) for n, v in details.items()})


_MEMBERSHIP = record(
    Membership,
    reader=TEXT,
    name=TEXT,
    group=Codec(load_group, dump_group),
    owed=Codec(
        lambda data: {int(serial): _load_operation(*rest) for serial, *rest in data},
        lambda owed: [[serial, *_dump_operation(each)] for serial, each in owed.items()],
    ),
    serial=INTEGER,
    heard=INTEGER,
    inbox=tuple_of(_MESSAGE),
)


def _load_membership(data: Any) -> Membership:
    """Reads a reader's side of a group. They are apart until they are shown the group again."""
    saved: Membership = _MEMBERSHIP.load(data)
    return replace(saved, apart=True).seeing(saved.group)


MEMBERSHIP = Codec(_load_membership, _MEMBERSHIP.dump)
