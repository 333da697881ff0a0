"""Finds the variables that are read, and that nothing sets."""

import re
from collections import defaultdict
from collections.abc import Iterator

from kiosk.rea import instructions as op
from kiosk.rea.diagnostics import Reporter
from kiosk.rea.expressions import Expression, Variable, clauses_of
from kiosk.rea.lint.flow import StoryFlow
from kiosk.rea.program import Program
from kiosk.rea.syntax.lexical import WORLD_FACTS
from kiosk.rea.syntax.nodes import Command


def check_part_variables(flow: StoryFlow, reporter: Reporter) -> None:
    program = flow.program
    set_in: dict[str, set[op.Routine]] = defaultdict(set)
    for routine in program.routines.values():
        for step in routine.code:
            for target in _written_by(step):
                if target and target.path[0] == "part":
                    set_in[target.path[1]].add(routine)
    parts = set(program.parts.values())
    if len(parts) < 2 or not set_in:
        return
    # A side path into a part runs with the variables of the part that it came from.
    borrowed = {spot.routine for spot in flow.graph.onward if spot.aside}
    domain = program.usage.domains.get("part", "part")
    for spot in flow.graph.onward:
        for expression in () if spot.aside else _read_by(spot.step):
            for first, name, *rest in (variable.path for variable in expression.variables):
                setters = set_in.get(name) if first == "part" else None
                if setters and setters <= parts - borrowed - {spot.routine}:
                    path = ".".join((domain, name, *rest))
                    reporter.add(
                        "link/set-in-another-part", expression.position.at_word(path), path
                    )


def _written_by(step: op.Instruction) -> Iterator[Variable | None]:
    match step:
        case op.Set(target=to) | op.Ask(target=to) | op.AwaitInput(into=to) | op.Cycle(variable=to):
            yield to
        case op.NextTurn(item=item, counter=counter):
            yield from (item, counter)


def _read_by(step: op.Instruction) -> tuple[Expression, ...]:
    match step:
        case op.Print(value) | op.JumpUnless(value) | op.Switch(value) | op.Set(_, value):
            return (value,)
        case op.Offer(conditions=conditions):
            return conditions
    return ()


Path = tuple[str, ...]

_WRITABLE = ("story", "part", "shared")
_BUILT_IN = """
    reader.inventory reader.pocket meta
    reader.coins.gold reader.coins.silver reader.coins.bronze reader.coins.total reader.coinNames
    meter stress reign.length reign.count reign.cause
"""
_WRITTEN_IN_SOURCE = re.compile(r'(?:^\s*(?:set|for|cycle)\s|\bname\s*=)\s*"?(\w+(?:\.\w+)+)')


def check_variables(program: Program, reporter: Reporter) -> None:
    given = {*program.usage.written, *_provided(program), *_set_by_other_readers(program)}
    branches = {path[:end] for path in given for end in range(2, len(path))}
    spellings = {_spelled(program, path) for path in given}
    required = {
        (card.when, clause.term.path)
        for card in program.cards.values()
        if card.when
        for clause in clauses_of(card.when)
        if isinstance(clause.term, Variable)
    }
    for expression in program.usage.expressions:
        for path in (variable.path for variable in expression.variables):
            is_set = path in branches or any(path[: end + 1] in given for end in range(len(path)))
            if is_set or path[0] not in _WRITABLE:
                continue
            name = _spelled(program, path)
            position = expression.position.at_word(name)
            match path:
                case ("story", "card", card, *_) if card not in program.cards:
                    reporter.add("link/unknown-card", position, card, among=program.cards)
                case ("story", "deck", deck, *_) if deck not in program.decks:
                    reporter.add("link/unknown-deck", position, deck, among=program.decks)
                case _ if (expression, path) in required:
                    code = "link/storylet-requires-unset-variable"
                    reporter.add(code, position, name, among=spellings)
                case _:
                    reporter.add("link/variable-never-set", position, name, among=spellings)


def _provided(program: Program) -> Iterator[Path]:
    """What has a value with no `{set}`."""
    yield from (tuple(path.split(".")) for path in program.presets)
    yield from (("story", *path.split(".")) for path in _BUILT_IN.split())
    for card in program.cards.values():
        yield from (("story", "card", card.id, name) for name in card.properties)
    for deck in program.decks:
        yield from (("story", "deck", deck, fact) for fact in ("remaining", "size"))
    yield from (("story", place, "inside") for place in program.places)
    yield from (("story", machine, "state") for machine in program.machines)
    yield from (("story", "world", key, fact) for key in program.worlds for fact in WORLD_FACTS)
    for route in program.routes:
        yield from (("story", route, fact) for fact in ("done", "total", "complete"))


def _set_by_other_readers(program: Program) -> Iterator[Path]:
    """The variables set in blocks that this reader skips, which are reported already."""
    domains = {own: domain for domain, own in program.usage.domains.items()}
    pending = list(program.usage.skipped)
    while pending:
        if isinstance(node := pending.pop(), Command):
            pending += node.body or ()
            for path in _WRITTEN_IN_SOURCE.findall(node.source):
                domain, *rest = path.split(".")
                yield domains.get(domain, domain), *rest


def _spelled(program: Program, path: Path) -> str:
    return ".".join((program.usage.domains.get(path[0], path[0]), *path[1:]))
