"""What is said of a group, on the screen and aloud."""

from kiosk.ui.group.figures import Person
from kiosk.ui.style.kit import Kit


def person(kit: Kit, name: str, *, is_me: bool, role: str | None = None) -> Person:
    return Person(kit.say("You") if is_me else name, is_me, role or "")


def head_count(kit: Kit, readers: int) -> str:
    return kit.count("{n} reader is here", "{n} readers are here", readers)


def code_title(kit: Kit) -> str:
    return kit.say("Your group's code")


def spelt(code: str) -> str:
    """So that a voice says it digit by digit."""
    return ", ".join(code)


def away(kit: Kit) -> str:
    return kit.say("The other screens are out of reach. Waiting for them…")
