"""The opening round: what is still to find, what has been found, and what belongs to nothing."""

import asyncio
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import partial

from hardware.events import Arrival
from kiosk.health.status import lacking
from kiosk.site.label_check import CheckItem, LabelCheck
from kiosk.storage.store import StoreError
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.sensors import WALK_SECONDS, camera_picture, icon_of, listen_button
from kiosk.ui.staff.base.widgets import RowContent, Widgets
from kiosk.ui.toolkit.widgets.box import Box, column
from kiosk.visit.devices import phrases_for
from kiosk.visit.visit import local_time


class LabelCheckPage(Page):
    title = "Opening round"
    idle_seconds = WALK_SECONDS

    def __init__(self, staff: Staff) -> None:
        super().__init__(staff)
        self._round: LabelCheck | None = None
        self._latest: CheckItem | str | None = None
        self._trouble = ""

    def shown(self) -> None:
        kiosk, story = self.staff.kiosk, self.staff.story
        self.staff.run(
            "Listing the labels…",
            lambda: LabelCheck(kiosk.store, story, kiosk.bindings.of(story), local_time()),
            self._begin,
        )

    def hear(self, arrival: Arrival) -> None:
        if self._round and (heard := self._round.on_arrival(arrival, local_time())):
            self._latest = heard
            self._moved(self._round)

    def watch(self) -> object:
        if not (walk := self._round):
            return None
        return (
            self._trouble,
            self._lacking(walk),
            [_distance(walk, stop) for stop in walk.missing if stop.area],
        )

    def build(self, w: Widgets) -> Iterable[Box]:
        if not (walk := self._round):
            return
        if not walk.stops:
            yield w.banner("This story has no labels, tags, places or bindings to check.", "off")
            return
        missing = walk.missing
        found = [stop for stop in walk.stops if stop.key in walk.progress.ticked]
        if missing and self.staff.devices.camera and any(s.kind == "scan" for s in walk.stops):
            height = min(w.height * 0.36, w.width * 0.27)
            picture = camera_picture(w, self.staff.devices, height)
            yield w.buttons(column(list(self._score(w.beside(picture), walk)), w.gap), picture)
        else:
            yield from self._score(w, walk)
        yield from self._news(w, walk)
        if missing:
            yield w.heading(f"Still to find: {len(missing)}")
            yield from w.rows(missing, partial(self._missing, walk))
        if walk.strays:
            yield w.heading("Belongs to nothing")
            yield w.note("This story does not answer these. Take them down, or bind them.")
            yield from (w.row(stray, status="warning") for stray in walk.strays)
        if found:
            yield w.heading(f"Found: {len(found)}")
            yield from w.rows(found, partial(_found, walk))
            words = "Every tick of this round is taken away."
            again = partial(self._start_again, walk)
            ask = partial(self.staff.confirm, "Start again?", words, "Start again", again)
            yield w.buttons(w.button("Start again", ask if missing else again, icon="again"))

    def actions(self, w: Widgets) -> Iterable[Box]:
        if self._round and any(stop.kind == "listen" for stop in self._round.missing):
            yield from listen_button(w, self.staff.devices)

    def _score(self, w: Widgets, walk: LabelCheck) -> Iterable[Box]:
        total, last_full = len(walk.stops), walk.progress.last_full
        done = total - len(walk.missing)
        yield w.heading(f"{done} of {total} found")
        yield w.meter(done / total)
        yield w.note(f"Last full round: {_when(last_full) if last_full else 'none yet'}")

    def _news(self, w: Widgets, walk: LabelCheck) -> Iterable[Box]:
        began = walk.progress.began
        if isinstance(self._latest, str):
            yield w.banner(f"{self._latest} belongs to nothing in this story.", "warning")
        elif not walk.missing:
            yield w.banner("The round is complete.", "good")
        elif self._latest:
            yield w.banner(f"Found: {self._latest.name}", "good")
        elif began and began.date() != local_time().date():
            yield w.banner(f"This round was begun {_when(began)}.", "warning")
        elif not began:
            yield w.text("Scan each label, tap each tag, and walk to each place.")
        if troubles := " ".join([*self._lacking(walk), self._trouble]).strip():
            yield w.banner(troubles, "bad")

    def _lacking(self, walk: LabelCheck) -> list[str]:
        return lacking({stop.kind for stop in walk.missing}, self.staff.devices)

    def _missing(self, walk: LabelCheck, stop: CheckItem) -> RowContent:
        words = "Do this if you have seen it, but the kiosk cannot. It is marked as not tested."
        tick = partial(self._tick_by_hand, walk, stop)
        ask = partial(self.staff.confirm, f"Tick off {stop.name}?", words, "Tick by hand", tick)
        icon = icon_of(stop.kind)
        return RowContent(stop.name, stop.detail, ask, icon=icon, value=_distance(walk, stop))

    def _begin(self, walk: LabelCheck) -> None:
        self._round = walk
        phrases = phrases_for(self.staff.story.program, walk.bindings)
        self.staff.devices.want_for_staff({stop.kind for stop in walk.stops}, phrases)

    def _tick_by_hand(self, walk: LabelCheck, stop: CheckItem) -> None:
        self._latest = None
        walk.tick(stop, local_time(), by_hand=True)
        self._moved(walk)

    def _start_again(self, walk: LabelCheck) -> None:
        self._latest = None
        walk.start_again()
        self._moved(walk)

    def _moved(self, walk: LabelCheck) -> None:
        # With no busy sign, which would flash at every label.
        asyncio.get_running_loop().run_in_executor(None, self._save, walk)
        self.staff.stir()
        self.staff.refresh()

    def _save(self, walk: LabelCheck) -> None:
        try:
            walk.save()
            self._trouble = ""
        except StoreError as error:
            self._trouble = f"The ticks will be lost when this page closes. {error}"


def _found(walk: LabelCheck, stop: CheckItem) -> RowContent:
    if stop.key in walk.progress.by_hand:
        return RowContent(stop.name, "Ticked by hand, not tested", status="warning")
    return RowContent(stop.name, stop.detail, status="good")


def _distance(walk: LabelCheck, stop: CheckItem) -> str:
    if (metres := walk.metres_to(stop)) is None:
        return ""
    return f"{max(5, 5 * round(metres / 5))} m" if metres < 995 else f"{metres / 1000:,.1f} km"


def _when(moment: datetime) -> str:
    today = local_time().date()
    days = {today: "today", today - timedelta(days=1): "yesterday"}
    return f"{days.get(moment.date(), f'on {moment.day} {moment:%B %Y}')} at {moment:%H:%M}"
