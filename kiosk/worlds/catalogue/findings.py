"""What a world's author is told, under the code of an authoring rule."""

from collections import Counter

from kiosk.diagnostics import MOST_PER_CODE, Diagnostic, Severity
from kiosk.text import NameIndex, did_you_mean, shortened
from kiosk.worlds.catalogue.located_json import JsonNode


class Findings:
    """Collects the diagnostics of a folder of worlds, and knows which values are faulty."""

    def __init__(self) -> None:
        self.errors = 0
        """Counts each time that one is met, even if it was reported before."""
        self._faulty: set[JsonNode] = set()
        self._found: dict[Diagnostic, None] = {}
        self._counts = Counter[tuple[str, str]]()

    @property
    def all(self) -> tuple[Diagnostic, ...]:
        return tuple(self._found)

    def is_sound(self, node: JsonNode) -> bool:
        """Whether no error so far lies in it."""
        return node not in self._faulty

    def spoil(self, node: JsonNode | None) -> None:
        while node:
            self._faulty.add(node)
            node = node.parent

    def error(self, rule: str, where: JsonNode, message: str, hint: str = "") -> None:
        self.errors += 1
        self.spoil(where)
        self._add(rule, "error", where, message, hint)

    def warn(self, rule: str, where: JsonNode, message: str, hint: str = "") -> None:
        self._add(rule, "warning", where, message, hint)

    def unknown(self, rule: str, where: JsonNode, what: str, name: str, known: NameIndex) -> None:
        is_heard = self._counts[rule, "error"] < MOST_PER_CODE
        hint = did_you_mean(name, known.near(name)) if is_heard else ""
        self.error(rule, where, f"There is no {what} {quoted(name)}.", hint)

    def _add(self, rule: str, severity: Severity, where: JsonNode, message: str, hint: str) -> None:
        if self._counts[rule, severity] >= MOST_PER_CODE:
            return
        line, column = where.document.line_and_column(where.offset)
        place = where.document.name, line, column
        diagnostic = Diagnostic(f"world/{rule}", severity, *place, message, hint, where.path)
        self._counts[rule, severity] += diagnostic not in self._found
        self._found[diagnostic] = None


def quoted(name: object) -> str:
    return f'"{shortened(str(name))}"'
