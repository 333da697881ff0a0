"""The trees that expressions are parsed into."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from kiosk.rea.patterns.pattern import Pattern
from kiosk.rea.source import Position


@dataclass(slots=True)
class Constant:
    value: bool | int | float | str | Pattern | None


@dataclass(slots=True)
class Variable:
    """A path that starts with a domain's canonical name, or with `event`."""

    path: tuple[str, ...]


@dataclass(slots=True)
class Parameter:
    name: str


@dataclass(slots=True)
class Returned:
    """What the function that was called just before gave back."""


@dataclass(slots=True)
class Index:
    target: "Term"
    key: "Term"


@dataclass(slots=True)
class InfixOperation:
    """A prefix, infix or `?` operator with its one, two or three operands."""

    operator: str
    operands: tuple["Term", ...]
    spans: tuple[slice, ...] = field(default=(), compare=False)
    """For `and`, where each operand stands in its expression's source."""


@dataclass(slots=True)
class Call:
    """A function call. An array literal calls `[]`, and a point calls `@`."""

    name: str
    arguments: tuple["Term", ...]
    named: tuple[tuple[str, "Term"], ...] = ()


Term = Constant | Variable | Parameter | Returned | Index | InfixOperation | Call


def parts_of(term: Term) -> tuple[Term, ...]:
    match term:
        case Index(target, key):
            return target, key
        case InfixOperation(_, operands):
            return operands
        case Call(_, arguments, named):
            return (*arguments, *(argument for _, argument in named))
    return ()


def terms_in(term: Term) -> Iterator[Term]:
    """The term itself, and then all that is inside it."""
    pending = [term]
    while pending:
        yield (term := pending.pop())
        pending += parts_of(term)


@dataclass(slots=True, eq=False)
class Expression:
    term: Term
    position: Position
    calls: tuple[Call, ...] = ()
    variables: tuple[Variable, ...] = ()
    source: str = ""
    """As the author wrote it. Empty for one that the compiler made up."""


def joined(operator: str, left: Expression, right: Expression) -> Expression:
    """Two expressions with an operator between them, in the place of the first."""
    term = InfixOperation(operator, (left.term, right.term))
    return Expression(
        term, left.position, left.calls + right.calls, left.variables + right.variables
    )


def fixed_name(value: Expression | Term | None) -> str | None:
    """An id that is written out, not worked out."""
    term = value.term if isinstance(value, Expression) else value
    return term.value if isinstance(term, Constant) and isinstance(term.value, str) else None


def number_in(term: Term) -> float | None:
    """A number that is written out."""
    value = term.value if isinstance(term, Constant) else None
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None


def signed_number_in(term: Term) -> float | None:
    """A number that is written out, with a minus or without."""
    if isinstance(term, InfixOperation) and term.operator == "-" and len(term.operands) == 1:
        return None if (number := number_in(term.operands[0])) is None else -number
    return number_in(term)


def clauses_of(condition: Expression) -> Iterator[Expression]:
    """The tests that `and` joins, in order, each with its own source. All must be true."""
    pending = [(condition.term, condition.source)]
    while pending:
        term, source = pending.pop()
        if isinstance(term, InfixOperation) and term.spans:
            sources = (condition.source[span] for span in term.spans)
            pending += reversed([*zip(term.operands, sources, strict=True)])
        else:
            yield replace(condition, term=term, source=" ".join(source.split()))


Template = tuple[str | Expression, ...]
"""Plain text with live `{…}` placeholders, such as a card's name."""
