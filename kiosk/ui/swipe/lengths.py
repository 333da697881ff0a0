"""How long a reign is, in words."""

from collections.abc import Callable

import regex

from kiosk.ui.languages import SOURCE
from kiosk.ui.style.kit import Kit

_UNITS: dict[str, Callable[[Kit, int], str]] = {
    "year": lambda kit, n: kit.count("{n} year", "{n} years", n),
    "month": lambda kit, n: kit.count("{n} month", "{n} months", n),
    "week": lambda kit, n: kit.count("{n} week", "{n} weeks", n),
    "day": lambda kit, n: kit.count("{n} day", "{n} days", n),
    "night": lambda kit, n: kit.count("{n} night", "{n} nights", n),
    "hour": lambda kit, n: kit.count("{n} hour", "{n} hours", n),
    "minute": lambda kit, n: kit.count("{n} minute", "{n} minutes", n),
    "turn": lambda kit, n: kit.count("{n} turn", "{n} turns", n),
}
_PLURALS = (r"(?<=ss|[xz]|[cs]h)$", "es"), (r"(?<![aeiou])y$", "ies"), (r"(?<=[a-rt-z])$", "s")


def length_words(kit: Kit, length: int, unit: str) -> str:
    """A unit of the author's own cannot be translated, and has a plural only in English."""
    if known := _UNITS.get(unit.lower().removesuffix("s")):
        return known(kit, length)
    if kit.translations.info().get("language", SOURCE) != SOURCE:
        return f"{length} × {unit}"
    plurals = (regex.sub(end, plural, unit) for end, plural in _PLURALS if regex.search(end, unit))
    return f"{length} {unit if length == 1 else next(plurals, unit)}"
