"""One card's bindings, one binding, and those that have no card."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from kiosk.engine.bindings import Binding, is_only_chosen
from kiosk.rea.definitions import CardDefinition
from kiosk.rea.input_targets import KINDS
from kiosk.site.bindings.names import card_name, described, noun, quoted, titled, written
from kiosk.site.bindings.rules import cards_of
from kiosk.ui.staff.base.page import Page
from kiosk.ui.staff.base.sensors import icon_of
from kiosk.ui.staff.base.widgets import RowContent, Widgets
from kiosk.ui.staff.bindings.chooser import CardChooser
from kiosk.ui.staff.bindings.dry_run import TrialPage
from kiosk.ui.staff.bindings.model import BindingsBasePage, BindingsModel
from kiosk.ui.staff.bindings.place import PlacePage
from kiosk.ui.staff.bindings.show import ShowPage
from kiosk.ui.staff.bindings.write import WritePage
from kiosk.ui.toolkit.widgets.box import Box

_WAYS = {
    "nfc": "Tap a tag",
    "scan": "Show a code",
    "listen": "Say a phrase",
    "location": "Stand at a place",
    "prop": "Work a prop",
}


class CardPage(BindingsBasePage):
    def __init__(self, binder: BindingsModel, card: CardDefinition) -> None:
        super().__init__(binder)
        self.title, self._card = card_name(card), card

    def build(self, w: Widgets) -> Iterable[Box]:
        binder, card = self.binder, self._card
        bound = [binding for binding in binder.listed if binding.card == card.id]
        if binder.news:
            yield w.banner(binder.news, "good")
        yield from _rows(w, binder, bound)
        yield w.heading("Bind another" if bound else "What should wake it?")
        cell = w.split(2 if w.width > w.height else 1)
        ways = [
            cell.row(way, action=partial(self._begin, kind), icon=icon_of(kind))
            for kind, way in _WAYS.items()
            if kind != "prop" or self.staff.devices.adapter_for(kind)
        ]
        if self.staff.devices.adapter_for("nfc"):
            write = partial(self.staff.open, WritePage(binder, card.id))
            ways.append(cell.row("Write a blank tag", action=write, icon="write"))
        yield w.buttons(*ways)
        if is_only_chosen(card):
            yield w.note("This is an action. It answers only while its choice is on offer.")

    def _begin(self, kind: str) -> None:
        self.staff.open(_taking(self.binder, self._card.id, kind, None))


class OrphansPage(BindingsBasePage):
    title = "Without a card"

    def build(self, w: Widgets) -> Iterable[Box]:
        if self.binder.news:
            yield w.banner(self.binder.news, "good")
        if orphans := self.binder.orphans:
            yield w.note("These wake nothing. They work again if their cards come back.")
            yield from _rows(w, self.binder, orphans)
        else:
            yield w.text("Every binding has a card.")


class BindingPage(BindingsBasePage):
    def __init__(self, binder: BindingsModel, binding: Binding) -> None:
        super().__init__(binder)
        self.title, self._binding = titled(binding), binding

    @property
    def _has_card(self) -> bool:
        return self._binding.card in cards_of(self.staff.story)

    def build(self, w: Widgets) -> Iterable[Box]:
        binding, name = self._binding, quoted(self.binder.name_of(self._binding.card))
        if self._has_card:
            yield w.banner(f"This {noun(binding.kind)} wakes {name}.", "good")
        else:
            yield w.banner(f"Its card, {name}, is no longer in the story.", "warning")
        if binding.kind in KINDS:
            yield w.code(written(binding.kind, binding.value))
        if place := binding.place:
            yield w.text(f"Within {place.radius:g} m of {place.latitude}, {place.longitude}")
        if self._has_card and self.binder.bindings.shares_code(binding, self.staff.story.program):
            yield w.text("It has no short code, because another has the same digits.")
        elif self._has_card and binding.code:
            yield w.text(f"A visitor can type {binding.code} in its place.")
        if self._has_card and (warning := self.binder.draft().warning(binding)):
            yield w.banner(warning, "warning")

    def actions(self, w: Widgets) -> Iterable[Box]:
        staff, binder, binding = self.staff, self.binder, self._binding
        yield w.button("Remove", self._ask_to_remove)
        chooser = partial(CardChooser, binder, self._move)
        yield w.button("Move", lambda: staff.replace(chooser()), main=not self._has_card)
        if self._has_card:
            if binding.kind in _WAYS:
                taking = partial(_taking, binder, binding.card, binding.kind, binding)
                yield w.button("Replace", lambda: staff.replace(taking()))
            yield w.button("Test", lambda: staff.open(TrialPage(binder, binding)), main=True)

    def _move(self, card: CardDefinition) -> None:
        self.binder.bind(self._binding, replace(self._binding, card=card.id), self.staff.back)

    def _ask_to_remove(self) -> None:
        binder, binding = self.binder, self._binding

        def removed(_: None) -> None:
            self.staff.back()
            binder.news = f"The {described(binding)} is no longer bound."

        self.staff.confirm(
            "Remove this binding?",
            f"The {described(binding)} will not wake {quoted(binder.name_of(binding.card))}.",
            "Remove it",
            partial(binder.change, partial(binder.book.remove, self.staff.story, binding), removed),
        )


def _taking(binder: BindingsModel, card: str, kind: str, old: Binding | None) -> Page:
    page = PlacePage(binder, card, old) if kind == "location" else ShowPage(binder, card, kind, old)
    page.title = _WAYS[kind]
    return page


def _rows(w: Widgets, binder: BindingsModel, bindings: Sequence[Binding]) -> Iterator[Box]:
    cards = cards_of(binder.staff.story)

    def entry(binding: Binding) -> RowContent:
        is_lost = binding.card not in cards
        return RowContent(
            titled(binding),
            f"Was for {quoted(binding.card)}" if is_lost else "Test, replace, move or remove",
            lambda: binder.staff.open(BindingPage(binder, binding)),
            icon=icon_of(binding.kind),
        )

    return w.rows(bindings, entry)
