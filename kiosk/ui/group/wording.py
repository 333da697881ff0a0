"""What is said of a group, on the screen and aloud."""

from collections.abc import Sequence

from kiosk.engine.group.view import GroupView
from kiosk.ui.group.figures import Person
from kiosk.ui.kit import Kit


def people(kit: Kit, readers: Sequence[str], me: str) -> list[Person]:
    """Visitors give no names, so they go by the order in which they came."""
    return [
        Person(kit.say("You"), is_me=True)
        if reader == me
        else Person(kit.say("Reader {n}").format(n=place))
        for place, reader in enumerate(readers, 1)
    ]


def company(kit: Kit, group: GroupView) -> list[Person]:
    me = next((each.id for each in group.readers if each.is_me), "")
    numbered = people(kit, [each.id for each in group.readers], me)
    return [
        Person(
            person.name if each.is_me or each.name == each.id else each.name,
            each.is_me,
            each.role or "",
        )
        for each, person in zip(group.readers, numbered, strict=True)
    ]


def name_of(kit: Kit, group: GroupView, sender: str) -> str:
    """Empty for one who has gone."""
    named = zip(group.readers, company(kit, group), strict=True)
    return next((person.name for each, person in named if each.name == sender), "")


def head_count(kit: Kit, readers: int) -> str:
    return kit.count("{n} reader is here", "{n} readers are here", readers)


def code_title(kit: Kit) -> str:
    return kit.say("Your group's code")


def spelt(code: str) -> str:
    """So that a voice says it digit by digit."""
    return ", ".join(code)


def away(kit: Kit) -> str:
    return kit.say("The other screens are out of reach. Waiting for them…")
