"""A precedence-climbing parser for expressions."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from kiosk.rea import limits
from kiosk.rea.expressions import (
    Call,
    Constant,
    Expression,
    Index,
    InfixOperation,
    Parameter,
    Term,
    Variable,
)
from kiosk.rea.patterns.pattern import PatternError, compile_pattern
from kiosk.rea.source import Position
from kiosk.rea.syntax.lexical import (
    LETTER,
    NAME,
    STRING,
    WORLD_FACTS,
    identifier,
    unquote,
    world_key,
)

DOMAINS = ("part", "story", "shared", "context")
LEXICAL = ("event", "vote", "race")
"""Read like domains, though a parameter may take their names."""
CONSTANTS = {"true": True, "false": False, "undefined": None}
RESERVED = frozenset({"begin", "end", "else", "elseif", *CONSTANTS})

_POWER = {
    operator: power
    for power, operators in enumerate(
        ["?", "or", "and", "not", "= !=", "< <= > >=", "in", "matches", "+ -", "* / %", "!"], 1
    )
    for operator in operators.split()
}
_LONGEST_CHAIN = 200
_INFIX = re.compile(
    rf"\s*(?:(?P<sign>!=|<=|>=|[-+*/%<>=?])"
    rf"|(?P<negated>!|not\s+)?(?P<word>in|matches|and|or)(?!{LETTER}))"
)
_OPERAND = re.compile(
    rf"\s*(?:(?P<number>(?>[0-9]*\.[0-9]+|[0-9]+))(?!{LETTER})|(?P<string>{STRING})"
    rf"|(?P<prefix>[-+!]|not(?!{LETTER}))|(?P<path>{NAME}(?:\.{LETTER}+)*)"
    r"|(?P<regex>/(?:\\.|\[(?:\\.|[^]\\\n])*\]|[^/\\\n\[])+/[a-z]*)|(?P<opener>@\s*\(|[(\[]))"
)
_PROPERTY = re.compile(rf"\.({LETTER}+)")
_REST_OF_A_WORLD = re.compile(rf"((?:-{LETTER}+)+)\.({'|'.join(WORLD_FACTS)})(?!{LETTER})")
_KEY = re.compile(rf"\s*({LETTER}+|{STRING})\s*=(?!=)")
_WITH_UNIT = re.compile(r"\s*([0-9][0-9.]*[^\W\d]+)")
_SPACE = re.compile(r"\s*")


class ExpressionError(Exception):
    def __init__(self, code: str, quote: str, hint: str = "") -> None:
        self.code = code
        self.quote = quote
        self.hint = hint


@dataclass(frozen=True)
class Scope:
    """What a name can mean. `domains` maps each spelling to the canonical one."""

    domains: Mapping[str, str]
    parameters: frozenset[str] = frozenset()
    constants: Mapping[str, Term] = field(default_factory=dict)
    """A module's own."""
    context: Mapping[tuple[str, ...], tuple[str, ...]] = field(default_factory=dict)
    """The canonical paths under `context.`, by the manifest's names for them."""


