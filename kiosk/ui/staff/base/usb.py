"""Files to and from a USB stick, for any page."""

from collections.abc import Callable, Collection, Iterable
from datetime import datetime
from functools import partial
from pathlib import Path

from kiosk.package.folder import text_name
from kiosk.storage import usb
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.widgets import RowContent, Widgets
from kiosk.ui.toolkit.widgets.box import Box


def save_to_stick(staff: Staff, name: str, make: Callable[[], bytes]) -> None:
    """Saves a file on the stick. `make` gives its content, and is called off the loop."""
    saved = partial(tell_saved, staff)
    staff.run("Saving…", lambda: usb.save(name, make()), saved, errors=(usb.StickError,))


def tell_saved(staff: Staff, path: Path, more: str = "") -> None:
    staff.tell("Saved", f"{path.name} is on the stick. You can pull it out now. {more}".strip())


def choose_file(
    staff: Staff,
    what: str,
    suffixes: Collection[str],
    chosen: Callable[[Path], object],
    *,
    folders: Callable[[Path], bool] = lambda _: False,
) -> None:
    """Lists the stick's files that end so, such as `.csv`. `what` is a word like "story"."""

    def is_wanted(path: Path) -> bool:
        return folders(path) if path.is_dir() else path.suffix.lower() in suffixes

    staff.open(_Chooser(staff, what, suffixes, is_wanted, chosen))


class _Chooser(Page):
    def __init__(
        self,
        staff: Staff,
        what: str,
        suffixes: Collection[str],
        is_wanted: Callable[[Path], bool],
        chosen: Callable[[Path], object],
    ) -> None:
        super().__init__(staff)
        self.title = f"Choose a {what}"
        self._what, self._suffixes = what, suffixes
        self._is_wanted, self._chosen = is_wanted, chosen
        self._entries: list[RowContent] = []
        self._has_stick: bool | None = None

    def shown(self) -> None:
        self.staff.run("Looking at the stick…", self._find, self._found)

    def build(self, w: Widgets) -> Iterable[Box]:
        if self._entries:
            yield from w.rows(self._entries, lambda entry: entry)
        elif self._has_stick:
            yield w.banner(f"There is no {self._what} on the stick.", "warning")
            yield w.note(f"Its name should end in {' or '.join(self._suffixes)}.")
        elif self._has_stick is not None:
            yield w.banner(usb.NO_STICK, "warning")

    def actions(self, w: Widgets) -> Iterable[Box]:
        yield w.button("Look again", self.shown, main=not self._entries)

    def _find(self) -> list[RowContent] | None:
        sticks = usb.sticks()
        return [self._entry(path, sticks) for path in usb.find(self._is_wanted)] if sticks else None

    def _found(self, entries: list[RowContent] | None) -> None:
        self._entries, self._has_stick = entries or [], entries is not None

    def _entry(self, path: Path, sticks: list[Path]) -> RowContent:
        if path in sticks:
            return RowContent(
                "The whole stick", f"It is one {self._what}", partial(self._choose, path)
            )
        stick = next(filter(path.is_relative_to, sticks), path.parent)
        inside = text_name(" / ".join(path.parent.relative_to(stick).parts))
        changed = datetime.fromtimestamp(path.stat().st_mtime)
        detail = f"Saved {changed.day} {changed:%B %Y}" + (f", in {inside}" if inside else "")
        return RowContent(text_name(path.name), detail, partial(self._choose, path))

    def _choose(self, path: Path) -> None:
        self.staff.back()
        self._chosen(path)
