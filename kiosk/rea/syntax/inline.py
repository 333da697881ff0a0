"""What stands within a line: prose, emphasis, commands, brackets and diverts."""

import re
from collections.abc import Callable

from kiosk.rea.diagnostics import Reporter
from kiosk.rea.source import Position, SourceFile
from kiosk.rea.syntax import braces, nodes
from kiosk.rea.syntax.common_attributes import take_common_attributes
from kiosk.rea.syntax.emphasis import Emphasis
from kiosk.rea.syntax.lexical import LETTER, NAME, identifier
from kiosk.rea.syntax.tree import TreeBuilder

SEPARATORS = frozenset({"else", "elseif", "case", "default", "then"})
"""Commands that divide a block, and open none."""

_ALWAYS_PAIRED = frozenset("if for while switch function once menu face detail empty on".split())
_LONGEST_SPAN = 4000
"""How far to look for a closing bracket or backtick."""

_SPECIAL = re.compile(r"[\n\\{\[`*_]|->")
_RUN = re.compile(r"\*+|_+|`+")
_JOIN = re.compile(r"\\[^\S\n]*(?:\n(?![^\S\n]*\n)[^\S\n]*|(?=\n)|\Z)")
_DIVERT = re.compile(r"->(->)?[^\S\n]*#?([^\s{}\[\]]*)(?=[^\S\n]*(?:\n|\Z|\{))")
_NAME = re.compile(rf"\s*({NAME})(?![.(]|{LETTER})")
_COMMENT = re.compile(r"\{\s*(comment|todo)(?=[\s}:])")
_VERBATIM = re.compile(r"\{\s*(comment|todo|raw|mono)\s+begin\s*\}")
_BEGIN = re.compile(r"(?<=[\s,\"”)\]])begin\s*\Z")
_TO_LINE_END = re.compile(r"[^\S\n]*(?:\n|\Z)")
_IN_PARAGRAPH = rf"(?:[^\]\n]|\n(?![^\S\n]*\n)){{0,{_LONGEST_SPAN}}}+"
_GATE = re.compile(r"\[\[([^\[\]\n]*\.rea\b[^\[\]\n]*)\]\]", re.IGNORECASE)
_LONE_GATE = re.compile(r"\[\[([^\[\]\n]*)\]\](?=[^\S\n]*(?:\n|\Z|\{))")
_ANCHOR = re.compile(r"\[#([^\s\[\]]+)\s*\]")
_MENTION = re.compile(r"\[[@$&]([^\s\[\].]+)\]")
_MEDIA = re.compile(rf"\[([!?>])([^\[\]<\n]*)<({_IN_PARAGRAPH})\]")
_BROKEN_MEDIA = re.compile(r"\[[!?>][^\[\]\n]*\.\w{2,4}\]")
_LINK = re.compile(
    r"\[((?:\{[^{}\n]*\}|\\.|[^\[\]{>\\]){1,500})(?<!-)>\s*"
    rf"([\^*]{_IN_PARAGRAPH}|[^\s\[\]]+\s*|[^\[\]\n]*\.rea(?::[^\s\]]+)?\s*)\]"
)


