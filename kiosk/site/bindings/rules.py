"""What can be bound, and why not."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

from hardware.nfc.tags import is_random_uid
from kiosk.engine.bindings import NO_BINDINGS, Binding, Place, bindable, uid_spellings
from kiosk.engine.values.geometry import on_globe
from kiosk.package.story import Story
from kiosk.rea.definitions import CardDefinition
from kiosk.rea.limits import INPUT_BYTES
from kiosk.rea.patterns.pattern import Pattern, words_in
from kiosk.site.bindings.names import card_name, described, is_uid, noun, quoted
from kiosk.text import NameIndex, closest

LEAST_RADIUS, GREATEST_RADIUS = 5, 5000
PHONE = (
    "That is a phone, or a card that makes up a new UID for each tap, so it would never match "
    "again. Use a tag or a sticker."
)

_CUT_OFF_UID = re.compile(r"88(?:[: -]?[0-9a-f]{2}){3,7}", re.IGNORECASE)
"""A tag answers with 88 and three bytes when more of its UID is to come."""
_MISTYPED_UID = re.compile(
    r"0x[\w\s:,-]{8,}|\w{1,2}(?:[:\s-]+\w{1,2}){3,}:?"
    r"|(?=.*\d.*\d)(?:[\da-foil]{8}|[\da-foil]{13,15})",
    re.IGNORECASE,
)
_URL = re.compile(r"https?://[^\s/?#]+[/?#]\S*", re.IGNORECASE)


class BindingError(Exception):
    """A refused change of bindings. Each of `problems` says why, in one line for staff."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


class AlreadyBoundError(BindingError):
    def __init__(self, story: Story, taken: Binding) -> None:
        card = story.program.cards.get(taken.card)
        name = quoted(card_name(card) if card else taken.card)
        gone = "" if card else ", which is no longer in the story"
        super().__init__(f"The {described(taken)} is already bound to {name}{gone}.")
        self.taken = taken


def checked(story: Story, binding: Binding) -> Binding:
    """A binding as it is to be stored, whatever its card. Raises `BindingError`."""
    kind, value = binding.kind, binding.value.strip().encode(errors="replace").decode()
    if not (words_in(value) if kind == "listen" else value):
        raise BindingError(f"The {noun(kind)} has no {'name' if binding.place else 'text'}.")
    if len(value.encode()) > INPUT_BYTES:
        raise BindingError(f"The {noun(kind)} is longer than 8 KB, which is the limit.")
    if is_uid(*(key := NO_BINDINGS.key(kind, value))):
        value = key[1]
        if is_random_uid(bytes.fromhex(value)):
            raise BindingError(PHONE)
    if binding.place:
        _check_place(kind, binding.place)
    return replace(binding, value=value)


def doubt_about(binding: Binding) -> str | None:
    """Why a value from a file may not be what the kiosk will read."""
    if "\0" in binding.value or "\x1b" in binding.value:
        return "The value has an invisible character in it, so it may never match. Type it again."
    if binding.kind != "nfc":
        return None
    if len(uid_spellings(binding.value)) == 1 and _MISTYPED_UID.fullmatch(binding.value):
        return (
            f"The {described(binding)} looks like a UID, but is not one, so it is taken as a "
            "tag's text. A UID is pairs of 0 to 9 and A to F, as in 04:A1:B2:C3:D4:E5:80."
        )
    if not _CUT_OFF_UID.fullmatch(binding.value):
        return None
    return (
        f"The {described(binding)} looks like a UID that a simple reader has cut off, since it "
        "begins with 88. If so, it will never match. Bind the tag by tapping it on the kiosk."
    )


def check_target(
    story: Story, cards: dict[str, CardDefinition], names: NameIndex, binding: Binding
) -> None:
    """Raises `BindingError` unless the card is among `cards`, and a place has an area."""
    name = quoted(binding.card)
    if binding.card not in cards:
        if card := story.program.cards.get(binding.card):
            raise BindingError(f"The card {name} {_why_not(story, card)}, so it cannot be bound.")
        near = closest(binding.card.lower(), names.near(binding.card))
        hint = f" Did you mean {quoted(near)}?" if near else ""
        raise BindingError(f"The story has no card {name}.{hint}")
    is_zone = binding.kind == "location" and not binding.place
    if is_zone and binding.value not in story.program.places:
        raise BindingError(f"The {described(binding)} needs a latitude and a longitude.")


def cards_of(story: Story) -> dict[str, CardDefinition]:
    return {card.id: card for card in bindable(story.program)}


def checked_prefix(text: str) -> str:
    """A URL prefix as it is to be stored, or empty for none. Raises `BindingError`."""
    prefix = text.strip()
    if prefix and not (prefix.isascii() and _URL.fullmatch(prefix)):
        raise BindingError(
            "A URL prefix is the start of a web address, with no spaces or accents, and goes "
            "at least as far as the first single slash: https://example.org/t/"
        )
    return prefix


def typed_radius(text: str) -> float:
    """The radius that staff typed, in metres. Raises `BindingError`."""
    try:
        radius = float(text.replace(",", "."))
    except ValueError:
        radius = math.nan
    _check_radius(radius)
    return radius


def patterns_of(story: Story) -> Iterator[tuple[str, CardDefinition, Pattern]]:
    """The story's own ways to its cards, each with its kind of input."""
    for card in story.program.cards.values():
        if card.trigger and card.match and not card.deck:
            yield card.trigger, card, card.match
        for kind, pattern in card.activations.items():
            yield kind, card, pattern


def _why_not(story: Story, card: CardDefinition) -> str:
    if card.deck:
        return "is dealt from a deck"
    is_ending = any(card.id in (meter.low, meter.high) for meter in story.program.meters.values())
    return "ends a reign" if is_ending else "does nothing when it is played"


def _check_place(kind: str, place: Place) -> None:
    if kind != "location":
        raise BindingError(f"A {noun(kind)} has no latitude and longitude. Only a place has.")
    if not on_globe(place.latitude, place.longitude):
        raise BindingError("A latitude is from -90 to 90, and a longitude from -180 to 180.")
    _check_radius(place.radius)


def _check_radius(radius: float) -> None:
    if not LEAST_RADIUS <= radius <= GREATEST_RADIUS:
        raise BindingError(f"A radius is from {LEAST_RADIUS} to {GREATEST_RADIUS} metres.")
