"""Puts cards into their decks, and indexes what the world can wake."""

from kiosk.rea.compiler.routines import CARD_EVENTS
from kiosk.rea.definitions import BUILT_IN_SETS, Card, Deck
from kiosk.rea.program import Program
from kiosk.rea.records import Reporter


def link(program: Program, reporter: Reporter, deck_files: set[str]) -> None:
    _join_folders(program, deck_files)
    for card in sorted(program.cards.values(), key=lambda card: (-card.priority, card.order)):
        if card.set not in ("card", *BUILT_IN_SETS, *program.sets):
            reporter.add("link/unknown-set", card.position, card.set)
        deck = _deck_of(card, program, reporter)
        card.play = card.play or (deck and deck.play) or "reusable"
        if card.repeatable is None:
            card.repeatable = bool(deck and deck.repeatable)
        (deck.cards if deck else program.loose_cards).append(card)
        if card.trigger and deck:
            reporter.add("link/trigger-in-deck", card.position, card.id)
        elif card.trigger:
            program.triggered.setdefault(card.trigger, []).append(card)
    handled = {event for event, _ in program.handlers} - {*CARD_EVENTS, "story_start"}
    activating = {kind for card in program.cards.values() for kind in card.activations}
    program.input_kinds = frozenset({*program.triggered, *handled, *activating})


def _join_folders(program: Program, deck_files: set[str]) -> None:
    """An item or a character that stands beside a card in its file is only that card's prop."""
    cards = [card for card in program.cards.values() if card.position.file.path in deck_files]
    with_own_card = {card.position.file.path for card in cards if card.set not in BUILT_IN_SETS}
    any_case = {name.lower(): name for name in program.decks}
    for card in cards:
        path = card.position.file.path
        if not card.deck and not (card.set in BUILT_IN_SETS and path in with_own_card):
            folder = path.rpartition("/")[0].rpartition("/")[2]
            card.deck = folder if folder in program.decks else any_case.get(folder.lower(), folder)
            program.decks.setdefault(card.deck, Deck(card.deck, card.position))


def _deck_of(card: Card, program: Program, reporter: Reporter) -> Deck | None:
    if card.deck and card.deck not in program.decks:
        reporter.add("link/undeclared-deck", card.position, card.deck)
        program.decks[card.deck] = Deck(card.deck, card.position)
    return program.decks[card.deck] if card.deck else None
