"""Puts cards into their decks, and indexes what the world can wake."""

from collections.abc import Iterator

from kiosk.rea.compiler.constructs.routines import STORY_EVENTS
from kiosk.rea.compiler.emitter import DeferredChecks
from kiosk.rea.definitions import BUILT_IN_SETS, DeckDefinition
from kiosk.rea.diagnostics import Reporter
from kiosk.rea.expressions import fixed_name
from kiosk.rea.input_kinds import CONTEXT_FACTS, SPECIFIED, SUPPLIED, kind_of_feature, kinds_read_by
from kiosk.rea.instructions import AwaitInput
from kiosk.rea.patterns.pattern import ExactValue, Pattern, Unmatchable, compile_target, words_in
from kiosk.rea.program import Program

_SOURCES = frozenset({*CONTEXT_FACTS, *SPECIFIED, "device", "heading", "speed"})


def link(program: Program, reporter: Reporter, deck_files: set[str]) -> None:
    _join_folders(program, deck_files)
    sets, declared = {"card", *BUILT_IN_SETS, *program.sets}, set(program.decks)
    for card in sorted(program.cards.values(), key=lambda card: (-card.priority, card.order)):
        if card.set not in sets:
            reporter.add("link/unknown-set", card.position, card.set, among=sets)
        if card.deck and card.deck not in declared:
            reporter.add("link/undeclared-deck", card.position, card.deck, among=declared)
            program.decks.setdefault(card.deck, DeckDefinition(card.deck, card.position))
        deck = program.decks[card.deck] if card.deck else None
        card.play = card.play or (deck and deck.play) or "reusable"
        if card.repeatable is None:
            card.repeatable = bool(deck and deck.repeatable)
        (deck.cards if deck else program.loose_cards).append(card)
        if card.trigger and deck:
            reporter.add("link/trigger-in-deck", card.position, card.id)
        elif card.trigger:
            program.triggered.setdefault(card.trigger, []).append(card)
    for route in program.routes.values():
        for stage in route.waypoints:
            if stage not in program.places:
                code = "link/unknown-route-waypoint"
                reporter.add(code, route.position, stage, among=program.places)


def index_sensors(program: Program, reporter: Reporter, findings: DeferredChecks) -> None:
    """Notes the sensors that the story starts: any that it reads, except in a `when`."""
    program.handled_kinds = frozenset(
        event for event, subject in program.handlers if not subject
    ) - {*STORY_EVENTS, *findings.screen_events}
    for kind in program.handled_kinds:
        first = program.handlers[kind, None][0]
        program.note_sensors([kind], first.body.position)
    for card in program.cards.values():
        program.note_sensors(card.activations, card.position)
    for kind, cards in program.triggered.items():
        program.usage.sensors.setdefault(kind, cards[0].position)
    whens = set(findings.whens)
    for expression in findings.expressions:
        kinds = kinds_read_by(expression.variables)
        if not (kinds or expression.calls):
            continue
        if expression not in whens:
            program.note_sensors(kinds & SUPPLIED, expression.position)
        asked_about = (
            fixed_name(c.arguments[0]) for c in expression.calls if c.name == "has" and c.arguments
        )
        program.note_sensors(map(kind_of_feature, filter(None, asked_about)), expression.position)
        for kind in kinds - SUPPLIED:
            code = "env/sensor-unavailable" if kind in SPECIFIED else "link/unknown-context-source"
            known = () if kind in SPECIFIED else _SOURCES
            reporter.add(code, expression.position, kind, among=known)
    program.phrases = tuple(dict.fromkeys(_phrases(program)))


def _phrases(program: Program) -> Iterator[str | None]:
    for card in program.triggered.get("listen", ()):
        yield _phrase(card.match, None)
    for card in program.cards.values():
        if "listen" in card.activations:
            yield card.activations["listen"].source
    for handler in program.handlers.get(("listen", None), ()):
        yield _phrase(handler.match, handler.value)
    for step in program.steps():
        if isinstance(step, AwaitInput) and step.kind == "listen":
            is_broken = isinstance(step.pattern, Unmatchable)
            yield from () if is_broken else [_phrase(step.pattern, fixed_name(step.target))]


def _phrase(pattern: Pattern | None, exactly: str | None) -> str | None:
    if isinstance(pattern, ExactValue):
        exactly = pattern.text
    elif pattern:
        return pattern.source
    return compile_target(" ".join(words_in(exactly)) or exactly).source if exactly else None


def _join_folders(program: Program, deck_files: set[str]) -> None:
    """Puts each card into its folder's deck, but not an item or a character beside a card."""
    cards = [card for card in program.cards.values() if card.position.file.path in deck_files]
    with_own_card = {card.position.file.path for card in cards if card.set not in BUILT_IN_SETS}
    any_case = {name.lower(): name for name in program.decks}
    for card in cards:
        path = card.position.file.path
        if not card.deck and not (card.set in BUILT_IN_SETS and path in with_own_card):
            folder = path.rpartition("/")[0].rpartition("/")[2]
            card.deck = folder if folder in program.decks else any_case.get(folder.lower(), folder)
            program.decks.setdefault(card.deck, DeckDefinition(card.deck, card.position))
