"""What a reader can do to a group."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from kiosk.engine.group.model import (
    IN_DECK,
    Ballot,
    Barrier,
    CardLocation,
    Claim,
    Group,
    GroupMessage,
)
from kiosk.engine.values.types import Array, FaultError, Value, array, tidy
from kiosk.engine.values.variables import Variables

MESSAGES_KEPT = 50
MEETINGS_KEPT = 100


@dataclass(frozen=True)
class Operation:
    """One reader's change to a group, which is `done` only if it still `fits`."""

    @property
    def is_contested(self) -> bool:
        """Whether another reader may get there first, so that the story must wait for an answer."""
        return False

    def fits(self, group: Group, reader: str) -> bool:
        return True

    def done(self, group: Group, reader: str) -> Group:
        return group


@dataclass(frozen=True)
class Request:
    """A reader's operations, by their serials. Asking twice does no more than asking once."""

    reader: str
    owed: Mapping[int, Operation]
    """The story has gone on from these. One that no longer fits is dropped."""
    asked: Mapping[int, Operation]
    """The story waits for these. They are done all together, or not at all."""


def with_member(group: Group, reader: str, **changes: Any) -> Group:
    member = replace(group.member(reader), **changes)
    return replace(group, members={**group.members, reader: member})


@dataclass(frozen=True)
class Enter(Operation):
    """Makes the reader present, under a name."""

    name: str

    def done(self, group: Group, reader: str) -> Group:
        return with_member(group, reader, name=self.name, present=True)


@dataclass(frozen=True)
class SetPosition(Operation):
    """Says at which barrier the reader waits, and whether they have finished."""

    at: str | None
    finished: bool

    def done(self, group: Group, reader: str) -> Group:
        return with_member(group, reader, at=self.at, finished=self.finished)


@dataclass(frozen=True)
class TakeRole(Operation):
    """Gives the reader a role, if it has room."""

    role: str | None
    most: int | None = None
    """How many readers the role has room for."""

    @property
    def is_contested(self) -> bool:
        return self.most is not None

    def fits(self, group: Group, reader: str) -> bool:
        return self.most is None or group.in_role(self.role or "") < self.most

    def done(self, group: Group, reader: str) -> Group:
        return with_member(group, reader, role=self.role)


@dataclass(frozen=True)
class Move(Operation):
    """Moves a card, if it is still where the reader saw it."""

    card: str
    was: CardLocation
    to: CardLocation
    role: str | None = None
    """What the reader becomes by drawing it."""

    @property
    def is_contested(self) -> bool:
        return self.was.holder is None

    @property
    def is_taking(self) -> bool:
        """Whether it draws or plays a card that lay in the deck for anyone."""
        is_used = self.to.place != "deck" or self.to.spent > self.was.spent
        return self.was.place == "deck" and is_used

    def fits(self, group: Group, reader: str) -> bool:
        return group.location(self.card) == self.was

    def done(self, group: Group, reader: str) -> Group:
        cards = {**group.cards, self.card: self.to}
        if self.to == IN_DECK:
            del cards[self.card]
        group = replace(group, cards=cards)
        return with_member(group, reader, role=self.role) if self.role else group


@dataclass(frozen=True)
class Expect(Operation):
    """Checks that a shared variable still has the value that a write was worked out from."""

    path: str
    value: Value

    @property
    def is_contested(self) -> bool:
        return True

    def fits(self, group: Group, reader: str) -> bool:
        return Variables(group.shared).get(self.path) == self.value


@dataclass(frozen=True)
class Write(Operation):
    """Sets a shared variable."""

    path: str
    value: Value

    def done(self, group: Group, reader: str) -> Group:
        shared = Variables(group.shared)
        try:
            shared.set(self.path, self.outcome(shared.get(self.path)))
        except FaultError:
            return group
        return replace(group, shared=shared.values)

    def outcome(self, old: Value) -> Value:
        return self.value


@dataclass(frozen=True)
class Preset(Write):
    """Sets a shared variable that a reader brings along, unless the group has it already."""

    def outcome(self, old: Value) -> Value:
        return self.value if old is None else old


@dataclass(frozen=True)
class Prepare(Write):
    """Sets a starting value, if this reader is the first to pass its line."""

    line: str

    def fits(self, group: Group, reader: str) -> bool:
        return self.line not in group.claims

    def done(self, group: Group, reader: str) -> Group:
        claims = {**group.claims, self.line: Claim(reader, finished=True)}
        return replace(super().done(group, reader), claims=claims)


@dataclass(frozen=True)
class Add(Write):
    """Adds to a number, or to the end of an array or a text."""

    def outcome(self, old: Value) -> Value:
        match old, self.value:
            case (int() | float() as number, int() | float() as more):
                return tidy(number + more)
            case (Array() as items, Array() as further):
                return array((*items.items, *further.items), items.named)
            case (str(text), str(ending)):
                return text + ending
        return self.value


@dataclass(frozen=True)
class Meet(Operation):
    """Brings the reader to a wait, a vote or a race."""

    meeting: str
    need: int | None
    ballot: Ballot | None = None

    def done(self, group: Group, reader: str) -> Group:
        meeting = group.meetings.get(self.meeting, Barrier(self.need))
        if meeting.over:
            return group
        arrived = {**meeting.arrived, reader: self.ballot}
        return _with_meeting(group, self.meeting, replace(meeting, arrived=arrived))


@dataclass(frozen=True)
class Close(Operation):
    """Ends a vote or a race whose time is up."""

    meeting: str

    def done(self, group: Group, reader: str) -> Group:
        meeting = group.meetings.get(self.meeting, Barrier())
        return _with_meeting(group, self.meeting, replace(meeting, over=True))


def _with_meeting(group: Group, name: str, meeting: Barrier) -> Group:
    meetings = list({**group.meetings, name: meeting}.items())
    return replace(group, meetings=dict(meetings[-MEETINGS_KEPT:]))


@dataclass(frozen=True)
class ClaimExclusive(Operation):
    """Claims an `{exclusive}` action that nobody has yet."""

    action: str

    @property
    def is_contested(self) -> bool:
        return True

    def fits(self, group: Group, reader: str) -> bool:
        return self.action not in group.claims

    def done(self, group: Group, reader: str) -> Group:
        return replace(group, claims={**group.claims, self.action: Claim(reader)})


@dataclass(frozen=True)
class Finish(Operation):
    """Makes the reader's claim to an `{exclusive}` action permanent."""

    action: str

    def fits(self, group: Group, reader: str) -> bool:
        return group.claims.get(self.action) == Claim(reader)

    def done(self, group: Group, reader: str) -> Group:
        return replace(group, claims={**group.claims, self.action: Claim(reader, finished=True)})


@dataclass(frozen=True)
class Say(Operation):
    """Sends a message, unless another reader has sent the same one."""

    message: GroupMessage

    def done(self, group: Group, reader: str) -> Group:
        if any(each.mark == self.message.mark for each in group.messages):
            return group
        message = replace(self.message, sender=reader, number=group.last_message + 1)
        return replace(group, messages=(*group.messages, message)[-MESSAGES_KEPT:])
