"""A group as JSON, for whoever stores it, and a reader's side of one, for their save."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, fields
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
from kiosk.engine.saves.checks import finite, one_of, text_or_none
from kiosk.engine.saves.values import dump_named, dump_value, load_named, load_value

FORMAT = 1


def dump_group(group: Group) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "members": {reader: _row(member) for reader, member in group.members.items()},
        "cards": {card: _row(spot) for card, spot in group.cards.items()},
        "shared": dump_named(group.shared),
        "meetings": {
            name: [each.need, {r: b and _row(b) for r, b in each.arrived.items()}, each.over]
            for name, each in group.meetings.items()
        },
        "claims": {action: _row(claim) for action, claim in group.claims.items()},
        "messages": list(map(_dump_message, group.messages)),
    }


def load_group(data: Any) -> Group:
    """Raises `ValueError` if it is damaged, or from a newer Wayside."""
    if not isinstance(data, Mapping) or not isinstance(data.get("format"), int):
        raise ValueError("this is not a Wayside group")
    if data["format"] > FORMAT:
        raise ValueError(f"the group is in format {data['format']}, from a newer Wayside")
    try:
        return Group(
            {reader: _load_member(*row) for reader, row in data["members"].items()},
            {card: _load_spot(row) for card, row in data["cards"].items()},
            load_named(data["shared"]),
            {name: _load_meeting(*row) for name, row in data["meetings"].items()},
            {name: Claim(str(who), bool(done)) for name, (who, done) in data["claims"].items()},
            tuple(map(_load_message, data["messages"])),
        )
    except Exception as error:  # Whatever is wrong with the data, the answer is the same.
        raise ValueError("the group is damaged") from error


def dump_party(party: Membership) -> dict[str, Any]:
    return {
        "reader": party.reader,
        "name": party.name,
        "group": dump_group(party.group),
        "owed": [[serial, *_dump_deed(deed)] for serial, deed in party.owed.items()],
        "serial": party.serial,
        "heard": party.heard,
        "inbox": list(map(_dump_message, party.inbox)),
    }


def load_party(data: Mapping[str, Any]) -> Membership:
    """A reading that is opened again is apart, until it is shown its group."""
    return Membership(
        reader=str(data["reader"]),
        name=str(data["name"]),
        group=Group(),
        owed={int(serial): _load_deed(kind, details) for serial, kind, details in data["owed"]},
        serial=int(data["serial"]),
        apart=True,
        heard=int(data["heard"]),
        inbox=tuple(map(_load_message, data["inbox"])),
    ).seeing(load_group(data["group"]))


def _row(record: Member | CardLocation | Ballot | Claim) -> list[Any]:
    return [getattr(record, name) for name in record.__slots__]


def _count_or_none(data: Any) -> int | None:
    return None if data is None else int(data)


def _load_member(name: Any, role: Any, present: Any, finished: Any, at: Any, done: Any) -> Member:
    return Member(
        str(name), text_or_none(role), bool(present), bool(finished), text_or_none(at), int(done)
    )


def _load_spot(row: Any) -> CardLocation:
    place, spent, cooling, holder, reclaim, role = row
    return CardLocation(
        one_of(Place, place),
        bool(spent),
        int(cooling),
        text_or_none(holder),
        None if reclaim is None else finite(reclaim),
        text_or_none(role),
    )


def _load_ballot(row: Any) -> Ballot | None:
    return Ballot(str(row[0]), str(row[1]), finite(row[2])) if row else None


def _load_meeting(need: Any, arrived: Any, over: Any) -> Barrier:
    ballots = {reader: _load_ballot(row) for reader, row in arrived.items()}
    return Barrier(_count_or_none(need), ballots, bool(over))


def _dump_message(message: GroupMessage) -> dict[str, Any]:
    return asdict(message) | {"paragraphs": list(message.paragraphs)}


def _load_message(data: Any) -> GroupMessage:
    words, to = tuple(map(str, data["paragraphs"])), text_or_none(data["to"])
    return GroupMessage(str(data["mark"]), words, to, str(data["sender"]), int(data["number"]))


_DEEDS: Mapping[str, type[operations.Operation]] = {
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
_KINDS = {deed: kind for kind, deed in _DEEDS.items()}

Codec = tuple[Callable[[Any], Any], Callable[[Any], Any]]
_TEXT: Codec = (str, str)
_DETAILS: Mapping[str, Codec] = {
    "value": (dump_value, load_value),
    "message": (_dump_message, _load_message),
    "ballot": (lambda ballot: ballot and _row(ballot), _load_ballot),
    "finished": (bool, bool),
    **dict.fromkeys(("was", "to"), (_row, _load_spot)),
    **dict.fromkeys(("at", "role"), (text_or_none, text_or_none)),
    **dict.fromkeys(("most", "need"), (_count_or_none, _count_or_none)),
}
"""How each detail of a deed is written and read, if it is not text."""


def _dump_deed(deed: operations.Operation) -> tuple[str, dict[str, Any]]:
    names = (field.name for field in fields(deed))
    return _KINDS[type(deed)], {n: _DETAILS.get(n, _TEXT)[0](getattr(deed, n)) for n in names}


def _load_deed(kind: str, details: Mapping[str, Any]) -> operations.Operation:
    return _DEEDS[kind](**{n: _DETAILS.get(n, _TEXT)[1](data) for n, data in details.items()})
