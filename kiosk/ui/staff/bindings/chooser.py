"""The story's cards, to choose one from."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from kiosk.engine.bindings import Binding, bindable
from kiosk.rea.definitions import CardDefinition
from kiosk.rea.patterns.pattern import folded
from kiosk.site.bindings.names import card_name, described, noun, quoted
from kiosk.text import counted
from kiosk.ui.staff.base.widgets import RowContent, Widgets
from kiosk.ui.staff.bindings.model import BindingsBasePage, BindingsModel
from kiosk.ui.toolkit.widgets.box import Box

_FEW = 6
"""So many cards need no search."""


class CardChooser(BindingsBasePage):
    title = "Choose a card"

    def __init__(self, binder: BindingsModel, chosen: Callable[[CardDefinition], object]) -> None:
        super().__init__(binder)
        self._chosen = chosen
        self._sought = ""

    def build(self, w: Widgets) -> Iterable[Box]:
        cards, bound = bindable(self.staff.story.program), defaultdict(list)
        for binding in self.binder.listed:
            bound[binding.card].append(binding)
        found = [card for card in cards if self._is_sought(card, bound[card.id])]
        if not cards:
            yield w.banner("This story has no card that can be bound.", "off")
            yield w.note("A card in a deck is dealt by the story. Others can be bound.")
        elif self._sought:
            yield w.note(f"{counted(len(found), 'card')} with {quoted(self._sought)}")
        yield from w.rows(found, lambda card: self._entry(card, bound[card.id]))

    def actions(self, w: Widgets) -> Iterator[Box]:
        if self._sought:
            yield w.button("Show all", partial(self._seek, ""), icon="close")
        elif len(bindable(self.staff.story.program)) > _FEW:
            ask = partial(self.staff.ask, "Part of a card's name", self._seek)
            yield w.button("Search", ask, icon="search")

    def _seek(self, text: str) -> None:
        self._sought = text.strip()
        self.staff.refresh()

    def _is_sought(self, card: CardDefinition, bound: list[Binding]) -> bool:
        known_by = folded(" ".join([card.id, card_name(card), *(each.value for each in bound)]))
        return all(word in known_by for word in folded(self._sought).split())

    def _entry(self, card: CardDefinition, bound: list[Binding]) -> RowContent:
        own = [noun(kind) for kind in (card.trigger, *card.activations) if kind]
        unbound = f"Not bound. The story gives it a {own[0]}." if own else "Not bound"
        detail = f"Bound to {', '.join(map(described, bound[:3]))}" if bound else unbound
        action = partial(self._chosen, card)
        return RowContent(card_name(card), detail, action, "good" if bound else "off")
