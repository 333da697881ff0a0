"""Finds an area that nobody can be in, as far as that shows in what is written out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Literal

from kiosk.rea import instructions as op
from kiosk.rea.diagnostics import Reporter
from kiosk.rea.expressions import (
    Call,
    Constant,
    InfixOperation,
    Term,
    Variable,
    signed_number_in,
    terms_in,
)
from kiosk.rea.program import Program

GeometryType = Literal["point", "path", "area", "number", "other"]
VariableTypes = Mapping[tuple[str, ...], GeometryType | None]

_MADE_BY: dict[str, GeometryType] = {
    "@": "point",
    "path": "path",
    "[]": "other",
    **dict.fromkeys(("circle", "buffer", "area"), "area"),
}
_ADVICE = {
    "point": "A point has no size. Put a circle round it: circle(@(latitude, longitude), 30).",
    "path": "A path has no width. Give it one in metres: buffer(path(…), 30).",
}
_RADIUS = "The distance comes last, as a number of metres above 0, with no unit or quotes."
_CORNERS = "Write each corner as @(latitude, longitude)."


def check_areas(program: Program, reporter: Reporter) -> None:
    set_to: dict[tuple[str, ...], set[GeometryType | None]] = defaultdict(set)
    places = []
    for step in program.steps():
        match step:
            case op.Set(target, value) if ".".join(target.path) not in program.presets:
                set_to[target.path].add(_type_of(value.term, {}))
            case op.OpenZone(_, area) | op.Wait(place=(_, area)):
                places.append(area)
    variables = {path: types.pop() for path, types in set_to.items() if len(types) == 1}
    for area in places:
        for hint in _as_area(area.term, variables):
            reporter.add("eval/invalid-area", area.position, hint=hint)
    for expression in program.usage.expressions:
        for term in terms_in(expression.term):
            for hint in _mistakes_in(term, variables):
                reporter.add("eval/invalid-area", expression.position, hint=hint)


def _as_area(term: Term, variables: VariableTypes) -> Iterator[str]:
    """Advice for a term that should be an area and is none. Empty advice is the usual hint."""
    if isinstance(term, InfixOperation) and term.operator in ("+", "-"):
        for operand in term.operands:
            yield from _as_area(operand, variables)
    elif (found := _type_of(term, variables)) and found != "area":
        yield _ADVICE.get(found, "")


def _mistakes_in(term: Term, variables: VariableTypes) -> Iterator[str]:
    match term:
        case Call("circle" | "buffer", (middle, metres)):
            around = _type_of(middle, variables)
            radius = signed_number_in(metres)
            is_empty = radius is not None and (radius < 0 or (radius == 0 and around != "area"))
            if is_empty or _type_of(metres, variables) not in (None, "number"):
                yield _RADIUS
            elif around in ("number", "other"):
                yield ""
        case Call("area" | "path", corners):
            if any(_type_of(each, variables) not in (None, "point") for each in corners):
                yield _CORNERS
        case Call("@", numbers) if any(_type_of(each, variables) == "other" for each in numbers):
            yield "Write a latitude and a longitude as plain numbers, as in @(48.14, -17.1)."
        case Call("within", (point, area)) | InfixOperation("matches", (point, area)):
            if point == Variable(("context", "location")):
                yield from filter(None, _as_area(area, variables))


def _type_of(term: Term, variables: VariableTypes) -> GeometryType | None:
    """What a term gives, or None if that is known only as the story runs."""
    match term:
        case Call(name):
            return _MADE_BY.get(name)
        case Variable(path):
            return variables.get(path)
        case Constant(str(text)):
            return "number" if text.strip().lstrip("+-").replace(".", "", 1).isdigit() else "other"
    return None if signed_number_in(term) is None else "number"
