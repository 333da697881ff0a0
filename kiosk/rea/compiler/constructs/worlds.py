"""Compiles `{world}`, and makes a triggered card of each trigger that a world has."""

from collections.abc import Mapping

from kiosk.rea import instructions as op
from kiosk.rea.compiler.attributes import named
from kiosk.rea.compiler.emitter import Compile, Emitter
from kiosk.rea.definitions import CardDefinition
from kiosk.rea.diagnostics import Reporter
from kiosk.rea.expressions import Expression, Variable
from kiosk.rea.input_kinds import SUPPLIED
from kiosk.rea.patterns.pattern import PatternError, compile_pattern
from kiosk.rea.program import Program
from kiosk.rea.source import Position, SourceFile
from kiosk.rea.syntax.lexical import world_key
from kiosk.rea.syntax.nodes import Command

BoonPositions = Mapping[tuple[str, str], Position]
"""Where each trigger is written, by its world's id and its own."""


def add_boons(program: Program, reporter: Reporter, positions: BoonPositions) -> None:
    """Adds a card for each world's trigger. It outranks the story's cards during a game."""
    priority = 1 + max((card.priority for card in program.loose_cards), default=0)
    for key, world in program.worlds.items():
        top = Position(SourceFile(f"worlds/{world.id}/cards.json", ""), 0)
        playing = Variable(("story", "world", key, "playing"))
        when = Expression(playing, top, (), (playing,), ".".join(playing.path))
        for boon in world.boons:
            name = f"{key}_{world_key(boon.id)}"
            position = positions.get((world.id, boon.id), top)
            if name in program.cards:
                reporter.add("link/duplicate-definition", position, "card", name)
                continue
            try:
                match = compile_pattern(boon.match) if boon.match else None
            except PatternError:
                reporter.add("parse/invalid-attribute", position, "match", "a pattern", boon.match)
                continue
            body = op.Routine(f"card:{name}", "card", position)
            body.code += op.OfferBoon(key, boon.id), op.Leave()
            card = CardDefinition(name, "card", position, body, len(program.cards), has_body=True)
            card.properties["name"] = (boon.name,)
            card.trigger, card.match, card.when = boon.trigger.lower(), match, when
            card.play, card.repeatable, card.priority = "reusable", not boon.once, priority
            if card.trigger not in SUPPLIED:
                code = "link/unknown-boon-trigger"
                reporter.add(code, position, card.trigger, boon.id, among=SUPPLIED)
            program.cards[name], program.routines[body.name] = card, body
            program.triggered.setdefault(card.trigger, []).append(card)
            program.boons.setdefault(key, []).append(name)
    for cards in program.triggered.values():
        cards.sort(key=lambda card: -card.priority)


def _world(emitter: Emitter, command: Command) -> None:
    arguments = emitter.arguments(command)
    if not (world := named(arguments.get("id") or arguments.take_subject())):
        emitter.report("parse/missing-attribute", command.offset, "world", "id")
        return
    emitter.emit_stop(op.PlayWorld(world, emitter.at(command.offset)), "world")


COMMANDS: dict[str, Compile] = {"world": _world}