class InlineParser:
    """Reads a file from left to right into a tree, as far as it is asked to."""

    def __init__(self, file: SourceFile, reporter: Reporter, start: int, end: int) -> None:
        self.file = file
        self.text = file.text
        self.reporter = reporter
        self.offset = start
        self.end = end
        self.tree = TreeBuilder(file, reporter)
        self.emphasis = Emphasis()
        self.line_start = start
        """Where the line's first character is, after its indentation."""
        self.indent = 0
        self._last_ends: dict[str, int] = {}

    def read_to_line_end(self) -> None:
        """Reads up to the line's newline, which is further down if a command spans lines."""
        while self.offset < self.end:
            special = _SPECIAL.search(self.text, self.offset, self.end)
            self._literal((special.start() if special else self.end) - self.offset)
            if not special or special[0] == "\n":
                return
            _READERS[special[0]](self)

    def fragment(self, start: int, end: int) -> list[nodes.Node]:
        """A label, a title or an alternative, in which a newline is only a space."""
        if not _SPECIAL.search(self.text, start, end):
            return [nodes.Text(self.text[start:end])] if start < end else []
        inner = InlineParser(self.file, self.reporter, start, end)
        inner.line_start = -1
        inner.read_to_line_end()
        while inner.offset < end:
            inner.tree.add(nodes.Text(" "))
            inner.offset += 1
            inner.read_to_line_end()
        return inner.tree.finish()

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.offset, self.end):
            self.offset = match.end()
        return match

    def report(self, code: str, offset: int, *quotes: object) -> None:
        self.reporter.add(code, Position(self.file, offset), *quotes)

    def braces(self) -> None:
        start = self.offset
        if verbatim := self.take(_VERBATIM):
            self._verbatim(verbatim[1], start)
            return
        comment = _COMMENT.match(self.text, start, self.end)
        find_end = braces.comment_end if comment else braces.closing_brace
        closing = find_end(self.text, start, self.end)
        if closing is None:
            self.report("parse/unterminated-command", start)
            self._literal(1)
            return
        self.offset = closing + 1
        source = self.text[start + 1 : closing]
        if comment:
            if comment[1] == "todo":
                self.report("style/todo", start, self.text[comment.end() : closing])
        elif braces.is_variation(source):
            mode = source[0] if source[0] in "&!~" else ""
            ranges = braces.alternatives(self.text, start + 1 + len(mode), closing)
            self.tree.add(nodes.Variation(mode, [self.fragment(*span) for span in ranges]))
        else:
            self._command(source, start)

    def _command(self, source: str, start: int) -> None:
        name = match[1] if (match := _NAME.match(source)) else ""
        begin = _BEGIN.search(source) if "begin" in source else None
        command = nodes.Command(name, source[: begin.start()] if begin else source, start)
        command.indent = self.indent
        command.alone = start == self.line_start and bool(
            _TO_LINE_END.match(self.text, self.offset, self.end)
        )
        command.body = [] if begin and name not in SEPARATORS else None
        take_common_attributes(command, self.fragment)
        if name == "end":
            self.tree.close(command)
        elif begin and name not in SEPARATORS:
            self.tree.open(command)
        elif name in _ALWAYS_PAIRED and command.body is None and self._last_end_of(name) > start:
            self.report("parse/missing-begin", start, name)
            self.tree.open(command)
        else:
            self.tree.add(command)

    def _last_end_of(self, name: str) -> int:
        if name not in self._last_ends:
            self._last_ends[name] = self.text.rfind(f"{{end {name}}}")
        return self._last_ends[name]

    def _verbatim(self, name: str, start: int) -> None:
        closer = re.compile(rf"\{{\s*end\s+{name}\s*\}}").search(self.text, self.offset, self.end)
        if not closer:
            self.report("parse/unterminated-block", start, name)
        content = self.text[self.offset : closer.start() if closer else self.end]
        self.offset = closer.end() if closer else self.end
        if name == "todo":
            self.report("style/todo", start, content)
        if name in ("comment", "todo"):
            return
        lines = content.split("\n")
        for number, line in enumerate(lines):
            if number:
                self.tree.add(nodes.LineEnd())
            if 0 < number < len(lines) - 1 and not line.strip():
                self.tree.add(nodes.BlankLine())
            self.tree.add(nodes.Text(line, mono=name == "mono"))

    def _bracket(self) -> None:
        start = self.offset
        ahead = self.text[start : min(self.end, start + _LONGEST_SPAN)]
        if "]" in ahead and (node := self._bracketed(start)):
            self.tree.add(node)
        elif "]" in ahead and self.take(_BROKEN_MEDIA):
            self.report("parse/malformed-media", start)
        else:
            if "]" not in ahead.partition("\n")[0]:
                self.report("parse/unterminated-bracket", start)
            self._literal(1)

    def _bracketed(self, start: int) -> nodes.Node | None:
        if match := self.take(_GATE) or (start == self.line_start and self.take(_LONE_GATE)):
            return nodes.Gate(match[1].strip(), start)
        if match := self.take(_ANCHOR):
            return nodes.Anchor(identifier(match[1]), start)
        if match := self.take(_MENTION):
            return nodes.Mention(identifier(match[1]), start)
        if match := self.take(_MEDIA):
            source, _, options = match[3].partition(",")
            source, offsets = source.strip(' \t\n"“”'), (start, match.end(3) - len(options))
            return nodes.Media(match[1], match[2].strip(), source, options, *offsets)
        if match := self.take(_LINK):
            label = self.fragment(*trimmed(self.text, *match.span(1)))
            return nodes.Link(label, " ".join(match[2].split()), start)
        return None

    def _escape(self) -> None:
        if self.take(_JOIN):
            return
        following = self.text[self.offset + 1 : self.offset + 2]
        if not following.isalnum():
            self.offset += 1
        self._literal(1)

    def _code(self) -> None:
        fence = self._run()
        ahead = self.text[self.offset : min(self.end, self.offset + _LONGEST_SPAN)]
        code, closed, _ = ahead.partition("\n")[0].partition(fence)
        if closed:
            self.offset += len(code) + len(fence)
        self.tree.add(nodes.Text(code, mono=True) if closed else nodes.Text(fence))

    def _mark(self) -> None:
        before = self.text[self.offset - 1] if self.offset else ""
        run = self._run()
        self.tree.add(self.emphasis.mark(run, before, self.text[self.offset : self.offset + 1]))

    def _run(self) -> str:
        match = self.take(_RUN)
        return match[0] if match else ""

    def _divert(self) -> None:
        start = self.offset
        if match := self.take(_DIVERT):
            if match[1] or match[2]:
                self.tree.add(nodes.Divert(identifier(match[2]), bool(match[1]), start))
        else:
            self._literal(2)

    def _literal(self, length: int) -> None:
        if length:
            self.tree.add(nodes.Text(self.text[self.offset : self.offset + length]))
            self.offset += length


_READERS: dict[str, Callable[[InlineParser], None]] = {
    "\\": InlineParser._escape,
    "{": InlineParser.braces,
    "[": InlineParser._bracket,
    "`": InlineParser._code,
    "*": InlineParser._mark,
    "_": InlineParser._mark,
    "->": InlineParser._divert,
}


def trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    part = text[start:end]
    start += len(part) - len(part.lstrip())
    return start, start + len(part.strip())
