"""A story's texts in one language, as the compiler asks for them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from kiosk.rea.source import Position

TextKey = tuple[str, str]
"""The id of the card that a text stands in, or nothing, and the text as the author wrote it."""

TextKind = Literal["prose", "template", "plain", "file", "id"]
"""Prose has markup and placeholders, and a template only placeholders. An id is shown only for
want of a name."""

_FILE_NAME = re.compile(
    r"(?i)[^\n]*\w\.(png|jpe?g|webp|gif|mp3|m4a|aac|og[gav]|opus|flac|wav|mp4|m4v|mov|mkv|webm|vtt|srt)"
)


def is_file_name(text: str) -> bool:
    return bool(_FILE_NAME.fullmatch(text))


@dataclass(frozen=True)
class SourceText:
    """Something in a story that can be translated."""

    kind: TextKind
    position: Position
    """At it, or somewhere before it."""
    literal: str
    """Its words, without escapes or emphasis."""

    @property
    def is_optional(self) -> bool:
        return self.kind in ("file", "id")


@dataclass
class Translator:
    """Gives each text's translation, and notes what was asked for and what could not be used."""

    texts: Mapping[TextKey, str] = field(default_factory=dict)
    has_file: Callable[[str], object] = bool
    asked: dict[TextKey, SourceText] = field(default_factory=dict)
    mistakes: dict[TextKey, str] = field(default_factory=dict)

    def entry_for(self, key: TextKey) -> TextKey | None:
        """The key of a text's translation. One with no card serves for every card."""
        return next((each for each in (key, ("", key[1])) if each in self.texts), None)

    def translate(
        self, key: TextKey, source: SourceText, mistake_in: Callable[[str], str] = lambda _: ""
    ) -> str:
        """The translation, or the author's own text if there is none or it has a mistake."""
        if source.kind != "prose" and not any(map(str.isalnum, source.literal)):
            return key[1]
        self.asked.setdefault(key, source)
        if not (entry := self.entry_for(key)):
            return key[1]
        text = self.texts[entry].strip()
        mistake = mistake_in(text)
        if source.kind == "file" and not (mistake or "{" in text or self.has_file(text)):
            mistake = "names a file that is not in the package"
        if mistake:
            self.mistakes[entry] = mistake
        return key[1] if mistake else text
