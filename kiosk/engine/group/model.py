"""The immutable data that the readers of a group have in common."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from kiosk.engine.values.types import Value

Place = Literal["deck", "Bag", "in play", "set aside", "gone"]


@dataclass(frozen=True, slots=True)
class Member:
    """One reader, as the others know them."""

    name: str = ""
    role: str | None = None
    present: bool = True
    finished: bool = False
    """At the end of the story, so that nobody need wait for them."""
    at: str | None = None
    """The meeting at which they are waiting for the others."""
    done: int = 0
    """The serial of their last operation, by which none is done twice."""


@dataclass(frozen=True, slots=True)
class CardLocation:
    """Where a card is. By default it is in its deck, and can be drawn."""

    place: Place = "deck"
    spent: bool = False
    cooling: int = 0
    holder: str | None = None
    reclaim: float | None = None
    """Seconds of its holder's silence after which it goes back, or None for never."""
    role: str | None = None
    """What its holder loses with it."""


IN_DECK = CardLocation()


@dataclass(frozen=True, slots=True)
class Ballot:
    """One reader's vote for an option, which it names by its key."""

    option: str
    label: str
    lot: float
    """Drawn by the voter. Of tied options, the one with the highest lot wins."""


@dataclass(frozen=True, slots=True)
class Barrier:
    """One round of a wait, a vote or a race."""

    need: int | None = None
    """How many readers, or None for all."""
    arrived: Mapping[str, Ballot | None] = field(default_factory=dict)
    """In order of arrival. It stays as it is once the meeting is over."""
    over: bool = False


@dataclass(frozen=True, slots=True)
class Claim:
    """Who has an `{exclusive}` action. One that is finished is theirs for good."""

    holder: str
    finished: bool = False


@dataclass(frozen=True, slots=True)
class GroupMessage:
    """Words that the story sends from one reader to others."""

    mark: str
    """The same for readers who pass the same words at the same place, which are sent once."""
    paragraphs: tuple[str, ...]
    to: str | None = None
    """A role or a reader, or None for everyone."""
    sender: str = ""
    number: int = 0


@dataclass(frozen=True, slots=True)
class Group:
    """All that the readers of one group share."""

    members: Mapping[str, Member] = field(default_factory=dict)
    """By reader, in the order of joining. Those who were lost stay, as not present."""
    cards: Mapping[str, CardLocation] = field(default_factory=dict)
    """Those that are not simply in their deck."""
    shared: Mapping[str, Value] = field(default_factory=dict)
    meetings: Mapping[str, Barrier] = field(default_factory=dict)
    claims: Mapping[str, Claim] = field(default_factory=dict)
    messages: tuple[GroupMessage, ...] = ()
    """The latest."""

    @property
    def present(self) -> dict[str, Member]:
        return {reader: member for reader, member in self.members.items() if member.present}

    @property
    def last_message(self) -> int:
        return self.messages[-1].number if self.messages else 0

    def member(self, reader: str) -> Member:
        return self.members.get(reader) or Member(present=False)

    def location(self, card: str) -> CardLocation:
        return self.cards.get(card, IN_DECK)

    def in_role(self, role: str) -> int:
        return sum(member.role == role for member in self.present.values())


@dataclass(frozen=True, slots=True)
class Seat:
    """A reader's way into a group, with the group as it was just read."""

    reader: str
    group: Group = field(default_factory=Group)
    name: str = ""
    """What the others call them. By default, `reader`."""
