"""The label check, "Opening round": what is still to find, is found, or belongs to nothing."""

import asyncio
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import partial

from hardware.events import Arrival
from kiosk.health.status import lacking
from kiosk.rea.input_kinds import input_kind
from kiosk.site.label_check import CheckItem, LabelCheck
from kiosk.storage.store import StoreError
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.sensors import WALK_SECONDS, camera_picture, listen_button
from kiosk.ui.staff.base.widgets import RowContent, Widgets
from kiosk.ui.toolkit.widgets.box import Box, column
from kiosk.visit.devices import phrases_for
from kiosk.visit.visit import local_time


class LabelCheckPage(Page):
    title = "Opening round"
    idle_seconds = WALK_SECONDS

    def __init__(self, staff: Staff) -> None:
        super().__init__(staff)
        self._check: LabelCheck | None = None
        self._latest: CheckItem | str | None = None
        self._trouble = ""

    def shown(self) -> None:
        kiosk, story = self.staff.kiosk, self.staff.story
        self.staff.run(
            "Listing the labels…",
            lambda: LabelCheck(kiosk.store, story, kiosk.bindings.of(story), local_time()),
            self._begin,
        )

    def on_arrival(self, arrival: Arrival) -> None:
        if self._check and (received := self._check.on_arrival(arrival, local_time())):
            self._latest = received
            self._moved(self._check)

    def watch(self) -> object:
        if not (check := self._check):
            return None
        return (
            self._trouble,
            self._lacking(check),
            [_distance(check, item) for item in check.missing if item.area],
        )

    def build(self, w: Widgets) -> Iterable[Box]:
        if not (check := self._check):
            return
        if not check.stops:
            yield w.banner("This story has no labels, tags, places or bindings to check.", "off")
            return
        missing = check.missing
        found = [item for item in check.stops if item.key in check.progress.ticked]
        if (
            missing
            and self.staff.devices.camera
            and {"scan", "vision"} & {s.kind for s in check.stops}
        ):
            height = min(w.height * 0.36, w.width * 0.27)
            picture = camera_picture(w, self.staff.devices, height)
            yield w.buttons(column(list(self._score(w.beside(picture), check)), w.gap), picture)
        else:
            yield from self._score(w, check)
        yield from self._news(w, check)
        if missing:
            yield w.heading(f"Still to find: {len(missing)}")
            yield from w.rows(missing, partial(self._missing, check))
        if check.strays:
            yield w.heading("Belongs to nothing")
            yield w.note("This story does not answer these. Take them down, or bind them.")
            yield from (w.row(stray, status="warning") for stray in check.strays)
        if found:
            yield w.heading(f"Found: {len(found)}")
            yield from w.rows(found, partial(_found, check))
            words = "Every tick of this round is taken away."
            again = partial(self._start_again, check)
            ask = partial(self.staff.confirm, "Start again?", words, "Start again", again)
            yield w.buttons(w.button("Start again", ask if missing else again, icon="again"))

    def actions(self, w: Widgets) -> Iterable[Box]:
        if self._check and any(item.kind == "listen" for item in self._check.missing):
            yield from listen_button(w, self.staff.devices)

    def _score(self, w: Widgets, check: LabelCheck) -> Iterable[Box]:
        total, last_full = len(check.stops), check.progress.last_full
        done = total - len(check.missing)
        yield w.heading(f"{done} of {total} found")
        yield w.meter(done / total)
        yield w.note(f"Last full round: {_when(last_full) if last_full else 'none yet'}")

    def _news(self, w: Widgets, check: LabelCheck) -> Iterable[Box]:
        began = check.progress.began
        if isinstance(self._latest, str):
            yield w.banner(f"{self._latest} belongs to nothing in this story.", "warning")
        elif not check.missing:
            yield w.banner("The round is complete.", "good")
        elif self._latest:
            yield w.banner(f"Found: {self._latest.name}", "good")
        elif began and began.date() != local_time().date():
            yield w.banner(f"This round was begun {_when(began)}.", "warning")
        elif not began:
            yield w.text("Scan each label, tap each tag, and walk to each place.")
        if troubles := " ".join([*self._lacking(check), self._trouble]).strip():
            yield w.banner(troubles, "bad")

    def _lacking(self, check: LabelCheck) -> list[str]:
        return lacking({item.kind for item in check.missing}, self.staff.devices)

    def _missing(self, check: LabelCheck, item: CheckItem) -> RowContent:
        words = "Do this if you have seen it, but the kiosk cannot. It is marked as not tested."
        tick = partial(self._tick_by_hand, check, item)
        ask = partial(self.staff.confirm, f"Tick off {item.name}?", words, "Tick by hand", tick)
        icon = input_kind(item.kind).icon
        return RowContent(item.name, item.detail, ask, icon=icon, value=_distance(check, item))

    def _begin(self, check: LabelCheck) -> None:
        self._check = check
        phrases = phrases_for(self.staff.story.program, check.bindings)
        self.staff.devices.want_for_staff({item.kind for item in check.stops}, phrases)

    def _tick_by_hand(self, check: LabelCheck, item: CheckItem) -> None:
        self._latest = None
        check.tick(item, local_time(), by_hand=True)
        self._moved(check)

    def _start_again(self, check: LabelCheck) -> None:
        self._latest = None
        check.start_again()
        self._moved(check)

    def _moved(self, check: LabelCheck) -> None:
        # With no busy sign, which would flash at every label.
        asyncio.get_running_loop().run_in_executor(None, self._save, check)
        self.staff.stir()
        self.staff.refresh()

    def _save(self, check: LabelCheck) -> None:
        try:
            check.save()
            self._trouble = ""
        except StoreError as error:
            self._trouble = f"The ticks will be lost when this page closes. {error}"


def _found(check: LabelCheck, item: CheckItem) -> RowContent:
    if item.key in check.progress.by_hand:
        return RowContent(item.name, "Ticked by hand, not tested", status="warning")
    return RowContent(item.name, item.detail, status="good")


def _distance(check: LabelCheck, item: CheckItem) -> str:
    if (metres := check.metres_to(item)) is None:
        return ""
    return f"{max(5, 5 * round(metres / 5))} m" if metres < 995 else f"{metres / 1000:,.1f} km"


def _when(moment: datetime) -> str:
    today = local_time().date()
    days = {today: "today", today - timedelta(days=1): "yesterday"}
    return f"{days.get(moment.date(), f'on {moment.day} {moment:%B %Y}')} at {moment:%H:%M}"
