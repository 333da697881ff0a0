"""Which cards each kind of input is for, so that no step has to look through them all."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property

from kiosk.engine.bindings import Bindings, is_only_chosen
from kiosk.rea.input_kinds import FOUND_BY
from kiosk.rea.program import Program

CardsByKind = Mapping[str, frozenset[str]]
"""The ids of cards, by kind of input. A kind with none is left out."""


class InputIndex:
    """The cards of one program that inputs lead to, by their triggers and by staff's bindings."""

    def __init__(self, program: Program, bindings: Bindings) -> None:
        self._program, self._bindings = program, bindings

    @cached_property
    def wakeable(self) -> CardsByKind:
        triggered = self._program.triggered.items()
        own = ((kind, card.id) for kind, cards in triggered for card in cards)
        return _by_kind([*own, *self._bound(only_chosen=False)])

    @cached_property
    def bound_actions(self) -> CardsByKind:
        return _by_kind(self._bound(only_chosen=True))

    @cached_property
    def findable(self) -> CardsByKind:
        """The cards that have a code, a tag or a thing of their very own."""
        own = ((c.trigger, c.id) for c in self._program.cards.values() if c.trigger and c.match)
        pairs = *own, *self._bound(only_chosen=False)
        return _by_kind((kind, id) for kind, id in pairs if kind in FOUND_BY)

    @cached_property
    def labels(self) -> Mapping[str, Hashable]:
        """Each card's label, which two may share. A card of low priority is only a fallback."""
        findable = frozenset[str]().union(*self.findable.values())
        return {
            card.id: card.match.source.casefold() if card.match else card
            for card in self._program.loose_cards
            if card.priority >= 0 and card.id in findable
        }

    @cached_property
    def label_count(self) -> int:
        return len(set(self.labels.values()))

    @cached_property
    def labelled(self) -> CardsByKind:
        """Those of `findable` that are among the `labels`."""
        pairs = ((kind, id) for kind, ids in self.findable.items() for id in ids)
        return _by_kind((kind, id) for kind, id in pairs if id in self.labels)

    def _bound(self, *, only_chosen: bool) -> list[tuple[str, str]]:
        cards = self._program.cards
        return [
            (binding.kind, binding.card)
            for binding in self._bindings
            if is_only_chosen(cards[binding.card]) is only_chosen
        ]


def _by_kind(pairs: Iterable[tuple[str, str]]) -> CardsByKind:
    ids = defaultdict[str, set[str]](set)
    for kind, id in pairs:
        ids[kind].add(id)
    return {kind: frozenset(each) for kind, each in ids.items()}
