"""Reads which inputs a card, a block or a handler takes. A mistake there never lets in more."""

import re
from collections.abc import Iterable
from dataclasses import replace

from kiosk.rea.compiler.attributes import Attributes
from kiosk.rea.compiler.emitter import Emitter
from kiosk.rea.expressions import Constant, Expression, InfixOperation
from kiosk.rea.input_kinds import ACTIVATIONS
from kiosk.rea.syntax.arguments import Arguments, Attribute
from kiosk.rea.syntax.signatures import VALUE_FILTERS
from kiosk.text import closest

_OTHER_WORDS = frozenset(
    """
    value values code codes barcode qr uid tag id key payload data label phrase word words equals
    is exact exactly regex regexp filter expect expected answer prefix contains
    """.split()
).union(ACTIVATIONS)
"""What authors call a trigger's value when they guess."""
_LIKE_A_PATTERN = re.compile(r"^\^|\$$|\\d|\.\*")


def widening_mistake(
    arguments: Arguments, unknown: Iterable[str], filters: Iterable[str] = VALUE_FILTERS
) -> Attribute | None:
    """What was meant to narrow a trigger, and does not. `filters` are the right ways to do so."""
    filters = list(filters)
    if cut := next((each for key in filters if (each := arguments.get(key)) and each.is_cut), None):
        return cut
    is_narrowed = not filters or bool(arguments.get(*filters))
    for stray in arguments.leftovers[:1]:
        if not is_narrowed or _is_near(stray.text.lower(), ["when"]) or stray.text == "if":
            return stray
    for key in unknown:
        attribute, word = arguments.attributes[key], key.lower()
        names_value = word in _OTHER_WORDS or _is_near(word, filters)
        if not is_narrowed and (names_value or _LIKE_A_PATTERN.search(attribute.text)):
            return attribute
        if not arguments.get("when") and _is_near(word, ["when"]):
            return attribute
    return None


def is_closed_by_mistake(
    emitter: Emitter, attributes: Attributes, filters: Iterable[str] = VALUE_FILTERS
) -> bool:
    """Whether a mistake keeps a block or a handler from taking any input. Reports it."""
    arguments = attributes.arguments
    if mistake := widening_mistake(arguments, arguments.unknown, filters):
        emitter.reporter.add("parse/unreadable-trigger", mistake.position)
    return bool(mistake) or has_broken_filter(attributes)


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
    test = emitter.expression(f"lower(event.value) = lower(trim({target.source}))", target.position)
    if not when:
        return test
    return replace(
        when,
        term=InfixOperation("and", (test.term, when.term)),
        calls=test.calls + when.calls,
        variables=test.variables + when.variables,
    )


def _is_near(word: str, names: list[str]) -> bool:
    return bool(closest(word, names, cutoff=0.7))
