"""Pairs each `begin` with its `end`."""

from dataclasses import dataclass

from kiosk.rea import limits
from kiosk.rea.diagnostics import Reporter
from kiosk.rea.source import Position, SourceFile
from kiosk.rea.syntax.lexical import identifier
from kiosk.rea.syntax.nodes import BlankLine, Command, LineEnd, Node, Property, Text
from kiosk.rea.syntax.signatures import VALUE_FILTERS

_TAKES_PROPERTIES = frozenset({"define", "storylet", "route", "map", "pin", "verbs"})
_NEVER_NESTED = frozenset({"define", "storylet", "function", "on", "face", "detail"})
_KNOWN_KEYS = frozenset(
    """
    name image description deck play require priority repeatable cooldown weight tags trigger
    match role mandatory alone scan listen nfc waypoint complete bounds at
    """.split()
)


@dataclass
class _OpenBlock:
    command: Command
    body: list[Node]
    closers: set[str]
    has_prose: bool = False


class TreeBuilder:
    def __init__(self, file: SourceFile, reporter: Reporter) -> None:
        self._file = file
        self._reporter = reporter
        self._root: list[Node] = []
        self._open: list[_OpenBlock] = []

    def add(self, node: Node) -> None:
        if not self._open:
            self._root.append(node)
            return
        block = self._open[-1]
        block.body.append(node)
        if not (block.has_prose or isinstance(node, Command) or is_blank(node)):
            block.has_prose = True

    def open(self, command: Command) -> None:
        if command.name in _NEVER_NESTED and self._open:
            previous = self._open[-1].command
            if previous.name == command.name:
                self._report("parse/implicitly-closed-block", previous)
                self._open.pop()
        if len(self._open) >= limits.NESTING:
            self._report("pkg/nesting-exceeded", command)
            return
        self.add(command)
        command.body = []
        self._open.append(_OpenBlock(command, command.body, _closers(command)))

    def close(self, end: Command) -> None:
        name = identifier(next(iter(end.rest.split()), ""))
        for index in reversed(range(len(self._open))):
            if not name or name in self._open[index].closers:
                self._abandon(index + 1)
                self._open.pop()
                return
        self._reporter.add("parse/orphan-block-end", Position(self._file, end.offset), name)

    def takes_property(self, key: str, value: str) -> bool:
        """Whether a line is a property: before a definition's prose, and with a small first letter.

        Where the command has attributes too, such a line is prose unless it is clearly not.
        """
        if not self._open or key[0].isupper():
            return False
        command = self._open[-1].command
        if self._open[-1].has_prose and command.name not in ("map", "pin"):
            return False
        is_filter = key in VALUE_FILTERS and "trigger" in command.rest
        is_clear = key in _KNOWN_KEYS or is_filter or value.strip().lstrip("+-").isdigit()
        return command.name in _TAKES_PROPERTIES and (is_clear or "=" not in command.rest)

    def add_property(self, line: Property) -> None:
        self._open[-1].command.properties.append(line)

    def finish(self) -> list[Node]:
        self._abandon(0)
        return self._root

    def _abandon(self, keep: int) -> None:
        while len(self._open) > keep:
            self._report("parse/unterminated-block", self._open.pop().command)

    def _report(self, code: str, command: Command) -> None:
        self._reporter.add(code, Position(self._file, command.offset), command.name)


def is_blank(node: Node) -> bool:
    if isinstance(node, Text):
        return not node.text.strip()
    return isinstance(node, (LineEnd, BlankLine))


def _closers(command: Command) -> set[str]:
    if command.name == "define":
        return {"define", "card", *map(identifier, command.rest.split()[:1])}
    return {command.name}