class ExpressionParser:
    """Reads one expression from `text`, and leaves `offset` just after it."""

    def __init__(self, text: str, offset: int, scope: Scope) -> None:
        self.text = text
        self.offset = self._start = offset
        self._scope = scope
        self._depth = 0
        self._operators = 0
        self._calls: list[Call] = []
        self._variables: list[Variable] = []

    def parse(self, position: Position) -> Expression:
        term = self._term()
        source = self.text[self._start : self.offset]
        return Expression(term, position, tuple(self._calls), tuple(self._variables), source)

    def _term(self, weakest: int = 0) -> Term:
        self._depth += 1
        if self._depth > limits.NESTING:
            raise ExpressionError("eval/depth-exceeded", "")
        chain_before, start = self._operators, self.offset
        term = self._operand()
        if self.text.startswith((".", "["), self.offset):
            term = self._suffixes(term)
        while (infix := _INFIX.match(self.text, self.offset)) and (
            _POWER[operator := infix["sign"] or infix["word"]] > weakest
        ):
            self.offset = infix.end()
            self._lengthen_chain()
            term = self._infix(operator, term)
            if operator == "and":
                term.spans = self._span(start, infix.start()), self._span(infix.end(), self.offset)
            if infix["negated"]:
                term = InfixOperation("!", (term,))
        self._operators = chain_before
        self._depth -= 1
        return term

    def _span(self, start: int, end: int) -> slice:
        return slice(start - self._start, end - self._start)

    def _lengthen_chain(self) -> None:
        self._operators += 1
        if self._operators > _LONGEST_CHAIN:
            raise ExpressionError("eval/expression-too-long", "")

    def _infix(self, operator: str, left: Term) -> InfixOperation:
        if operator != "?":
            return InfixOperation(operator, (left, self._term(_POWER[operator])))
        if_true = self._term()
        self._expect(":")
        return InfixOperation("?", (left, if_true, self._term()))

    def _operand(self) -> Term:
        match = _OPERAND.match(self.text, self.offset)
        if not match or not (kind := match.lastgroup):
            raise self._invalid()
        self.offset = match.end()
        text = match[kind]
        match kind:
            case "number":
                return _number(text)
            case "string":
                return Constant(unquote(text))
            case "prefix" if text == "not":
                return InfixOperation("!", (self._term(_POWER["not"]),))
            case "prefix":
                return InfixOperation(text, (self._term(_POWER["!"]),))
            case "path":
                return self._named(
                    identifier(self._whole_path(text) if ".world." in text else text)
                )
            case "regex":
                return _regex(text)
        if text == "(":
            term = self._term()
            self._expect(")")
            return term
        return self._call("[]", "]") if text == "[" else self._call("@", ")")

    def _whole_path(self, start: str) -> str:
        """Extends a path over hyphens that are no minus, as in `story.world.salt-marsh.won`."""
        domain, _, name = start.partition(".world.")
        if self._scope.domains.get(domain) != "story" or not name or "." in name:
            return start
        if not (rest := _REST_OF_A_WORLD.match(self.text, self.offset)):
            return start
        self.offset = rest.end()
        return f"{domain}.world.{world_key(name + rest[1])}.{rest[2]}"

    def _named(self, name: str) -> Term:
        if name in CONSTANTS:
            return Constant(CONSTANTS[name])
        if self.text.startswith("(", self.offset):
            self.offset += 1
            return self._call(name, ")")
        first, *rest = name.split(".")
        if first in self._scope.parameters:
            term: Term = Parameter(first)
            for key in rest:
                self._lengthen_chain()
                term = Index(term, Constant(key))
            return term
        if name in self._scope.constants:
            return self._scope.constants[name]
        if rest[:1] == ["executed"] and first not in self._scope.domains:
            return Variable(("executed", first, *rest[1:]))
        if first in self._scope.domains and rest:
            domain, path = self._scope.domains[first], tuple(rest)
            for own, canonical in self._scope.context.items() if domain == "context" else ():
                if tuple(rest[: len(own)]) == own:
                    path = *canonical, *rest[len(own) :]
            self._variables.append(Variable((domain, *path)))
            return self._variables[-1]
        code = "parse/reserved-word-misuse" if first in RESERVED else "link/unknown-domain"
        raise ExpressionError(code, name)

    def _call(self, name: str, closer: str) -> Call:
        arguments: list[Term] = []
        named: list[tuple[str, Term]] = []
        while not self._take(closer):
            key = _KEY.match(self.text, self.offset)
            if key and self._names_argument(key, name):
                self.offset = key.end()
                label = unquote(key[1]) if key[1][0] in '"“”„' else identifier(key[1])
                named.append((label, self._term()))
            else:
                arguments.append(self._term())
            if not self._take(","):
                self._expect(closer)
                break
        self._calls.append(Call(name, tuple(arguments), tuple(named)))
        return self._calls[-1]

    def _names_argument(self, key: re.Match[str], function: str) -> bool:
        """Whether an argument is named. `n=1` is, but `n = 1` is a test if `n` has a value."""
        if key[0].endswith(f"{key[1]}="):
            return True
        is_parameter = key[1] in self._scope.parameters and function != "[]"
        return bool(re.fullmatch(NAME, key[1])) and key[1] not in CONSTANTS and not is_parameter

    def _suffixes(self, term: Term) -> Term:
        while True:
            if match := _PROPERTY.match(self.text, self.offset):
                self.offset = match.end()
                term = Index(term, Constant(identifier(match[1])))
            elif self.text.startswith("[", self.offset):
                self.offset += 1
                term = Index(term, self._term())
                self._expect("]")
            else:
                return term
            self._lengthen_chain()

    def _take(self, sign: str) -> bool:
        after_space = skip_space(self.text, self.offset)
        if found := self.text.startswith(sign, after_space):
            self.offset = after_space + 1
        return found

    def _expect(self, sign: str) -> None:
        if not self._take(sign):
            raise self._invalid()

    def _invalid(self) -> ExpressionError:
        if amount := _WITH_UNIT.match(self.text, self.offset):
            hint = 'Write a number with no unit. A distance is in metres, and a time is as in "5m".'
            return ExpressionError("eval/invalid-expression", amount[1], hint)
        return ExpressionError("eval/invalid-expression", self.text)


def skip_space(text: str, offset: int) -> int:
    match = _SPACE.match(text, offset)
    return match.end() if match else offset


def parse_expression(text: str, position: Position, scope: Scope) -> Expression:
    """Parses all of `text`."""
    parser = ExpressionParser(text, 0, scope)
    expression = parser.parse(position)
    if text[parser.offset :].strip():
        raise ExpressionError("eval/invalid-expression", text)
    return expression


def _number(literal: str) -> Constant:
    if literal.isdigit() and len(literal) < 16:
        return Constant(int(literal))
    return Constant(number if math.isfinite(number := float(literal)) else None)


def _regex(literal: str) -> Constant:
    source, _, flags = literal[1:].rpartition("/")
    try:
        return Constant(compile_pattern(source, flags))
    except PatternError:
        raise ExpressionError("eval/invalid-expression", literal) from None
