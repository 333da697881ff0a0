"""The site's URL prefix, and bindings to and from a USB stick."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from kiosk.site.bindings import BindingError, Imported
from kiosk.site.bindings.csv_file import read_file
from kiosk.site.bindings.names import quoted
from kiosk.site.overrides.changes import far_bindings
from kiosk.text import counted
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.style import Status
from kiosk.ui.staff.base.usb import choose_file, save_to_stick
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.staff.bindings.model import BindingsBasePage
from kiosk.ui.toolkit.widgets.box import Box

_MOST_LINES = 100


class TransferPage(BindingsBasePage):
    title = "CSV and URL"

    def build(self, w: Widgets) -> Iterable[Box]:
        model, staff, prefix = self.model, self.staff, self.model.url_prefix
        if model.news:
            yield w.banner(model.news, "good")
        export = partial(model.store.export_csv, staff.story)
        name = f"{staff.story.package.id}-bindings.csv"
        yield w.row(
            "Export to a USB stick",
            f"{counted(len(model.listed), 'binding')}, as a CSV file for a spreadsheet",
            partial(save_to_stick, staff, name, export),
            icon="stick",
        )
        yield w.row(
            "Import from a USB stick",
            "Adds the rows of a CSV file",
            partial(choose_file, staff, "CSV file", (".csv", ".tsv", ".txt"), self._import),
            icon="load",
        )
        yield w.row(
            "URL prefix",
            prefix or "None. With one, a code that phones can open still wakes its card.",
            partial(staff.ask, "URL prefix (empty for none)", self._set_prefix, value=prefix),
            icon="globe",
        )
        for key, (title, count) in model.left_behind.items():
            yield w.row(
                f"Copy from {quoted(title)}",
                f"That story is no longer here, but it left {counted(count, 'binding')}.",
                partial(self._ask_to_adopt, key, title),
                icon="cards",
            )

    def _set_prefix(self, text: str) -> None:
        def done(_: None) -> None:
            prefix = self.model.url_prefix
            self.model.news = (
                f"{prefix}bench-1 now counts as bench-1." if prefix else "There is no URL prefix."
            )

        self.model.change(partial(self.model.store.set_url_prefix, text), done)

    def _ask_to_adopt(self, key: str, title: str) -> None:
        def done(count: int) -> None:
            self.model.news = f"{counted(count, 'binding')} copied."

        adopt = partial(self.model.store.adopt, self.staff.story, key)
        self.staff.confirm(
            f"Copy the bindings of {quoted(title)}?",
            "Those whose cards this story lacks will be listed, for you to move.",
            "Copy",
            partial(self.model.change, adopt, done),
        )

    def _import(self, path: Path) -> None:
        def job() -> Imported | BindingError:
            store, staff = self.model.store, self.staff
            before = set(store.listed(staff.story))
            try:
                result = store.import_csv(staff.story, read_file(path), kinds=staff.devices.kinds)
            except BindingError as error:
                return error
            added = [each for each in store.listed(staff.story) if each not in before]
            return replace(result, warnings=result.warnings + far_bindings(staff.story, added))

        self.model.change(job, self._report)

    def _report(self, result: Imported | BindingError) -> None:
        if isinstance(result, BindingError):
            self.staff.open(_Report(self.staff, "Nothing was imported.", "bad", result.problems))
        else:
            self.staff.open(_Report(self.staff, str(result), "good", result.warnings))


class _Report(Page):
    title = "Import"

    def __init__(self, staff: Staff, outcome: str, status: Status, lines: Sequence[str]) -> None:
        super().__init__(staff)
        self._outcome, self._status, self._lines = outcome, status, lines

    def build(self, w: Widgets) -> Iterable[Box]:
        yield w.banner(self._outcome, self._status)
        yield from map(w.text, self._lines[:_MOST_LINES])
        if more := self._lines[_MOST_LINES:]:
            yield w.note(f"And {len(more):,} more.")
