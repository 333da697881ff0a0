"""Gathers the messages of staff mode and of the worlds' rules from the source, for `messages`."""

import ast
import re
from collections.abc import Iterator
from itertools import count, islice, product
from pathlib import Path

from babel.messages.catalog import Catalog

from kiosk.ui.messages import Area
from kiosk.worlds.keywords import KEYWORDS

_ROOT = Path(__file__).parents[2]
_SOURCES: dict[Area, tuple[str, ...]] = {
    "staff": (
        "kiosk/ui/staff/**/*.py",
        "kiosk/ui/shell/recording_strip.py",
        "kiosk/health/**/*.py",
        "kiosk/reports/visits.py",
        "kiosk/reports/words.py",
        "kiosk/site/**/*.py",
        "kiosk/storage/usb.py",
        "kiosk/field/recording/*.py",
        "kiosk/rea/input_kinds.py",
        "hardware/**/*.py",
    ),
    "rules": tuple(
        f"kiosk/worlds/{name}.py" for name in ("effects/*", "presenter", "keywords", "choices")
    ),
}
_PHASE_SOURCES = "kiosk/package/*.py", "kiosk/authoring/exhibit/*.py", "kiosk/authoring/labels/*.py"
"""Of these, staff mode shows only the names of the phases."""
_COUNTERS = ("counted", "several", "between", "_need")
"""Functions that put a number before their noun."""
_WORDED_BY = ("gain", "progress_to", "_need")
"""Functions of the rules that are given single words."""
_NOT_SHOWN = re.compile(r"(log|re|regex)\.\w+|.*\.(execute\w*|strftime|tr|count)|TypeVar|getattr")
_CODE = re.compile(r"[\\_<>=|*^]|^\s*(SELECT|INSERT|DELETE|UPDATE|CREATE)\b")
_GAP = "\0"
_MOST_VARIANTS = 16


def add_messages(catalogue: Catalog) -> None:
    for area, patterns in _SOURCES.items():
        for name, module in _modules(patterns):
            for message in _messages(module, area):
                catalogue.add(message, locations=[(name, 0)], context=area)
    for name, module in _modules(_PHASE_SOURCES):
        for message in _phase_names(module):
            catalogue.add(message, locations=[(name, 0)], context="staff")
    for keyword in KEYWORDS:
        catalogue.add(keyword, context="rules")
        catalogue.add(f"{keyword} {{0}}", context="rules")


def _modules(patterns: tuple[str, ...]) -> Iterator[tuple[str, ast.Module]]:
    for path in sorted({path for pattern in patterns for path in _ROOT.glob(pattern)}):
        yield path.name, ast.parse(path.read_bytes())


def _phase_names(module: ast.Module) -> Iterator[str]:
    for node in ast.walk(module):
        match node:
            case ast.Call(ast.Name("phase" | "as_phase"), [ast.Constant(str(name)), *_]):
                yield name


def _messages(node: ast.AST, area: Area) -> Iterator[str | tuple[str, str]]:
    match node:
        case ast.Expr(ast.Constant()) | ast.Compare() | ast.Assert() | ast.MatchValue():
            return
        case ast.Subscript(ast.Name("Literal")) | ast.keyword("kind" | "icon" | "pattern"):
            return
        case ast.Raise() if area == "rules":
            return
        case ast.Call(function) if _NOT_SHOWN.fullmatch(ast.unparse(function)):
            return
        case ast.Constant(str()) | ast.JoinedStr():
            yield from filter(None, (_numbered(each) for each in _variants(node)))
            for part in getattr(node, "values", ()):
                yield from _in_gap(part, area)
            return
    yield from _single_words(node, area)
    annotations = getattr(node, "annotation", None), getattr(node, "returns", None)
    for child in ast.iter_child_nodes(node):
        if child not in annotations:
            yield from _messages(child, area)


def _single_words(node: ast.AST, area: Area) -> Iterator[str | tuple[str, str]]:
    """The nouns and joining words that only their use tells from names in the code."""
    match node:
        case ast.Call(ast.Attribute(ast.Constant(str(joint)), "join")) if re.search("[a-z]", joint):
            yield f"{{0}}{joint}{{1}}"
        case ast.Call(ast.Attribute(ast.Dict(), "get"), [_, ast.Constant(str(word))]):
            yield word
        case ast.Dict(_, values) if area == "rules":
            texts = (each.value for each in values if isinstance(each, ast.Constant))
            yield from (each for each in texts if isinstance(each, str) and each.islower())
        case ast.Call(ast.Name(name) | ast.Attribute(_, name), arguments):
            constants = [a.value for a in arguments if isinstance(a, ast.Constant)]
            words = [each for each in constants if isinstance(each, str) and each]
            if name in _COUNTERS:
                nouns = words[-2:-1] if name == "_need" else words[-1:]
                yield from ((f"{{0}} {noun}", f"{{0}} {noun}s") for noun in nouns)
            if name in _WORDED_BY and area == "rules":
                yield from words[-1:]


def _in_gap(part: ast.AST, area: Area) -> Iterator[str | tuple[str, str]]:
    """The messages in a gap, without the alternatives that `_variants` has written out."""
    match part:
        case ast.FormattedValue(value):
            yield from _in_gap(value, area)
        case ast.IfExp(_, body, otherwise):
            yield from (*_in_gap(body, area), *_in_gap(otherwise, area))
        case ast.JoinedStr(values):
            yield from (message for each in values for message in _in_gap(each, area))
        case _ if not isinstance(part, ast.Constant):
            yield from _messages(part, area)


def _variants(node: ast.AST) -> list[str]:
    """Each way in which a string can read, with a mark for each value that is set into it."""
    match node:
        case ast.Constant(str(text)):
            return [re.sub(r"\{\w*\}", _GAP, text)]
        case ast.FormattedValue(value):
            return _variants(value)
        case ast.IfExp(_, body, otherwise):
            return _variants(body) + _variants(otherwise)
        case ast.JoinedStr(values):
            ways = islice(product(*map(_variants, values)), _MOST_VARIANTS)
            return ["".join(way) for way in ways]
    return [_GAP]


def _numbered(text: str) -> str | None:
    """The message with its gaps numbered, or None if it is not words for people."""
    # What begins with a space or a comma is added to the end of something else.
    text = re.sub(f"{_GAP}+", _GAP, re.sub(r"^(?=,? [a-z(].*\S$)", _GAP, text).strip())
    # A gap beside a whole sentence holds other sentences, which are translated apart.
    text = re.sub(rf"^{_GAP} (?=[A-Z][a-z]+ \w+ .*\.$)|(?<=[a-z]\.) {_GAP}$", "", text)
    is_word = re.fullmatch(r"[A-Z][a-z]+[.…?]?", text)
    has_words = " " in text and re.search(r"[A-Za-z]{2}", text)
    if not (is_word or has_words) or _CODE.search(text) or re.search("[{}]", text):
        return None
    numbers = count()
    return re.sub(_GAP, lambda _: f"{{{next(numbers)}}}", text)
