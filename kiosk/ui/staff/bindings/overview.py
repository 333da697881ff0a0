"""Where binding begins: every card, and what it is bound to."""

from collections.abc import Iterable, Iterator

from kiosk.text import counted
from kiosk.ui.staff.base.page import Staff
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.staff.bindings.card import CardPage, OrphansPage
from kiosk.ui.staff.bindings.chooser import CardChooser
from kiosk.ui.staff.bindings.dry_run import TrialPage
from kiosk.ui.staff.bindings.model import BindingsModel
from kiosk.ui.staff.bindings.transfer import TransferPage
from kiosk.ui.toolkit.widgets.box import Box


class BindPage(CardChooser):
    title = "Bind a card"

    def __init__(self, staff: Staff) -> None:
        super().__init__(BindingsModel(staff), lambda card: staff.open(CardPage(self.binder, card)))
        self._is_loaded = False

    def shown(self) -> None:
        if not self._is_loaded:
            self._is_loaded = True
            self.binder.load()

    def build(self, w: Widgets) -> Iterable[Box]:
        if orphans := self.binder.orphans:
            yield w.row(
                f"{counted(len(orphans), 'binding')} without a card",
                "Move them to another card, or remove them.",
                lambda: self.staff.open(OrphansPage(self.binder)),
                status="warning",
            )
        yield from super().build(w)

    def actions(self, w: Widgets) -> Iterator[Box]:
        yield from super().actions(w)
        yield w.button("Test", lambda: self.staff.open(TrialPage(self.binder)), icon="play")
        yield w.button("CSV and URL", lambda: self.staff.open(TransferPage(self.binder)))
