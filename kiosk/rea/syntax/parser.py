"""Reads a file line by line: what a line's first characters make of it."""

import re

from kiosk.rea.diagnostics import Reporter
from kiosk.rea.source import SourceFile
from kiosk.rea.syntax import braces, nodes
from kiosk.rea.syntax.inline import InlineParser, trimmed
from kiosk.rea.syntax.lexical import LETTER, identifier

_GAP = r"[^\S\n]"
_LINE_END = rf"(?={_GAP}*(?:\n|\Z))"
_INDENT = re.compile(rf"{_GAP}*")
_FENCE = re.compile(rf"(`+){_LINE_END}")
_RULE = re.compile(rf"(?:(--+)|\*{_GAP}+\*{_GAP}+\*){_LINE_END}")
_HEADING = re.compile(rf"(#+){_GAP}+(?=\S)([^\n]*)")
_CHOICE = re.compile(rf"[*+](?:{_GAP}*[*+])*+(?:{_GAP}+(?=\S)|(?=\[[^*\n]*(?:\n|\Z)))")
_CLEARLY_CHOICE = re.compile(rf"[*+](?:{_GAP}*[*+])*+{_GAP}+(?:[\[{{]|hidden\b|->)")
_GATHER = re.compile(rf"-(?:{_GAP}+-(?![->\w]))*(?:{_GAP}+|(?=\n)|\Z)")
_PREFIX = re.compile(rf"(?:(=+|>+|<+){_GAP}+|(\|+){_GAP}*|@({LETTER}+):{_GAP}+)")
_PROPERTY = re.compile(rf"([^\W\d][\w.]*):(?:{_GAP}+|{_LINE_END})((?:(?!\{{end\b)[^\n])*)")
_HIDDEN = re.compile(rf"hidden{_GAP}+(?=[\[{{])")
_WHOLE_LINE_DIVERT = re.compile(rf"->(->)?+{_GAP}*#?([^\s{{\[]+{_GAP}+[^\s{{][^\n{{]*)")
_IN_CHOICE = re.compile(r"\\.|[\n{\[\]]|->")
_STRUCTURAL = re.compile(r"\{\s*(?:(?:end|else|then|case|default)\b|[^{}\n]*\sbegin\s*\})")
_STATEMENT = re.compile(r"\{\s*(?:set|give|take|earn|spend|play|draw|return|triggers|end|else)\b")
_COMMENT = re.compile(r"\{\s*(?:comment|todo)\b")
_MENTION = re.compile(r"\[[@$&](?!\d+\])[^\s\[\].]+\]")


def parse(file: SourceFile, reporter: Reporter) -> list[nodes.Node]:
    return _LineParser(file, reporter, 0, len(file.text)).read()


