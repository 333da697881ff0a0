"""Trying the story's phrases in the kiosk's own room."""

from collections.abc import Iterable
from functools import partial

from hardware.events import Arrival, Delivery
from kiosk.site.phrase_check import PhraseCheck, PhraseTally
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.sensors import listen_button, trouble_with
from kiosk.ui.staff.base.style import Status
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.toolkit.widgets.box import Box
from kiosk.visit.devices import Phrases, phrases_for

RELIABLE = 0.8
"""The share of tries that should go well."""


class PhrasesPage(Page):
    """Staff say each phrase a few times, and see how often it was heard."""

    title = "Try the phrases"

    @classmethod
    def open(cls, staff: Staff) -> None:
        staff.run("", partial(cls, staff), staff.open)

    def __init__(self, staff: Staff) -> None:
        """Reads the bindings, so it blocks."""
        super().__init__(staff)
        program = staff.story.program
        bindings = staff.kiosk.bindings.of(staff.story).within(program)
        self._patterns: Phrases = phrases_for(program, bindings)
        self._check = PhraseCheck(self._patterns)

    def shown(self) -> None:
        self.staff.devices.want_for_staff({"listen"}, self._patterns)

    def on_arrival(self, arrival: Arrival) -> None:
        if isinstance(arrival, Delivery) and arrival.event.kind == "listen":
            self._check.count(arrival.event.value)
            self.staff.refresh()

    def watch(self) -> object:
        return trouble_with(self.staff.devices, "listen"), self._is_listening

    def build(self, w: Widgets) -> Iterable[Box]:
        check = self._check
        if trouble := trouble_with(self.staff.devices, "listen"):
            yield w.banner(trouble, "warning")
        if not check.phrases:
            yield w.note("This story listens for no particular phrase.")
            return
        words = check.chosen.words
        task = f"Say “{words}”" if words else "Talk about something else"
        yield w.heading(f"{task} now" if self._is_listening else task)
        yield w.note("Stand where a visitor would, and try each a few times.")
        yield from (self._row(w, tally) for tally in (*check.phrases, check.other_talk))

    def actions(self, w: Widgets) -> Iterable[Box]:
        if self._check.phrases:
            yield from listen_button(w, self.staff.devices)
            # A microphone that always listens reports nothing when it makes nothing out.
            if (microphone := self.staff.devices.microphone) and not microphone.push_to_talk:
                yield w.button("Nothing was heard", self._miss)

    @property
    def _is_listening(self) -> bool:
        return bool((microphone := self.staff.devices.microphone) and microphone.listening)

    def _row(self, w: Widgets, tally: PhraseTally) -> Box:
        status: Status | None = None
        detail = "Not tried yet"
        if tally.tries:
            is_good = not tally.mistaken and tally.right >= RELIABLE * tally.tries
            status = "good" if is_good else "warning"
            detail = f"Ignored {tally.right} of {tally.tries}"
            if tally.words:
                detail = f"Heard {tally.right} of {tally.tries}"
        if tally.mistaken:
            detail = f"{detail}. Taken for: {', '.join(tally.mistaken)}"
        value = "Trying" if tally is self._check.chosen else ""
        choose = partial(self._choose, tally)
        return w.row(tally.words or "Other talk", detail, choose, status=status, value=value)

    def _choose(self, tally: PhraseTally) -> None:
        self._check.chosen = tally
        self.staff.refresh()

    def _miss(self) -> None:
        self._check.count("")
        self.staff.refresh()
