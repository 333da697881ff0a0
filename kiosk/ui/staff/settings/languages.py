"""The page on which staff choose the kiosk's languages."""

from collections.abc import Iterable
from functools import partial

from kiosk.site.languages import language_name
from kiosk.ui.languages import SHIPPED, SOURCE
from kiosk.ui.messages import message_matcher
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.style import Status
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.staff.settings.rows import save, save_all
from kiosk.ui.toolkit.widgets.box import Box


class LanguagesPage(Page):
    title = "Languages"

    def __init__(self, staff: Staff) -> None:
        super().__init__(staff)
        self._with_words = [SOURCE, *SHIPPED, *staff.kiosk.languages_brought]
        self._names: dict[str, str] = {}
        """By code, of each language that is listed."""
        self._for_staff: list[str] = []

    def shown(self) -> None:
        self.staff.run("Opening…", self._read)

    def build(self, w: Widgets) -> Iterable[Box]:
        if not self._names:
            return
        kiosk = self.staff.kiosk
        offered, of_stories = kiosk.languages, kiosk.live_library.library.languages
        yield w.heading("Offered to visitors")
        for code, name in self._names.items():
            detail = "" if code in self._with_words else "The buttons stay in English."
            detail = detail if code in of_stories else "No story is in this language."
            others = [each for each in offered if each != code]
            wanted = others if code in offered else [*offered, code]
            action = partial(self._offer, wanted) if wanted else None
            status: Status = "good" if code in offered else "off"
            yield w.row(name, detail, action, status=status)
        if kiosk.settings.visit.languages:
            yield w.buttons(w.button("Offer the stories' own", partial(self._offer, [])))
        if offered[1:]:
            yield w.heading("Each visit begins in")
            yield self._choice(w, "language", offered, offered[0])
        if self._for_staff:
            yield w.heading("Staff mode")
            yield self._choice(
                w, "staff_language", [SOURCE, *self._for_staff], kiosk.staff_language
            )

    def _read(self) -> None:
        """Reads every language's name and catalogue. Blocks."""
        kiosk = self.staff.kiosk
        codes = *kiosk.live_library.library.languages, *self._with_words, *kiosk.languages
        names = {code: language_name(code) for code in codes}
        worded = (code for code in names if message_matcher("staff", code, kiosk.words_for(code)))
        self._for_staff, self._names = [code for code in worded if code != SOURCE], names

    def _choice(self, w: Widgets, setting: str, codes: list[str], now: str) -> Box:
        choose = partial(save, self.staff, f"visit.{setting}")
        return w.buttons(
            *(w.button(language_name(c), partial(choose, c), main=c == now) for c in codes)
        )

    def _offer(self, codes: list[str]) -> None:
        """Offers these languages, or with none the stories' own."""
        kiosk = self.staff.kiosk
        first = kiosk.settings.visit.language
        stays_first = first in (codes or kiosk.live_library.library.languages)
        values = {
            "visit.languages": codes or None,
            "visit.language": first if stays_first else None,
        }
        save_all(self.staff, values)
