"""Story files, and places in them."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

_LONGEST_COMMAND = 2000


@dataclass(frozen=True)
class SourceFile:
    """One decoded `.rea` file. `path` is relative to its package, with forward slashes."""

    path: str
    text: str

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]


class Position(NamedTuple):
    file: SourceFile
    offset: int

    @property
    def line(self) -> int:
        return bisect_right(self.file.line_starts, self.offset)

    @property
    def column(self) -> int:
        return self.offset - self.file.line_starts[self.line - 1] + 1

    def at_word(self, word: str) -> "Position":
        """Where the command that starts here has this word, or else here."""
        command = self.file.text[self.offset : self.offset + _LONGEST_COMMAND]
        found = word in command and re.search(rf"(?<!\w){re.escape(word)}(?!\w)", command)
        return Position(self.file, self.offset + found.start()) if found else self
