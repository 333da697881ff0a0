"""The places that were changed on this site, and their export for the author."""

from collections.abc import Iterable
from functools import partial

from kiosk.site.overrides import SitePlace, toml_file
from kiosk.site.overrides.descriptions import FATES, advice, summary
from kiosk.ui.staff.base.style import Status
from kiosk.ui.staff.base.usb import save_to_stick
from kiosk.ui.staff.base.widgets import RowContent, Widgets
from kiosk.ui.staff.field.model import SitePage
from kiosk.ui.staff.field.place import SitePlacePage
from kiosk.ui.toolkit.widgets.box import Box


class ChangedPlacesPage(SitePage):
    title = "Changed places"

    def build(self, w: Widgets) -> Iterable[Box]:
        if changed := sorted(self.site.changed, key=lambda place: not place.fate):
            yield from w.rows(changed, self._describe)
            yield w.note("The export has the line of Rea that the author pastes for each place.")
        else:
            yield w.text("No place has been changed. Tap one on the field screen to move it.")

    def actions(self, w: Widgets) -> Iterable[Box]:
        export = self._export if self.site.changed else None
        yield w.button("Export to a stick", export, icon="stick", main=True)

    def _describe(self, place: SitePlace) -> RowContent:
        detail = FATES[place.fate] if place.fate else summary(place)
        status: Status | None = "warning" if place.fate else None
        return RowContent(place.title, detail, partial(self._open, place), status, "place")

    def _open(self, place: SitePlace) -> None:
        if place.kind:
            self.staff.open(SitePlacePage(self.site, place.name))
        else:
            remove = partial(self.site.restore, place, self.staff.refresh)
            self.staff.confirm("Remove this change?", advice(place), "Remove", remove)

    def _export(self) -> None:
        story, places = self.staff.story, self.site.changed
        name = f"{story.package.title}-places{toml_file.SUFFIX}"
        save_to_stick(self.staff, name, lambda: toml_file.write(story, places))