class _LineParser(InlineParser):
    def read(self) -> list[nodes.Node]:
        while self.offset < self.end:
            margin = self.offset
            self.take(_INDENT)
            self.line_start, self.indent = self.offset, self.offset - margin
            if self.text[self.offset : self.offset + 1] in "\n":
                self.emphasis.end_paragraph()
                self.tree.add(nodes.BlankLine())
            else:
                self._line()
                self.read_to_line_end()
                self.tree.add(nodes.LineEnd())
            self.offset += 1
        return self.tree.finish()

    def _line(self) -> None:
        start = self.offset
        if self.text[start] == "{":
            self._after_block_opens()
        elif match := self.take(_FENCE):
            self._code_block(match[1], start)
        elif match := self.take(_RULE):
            self.tree.add(nodes.Rule(len(match[1] or "---")))
        elif match := self.take(_HEADING):
            self._heading(match)
        elif match := self.take(_GATHER):
            self._gather(match[0])
        elif match := self.take(_WHOLE_LINE_DIVERT):
            self.tree.add(nodes.Divert(match[2].strip(), bool(match[1]), start))
        elif not (self._choice() or self._property()):
            self._prefixes()

    def _after_block_opens(self) -> None:
        """Reads on after a `begin`, where the same line may still hold a choice or a property."""
        if _STRUCTURAL.match(self.text, self.offset):
            self.braces()
            resume = self.offset
            self.take(_INDENT)
            is_choice = _CLEARLY_CHOICE.match(self.text, self.offset)
            if not (self._choice() if is_choice else self._property()):
                self.offset = resume

    def _code_block(self, fence: str, start: int) -> None:
        closer = re.compile(rf"\n{_GAP}*{fence}{_LINE_END}").search(self.text, self.offset)
        if not closer:
            self.report("parse/unterminated-code-block", start)
        lines = self.text[self.offset : closer.start() if closer else self.end].split("\n")[1:]
        self.offset = closer.end() if closer else self.end
        margin = re.compile(rf"{_GAP}{{0,{self.indent}}}")
        self.tree.add(nodes.CodeBlock("\n".join(margin.sub("", line, count=1) for line in lines)))

    def _heading(self, match: re.Match[str]) -> None:
        self.emphasis.end_paragraph()
        title = self.fragment(*match.span(2))
        words = "".join(n.text for n in title if isinstance(n, nodes.Text))
        self.tree.add(nodes.Heading(len(match[1]), words.strip(), title, match.start()))

    def _gather(self, dashes: str) -> None:
        self.emphasis.end_paragraph()
        bare = self.text[self.offset : self.offset + 1] in "\n"
        level = dashes.count("-")
        self.tree.add(nodes.Gather(level, nodes.Rule(level) if bare else nodes.Text(dashes)))
        if _CLEARLY_CHOICE.match(self.text, self.offset):
            self._choice()

    def _property(self) -> bool:
        match = _PROPERTY.match(self.text, self.offset)
        if not match or not self.tree.takes_property(match[1], match[2]):
            return False
        if value := match[2].strip():
            self.tree.add_property(nodes.Property(identifier(match[1]), value, self.offset))
        self.offset = match.end()
        return True

    def _prefixes(self) -> None:
        line = nodes.LineStart()
        start = self.offset
        while match := self.take(_PREFIX):
            if match[1]:
                line.align, line.indent = match[1][0], len(match[1]) - 1
            elif match[2]:
                line.quote += len(match[2])
            else:
                line.speaker = identifier(match[3])
                break
        if self.offset > start:
            self.tree.add(line)

    def _choice(self) -> bool:
        marker = self.take(_CHOICE)
        if not marker:
            return False
        self.emphasis.end_paragraph()
        signs = "".join(marker[0].split())
        choice = nodes.Choice(len(signs), signs[-1] == "+", marker.start(), self.indent)
        choice.hidden = bool(self.take(_HIDDEN))
        while condition := self._condition():
            choice.conditions.append(condition)
        start = self.offset
        opening, closing = self._find_label()
        choice.before = self.fragment(start, opening)
        if closing is not None:
            is_mention = _MENTION.fullmatch(self.text, opening, closing + 1)
            span = (opening, closing + 1) if is_mention else (opening + 1, closing)
            choice.label = self.fragment(*span)
        self.offset = opening if closing is None else closing + 1
        choice.source = self.text[slice(*trimmed(self.text, start, self.offset))]
        self.tree.add(choice)
        return True

    def _condition(self) -> nodes.Command | None:
        start = self.offset
        if not self.text.startswith("{", start) or any(
            other.match(self.text, start) for other in (_STATEMENT, _STRUCTURAL, _COMMENT)
        ):
            return None
        closing = braces.closing_brace(self.text, start, self.end)
        if closing is None or braces.is_variation(source := self.text[start + 1 : closing]):
            return None
        self.offset = closing + 1
        self.take(_INDENT)
        return nodes.Command("", re.sub(r"^\s*if\s", "", source), start)

    def _find_label(self) -> tuple[int, int | None]:
        """Where the label's brackets are. With none, where the choice's words stop."""
        offset, depth, opening = self.offset, 0, self.offset
        while (sign := _IN_CHOICE.search(self.text, offset)) and sign[0] != "\n":
            offset = sign.end()
            if sign[0] == "[":
                opening = opening if depth else sign.start()
                depth += 1
            elif sign[0] == "]" and depth:
                depth -= 1
                if not depth:
                    return opening, sign.start()
            elif not depth and (sign[0] == "->" or _STATEMENT.match(self.text, sign.start())):
                return sign.start(), None
            elif sign[0] == "{":
                offset = (braces.closing_brace(self.text, sign.start(), self.end) or offset - 1) + 1
        return sign.start() if sign else self.end, None
