"""Story files, and places in them."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple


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
