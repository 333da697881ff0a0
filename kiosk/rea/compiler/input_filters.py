"""Reads which inputs a card, a block or a handler takes. A mistake there never lets in more."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

from kiosk.rea.compiler.attributes import Attributes
from kiosk.rea.compiler.emitter import DeferredChecks, Emitter
from kiosk.rea.diagnostics import Reporter
from kiosk.rea.expressions import Call, Constant, Expression, Variable, joined, terms_in
from kiosk.rea.input_kinds import ACTIVATIONS, input_kind
from kiosk.rea.syntax.arguments import Arguments, Attribute
from kiosk.rea.syntax.lexical import STRING_ON_ONE_LINE
from kiosk.rea.syntax.nodes import Command
from kiosk.rea.syntax.signatures import VALUE_FILTERS
from kiosk.text import closest

_INPUT_WORDS = frozenset({"qr", "barcode", "scanned", "rfid", "trigger", "scan", "nfc", "listen"})
_VALUE_WORDS = _INPUT_WORDS.union(
    ACTIVATIONS,
    """
    value values code codes qrcode uid tag id key payload data label phrase word words equals
    is exact exactly regex regexp filter expect expected answer prefix contains
    url uri content string input ean upc isbn say
    """.split(),
)
"""What authors call a trigger's value when they guess."""
_LIKE_A_PATTERN = re.compile(r"^\^|\$$|\\d|\.\*")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W_\d]+")
_BEGIN = re.compile(r"[\s,]*begin\s*\}")
_LIKE_AN_ATTRIBUTE = re.compile(
    rf"\s*(?P<key>[a-z]\w*|\w+(?= *=)) *[:=] *(?:{STRING_ON_ONE_LINE}|[^\s{{]+)[ ,]*(?=\n|\{{end)"
)


def widening_mistake(
    arguments: Arguments,
    unknown: Iterable[str],
    filters: Iterable[str] = VALUE_FILTERS,
    suspects: Collection[str] = (),
) -> Attribute | None:
    """What was meant to narrow a trigger, and does not. `filters` are the right ways to do so.

    `suspects` are unknown attributes that count as the value whatever they are called.
    """
    filters = list(filters)
    if cut := next((each for key in filters if (each := arguments.get(key)) and each.is_cut), None):
        return cut
    is_narrowed = not filters or bool(arguments.get(*filters))
    for stray in arguments.leftovers[:1]:
        if not is_narrowed or _is_near(stray.text.lower(), ["when"]) or stray.text == "if":
            return stray
    for key in unknown:
        attribute = arguments.attributes[key]
        is_value = _names_value(key, filters) or _LIKE_A_PATTERN.search(attribute.text)
        if not is_narrowed and (is_value or key in suspects):
            return attribute
        if not arguments.get("when") and _is_near(key.lower(), ["when"]):
            return attribute
    return None


def note_filter_in_body(emitter: Emitter, command: Command, arguments: Arguments) -> None:
    """Counts a first line such as `code: KEY` or `target="KEY"` among the command's leftovers."""
    text = emitter.file.text
    line = _BEGIN.match(text, command.offset + 1 + len(command.source))
    while line and (line := _LIKE_AN_ATTRIBUTE.match(text, line.end())):
        if not arguments.get(line["key"]) and _names_value(line["key"], list(VALUE_FILTERS)):
            arguments.leftovers.append(Attribute(line[0], emitter.at(line.start("key"))))


def is_closed_by_mistake(
    emitter: Emitter, attributes: Attributes, filters: Iterable[str], suspects: Collection[str]
) -> bool:
    """Whether a mistake keeps a block or a handler from taking any input. Reports it."""
    arguments = attributes.arguments
    if mistake := widening_mistake(arguments, arguments.unknown, filters, suspects):
        emitter.reporter.add("parse/unreadable-trigger", mistake.position)
    return bool(mistake) or has_broken_filter(attributes)


def takes_any_value(kind: str, arguments: Arguments, when: Expression | None) -> bool:
    """Whether inputs of this kind have a value, and nothing asks what it is."""
    asks = when and any(variable.path[0] == "event" for variable in when.variables)
    return input_kind(kind).has_value and not (asks or arguments.get(*VALUE_FILTERS))


def check_handler_names(reporter: Reporter, findings: DeferredChecks) -> None:
    """Reports a handler's `name` that nothing reads. One in capitals was meant as a code."""
    expressions = findings.expressions if findings.named_handlers else ()
    terms = (term for expression in expressions for term in terms_in(expression.term))
    read = {term.path[:2] for term in terms if isinstance(term, Variable)}
    for handler, name in findings.named_handlers:
        if ("executed", name) in read:
            continue
        position = handler.body.position
        if name.isupper() or name.isdigit():
            reporter.add("parse/unreadable-trigger", position)
            handler.when = Expression(Constant(False), position)
        else:
            reporter.add("link/trigger-not-narrowed", position, "name")


def has_broken_filter(attributes: Attributes, keys: Iterable[str] = VALUE_FILTERS) -> bool:
    """Whether an attribute that narrows an input is broken. Reports it."""
    given = (key for key in keys if attributes.arguments.get(key))
    return any(not (attributes.target() if k == "target" else attributes.pattern(k)) for k in given)


def with_live_target(
    emitter: Emitter, when: Expression | None, target: Expression | None
) -> Expression | None:
    """Adds to the `when` a target that is worked out as the story runs."""
    if not target or isinstance(target.term, Constant):
        return when
    trim = Call("trim", (target.term,))
    lower = Call("lower", (trim,))
    wanted = replace(target, term=lower, calls=(*target.calls, trim, lower))
    test = joined("=", emitter.expression("lower(event.value)", target.position), wanted)
    test.source = f"event.value = {target.source.strip()}"
    if not when:
        return test
    return replace(joined("and", test, when), position=when.position, source=when.source)


def _names_value(key: str, filters: list[str]) -> bool:
    """Whether a key says "this is the value", as `taget`, `tag_id` and `qr_text` do."""
    words = [word.lower() for word in _WORD.findall(key)]
    is_plain = _INPUT_WORDS.union(filters).intersection(words) and words[-1] in _VALUE_WORDS
    is_all_value = words and all(word in _VALUE_WORDS or word in filters for word in words)
    return bool(is_plain or is_all_value) or _is_near(key.lower(), filters)


def _is_near(word: str, names: list[str]) -> bool:
    return bool(closest(word, names, cutoff=0.7))
