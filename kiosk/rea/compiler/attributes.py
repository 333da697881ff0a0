"""Reads attributes that are fixed when the story is compiled. A bad one gets its default."""

import math
import re
from typing import TypeVar

from kiosk.rea.compiler.emitter import Emitter
from kiosk.rea.definitions import EVERY_CARD
from kiosk.rea.durations import seconds_in
from kiosk.rea.expressions import (
    Call,
    Constant,
    Expression,
    Parameter,
    Template,
    fixed_name,
    joined,
    terms_in,
)
from kiosk.rea.patterns.pattern import Pattern, PatternError, compile_pattern, trimmed
from kiosk.rea.syntax.arguments import Arguments, Attribute
from kiosk.rea.syntax.lexical import NAME, identifier
from kiosk.rea.syntax.passages import PLACEHOLDER

Word = TypeVar("Word", bound=str)

_PATH_OR_CALL = re.compile(rf"\s*{NAME}[.(]")
_NUMBER = re.compile(r"\s*([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+))\s*(%?)\s*")


class Attributes:
    """Reads one command's attributes as typed values, and reports the bad ones."""

    def __init__(self, emitter: Emitter, arguments: Arguments) -> None:
        self._emitter = emitter
        self.arguments = arguments

    def name(self, *keys: str) -> str | None:
        text = self.arguments.text(*keys)
        return identifier(text) if text else None

    def template(self, key: str) -> Template:
        attribute = self.arguments.get(key)
        if not attribute:
            return ()
        is_shown = key not in ("image", "back", "icon")
        return self._emitter.template(attribute.text, attribute.position, is_shown=is_shown)

    def file(self, key: str) -> str | None:
        """The name of a file, of which each language may have its own."""
        if not (attribute := self.arguments.get(key)):
            return None
        return self._emitter.translated(attribute.text, attribute.position, "file")

    def value(self, key: str) -> Expression | None:
        attribute = self.arguments.get(key)
        return attribute.value if attribute else None

    def flag(self, key: str) -> bool | None:
        word = self.word(key, ("true", "false"))
        return word == "true" if word else None

    def word(self, key: str, allowed: tuple[Word, ...]) -> Word | None:
        if not (attribute := self.arguments.get(key)):
            return None
        word = next((word for word in allowed if word == attribute.text.lower()), None)
        if not word:
            self.reject(key, attribute, " or ".join(allowed))
        return word

    def number(self, key: str, default: float, least: float = -math.inf) -> float:
        if not (attribute := self.arguments.get(key)):
            return default
        match = _NUMBER.fullmatch(attribute.text)
        if match and not match[2] and least <= (number := float(match[1])) and abs(number) < 1e15:
            return number
        self.reject(key, attribute, "a number" + (f" from {least} up" if least >= 0 else ""))
        return default

    def live_number(self, key: str, least: float = -math.inf) -> Expression | None:
        """A number that may be worked out as the story runs. One that is written out is checked."""
        value = self.value(key)
        is_fixed = value and isinstance(value.term, Constant)
        return None if is_fixed and math.isnan(self.number(key, math.nan, least)) else value

    def how_many(self, key: str, default: int) -> int:
        return (
            EVERY_CARD if self.arguments.text(key) == "all" else int(self.number(key, default, 1))
        )

    def duration(self, key: str) -> Expression | None:
        attribute = self.arguments.get(key)
        text = fixed_name(attribute.value) if attribute else None
        if attribute and text is not None and seconds_in(text) is None and not text.isdigit():
            self.reject(key, attribute, "a length of time")
            return None
        return self.value(key)

    def percentage(self, *keys: str) -> float | None:
        if not (attribute := self.arguments.get(*keys)):
            return None
        if not (match := _NUMBER.fullmatch(attribute.text)):
            self._emitter.reporter.add("parse/invalid-position", attribute.position, attribute.text)
            return None
        number = min(100.0, max(0.0, float(match[1])))
        return int(number) if number.is_integer() else number

    def pattern(self, key: str) -> Pattern | None:
        """An attribute as a pattern. None if it is absent, or broken, which is reported."""
        if not (attribute := self.arguments.get(key)):
            return None
        term = attribute.value.term
        literal = term.value if isinstance(term, Constant) else None
        if not attribute.text:
            self._emitter.reporter.add("parse/unreadable-trigger", attribute.position)
            return None
        try:
            return compile_pattern(
                literal.source if isinstance(literal, Pattern) else attribute.text
            )
        except PatternError:
            code = "parse/invalid-storylet-match"
            self._emitter.reporter.add(code, attribute.position, attribute.text)
            return None

    def target(self) -> Expression | None:
        """A whole value. None if it is absent, and also if it is empty, which is reported."""
        if not (attribute := self.arguments.get("target")):
            return None
        if attribute.value.variables or not (attribute.quoted or _is_plain(attribute.value)):
            return attribute.value
        if filled := self._filled(attribute):
            return filled
        if not (text := trimmed(re.sub(r"\\([{}])", r"\1", attribute.text))):
            self._emitter.reporter.add("parse/unreadable-trigger", attribute.position)
        return Expression(Constant(text), attribute.position) if text else None

    def _filled(self, attribute: Attribute) -> Expression | None:
        """Text with `{…}` values in it, as a sum. Braces round anything else, as in JSON, stay."""
        parameters = self._emitter.here.scope.parameters
        inside = [found[2] for found in PLACEHOLDER.finditer(attribute.text) if found[2]]
        if not any(_PATH_OR_CALL.match(each) or each.strip() in parameters for each in inside):
            return None
        whole = Expression(Constant(""), attribute.position)
        for piece in self._emitter.pieces(attribute.text, attribute.position):
            part = Expression(Constant(piece), whole.position) if isinstance(piece, str) else piece
            whole = joined("+", whole, part)
        whole.source = f'"{attribute.text}"'
        return whole

    def note_overridden(self, *keys: str) -> None:
        """Reports all but the first that is given, of attributes that do one job."""
        given = [key for key in keys if self.arguments.get(key)]
        for key in given[1:]:
            position = self.arguments.attributes[key].position
            self._emitter.reporter.add("parse/overridden-attribute", position, key, given[0])

    def expression(self, *keys: str) -> Expression | None:
        """An attribute that can only be an expression, which may therefore be in quotes."""
        if not (attribute := self.arguments.get(*keys)):
            return None
        if attribute.expression and not attribute.quoted:
            return attribute.expression
        return self._emitter.expression(attribute.text, attribute.position)

    def when(self) -> Expression | None:
        self.note_overridden("when", "require")
        if condition := self.expression("when", "require"):
            self._emitter.findings.whens.append(condition)
        return condition

    def note_picture(self, key: str) -> None:
        """Notes a picture for the asset check, unless its name is worked out as the story runs."""
        attribute = self.arguments.get(key)
        if attribute and not re.search(r"(?<!\\)\{", attribute.text):
            self._emitter.note_asset("image", attribute.text, attribute.position)

    def note_icon(self) -> None:
        """Notes an icon for the asset check, unless it is a symbol or the name of one."""
        if re.search(r"\w\.\w{3,4}$", self.arguments.text("icon") or ""):
            self.note_picture("icon")

    def reject(self, key: str, attribute: Attribute, expected: str) -> None:
        reporter = self._emitter.reporter
        reporter.add("parse/invalid-attribute", attribute.position, key, expected, attribute.text)


def _is_plain(value: Expression) -> bool:
    """Whether a value has no call or parameter, as in `1974-12`, which is then no sum."""
    return not any(isinstance(term, Parameter | Call) for term in terms_in(value.term))


def named(attribute: Attribute | None) -> Expression | None:
    """An id, which is fixed unless it is worked out from variables."""
    if not attribute:
        return None
    value = attribute.value
    if isinstance(value.term, Constant):
        return Expression(Constant(identifier(attribute.text)), attribute.position)
    return value
