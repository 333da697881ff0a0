"""Compiles a story in one of its languages. Its logic, anchors and keys are the same in all."""

from collections.abc import Iterable, Iterator
from functools import partial

from kiosk.rea import instructions as op
from kiosk.rea.compiler.emitter import Emitter
from kiosk.rea.definitions import DeckDefinition, MeterDefinition, Objective
from kiosk.rea.expressions import (
    Call,
    Constant,
    Expression,
    InfixOperation,
    Template,
    Term,
    Variable,
    parts_of,
)
from kiosk.rea.program import Program, spoken_name
from kiosk.rea.source import Position
from kiosk.rea.syntax import passages
from kiosk.rea.translator import SourceText, TextKind, Translator, is_file_name


def compile_passage(emitter: Emitter, passage: passages.Passage) -> None:
    body, here = passage.body, emitter.here
    if emitter.translator and passages.has_words(body):
        position, text = emitter.last_position, passages.written(body)
        translation = emitter.translator.translate(
            (emitter.card_id, text),
            SourceText("prose", position, passages.literal(body)),
            partial(passages.mistake_in_passage, original=body, scope=here.scope),
        )
        if translation != text:
            body = passages.read_passage(translation, position.offset) or []
    with emitter.passage():
        emitter.body(body or ([] if here.routine.kind != "fragment" else passage.body))
    here.content += 1  # Even where a language leaves it out, so that sections end alike.


def translate_values(program: Program, translator: Translator) -> None:
    """Translates the strings that a story keeps and prints later, and ids that serve as names.

    A value stays as the author wrote it, so that conditions hold alike. Only its printing changes.
    """

    def translated(text: str, kind: TextKind, position: Position, card: str = "") -> str:
        return translator.translate((card, text), SourceText(kind, position, text))

    for text, position in _printed_strings(program):
        if text not in program.cards:
            kind: TextKind = "file" if is_file_name(text) else "plain"
            if (words := translated(text, kind, position)) != text.strip():
                program.wording[text] = text.replace(text.strip(), words.strip())
    for card in program.cards.values():
        name = spoken_name(card.id)
        if "name" not in card.properties and (
            (words := translated(name, "id", card.position, card.id)) != name
        ):
            card.properties["name"] = (words,)
    others: list[DeckDefinition | MeterDefinition | Objective] = [
        *program.decks.values(),
        *program.meters.values(),
        *program.objectives.values(),
    ]
    for each in others:
        name = spoken_name(each.id)
        if not each.name and (words := translated(name, "id", each.position)) != name:
            each.name = (words,)


def _printed_strings(program: Program) -> Iterator[tuple[str, Position]]:
    fragments = dict.fromkeys(routine for routine, _ in program.passages.values())
    routines = dict.fromkeys((*program.routines.values(), *fragments))
    steps = [step for routine in routines for step in routine.code]
    properties = [each for card in program.cards.values() for each in card.properties.items()]
    shown = [step.value for step in steps if isinstance(step, op.Print | op.Relabel)]
    shown += _placeholders(value for _, value in properties if isinstance(value, tuple))
    shown += _placeholders(step.text for step in steps if isinstance(step, op.Show | op.Caption))
    paths = {t.path for each in shown for t in _results(each.term) if isinstance(t, Variable)}
    values = []
    for step in steps:
        match step:
            case op.Set(target, value) if target.path in paths:
                values.append(value)
            case op.Relabel(_, value) | op.Leave(Expression() as value):
                values.append(value)
            case op.BeginLoop(_, Expression() as value):
                values.append(value)
            case op.Invoke(_, arguments, named):
                values += [*arguments, *(value for _, value in named)]
            case op.SetCoinage(settings):
                values += settings.values()
            case op.Cycle(options=options, position=position):
                yield from ((option, position) for option in options)
    for value in values:
        for term in _results(value.term):
            if isinstance(term, Constant) and isinstance(term.value, str):
                yield term.value, value.position
    for card in program.cards.values():
        for key, written in card.properties.items():
            is_printed = ("story", "card", card.id, key) in paths and key not in op.SHOWN_PROPERTIES
            if is_printed and isinstance(written, tuple) and len(written) == 1:
                yield str(written[0]), card.position


def _placeholders(templates: Iterable[Template]) -> list[Expression]:
    return [piece for each in templates for piece in each if isinstance(piece, Expression)]


def _results(term: Term) -> Iterator[Term]:
    """The terms whose values an expression may give unchanged."""
    if isinstance(term, InfixOperation) and term.operator == "?":
        yield from (result for each in term.operands[1:] for result in _results(each))
    elif isinstance(term, Call) and term.name == "[]":
        yield from (result for each in parts_of(term) for result in _results(each))
    else:
        yield term
