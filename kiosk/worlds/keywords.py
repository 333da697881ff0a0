"""The keywords, and the one registry of what they do to a hazard's cost."""

import re
from dataclasses import dataclass
from enum import Enum, auto

CONCEALED = "Concealed"
GUARDED = "Alarm"  # The one keyword whose gates a Guard charge stops.
PERSISTENT = frozenset({"Lockdown"})  # When applied, these never decay.
OLD_NAMES = {"Hidden": "Obstructed"}


class Reach(Enum):
    """Who pays for a keyword on a card in hand."""

    EVERY_HAZARD = auto()
    OTHER_HAZARDS = auto()
    ITSELF = auto()


@dataclass(frozen=True, slots=True)
class CostModifier:
    reach: Reach
    per: int = 1

    def on_others(self, value: int) -> int:
        if self.reach is Reach.ITSELF:
            return 0
        return self.per if self.reach is Reach.EVERY_HAZARD else self.per * value

    def on_carrier(self, value: int) -> int:
        if self.reach is Reach.OTHER_HAZARDS:
            return 0
        return self.per if self.reach is Reach.EVERY_HAZARD else self.per * value


COST_MODIFIERS = {
    "Alarm": CostModifier(Reach.EVERY_HAZARD),
    "Anger": CostModifier(Reach.EVERY_HAZARD),
    "Bargaining": CostModifier(Reach.OTHER_HAZARDS),
    "Lockdown": CostModifier(Reach.ITSELF),
    "Reroute": CostModifier(Reach.ITSELF),
    "Denial": CostModifier(Reach.ITSELF),
    "Depression": CostModifier(Reach.ITSELF),
    "Acceptance": CostModifier(Reach.ITSELF, -1),
}
KEYWORDS = ("Obstructed", "Creature", "Slow", "Spore", CONCEALED, *COST_MODIFIERS)


def keyword_named(name: str) -> str:
    """Today's name of a keyword. Raises ValueError if there is none."""
    name = OLD_NAMES.get(name, name)
    if name not in KEYWORDS:
        raise ValueError(f"{name!r} is not a keyword. Use one of {', '.join(KEYWORDS)}")
    return name


def parse_keyword(text: str) -> tuple[str, int]:
    """`Name` or `Name:N` as a name and a value, which is 0 when bare. Raises ValueError."""
    name, colon, value = text.partition(":")
    if colon and not re.fullmatch(r"\s*[+-]?[0-9]{1,9}\s*", value):
        raise ValueError(f"{text!r} needs a whole number after its colon")
    return keyword_named(name), int(value or 0)


def meaning(keyword: str, value: int = 1) -> str:
    """What a keyword does, for the player."""
    if keyword == CONCEALED:
        return f"Hidden while you have less than {value} Light."
    modifier = COST_MODIFIERS.get(keyword)
    if modifier is None:
        return f"Some cards work better with {keyword} cards."
    who = {
        Reach.EVERY_HAZARD: "Every hazard",
        Reach.OTHER_HAZARDS: "Every other hazard",
        Reach.ITSELF: "This hazard",
    }[modifier.reach]
    change = modifier.on_carrier(value) or modifier.on_others(value)
    return f"{who} needs {abs(change)} {'more' if change > 0 else 'less'} progress."
