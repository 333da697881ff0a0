"""Passages: the runs of words that are translated as one, written out as Rea and read back.

A passage only prints. Whatever else a story does stands between passages, where no translation
can reach it.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from kiosk.rea.builtins import ARITY, MUTATORS, RANDOM
from kiosk.rea.diagnostics import Reporter
from kiosk.rea.expressions import Call, Expression, Parameter, Variable, terms_in
from kiosk.rea.source import Position, SourceFile
from kiosk.rea.syntax import nodes
from kiosk.rea.syntax.expression_parser import ExpressionError, Scope, parse_expression
from kiosk.rea.syntax.inline import InlineParser
from kiosk.rea.syntax.tree import is_blank
from kiosk.rea.syntax.weave import Group

PLACEHOLDER = re.compile(r"\\([{}])|\{([^{}]+)\}")
"""In a template: an escaped brace, or an expression."""
NOTHING = "{comment left out}"
"""The translation of a paragraph that a language does without."""

_HARMLESS = ARITY.keys() - RANDOM - MUTATORS
_SIGNS = re.compile(r"[\\{}\[`*_]|(?<=-)>")
_SIGNS_IN_BRACKETS = re.compile(r"[\\{}\[\]`*_>|]")
_NOWHERE = Position(SourceFile("", ""), 0)
_UNREADABLE = "has a placeholder that cannot be read"


@dataclass(slots=True)
class Passage:
    body: list[nodes.Node]


def with_passages(
    woven: Sequence[nodes.Node | Group], scope: Scope
) -> Iterator[nodes.Node | Group | Passage]:
    """Gathers each run of words. Spaces and line ends around it stay outside."""
    for is_words, run in groupby(woven, lambda node: _only_prints(node, scope)):
        if is_words:
            yield from _divided([node for node in run if not isinstance(node, Group)])
        else:
            yield from run


def escaped(text: str) -> str:
    """Plain text as prose that prints just that."""
    return _SIGNS.sub(r"\\\g<0>", text)


def written(body: Iterable[nodes.Node], signs: re.Pattern[str] = _SIGNS) -> str:
    """A passage as Rea, in one spelling however the author escaped it."""
    pieces = []
    for is_plain, run in groupby(body, _is_plain):
        if is_plain:
            pieces.append(signs.sub(r"\\\g<0>", literal(run)))
        else:
            pieces += map(_markup, run)
    return "".join(pieces)


def literal(body: Iterable[nodes.Node]) -> str:
    """A passage without its escapes and its emphasis."""

    def text(node: nodes.Node) -> str:
        if isinstance(node, nodes.Mark):
            return node.text if node.opens is None else ""
        return node.text if isinstance(node, nodes.Text) else _markup(node)

    return "".join(map(text, body))


def has_words(body: Iterable[nodes.Node]) -> bool:
    """Whether there is anything in it to translate."""
    return any(
        (isinstance(node, nodes.Text) and any(map(str.isalnum, node.text)))
        or (isinstance(node, nodes.Command) and bool(re.search('["“]', node.source)))
        for node in _within(body)
    )


def read_passage(text: str, offset: int = 0) -> list[nodes.Node] | None:
    """Reads a translation as if it stood at `offset`. None if a brace is never closed."""
    reporter = Reporter()
    parser = InlineParser(SourceFile("", text), reporter, 0, len(text))
    while parser.offset < len(text):
        start = parser.offset
        parser.read_to_line_end()
        if not text[start : parser.offset].strip():
            parser.emphasis.end_paragraph()
            parser.tree.add(nodes.BlankLine())
        elif parser.offset < len(text):
            parser.tree.add(nodes.LineEnd())
        parser.offset += 1
    body = parser.tree.finish()
    for node in _within(body):
        if isinstance(node, nodes.Command | nodes.Link | nodes.Mention):
            node.offset = offset
    is_broken = any(each.code != "parse/unterminated-bracket" for each in reporter.diagnostics)
    return None if is_broken else body


def mistake_in_passage(text: str, original: list[nodes.Node], scope: Scope) -> str:
    """Why a translation cannot stand in for a passage, or nothing if it can."""
    if text.count("{") > 100 + 2 * written(original).count("{"):
        return _UNREADABLE
    if (body := read_passage(text)) is None:
        return "has a brace or a bracket that cannot be read"
    for node in body:
        if not (isinstance(node, nodes.BlankLine) or _only_prints(node, scope)):
            is_command = isinstance(node, nodes.Command)
            return _UNREADABLE if is_command else "has markup that is not in the original"
    if _variations(body) != _variations(original):
        return "has other alternatives in its varying text than the original"
    return _difference(_references(body, scope), _references(original, scope))


def mistake_in_template(text: str, original: str, scope: Scope) -> str:
    """Why a translation cannot stand in for a name or a caption, or nothing if it can."""

    def references(template: str) -> set[str]:
        sources = filter(None, (match[2] for match in PLACEHOLDER.finditer(template)))
        return {name for source in sources for name in _reads(source, scope)}

    def has_stray_brace(template: str) -> bool:
        return bool(re.search("[{}]", PLACEHOLDER.sub("", template)))

    if has_stray_brace(text) and not has_stray_brace(original):
        return "has a brace that cannot be read"
    return _difference(references(text), references(original))


def _divided(run: list[nodes.Node]) -> Iterator[nodes.Node | Passage]:
    """Emphasis that reaches out of the run divides it, so a passage has only whole pairs."""
    opened: dict[str, int] = {}
    unpaired = []
    for index, node in enumerate(run):
        if isinstance(node, nodes.Mark) and node.opens:
            opened[node.text] = index
        elif isinstance(node, nodes.Mark) and node.opens is False:
            unpaired += [index] * (opened.pop(node.text, None) is None)
    start = 0
    for end in sorted([*unpaired, *opened.values(), len(run)]):
        yield from _trimmed(run[start:end])
        yield from run[end : end + 1]
        start = end + 1


def _trimmed(run: list[nodes.Node]) -> list[nodes.Node | Passage]:
    if not (filled := [index for index, node in enumerate(run) if not is_blank(node)]):
        return [*run]
    before, body, after = run[: filled[0]], run[filled[0] : filled[-1] + 1], run[filled[-1] + 1 :]
    if isinstance(first := body[0], nodes.Text) and not first.mono:
        body[0] = nodes.Text(words := first.text.lstrip())
        before.append(nodes.Text(first.text.removesuffix(words)))
    if isinstance(last := body[-1], nodes.Text) and not last.mono:
        body[-1] = nodes.Text(words := last.text.rstrip())
        after.insert(0, nodes.Text(last.text.removeprefix(words)))
    return [*before, Passage(body), *after]


def _only_prints(node: nodes.Node | Group, scope: Scope) -> bool:
    match node:
        case nodes.Link(label):
            return all(_only_prints(each, scope) for each in label)
        case nodes.Variation(_, alternatives):
            return all(_only_prints(each, scope) for words in alternatives for each in words)
        case nodes.Command(name, source, body=None, once=False, counted_as=None):
            is_value = not name or name in (*scope.parameters, *scope.constants)
            value = _parsed(source, scope) if is_value else None
            return value is not None and all(call.name in _HARMLESS for call in value.calls)
    return isinstance(node, nodes.Text | nodes.Mark | nodes.LineEnd | nodes.Mention)


def _is_plain(node: nodes.Node) -> bool:
    is_text = isinstance(node, nodes.Text) and not node.mono
    return is_text or (isinstance(node, nodes.Mark) and node.opens is None)


def _markup(node: nodes.Node) -> str:
    match node:
        case nodes.Text(text):
            return f"``{text}``" if "`" in text else f"`{text}`"
        case nodes.Mark(text):
            return text
        case nodes.Mention(card):
            return f"[@{card}]"
        case nodes.Link(label, target):
            return f"[{written(label, _SIGNS_IN_BRACKETS)} > {target}]"
        case nodes.Variation(mode, alternatives):
            return f"{{{mode}{'|'.join(written(w, _SIGNS_IN_BRACKETS) for w in alternatives)}}}"
        case nodes.Command(_, source):
            return f"{{{source}}}"
    return "\n"


def _within(body: Iterable[nodes.Node]) -> Iterator[nodes.Node]:
    for node in body:
        yield node
        if isinstance(node, nodes.Link):
            yield from _within(node.label)
        elif isinstance(node, nodes.Variation):
            yield from _within(each for words in node.alternatives for each in words)


def _variations(body: list[nodes.Node]) -> list[tuple[str, int]]:
    """A save counts these, and they draw on the random stream, so every language has the same."""
    found = (node for node in _within(body) if isinstance(node, nodes.Variation))
    return [(each.mode, len(each.alternatives)) for each in found]


def _references(body: list[nodes.Node], scope: Scope) -> set[str]:
    names = set()
    for node in _within(body):
        if isinstance(node, nodes.Command):
            names |= _reads(node.source, scope)
        elif isinstance(node, nodes.Mention):
            names.add(f"[@{node.card}]")
        elif isinstance(node, nodes.Link) and not node.target.startswith(("^", "*")):
            names.add(f"a link to {node.target}")
    return names


def _reads(source: str, scope: Scope) -> set[str]:
    """What a placeholder depends on. Its strings, and how it formats them, are the translator's."""
    if not (value := _parsed(source, scope)):
        return {f"{{{source}}}"}
    names = set()
    for term in terms_in(value.term):
        if isinstance(term, Variable):
            names.add(f"{{{'.'.join(term.path)}}}")
        elif isinstance(term, Parameter) or (isinstance(term, Call) and term.name not in _HARMLESS):
            names.add(f"{{{term.name}}}")
    return names


def _difference(own: set[str], original: set[str]) -> str:
    if extra := own - original:
        return f"has {min(extra)}, which the original has not"
    return f"lacks {min(original - own)}" if original - own else ""


def _parsed(source: str, scope: Scope) -> Expression | None:
    try:
        return parse_expression(source, _NOWHERE, scope)
    except ExpressionError:
        return None
