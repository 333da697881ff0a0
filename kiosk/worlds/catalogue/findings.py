"""What a world's author is told, under the label of an authoring rule."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from kiosk.worlds.catalogue.located_json import JsonNode

MOST_PER_RULE = 200
_LONGEST_QUOTE = 60

Severity = Literal["error", "warning"]


@dataclass(frozen=True)
class Finding:
    label: str
    severity: Severity
    file: str
    line: int
    column: int
    path: str
    message: str
    hint: str = ""


class Findings:
    def __init__(self) -> None:
        self.errors = 0
        """Counts each time that one is met, even if it was reported before."""
        self._faulty: set[JsonNode] = set()
        self._found: dict[Finding, None] = {}
        self._counts = Counter[tuple[str, str]]()

    @property
    def all(self) -> tuple[Finding, ...]:
        return tuple(self._found)

    def is_sound(self, node: JsonNode) -> bool:
        """Whether no error so far lies in it."""
        return node not in self._faulty

    def spoil(self, node: JsonNode | None) -> None:
        while node:
            self._faulty.add(node)
            node = node.parent

    def error(self, label: str, where: JsonNode, message: str, hint: str = "") -> None:
        self.errors += 1
        self.spoil(where)
        self._add(label, "error", where, message, hint)

    def warn(self, label: str, where: JsonNode, message: str, hint: str = "") -> None:
        self._add(label, "warning", where, message, hint)

    def unknown(
        self, label: str, where: JsonNode, what: str, name: str, known: Iterable[str]
    ) -> None:
        is_heard = self._counts[label, "error"] < MOST_PER_RULE
        hint = suggestion(name, known) if is_heard else ""
        self.error(label, where, f"There is no {what} {quoted(name)}.", hint)

    def _add(
        self, label: str, severity: Severity, where: JsonNode, message: str, hint: str
    ) -> None:
        if self._counts[label, severity] >= MOST_PER_RULE:
            return
        line, column = where.document.line_and_column(where.offset)
        place = where.document.name, line, column, where.path
        finding = Finding(label, severity, *place, message, hint)
        self._counts[label, severity] += finding not in self._found
        self._found[finding] = None


def quoted(name: object) -> str:
    text = str(name)
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[: _LONGEST_QUOTE - 1]}…"'


def suggestion(name: str, known: Iterable[str], cutoff: float = 0.7) -> str:
    spellings = {each.casefold(): each for each in known}
    close = get_close_matches(name[:_LONGEST_QUOTE].casefold(), spellings, 1, cutoff)
    return f"Did you mean {quoted(spellings[close[0]])}?" if close else ""
