"""Follows the names of templates and pools, to find all that a world can bring into play."""

from collections.abc import Iterable, Mapping

from kiosk.worlds.catalogue.decks import Deck
from kiosk.worlds.catalogue.document import Node
from kiosk.worlds.catalogue.findings import Findings, quoted
from kiosk.worlds.catalogue.templates import Card, Written
from kiosk.worlds.model import Kind

_KINDS = {"player": "a player card", "world": "a hazard"}


class Linker:
    def __init__(
        self, cards: Mapping[str, Card], pools: Mapping[str, Deck], findings: Findings
    ) -> None:
        self.reached: dict[str, Card] = {}
        self.pools: dict[str, Deck] = {}
        self.sound = True
        """Whether all that was reached was read with no error."""
        self._cards = cards
        self._pools = pools
        self._findings = findings
        self._waiting: list[Written] = []

    def card(self, id: str, where: Node, label: str, kind: Kind | None = None) -> None:
        if not (card := self._cards.get(id)):
            self._findings.unknown(label, where, "card template", id, self._cards)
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

    def deck(self, deck: Deck, label: str, kind: Kind | None = None) -> None:
        self.sound &= deck.sound
        for node, entry in deck.entries:
            self.card(entry.template, node, label, kind)

    def pool(self, id: str, where: Node, label: str) -> None:
        if id not in self._pools:
            self._findings.unknown(label, where, "pool", id, self._pools)
        elif id not in self.pools:
            self.pools[id] = self._pools[id]
            self.deck(self._pools[id], "D2")

    def follow(self, effects: Iterable[Written] = ()) -> None:
        """Goes through these, and the effects of every card reached, until there are no more."""
        self._waiting += effects
        while self._waiting:
            for node, effect in self._waiting.pop().parts():
                for name in effect.references():
                    if name.sort == "pool":
                        self.pool(name.id, node.at(name.field), "C1")
                    else:
                        self.card(name.id, node.at(name.field), "C1", name.kind)
