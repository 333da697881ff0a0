"""Finds a reign's card that cannot be swiped both ways, and a meter that cannot end one well."""

from collections.abc import Collection, Iterator

from kiosk.rea import instructions as op
from kiosk.rea.control_flow import following
from kiosk.rea.definitions import CardDefinition, MeterDefinition
from kiosk.rea.diagnostics import Reporter
from kiosk.rea.expressions import Expression, Variable, clauses_of
from kiosk.rea.lint.flow import StoryFlow
from kiosk.rea.lint.graphs import reach
from kiosk.rea.program import Program
from kiosk.rea.source import Position

_SIDES = 2
_MANY = 3
_IN_WORDS = ("no choices", "only one choice", "two choices", "more than two choices")

_Walk = tuple[int, int, bool]
"""An instruction, the choices gathered for it, and whether the reader may have been asked yet."""


def check_reigns(flow: StoryFlow, reporter: Reporter) -> None:
    program = flow.program
    characters = {card.id for card in program.cards.values() if card.set == "character"}
    for card in program.cards.values():
        if card.speaker and card.speaker not in characters:
            position = card.position.at_word(card.speaker)
            reporter.add("link/unknown-speaker", position, card.speaker, among=characters)
    for meter in program.meters.values():
        _check_meter(meter, program, reporter, can_end=bool(flow.reigns))
    if program.meters or flow.reigns:
        _check_variables(flow, characters, reporter)
    for card in program.cards.values():
        if card.deck in flow.reign_decks:
            _check_choices(card, _choice_counts(card), reporter)
    for card in flow.ending_cards:
        _check_choices(card, _choice_counts(card) - {0}, reporter)


def _check_meter(
    meter: MeterDefinition, program: Program, reporter: Reporter, *, can_end: bool
) -> None:
    if not meter.min < meter.start < meter.max:
        reporter.add("link/meter-start", meter.position, meter.id)
    endings = {"low": meter.low, "high": meter.high}
    if can_end and (missing := [side for side, card in endings.items() if not card]):
        reporter.add("link/meter-no-ending", meter.position, meter.id, "` or `".join(missing))
    for name in filter(None, endings.values()):
        if name not in program.cards:
            position = meter.position.at_word(name)
            reporter.add("link/unknown-card", position, name, among=program.cards)


def _check_variables(flow: StoryFlow, characters: set[str], reporter: Reporter) -> None:
    """Reports a misspelt meter that is set, and so would pass for a new variable."""
    known: dict[str, tuple[str, Collection[str]]] = {
        "meter": ("link/unknown-meter", flow.program.meters),
        "stress": ("link/unknown-card", characters),
    }
    said = set()
    for variable, near in _variables(flow):
        match variable.path:
            case ("story", kind, name, *_) if kind in known and name not in known[kind][1]:
                code, names = known[kind]
                if (place := (near.file.path, near.line, name)) not in said:
                    said.add(place)
                    start = Position(near.file, near.offset - near.column + 1)
                    reporter.add(code, start.at_word(name), name, among=names)


def _variables(flow: StoryFlow) -> Iterator[tuple[Variable, Position]]:
    for expression in flow.program.usage.expressions:
        yield from ((variable, expression.position) for variable in expression.variables)
    for step in flow.program.steps():
        if isinstance(step, op.Set):
            yield step.target, step.value.position


def _check_choices(card: CardDefinition, counts: set[int], reporter: Reporter) -> None:
    """Reports a card that cannot show two choices. One with too few or too many by turns can."""
    wrong = sorted(counts - {_SIDES})
    if wrong and not (_SIDES in counts and wrong[0] < _SIDES < wrong[-1]):
        verb = "has" if len(counts) == 1 else "can have"
        fault = f"{verb} {_IN_WORDS[wrong[0]]}"
        reporter.add("link/reign-card-choices", card.position, card.id, fault)


def _choice_counts(card: CardDefinition) -> set[int]:
    """How many visible choices it can show at a time, up to `_MANY`."""
    body = card.body
    given = {clause.source for clause in clauses_of(card.when)} if card.when else set()

    def is_sure(condition: Expression) -> bool:
        return all(clause.source in given for clause in clauses_of(condition))

    def onward(walk: _Walk) -> Iterator[_Walk]:
        index, count, asked = walk
        step, counts = body.code[index], {count}
        indexes = following(body, index)
        match step:
            case op.Offer(label=op.Routine(), hidden=False):
                more = min(count + 1, _MANY)
                counts = {more} if all(map(is_sure, step.conditions)) else {count, more}
            case op.AwaitChoice():
                counts, asked = {0}, asked or count > 0
            case op.JumpUnless(condition) if is_sure(condition):
                indexes = [index + 1]
            case op.Divert(name, tunnel=False):
                indexes = [body.anchors[name].index] if name in body.anchors else []
            case op.Gate():
                indexes = []
            case op.Divert() | op.Invoke() | op.LayOut():
                asked = True
        return ((to, gathered, asked) for to in indexes for gathered in counts)

    found = set()
    for index, count, asked in reach([(0, 0, False)], onward):
        step = body.code[index]
        if (isinstance(step, op.AwaitChoice) and count) or (
            isinstance(step, op.Leave) and not asked
        ):
            found.add(count)
    return found
