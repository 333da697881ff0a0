"""What the binding pages share: the story's bindings as last read, and the way to change them."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import TypeVar

from kiosk.engine.bindings import Binding, Bindings
from kiosk.package.layout import things_among
from kiosk.site.bindings import BindingError
from kiosk.site.bindings.draft import Draft
from kiosk.site.bindings.names import card_name, described, quoted
from kiosk.site.bindings.rules import cards_of
from kiosk.site.bindings.things import taught_names
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.toolkit.widgets.box import Action

T = TypeVar("T")


class BindingsModel:
    """The story's bindings as they were last read, and the ways to change them."""

    def __init__(self, staff: Staff) -> None:
        self.staff, self.store = staff, staff.kiosk.bindings
        self.listed: list[Binding] = []
        self.url_prefix = ""
        self.left_behind: dict[str, tuple[str, int]] = {}
        self.taught: set[str] = set()
        """The names of the things that staff have shown, for any story."""
        self.news = ""
        """What was done last, until the page that tells of it is left."""

    @property
    def bindings(self) -> Bindings:
        return Bindings(self.listed, self.url_prefix)

    @property
    def orphans(self) -> list[Binding]:
        cards = cards_of(self.staff.story)
        return [binding for binding in self.listed if binding.card not in cards]

    def name_of(self, card_id: str) -> str:
        card = self.staff.story.program.cards.get(card_id)
        return card_name(card) if card else card_id

    def name_for_thing(self, card_id: str) -> str:
        """The card's name, with a number if another thing has that."""
        name, taken = self.name_of(card_id).strip(), {*self.taught}
        taken.update(things_among(self.staff.story.package.file_names))
        names = (f"{name} {number}" if number > 1 else name for number in count(1))
        return next(n for n in names if n not in taken and not self.bindings.find("vision", n))

    def draft(self, without: Binding | None = None) -> Draft:
        """A copy of the bindings to try a change on."""
        kept = [binding for binding in self.listed if binding != without]
        return Draft(self.staff.story, kept, self.url_prefix)

    def load(self) -> None:
        self.staff.run("Reading the bindings…", self._read)

    def change(self, job: Callable[[], T], done: Callable[[T], object]) -> None:
        def change_and_read() -> T:
            try:
                return job()
            finally:
                self._read()

        self.staff.run("Saving…", change_and_read, done, errors=(BindingError,))

    def bind(
        self, old: Binding | None, new: Binding, then: Action, views: Sequence[bytes] = ()
    ) -> None:
        def done(bound: Binding) -> None:
            then()
            self.news = f"The {described(bound)} now wakes {quoted(self.name_of(bound.card))}."

        self.change(lambda: self.store.replace(self.staff.story, old, new, views), done)

    def _read(self) -> None:
        stories = [edition.story for edition in self.staff.kiosk.live_library.library.editions]
        self.listed, self.url_prefix = self.store.listed(self.staff.story), self.store.url_prefix
        self.left_behind = self.store.left_behind([self.staff.story, *stories])
        self.taught = taught_names(self.staff.kiosk.store)


class BindingsBasePage(Page):
    def __init__(self, model: BindingsModel) -> None:
        super().__init__(model.staff)
        self.model = model

    def hidden(self) -> None:
        self.model.news = ""
