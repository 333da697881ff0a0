"""The pages that list the cards, one card's bindings, one binding, and those with no card."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from kiosk.engine.bindings import Binding, bindable, is_only_chosen
from kiosk.rea.definitions import CardDefinition
from kiosk.rea.input_kinds import INPUT_KINDS, LABELLED, input_kind
from kiosk.rea.patterns.pattern import folded
from kiosk.site.bindings.names import card_name, described, noun, quoted, titled, written
from kiosk.site.bindings.rules import cards_of
from kiosk.text import counted
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.widgets import RowContent, Widgets
from kiosk.ui.staff.bindings.dry_run import DryRunPage
from kiosk.ui.staff.bindings.model import BindingsBasePage, BindingsModel
from kiosk.ui.staff.bindings.show import PlacePage, ShowPage, WritePage
from kiosk.ui.staff.bindings.teach import TeachPage
from kiosk.ui.staff.bindings.transfer import TransferPage
from kiosk.ui.toolkit.widgets.box import Box

_FEW = 6
"""So many cards need no search."""
_ORDER = {"nfc": -1, "vision": 1}
"""The quickest way to bind comes first, and the longest last."""


class CardChooser(BindingsBasePage):
    title = "Choose a card"

    def __init__(self, model: BindingsModel, chosen: Callable[[CardDefinition], object]) -> None:
        super().__init__(model)
        self._chosen = chosen
        self._sought = ""

    def build(self, w: Widgets) -> Iterable[Box]:
        cards, bound = bindable(self.staff.story.program), defaultdict(list)
        for binding in self.model.listed:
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


class BindPage(CardChooser):
    title = "Bind a card"

    def __init__(self, staff: Staff) -> None:
        super().__init__(BindingsModel(staff), lambda card: staff.open(CardPage(self.model, card)))
        self._is_loaded = False

    def shown(self) -> None:
        if not self._is_loaded:
            self._is_loaded = True
            self.model.load()

    def build(self, w: Widgets) -> Iterable[Box]:
        if orphans := self.model.orphans:
            yield w.row(
                f"{counted(len(orphans), 'binding')} without a card",
                "Move them to another card, or remove them.",
                lambda: self.staff.open(OrphansPage(self.model)),
                status="warning",
            )
        yield from super().build(w)

    def actions(self, w: Widgets) -> Iterator[Box]:
        yield from super().actions(w)
        yield w.button("Test", lambda: self.staff.open(DryRunPage(self.model)), icon="play")
        yield w.button("CSV and URL", lambda: self.staff.open(TransferPage(self.model)))


class CardPage(BindingsBasePage):
    def __init__(self, model: BindingsModel, card: CardDefinition) -> None:
        super().__init__(model)
        self.title, self._card = card_name(card), card

    def build(self, w: Widgets) -> Iterable[Box]:
        model, card = self.model, self._card
        bound = [binding for binding in model.listed if binding.card == card.id]
        if model.news:
            yield w.banner(model.news, "good")
        yield from _rows(w, model, bound)
        yield w.heading("Bind another" if bound else "What should wake it?")
        cell = w.split(2 if w.width > w.height else 1)
        ways = [
            cell.row(kind.binding.menu, action=partial(self._begin, kind.name), icon=kind.icon)
            for kind in sorted(INPUT_KINDS.values(), key=lambda kind: _ORDER.get(kind.name, 0))
            if kind.binding.menu and (kind.device or self.staff.devices.adapter_for(kind.name))
        ]
        if self.staff.devices.adapter_for("nfc"):
            write = partial(self.staff.open, WritePage(model, card.id))
            ways.append(cell.row("Write a blank tag", action=write, icon="write"))
        yield w.buttons(*ways)
        if is_only_chosen(card):
            yield w.note("This is an action. It answers only while its choice is on offer.")

    def _begin(self, kind: str) -> None:
        self.staff.open(_page_to_bind(self.model, self._card.id, kind, None))


class OrphansPage(BindingsBasePage):
    title = "Without a card"

    def build(self, w: Widgets) -> Iterable[Box]:
        if self.model.news:
            yield w.banner(self.model.news, "good")
        if orphans := self.model.orphans:
            yield w.note("These wake nothing. They work again if their cards come back.")
            yield from _rows(w, self.model, orphans)
        else:
            yield w.text("Every binding has a card.")


class BindingPage(BindingsBasePage):
    def __init__(self, model: BindingsModel, binding: Binding) -> None:
        super().__init__(model)
        self.title, self._binding = titled(binding), binding

    @property
    def _has_card(self) -> bool:
        return self._binding.card in cards_of(self.staff.story)

    def build(self, w: Widgets) -> Iterable[Box]:
        binding, name = self._binding, quoted(self.model.name_of(self._binding.card))
        if self._has_card:
            yield w.banner(f"This {noun(binding.kind)} wakes {name}.", "good")
        else:
            yield w.banner(f"Its card, {name}, is no longer in the story.", "warning")
        if binding.kind in LABELLED:
            yield w.code(written(binding.kind, binding.value))
        if place := binding.place:
            yield w.text(f"Within {place.radius:g} m of {place.latitude}, {place.longitude}")
        if self._has_card and self.model.bindings.shares_code(binding, self.staff.story.program):
            yield w.text("It has no short code, because another has the same digits.")
        elif self._has_card and binding.code:
            yield w.text(f"A visitor can type {binding.code} in its place.")
        if self._has_card and (warning := self.model.draft().warning(binding)):
            yield w.banner(warning, "warning")

    def actions(self, w: Widgets) -> Iterable[Box]:
        staff, model, binding = self.staff, self.model, self._binding
        yield w.button("Remove", self._ask_to_remove)
        chooser = partial(CardChooser, model, self._move)
        yield w.button("Move", lambda: staff.replace(chooser()), main=not self._has_card)
        if self._has_card:
            if input_kind(binding.kind).binding.menu:
                taking = partial(_page_to_bind, model, binding.card, binding.kind, binding)
                yield w.button("Replace", lambda: staff.replace(taking()))
            yield w.button("Test", lambda: staff.open(DryRunPage(model, binding)), main=True)

    def _move(self, card: CardDefinition) -> None:
        self.model.bind(self._binding, replace(self._binding, card=card.id), self.staff.back)

    def _ask_to_remove(self) -> None:
        model, binding = self.model, self._binding

        def removed(_: None) -> None:
            self.staff.back()
            model.news = f"The {described(binding)} is no longer bound."

        self.staff.confirm(
            "Remove this binding?",
            f"The {described(binding)} will not wake {quoted(model.name_of(binding.card))}.",
            "Remove it",
            partial(model.change, partial(model.store.remove, self.staff.story, binding), removed),
        )


def _page_to_bind(model: BindingsModel, card: str, kind: str, old: Binding | None) -> Page:
    devices = model.staff.devices
    page: Page
    if kind == "location":
        page = PlacePage(model, card, old)
    elif kind == "vision" and devices.adapter_for(kind) is devices.recogniser:
        page = TeachPage(model, card, old)
    else:
        page = ShowPage(model, card, kind, old)
    page.title = input_kind(kind).binding.menu
    return page


def _rows(w: Widgets, model: BindingsModel, bindings: Sequence[Binding]) -> Iterator[Box]:
    cards = cards_of(model.staff.story)

    def entry(binding: Binding) -> RowContent:
        is_lost = binding.card not in cards
        return RowContent(
            titled(binding),
            f"Was for {quoted(binding.card)}" if is_lost else "Test, replace, move or remove",
            lambda: model.staff.open(BindingPage(model, binding)),
            icon=input_kind(binding.kind).icon,
        )

    return w.rows(bindings, entry)
