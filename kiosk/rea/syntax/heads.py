"""What follows a command's name: its subjects, its attributes and a trailing `when`."""

import re
from dataclasses import dataclass, field

from kiosk.rea.expressions import Constant, Expression
from kiosk.rea.source import Position
from kiosk.rea.syntax.expression_parser import ExpressionError, ExpressionParser, Scope
from kiosk.rea.syntax.lexical import LETTER, NAME, STRING, identifier, unquote

_GAP = re.compile(r"[\s,]*")
_WHEN = re.compile(rf"when(?!{LETTER}|\s*=)")
_KEY = re.compile(rf"({NAME}(?:-{LETTER}+)*)\s*=\s*")
_QUOTED = re.compile(STRING)
_WORD = re.compile(r"(?:\{[^{}\s]*\}|[^\s,])*")
_PLAIN_WORD = re.compile(rf"(?!true|false|undefined|not){NAME}(?=[\s,]|$)")
# `0,5` and `1,000` stay one word, which is no number. Parted, they would pass for 0 and 1.
_NUMBER_WITH_COMMA = re.compile(r"[-+]?[0-9]+(?:,[0-9]+)+[^\s,]*")


@dataclass(slots=True)
class Attribute:
    """A value as it was written. `expression` is set if it can also be read as one."""

    text: str
    position: Position
    expression: Expression | None = None
    quoted: bool = False

    @property
    def value(self) -> Expression:
        """For attributes that are worked out as the story runs. A bare word is a string."""
        return self.expression or Expression(Constant(self.text), self.position)


@dataclass(slots=True)
class Head:
    subjects: list[Attribute] = field(default_factory=list)
    attributes: dict[str, Attribute] = field(default_factory=dict)

    def get(self, *names: str) -> Attribute | None:
        """The attribute under the first of its names that is used."""
        for name in names:
            if name in self.attributes:
                return self.attributes[name]
        return None

    def text(self, *names: str) -> str | None:
        attribute = self.get(*names)
        return attribute.text if attribute else None

    def take_subject(self) -> Attribute | None:
        return self.subjects.pop(0) if self.subjects else None

    def take_name(self) -> str | None:
        subject = self.take_subject()
        return identifier(subject.text) if subject else None

    def with_flags(self) -> "Head":
        """Reads the subjects that are left as attributes set to true."""
        for flag in self.subjects:
            true = Expression(Constant(True), flag.position)
            self.attributes.setdefault(flag.text, Attribute("true", flag.position, true))
        return self


def parse_head(text: str, start: Position, scope: Scope) -> Head:
    head = Head()
    offset = _end(_GAP, text, 0)
    while offset < len(text):
        position = Position(start.file, start.offset + offset)
        if when := _WHEN.match(text, offset):
            head.attributes["when"], offset = _condition(text, when.end(), position, scope)
        elif key := _KEY.match(text, offset):
            head.attributes[identifier(key[1])], offset = _value(text, key.end(), position, scope)
        else:
            subject, offset = _value(text, offset, position, scope)
            head.subjects.append(subject)
        offset = _end(_GAP, text, offset)
    return head


def _value(text: str, offset: int, position: Position, scope: Scope) -> tuple[Attribute, int]:
    quoted = _QUOTED.match(text, offset)
    word = _PLAIN_WORD.match(text, offset)
    if not word or word[0] in scope.parameters:
        if number := _NUMBER_WITH_COMMA.match(text, offset):
            return Attribute(number[0], position), number.end()
        parser = ExpressionParser(text, offset, scope)
        try:
            expression = parser.parse(position)
        except ExpressionError:
            pass
        else:
            end = parser.offset
            if quoted and quoted.end() == end:
                return Attribute(unquote(quoted[0]), position, expression, quoted=True), end
            if end == len(text) or _end(_GAP, text, end) > end:
                return Attribute(text[offset:end], position, expression), end
    if quoted:
        return Attribute(unquote(quoted[0]), position, quoted=True), quoted.end()
    end = _end(_WORD, text, offset)
    return Attribute(text[offset:end], position), end


def _condition(text: str, offset: int, position: Position, scope: Scope) -> tuple[Attribute, int]:
    """A `when` runs to the end of the head, unless more attributes follow a comma."""
    parser = ExpressionParser(text, offset, scope)
    try:
        expression = parser.parse(position)
    except ExpressionError:
        return Attribute(text[offset:], position), len(text)
    rest = text[parser.offset :].lstrip()
    if rest and not rest.startswith(",") and not _KEY.match(rest):
        return Attribute(text[offset:], position), len(text)
    return Attribute(text[offset : parser.offset], position, expression), parser.offset


def _end(pattern: re.Pattern[str], text: str, offset: int) -> int:
    match = pattern.match(text, offset)
    return match.end() if match else offset
