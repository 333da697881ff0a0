"""Reads the lists of cards: acts, starter decks and pools."""

from dataclasses import dataclass

from kiosk.worlds.catalogue.fields import FieldReader, is_a
from kiosk.worlds.catalogue.findings import Findings
from kiosk.worlds.catalogue.located_json import JsonNode
from kiosk.worlds.model import WALKER, CardCopies

ACTS = 3
LARGEST_DECK = 500

_CLOSER = f'{{"templateId": "{WALKER}", "count": 1}}'


@dataclass(frozen=True)
class DeckSource:
    """A list of cards, with the place where each entry's template is named."""

    entries: tuple[tuple[JsonNode, CardCopies], ...] = ()
    sound: bool = False

    @property
    def cards(self) -> tuple[CardCopies, ...]:
        return tuple(entry for _, entry in self.entries if entry.count)

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(entry.template for entry in self.cards)


def read_starter(file: JsonNode, findings: Findings) -> DeckSource:
    deck = _read_deck(file, "starterDeck", "D2", findings)
    if deck.sound and not deck.cards:
        findings.error("D2", file.at("starterDeck"), "This deck holds no card.")
        return DeckSource()
    return deck


def read_acts(file: FieldReader, findings: Findings) -> list[DeckSource]:
    file = file.under("D1")
    file.require("deckComposition")
    if not (node := file.member("deckComposition", dict)):
        return []
    composition = FieldReader(node, "D1", findings)
    composition.require("acts")
    if not (listed := composition.member("acts", list)):
        return []
    acts = [_read_deck(act, "cards", "D1", findings) for act in listed.items]
    for act, node in zip(acts[:-1], listed.items, strict=False):
        if act.sound and not act.cards:
            findings.warn("D1", node.at("cards"), "This act holds no card, and is skipped.")
    if len(acts) != ACTS:
        findings.error("D1", listed, f"A world has {ACTS} acts, and this one has {len(acts)}.")
    elif acts[-1].sound and acts[-1].cards[-1:] != (CardCopies(WALKER, 1),):
        cards = listed.items[-1].at("cards")
        last = cards.items[-1] if cards.items else cards
        findings.error("D1", last, f"Act 3 must end with one {WALKER}.", f"End it with {_CLOSER}.")
    return acts


def read_pools(file: JsonNode | None, findings: Findings) -> dict[str, DeckSource]:
    if not file or not is_a(dict, file, "D2", findings):
        return {}
    return {id: _read_pool(node, findings) for id, node in file.members.items() if id != "$schema"}


def _read_pool(pool: JsonNode, findings: Findings) -> DeckSource:
    is_a(list, pool, "D2", findings)
    named = [node for node in pool.items if is_a(str, node, "D2", findings)]
    return DeckSource(
        tuple((node, CardCopies(str(node.value))) for node in named), findings.is_sound(pool)
    )


def _read_deck(holder: JsonNode, key: str, label: str, findings: Findings) -> DeckSource:
    fields, entries = FieldReader(holder, label, findings), []
    fields.require(key)
    for node in fields.items(key):
        line = FieldReader(node, label, findings)
        line.require("templateId", "count")
        count = line.number("count", most=LARGEST_DECK)
        if named := line.member("templateId", str):
            entries.append((named, CardCopies(str(named.value), count)))
    size = sum(entry.count for _, entry in entries)
    if size > LARGEST_DECK:
        message = f"This holds {size:,} cards, more than the limit of {LARGEST_DECK}."
        findings.error(label, holder.at(key), message)
    return DeckSource(tuple(entries), findings.is_sound(holder))
