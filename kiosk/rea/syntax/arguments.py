"""What follows a command's name: its subjects, its attributes and a trailing `when`."""

import re
from dataclasses import dataclass, field

from kiosk.rea.expressions import Constant, Expression
from kiosk.rea.source import Position
from kiosk.rea.syntax.expression_parser import ExpressionError, ExpressionParser, Scope
from kiosk.rea.syntax.lexical import LETTER, NAME, STRING, identifier, unquote
from kiosk.rea.syntax.signatures import Signature

_GAP = re.compile(r"[\s,]*")
_WHEN = re.compile(rf"when(?!{LETTER}|\s*=)")
_KEY = re.compile(rf"({NAME}(?:-{LETTER}+)*)\s*=\s*")
_FLAG = re.compile(NAME)
_QUOTED = re.compile(STRING)
_WORD = re.compile(r"(?:\{[^{}\s]*\}|[^\s,])*")
_CALL = re.compile(rf"(?:@|{NAME})\(")
_IN_CALL = re.compile(rf"{STRING}|[()]|\s[-+]\s+|(?P<gap>[\s,]|\Z)")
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
    is_cut: bool = False
    """Whether stray text follows it, which was probably meant as a part of it."""

    @property
    def value(self) -> Expression:
        """The attribute as an expression to work out as the story runs. A bare word is a string."""
        return self.expression or Expression(Constant(self.text), self.position)

    @property
    def is_text(self) -> bool:
        """Whether it is words, and no number, flag or other expression."""
        return self.quoted or not self.expression

    @property
    def follows_comma(self) -> bool:
        file, offset = self.position
        return file.text[max(0, offset - 200) : offset].rstrip().endswith(",")


@dataclass(slots=True)
class Arguments:
    subjects: list[Attribute] = field(default_factory=list)
    attributes: dict[str, Attribute] = field(default_factory=dict)
    unknown: list[str] = field(default_factory=list)
    """The attributes that its command does not have."""
    leftovers: list[Attribute] = field(default_factory=list)
    """What is neither a subject nor an attribute."""
    repeated: list[str] = field(default_factory=list)
    """The attributes that are written more than once. The last counts."""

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

    def fit(self, signature: Signature) -> None:
        """Makes flags of bare words that are no subjects, and notes all that does not belong."""
        written, self.subjects = self.subjects, []
        named = list(self.attributes.values())
        room = signature.subjects - bool(self.get(*signature.instead))
        for each in written:
            earlier = [other for other in named if other.position.offset < each.position.offset]
            is_flag = each.text in signature.attributes and not each.quoted
            may_stand_here = not earlier or (signature.instead and not is_flag)
            if may_stand_here and len(self.subjects) < room:
                self.subjects.append(each)
            elif is_flag or (not each.quoted and _FLAG.fullmatch(each.text) and each.follows_comma):
                true = Expression(Constant(True), each.position)
                self.attributes.setdefault(each.text, Attribute("true", each.position, true))
            else:
                self.leftovers.append(each)
                if earlier and not each.follows_comma:
                    max(earlier, key=lambda other: other.position.offset).is_cut = True
        self.unknown = [key for key in self.attributes if key not in signature.attributes]


def parse_arguments(text: str, start: Position, scope: Scope) -> Arguments:
    arguments = Arguments()
    offset = _end(_GAP, text, 0)
    while offset < len(text):
        position = Position(start.file, start.offset + offset)
        if when := _WHEN.match(text, offset):
            if "when" in arguments.attributes:
                arguments.repeated.append("when")
            arguments.attributes["when"], offset = _condition(text, when.end(), position, scope)
        elif key := _KEY.match(text, offset):
            if (name := identifier(key[1])) in arguments.attributes:
                arguments.repeated.append(name)
            arguments.attributes[name], offset = _value(text, key.end(), position, scope)
        else:
            subject, offset = _value(text, offset, position, scope)
            arguments.subjects.append(subject)
        offset = _end(_GAP, text, offset)
    return arguments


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
    end = _end_of_call(text, offset) or _end(_WORD, text, offset)
    return Attribute(text[offset:end], position), end


def _end_of_call(text: str, offset: int) -> int | None:
    """Where a call ends that cannot be read, so that its commas do not cut it to pieces."""
    if not _CALL.match(text, offset):
        return None
    depth = 0
    for sign in _IN_CALL.finditer(text, offset):
        depth += (sign[0] == "(") - (sign[0] == ")")
        if depth <= 0 and sign["gap"] is not None:
            return sign.start()
    return None


def _condition(text: str, offset: int, position: Position, scope: Scope) -> tuple[Attribute, int]:
    """Reads a `when`, which runs to the end unless more attributes follow a comma."""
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
