"""Why did nothing happen? The latest inputs, and what each card made of them."""

from collections.abc import Iterable
from functools import partial

from kiosk.engine.explanation import Explanation, Verdict
from kiosk.site.recent_inputs import RecentInput
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.reasons import is_near, noun_for, reason, summary, title_of
from kiosk.ui.staff.base.style import Status
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.toolkit.widgets.box import Box

Answer = Explanation | str


class RecentInputsPage(Page):
    """The page that lists the latest inputs, and what became of each."""

    title = "Why did nothing happen?"

    def __init__(self, staff: Staff) -> None:
        super().__init__(staff)
        self._answers: list[tuple[RecentInput, Answer]] | None = None

    def shown(self) -> None:
        if self._answers is None:
            recent = self.staff.kiosk.recent.newest_first()
            self.staff.run("", lambda: [(each, _answer_to(each)) for each in recent], self._list)

    def build(self, w: Widgets) -> Iterable[Box]:
        if self._answers is None:
            return
        if not self._answers:
            yield w.text("Nothing has come in yet.")
            yield w.note("Leave staff mode, try the code, tag, phrase or place, and come back.")
        else:
            yield w.note("The newest is first. This list is never saved.")
        for received, answer in self._answers:
            yield self._row(w, received, answer)
        yield w.note(
            "If something is not listed, no device picked it up. A device is off while the story "
            "has no card left for it. Health shows whether it works."
        )

    def actions(self, w: Widgets) -> Iterable[Box]:
        if self._answers:
            yield w.button("Clear", self._clear, icon="erase")

    def _row(self, w: Widgets, received: RecentInput, answer: Answer) -> Box:
        value = received.value if isinstance(answer, str) else answer.value
        title = title_of(received.kind, value)
        title += f", {received.times:,} times" if received.times > 1 else ""
        time = f"{received.at:%H:%M}"
        if isinstance(answer, str):
            return w.row(title, answer, status="off", value=time)
        open_it = partial(self.staff.open, ReasonsPage(self.staff, answer))
        return w.row(title, summary(answer), open_it, status=_status_of(answer), value=time)

    def _list(self, answers: list[tuple[RecentInput, Answer]]) -> None:
        self._answers = answers

    def _clear(self) -> None:
        self.staff.kiosk.recent.clear()
        self._answers = []
        self.staff.refresh()


class ReasonsPage(Page):
    def __init__(self, staff: Staff, explanation: Explanation) -> None:
        super().__init__(staff)
        self._explanation = explanation
        self.title = f"This {noun_for(explanation.kind)}"

    def build(self, w: Widgets) -> Iterable[Box]:
        explanation = self._explanation
        if explanation.value:
            yield w.code(f"“{explanation.value}”")
        yield w.banner(summary(explanation), _status_of(explanation))
        if explanation.value is None and explanation.verdicts:
            yield w.note("It was dropped unread, so these are all the cards of its kind.")
        if explanation.kind == "location" and explanation.outcome in ("fenced", "busy"):
            yield w.note("A place counts afterwards, if the visitor is still there.")
        for verdict in explanation.verdicts:
            yield w.row(verdict.name, reason(verdict, explanation), status=_mark_of(verdict))
        if explanation.more:
            yield w.note(f"And {explanation.more:,} more.")


def _answer_to(received: RecentInput) -> Answer:
    return received.answer if isinstance(received.answer, str) else received.answer.explanation


def _status_of(explanation: Explanation) -> Status:
    return "good" if explanation.took_effect else "warning"


def _mark_of(verdict: Verdict) -> Status:
    if verdict.obstacle is None:
        return "good"
    return "warning" if is_near(verdict) else "off"
