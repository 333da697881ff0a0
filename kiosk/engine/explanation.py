"""What became of one input, and why, for each card that it might have woken."""

from dataclasses import dataclass
from typing import Literal

Outcome = Literal["card", "option", "block", "handler", "fenced", "busy", "no_match", "too long"]
"""The first four are what took it."""

Unavailable = Literal["in play", "set aside", "gone", "in the Bag", "drawn", "cooldown"]
Ineligible = Literal[Unavailable, "when"]
Misfit = Literal["pattern", "not bound", "bound elsewhere"]
Obstacle = Literal[
    Ineligible, Misfit, "unknown", "not offered", "fenced", "busy", "taken", "outranked"
]


@dataclass(frozen=True)
class Verdict:
    """Why one card did or did not take an input."""

    card: str
    name: str
    obstacle: Obstacle | None
    """None for the card that woke, or the action that was chosen."""
    detail: str = ""
    """Its `pattern`, the clause of `when` that is false or `unknown`, the inputs of `cooldown`
    that are left, or the values that it is bound to if this one is `not bound`."""


@dataclass(frozen=True)
class Explanation:
    """What took an input, or why nothing did."""

    kind: str
    value: str | None
    """As the story saw it. None if it was dropped at the fence."""
    outcome: Outcome
    card: str | None = None
    """The id of the card that woke, or of the action that was chosen."""
    subject: str = ""
    """The name of that card, the label of the choice, or the name of the card that was `busy`."""
    verdicts: tuple[Verdict, ...] = ()
    """Those that came nearest are first. There are none if no card takes this kind of input."""
    more: int = 0
    """How many further cards take this kind of input."""
    orphan: str | None = None
    """The card that the value is bound to, if the story lacks it."""

    @property
    def took_effect(self) -> bool:
        return self.outcome in ("card", "option", "block", "handler")
