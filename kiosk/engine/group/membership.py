"""One reader's side of a group."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from kiosk.engine.group import rules
from kiosk.engine.group.model import Group, GroupMessage
from kiosk.engine.group.operations import Operation, Request


@dataclass(frozen=True)
class Membership:
    """A reader's view of their group. Being immutable, it is safe from trials and previews."""

    reader: str
    name: str
    group: Group = field(default_factory=Group)
    """As the host last showed it."""
    owed: Mapping[int, Operation] = field(default_factory=dict)
    """By serial, the operations that are not yet in `group`."""
    serial: int = 0
    """The last that was given out. None is used twice."""
    apart: bool = False
    """Going on alone, until the group is heard from again."""
    heard: int = 0
    """The number of the last message that was looked at."""
    inbox: tuple[GroupMessage, ...] = ()
    expected: Group = field(default_factory=Group)
    """The group as it will be once it has heard of what is owed."""
    is_opening: bool = False
    """The story has yet to come to its first pause."""

    def seeing(self, group: Group) -> "Membership":
        done = group.member(self.reader).done
        owed = self.since(done)
        expected, _ = rules.answer(group, Request(self.reader, owed, {}))
        serial = max(self.serial, done)
        return replace(self, group=group, owed=owed, serial=serial, expected=expected)

    def doing(self, *operations: Operation) -> "Membership":
        if not operations:
            return self
        added = dict(enumerate(operations, self.serial + 1))
        expected, _ = rules.answer(self.expected, Request(self.reader, added, {}))
        return replace(self, owed={**self.owed, **added}, serial=max(added), expected=expected)

    def since(self, serial: int) -> dict[int, Operation]:
        return {number: operation for number, operation in self.owed.items() if number > serial}
