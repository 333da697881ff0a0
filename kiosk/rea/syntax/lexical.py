"""The spellings of names and strings, shared by the parsers."""

import re
from unicodedata import combining, normalize

LETTER = r"[^\s!-/:-@\[-^`{-~“”„]"
"""Anything but space, quotes and ASCII punctuation other than `_`."""

NAME = rf"(?![0-9]){LETTER}+"

# Word processors curl quotes, and not always the right way round.
STRING = r'"(?:\\"|[^"])*"|[“”„](?:\\"|[^"“”])*["“”]'
STRING_ON_ONE_LINE = r'"(?:\\"|[^"\n])*"|[“”„](?:\\"|[^"“”\n])*["“”]'


def identifier(text: str) -> str:
    return text if text.isascii() else normalize("NFC", text)


def unquote(string: str) -> str:
    text = string[1:-1].replace('\\"', '"')
    return " ".join(line.strip() for line in text.split("\n")) if "\n" in text else text


def split_tags(text: str) -> frozenset[str]:
    tags = (identifier(tag.strip(' []"“”')) for tag in text.split(","))
    return frozenset(filter(None, tags))


def heading_anchors(title: str) -> tuple[str, ...]:
    """A heading's anchors, with an apostrophe dropped and as `_`: the specification has both."""
    plain = "".join(c for c in normalize("NFD", title.lower()) if not combining(c))
    spellings = (re.sub("['’]", "", plain), plain)
    slugs = (identifier(re.sub(r"[\W_]+", "_", text).strip("_")) for text in spellings)
    return tuple(dict.fromkeys(slug for slug in slugs if slug))


WORLD_FACTS = ("name", "playing", "won", "gave_up", "turns", "hp", "games", "wins")
"""What a story can read under `story.world.<id>`."""


def world_key(world_id: str) -> str:
    """An id as a part of a variable's path: `salt-marsh` is `salt_marsh`."""
    return re.sub(r"\W", "_", identifier(world_id)) or "_"
