"""Follows the names of templates and pools, to find all that a world can bring into play."""

from collections.abc import Iterable, Mapping

from kiosk.text import NameIndex
from kiosk.worlds.catalogue.decks import DeckSource
from kiosk.worlds.catalogue.findings import Findings, quoted
from kiosk.worlds.catalogue.located_json import JsonNode
from kiosk.worlds.catalogue.templates import EffectSource, TemplateSource
from kiosk.worlds.model import Kind

_KINDS = {"player": "a player card", "world": "a hazard"}


class Linker:
    """Checks the names of templates and pools, and gathers the cards that they reach."""

    def __init__(
        self,
        cards: Mapping[str, TemplateSource],
        pools: Mapping[str, DeckSource],
        findings: Findings,
    ) -> None:
        self.reached: dict[str, TemplateSource] = {}
        self.pools: dict[str, DeckSource] = {}
        self.sound = True
        """Whether all that was reached was read with no error."""
        self._cards = cards
        self._pools = pools
        self._card_names, self._pool_names = NameIndex(cards), NameIndex(pools)
        self._findings = findings
        self._waiting: list[EffectSource] = []

    def card(self, id: str, where: JsonNode, label: str, kind: Kind | None = None) -> None:
        if not (card := self._cards.get(id)):
            self._findings.unknown(label, where, "card template", id, self._card_names)
            return
        if card.sound and kind and card.template.kind != kind:
            message = (
                f"{quoted(id)} is {_KINDS[card.template.kind]}, and this needs {_KINDS[kind]}."
            )
            self._findings.error(label, where, message)
        if id not in self.reached:
            self.reached[id] = card
            self.sound &= card.sound
            self._waiting += card.effects

    def deck(self, deck: DeckSource, label: str, kind: Kind | None = None) -> None:
        self.sound &= deck.sound
        for node, entry in deck.entries:
            self.card(entry.template, node, label, kind)

    def pool(self, id: str, where: JsonNode, label: str) -> None:
        if id not in self._pools:
            self._findings.unknown(label, where, "pool", id, self._pool_names)
        elif id not in self.pools:
            self.pools[id] = self._pools[id]
            self.deck(self._pools[id], "D2")

    def follow(self, effects: Iterable[EffectSource] = ()) -> None:
        """Goes through these, and the effects of every card reached, until there are no more."""
        self._waiting += effects
        while self._waiting:
            for node, effect in self._waiting.pop().parts():
                for name in effect.references():
                    if name.sort == "pool":
                        self.pool(name.id, node.at(name.field), "C1")
                    else:
                        self.card(name.id, node.at(name.field), "C1", name.kind)
