"""What a player can do. Cards are named by their serial numbers."""

from dataclasses import dataclass
from typing import Literal

# The choices that a play may need. Each is a field of `Play`.
Sort = Literal["target", "discard", "returned", "destroyed", "thawed", "recalled"]
SORTS: tuple[Sort, ...] = ("target", "discard", "returned", "destroyed", "thawed", "recalled")


class IllegalActionError(Exception):
    """A refused action, which changed nothing. The message says why, in plain words."""


@dataclass(frozen=True, slots=True)
class Play:
    card: int
    target: int | None = None  # The hazard that gets progress.
    branch: int | None = None  # From 0, for a card with a Modal.
    discard: int | None = None
    returned: tuple[int, ...] = ()
    destroyed: tuple[int, ...] = ()
    thawed: tuple[int, ...] = ()
    recalled: tuple[int, ...] = ()  # The first ends uppermost.

    def chosen(self, sort: Sort) -> tuple[int, ...]:
        value: int | tuple[int, ...] | None = getattr(self, sort)
        if value is None:
            return ()
        return (value,) if isinstance(value, int) else value

    @classmethod
    def of(cls, card: int, branch: int | None, picks: dict[Sort, tuple[int, ...]]) -> "Play":
        """A play from the cards picked for each need."""
        return cls(
            card,
            next(iter(picks.get("target", ())), None),
            branch,
            next(iter(picks.get("discard", ())), None),
            picks.get("returned", ()),
            picks.get("destroyed", ()),
            picks.get("thawed", ()),
            picks.get("recalled", ()),
        )


@dataclass(frozen=True, slots=True)
class Discard:
    card: int


@dataclass(frozen=True, slots=True)
class EndTurn:
    pass


@dataclass(frozen=True, slots=True)
class ChooseBoon:
    index: int  # Into the waiting offer's cards.


@dataclass(frozen=True, slots=True)
class GrantBoon:
    """One of `World.boons`, offered from outside. It joins the queue, even behind an offer."""

    boon: str


Action = Play | Discard | EndTurn | ChooseBoon | GrantBoon


@dataclass(frozen=True, slots=True)
class Need:
    """A choice to make before a play: from `least` to `most` different candidates."""

    sort: Sort
    least: int
    most: int
    candidates: tuple[int, ...]
    prompt: str
