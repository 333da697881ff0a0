"""The inputs that are worth trying on a story, worked out from its own text."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from itertools import islice

from kiosk.engine.expressions.evaluator import GEOMETRY
from kiosk.rea.expressions import Call, Constant, Expression, terms_in
from kiosk.rea.instructions import Print, Switch, Write
from kiosk.rea.patterns.examples import samples
from kiosk.rea.patterns.pattern import Pattern
from kiosk.rea.program import Program

_VALUES_FOR_A_PATTERN = 4
_SENSED = ("tilt", "acceleration", "speed", "heading")


class CandidateInputs:
    """The values, places and measurements that one story could respond to."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._samples: dict[Pattern, list[str]] = {}

    def fitting(self, pattern: Pattern | None) -> list[str]:
        """Gives values that fit a pattern, or with none all that the story compares with."""
        if pattern is None:
            return self.guesses
        if pattern not in self._samples:
            self._samples[pattern] = [*islice(samples(pattern), _VALUES_FOR_A_PATTERN)] or [""]
        return self._samples[pattern]

    @cached_property
    def inputs(self) -> dict[str, list[list[str]]]:
        """The values that each card and handler would take, by kind of input."""
        inputs: dict[str, list[list[str]]] = defaultdict(list)
        for kind, cards in self.program.triggered.items():
            inputs[kind] += [self.fitting(card.match) for card in cards]
        for kind in sorted(self.program.handled_kinds):
            handlers = self.program.handlers.get((kind, None), ())
            inputs[kind] += [[h.value] if h.value else self.fitting(h.match) for h in handlers]
        return dict(inputs)

    @cached_property
    def cards_with_links(self) -> list[str]:
        return [
            card.id
            for card in self.program.cards.values()
            if any(
                isinstance(step, Write | Print) and step.style.link
                for text in (*card.detail, *(face.content for face in card.faces))
                for step in text.code
            )
        ]

    @cached_property
    def guesses(self) -> list[str]:
        """Every password and number that the story asks after, and one that it does not."""
        guesses = ["Ada", *(f"{number:g}" for number in self.numbers)]
        for constant in self._constants:
            if isinstance(constant, Pattern):
                guesses += self.fitting(constant)
            elif isinstance(constant, str):
                guesses.append(constant)
        return list(dict.fromkeys(guesses))

    @cached_property
    def numbers(self) -> list[float]:
        """The numbers on both sides of each one that the story compares with."""
        named = {c for c in self._constants if isinstance(c, int | float)} | {0}
        return sorted({sign * n + off for n in named for sign in (1, -1) for off in (-1, 0, 1)})

    @cached_property
    def areas(self) -> list[Expression]:
        """The story's zones and waypoints, and any other place that it measures against."""
        if "location" not in self.program.input_kinds:
            return []
        others = [
            replace(expression, term=term)
            for expression in self.program.usage.expressions
            for term in terms_in(expression.term)
            if isinstance(term, Call) and term.name in GEOMETRY
        ]
        return [*self.program.places.values(), *others]

    @cached_property
    def measured(self) -> list[str]:
        """The paths under `context.` that the story reads from a sensor, the position aside."""
        paths = (
            v.path for expression in self.program.usage.expressions for v in expression.variables
        )
        return sorted(
            {".".join(path[1:]) for path in paths if path[0] == "context" and path[1] in _SENSED}
        )

    @cached_property
    def _constants(self) -> list[object]:
        tests = (
            each for each in self.program.usage.expressions if not isinstance(each.term, Constant)
        )
        cases = (
            case
            for routine in self.program.routines.values()
            for instruction in routine.code
            for case, _ in (instruction.cases if isinstance(instruction, Switch) else ())
        )
        terms = (term for expression in (*tests, *cases) for term in terms_in(expression.term))
        return [term.value for term in terms if isinstance(term, Constant)]
