"""Cards and bindings, as staff know them."""

import re
from textwrap import wrap

from kiosk.engine.bindings import Binding
from kiosk.rea.definitions import CardDefinition
from kiosk.rea.input_kinds import input_kind
from kiosk.rea.program import spoken_name

_LONGEST_SHOWN = 60
_UID = re.compile(r"[0-9A-F]{8}(?:[0-9A-F]{6}){0,2}")


def noun(kind: str) -> str:
    return input_kind(kind).noun or kind


def card_name(card: CardDefinition) -> str:
    """A card's name for staff. One that changes as the story goes on gives way to the id."""
    name = card.properties.get("name")
    if name and isinstance(name, tuple) and all(isinstance(part, str) for part in name):
        return "".join(map(str, name))
    return spoken_name(card.id)


def is_uid(kind: str, value: str) -> bool:
    """Whether a value is a tag's UID, of 4, 7 or 10 bytes."""
    return kind == "nfc" and bool(_UID.fullmatch(value))


def written(kind: str, value: str) -> str:
    """A value as staff see it. Colons help the eye, and keep a UID from becoming a number."""
    return ":".join(wrap(value, 2)) if is_uid(kind, value) else value


def quoted(text: str) -> str:
    """Text in quotation marks, cut to one short line."""
    line = " ".join(text.split())
    half = _LONGEST_SHOWN // 2
    return f"“{line}”" if len(line) <= _LONGEST_SHOWN else f"“{line[:half]}…{line[-half:]}”"


def described(binding: Binding) -> str:
    """A binding in words, such as `tag 04:A1:B2:C3` or `place “Old oak”`."""
    kind, value = binding.kind, binding.value
    return f"{noun(kind)} {written(kind, value) if is_uid(kind, value) else quoted(value)}"


def titled(binding: Binding) -> str:
    words = described(binding)
    return words[0].upper() + words[1:]
