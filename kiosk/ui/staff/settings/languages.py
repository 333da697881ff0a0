"""The page on which staff choose the kiosk's languages."""

from collections.abc import Iterable
from functools import partial

from kiosk.site.languages import language_name
from kiosk.ui.languages import SHIPPED, SOURCE
from kiosk.ui.messages import message_matcher
from kiosk.ui.staff.base.page import Page
from kiosk.ui.staff.base.style import Status
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.staff.settings.rows import save, save_all
from kiosk.ui.toolkit.widgets.box import Box


class LanguagesPage(Page):
    title = "Languages"

    def build(self, w: Widgets) -> Iterable[Box]:
        kiosk = self.staff.kiosk
        offered, of_stories = kiosk.languages, kiosk.live_library.library.languages
        with_words = [SOURCE, *SHIPPED, *kiosk.languages_brought]
        known = list(dict.fromkeys((*of_stories, *with_words, *offered)))
        yield w.heading("Offered to visitors")
        for code in known:
            detail = "" if code in with_words else "The buttons stay in English."
            detail = detail if code in of_stories else "No story is in this language."
            others = [each for each in offered if each != code]
            wanted = others if code in offered else [*offered, code]
            action = partial(self._offer, wanted) if wanted else None
            status: Status = "good" if code in offered else "off"
            yield w.row(language_name(code), detail, action, status=status)
        if kiosk.settings.visit.languages:
            yield w.buttons(w.button("Offer the stories' own", partial(self._offer, [])))
        if offered[1:]:
            yield w.heading("Each visit begins in")
            yield self._choice(w, "language", offered, offered[0])
        for_staff = [
            code for code in known if message_matcher("staff", code, kiosk.words_for(code))
        ]
        if set(for_staff) - {SOURCE}:
            yield w.heading("Staff mode")
            codes = list(dict.fromkeys((SOURCE, *for_staff)))
            yield self._choice(w, "staff_language", codes, kiosk.staff_language)

    def _choice(self, w: Widgets, setting: str, codes: list[str], now: str) -> Box:
        choose = partial(save, self.staff, f"visit.{setting}")
        return w.buttons(
            *(w.button(language_name(c), partial(choose, c), main=c == now) for c in codes)
        )

    def _offer(self, codes: list[str]) -> None:
        """With none, the stories' own languages are offered."""
        kiosk = self.staff.kiosk
        first = kiosk.settings.visit.language
        stays_first = first in (codes or kiosk.live_library.library.languages)
        values = {
            "visit.languages": codes or None,
            "visit.language": first if stays_first else None,
        }
        save_all(self.staff, values)
